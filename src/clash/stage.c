// Reads a body's stage from the recording: what carries the body, and when that next changes.
#include "clash/body.h"

#include "effects/machines/hoisting.h"
#include "scene/drape.h"
#include "scene/safety.h"

bool sp_body_is_carried_by(const sp_body *body, const sp_entity *carrier) {
    sp_each(own, &body->carriers) {
        if (*own == carrier)
            return true;
    }
    return false;
}

static void add_carriers(const sp_scene *scene, sp_body *body, sp_object_node part);

static void add_carrier(const sp_scene *scene, sp_body *body, const sp_entity *carrier) {
    const double time = body->stage.from;
    if (!carrier || sp_body_is_carried_by(body, carrier))
        return;
    *sp_push(&body->carriers) = carrier;
    const sp_segment *position = sp_segment_at(&carrier->tracks[SP_POSITION], time);
    if (!position || position->parent == SP_NO_ID ||
        !sp_exists_at(scene->entities.items[position->parent], time))
        return;
    body->is |= SP_TAG_ATTACHED;
    if (!body->crane && (body->crane = sp_crane_of_load(scene, carrier, time)))
        body->load = carrier;
    add_carriers(scene, body, sp_node_of(scene, scene->entities.items[position->parent], time));
}

static void add_carriers(const sp_scene *scene, sp_body *body, sp_object_node part) {
    const sp_class *class = sp_class_at(scene, part.object, body->stage.from);
    const sp_model *model = class ? class->model : NULL; // a fluid object has none
    if (model && !body->crane && part.node > 0 && sp_crane_hook_node(model) > 0 &&
        sp_crane_part_moves(model, part.node))
        body->crane = part.object;
    for (int node = part.node; model && node > 0; node = model->parts[node].parent)
        add_carrier(scene, body, sp_part_record(part.object, model->parts[node].name));
    add_carrier(scene, body, part.object);
}

static void take_tags(const sp_scene *scene, sp_body *body, const sp_entity *object) {
    const double time = body->stage.from;
    const uint32_t class = sp_class_number(scene, object, time);
    body->is |= sp_class_tag(class);
    body->is_solid &= !sp_is_demolished(object, time);
    sp_each(rule, &scene->classes.items[class].safety_rules) {
        if (!sp_rule_holds(rule, time))
            continue;
        body->avoids |= sp_tag_avoided_by(rule);
        body->reach = fmax(body->reach, rule->distance + SP_TOUCHING);
    }
}

static void end_by(sp_body *body, double time) {
    body->stage.to = MIN(body->stage.to, time);
}

static void end_with_setting(sp_body *body, const sp_changes *changes) {
    end_by(body, sp_next_change(changes, body->stage.from));
}

static void end_with_track(sp_body *body, const sp_track *track) {
    const double time = body->stage.from;
    const uint32_t next = sp_count_until(track, time);
    if (next < track->count)
        end_by(body, track->items[next].start);
    if (next == 0)
        return;
    sp_segment step = track->items[next - 1];
    double next_step = INFINITY;
    if (step.flags & SP_PACKED)
        step = sp_unpack_step(&track->items[next - 1], time, &next_step);
    end_by(body, next_step);
    if (time < step.end) {
        end_by(body, step.end);
        body->moving_tracks++;
    }
}

static void end_with_path(const sp_scene *scene, sp_body *body, const sp_entity *carrier) {
    const double time = body->stage.from;
    const sp_segment *position = sp_segment_at(&carrier->tracks[SP_POSITION], time);
    if (!position || !(position->flags & SP_ON_PATH))
        return;
    end_with_setting(body, &scene->paths.items[position->way]->offset);
    end_with_setting(body, sp_setting_of(carrier, SP_GUIDE_POINT));
    if (carrier->kind == SP_SOLID)
        end_with_setting(body, &sp_class_at(scene, carrier, time)->guide_point);
    for (; position->flags & SP_FOLLOWS; position = sp_leader_travel(scene, position, time))
        end_with_track(body, &scene->entities.items[position->leader]->tracks[SP_POSITION]);
}

static void end_with_object(const sp_scene *scene, sp_body *body, const sp_entity *object) {
    const double time = body->stage.from;
    end_by(body, object->destroyed);
    end_with_setting(body, sp_setting_of(object, SP_CLASS));
    end_with_setting(body, sp_setting_of(object, SP_DEMOLISHED));
    const sp_safety_rules *rules = &sp_class_at(scene, object, time)->safety_rules;
    const uint32_t next = sp_count_until(rules, time);
    if (next < rules->count)
        end_by(body, rules->items[next].during.from);
    if (scene->drapes)
        end_by(body, sp_drape_until(scene, object, time));
}

static void take_carrier(const sp_scene *scene, sp_body *body, const sp_entity *carrier) {
    for (sp_channel channel = 0; channel < SP_MOTION_CHANNELS; channel++)
        end_with_track(body, sp_track_of(carrier, channel));
    end_with_setting(body, sp_setting_of(carrier, SP_HIDDEN));
    end_with_path(scene, body, carrier);
    if (carrier->kind == SP_SOLID) {
        take_tags(scene, body, carrier);
        end_with_object(scene, body, carrier);
    }
}

void sp_body_read_stage(const sp_scene *scene, sp_body *body, double time) {
    body->regrouping = sp_regrouping_time(scene, body->part.object, body->born);
    body->stage = (sp_interval){time, body->regrouping};
    body->carriers.count = 0;
    body->crane = body->load = NULL;
    body->is = SP_TAG_ANYTHING;
    body->reach = 0;
    body->moving_tracks = 0;
    body->is_solid = body->tree != NULL;
    if (body->tree)
        add_carriers(scene, body, body->part);
    body->avoids = body->crane ? SP_TAG_ANYTHING : 0;
    sp_each(carrier, &body->carriers) {
        take_carrier(scene, body, *carrier);
    }
}

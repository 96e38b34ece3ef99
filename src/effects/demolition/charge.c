#include "effects/demolition/charge.h"

#include "scene/pose.h"

#include <glib.h>

#define MOST_DEBRIS 10000

// A part's pose and looks, which those below it inherit.
typedef struct node {
    sp_pose pose;
    const float *paint;
    double opacity;
} node;

static const float *paint_of(const sp_entity *entity, double now, const float *otherwise) {
    const sp_change *color = entity ? sp_change_at(sp_setting_of(entity, SP_COLOR), now) : NULL;
    return color && color->color[3] > 0 ? color->color : otherwise;
}

static double opacity_of(const sp_entity *entity, double now) {
    const sp_segment *fade = entity ? sp_segment_at(sp_track_of(entity, SP_OPACITY), now) : NULL;
    return fade ? sp_segment_value(fade, now) : 1;
}

static size_t add_part(sp_charge *charge, const sp_part *part, const node *at) {
    if (part->mesh_count == 0 || at->pose.hidden || at->opacity <= 0)
        return 0;
    const sp_mat3 *own = &charge->axes;
    const sp_mat3 axes = sp_axes_of(&at->pose);
    sp_standing_parts *list =
        g_str_has_prefix(part->name, "IfcSite") ? &charge->land : &charge->parts;
    sp_standing_part *standing = sp_push(list);
    *standing = (sp_standing_part){
        .part = part,
        .position = sp_unapply(own, sp_subtract(at->pose.position, charge->origin)),
        .axes = {sp_unapply(own, axes.x), sp_unapply(own, axes.y), sp_unapply(own, axes.z)},
        .opacity = (float)at->opacity};
    memcpy(standing->paint, at->paint, sizeof standing->paint);
    size_t triangles = 0;
    for (size_t i = 0; i < part->mesh_count; i++)
        triangles += part->meshes[i].index_count / 3;
    return triangles;
}

// The demolished object's own OPACITY and HIDE are left out, as they go on applying to its rubble.
static size_t add_model(sp_charge *charge, const sp_scene *scene, const sp_entity *object) {
    const double now = scene->clock.now;
    const sp_class *class = sp_class_at(scene, object, now);
    const sp_model *model = class->model;

    SP_AUTOFREE node *nodes = sp_new(node, model->part_count);
    nodes[0] = (node){sp_pose_at(scene, object, SP_AT(now)), paint_of(object, now, class->paint),
                      object == charge->object ? 1 : opacity_of(object, now)};
    nodes[0].pose.hidden = false;
    size_t triangles = add_part(charge, &model->parts[0], &nodes[0]);
    for (size_t i = 1; i < model->part_count; i++) {
        const node *above = &nodes[model->parts[i].parent];
        const sp_entity *named = sp_named_part(object, sp_slice_of(model->parts[i].name));
        nodes[i] = (node){
            sp_part_pose(scene, model, (int)i, &nodes[0].pose, &above->pose, named, SP_AT(now)),
            paint_of(named, now, above->paint), above->opacity * opacity_of(named, now)};
        triangles += add_part(charge, &model->parts[i], &nodes[i]);
    }
    return triangles;
}

static size_t add_riders(sp_charge *charge, const sp_scene *scene, const sp_entity *carrier) {
    size_t triangles = 0;
    for (const sp_entity *child = carrier->live->first_child; child;
         child = child->live->next_sibling) {
        if (child->kind != SP_SOLID || sp_is_demolished(scene, child) ||
            sp_number_at(sp_setting_of(child, SP_HIDDEN), scene->clock.now, 0) != 0)
            continue;
        *sp_push(&charge->riders) = (sp_rider){child->id, carrier->id};
        triangles += add_model(charge, scene, child);
        triangles += add_riders(charge, scene, child);
    }
    for (uint32_t i = 0; carrier->details && i < carrier->details->parts.count; i++)
        triangles += add_riders(charge, scene, carrier->details->parts.items[i]);
    return triangles;
}

size_t sp_charge_survey(sp_charge *charge, const sp_scene *scene) {
    const double now = scene->clock.now;
    const sp_entity *object = charge->object;
    const sp_pose pose = sp_pose_at(scene, object, SP_AT(now));
    charge->origin = pose.position;
    charge->axes = sp_rotation((sp_angles){.heading = pose.angles.heading});
    memcpy(charge->paint, paint_of(object, now, sp_class_at(scene, object, now)->paint),
           sizeof charge->paint);
    const size_t triangles = add_model(charge, scene, object);
    return triangles + add_riders(charge, scene, object);
}

void sp_charge_centre(sp_charge *charge) {
    if (charge->parts.count == 0)
        return;
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    sp_each(standing, &charge->parts) {
        const float *ends[2] = {standing->part->low, standing->part->high};
        for (int i = 0; i < 8; i++) {
            const sp_vec3 own = {ends[i & 1][0], ends[i >> 1 & 1][1], ends[i >> 2][2]};
            const sp_vec3 corner = sp_add(standing->position, sp_apply(&standing->axes, own));
            low = sp_vec3_min(low, corner);
            high = sp_vec3_max(high, corner);
        }
    }
    charge->size = sp_subtract(high, low);
    // The paper's Eq. 8.
    charge->debris =
        (uint32_t)fmin((charge->size.x + charge->size.y + charge->size.z) / 1.6 + 0.5, MOST_DEBRIS);
    sp_vec3 foot = {(low.x + high.x) / 2, low.y, (low.z + high.z) / 2};
    if (charge->manner != SP_BLAST)
        foot.y = fmax(low.y, fmin(sp_charge_ground(charge, foot), high.y - 0.05 * charge->size.y));
    charge->size.y = high.y - foot.y;
    charge->origin = sp_add(charge->origin, sp_apply(&charge->axes, foot));
    sp_each(standing, &charge->parts) {
        standing->position = sp_subtract(standing->position, foot);
    }
    sp_each(standing, &charge->land) {
        standing->position = sp_subtract(standing->position, foot);
    }
}

static bool rides_on(const sp_charge *charge, const sp_entity *object) {
    if (object == charge->object)
        return true;
    const sp_entity *parent = object->live->parent;
    if (!parent || !rides_on(charge, sp_whole_of(parent)))
        return false;
    sp_each(rider, &charge->riders) {
        if (rider->id == object->id)
            return parent->id == rider->parent;
    }
    return false;
}

bool sp_is_demolished(const sp_scene *scene, const sp_entity *object) {
    sp_each(charge, &scene->demolition->showing) {
        if (scene->clock.now < sp_charge_cleared(*charge) && rides_on(*charge, object))
            return true;
    }
    return false;
}

void sp_charge_destroy(sp_charge *charge) {
    sp_release(&charge->parts);
    sp_release(&charge->land);
    sp_release(&charge->riders);
    free(charge);
}

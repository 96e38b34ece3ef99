// Entities: their lifetimes, memory, names and parts.
#include "scene/part_patterns.h"

enum { MOST_PARTS_TO_SEARCH = 8 };

static void free_details(sp_details *details) {
    for (size_t i = 0; i < SP_COUNT_OF(details->tracks); i++)
        sp_release(&details->tracks[i]);
    for (size_t i = 0; i < SP_COUNT_OF(details->settings); i++)
        sp_release(&details->settings[i]);
    sp_each(series, &details->stats) {
        sp_release(&series->changes);
    }
    sp_each(tally, &details->tallies) {
        sp_release(&tally->changes);
    }
    sp_release(&details->stats);
    sp_release(&details->tallies);
    sp_release(&details->parts);
    sp_dispose(&details->part_numbers, sp_names_destroy);
    sp_dispose(&details->part_groups, sp_part_groups_destroy);
    free(details);
}

static void free_live(sp_entity *entity) {
    free(entity->live->checked);
    free(entity->live->member);
    sp_dispose(&entity->live, free);
}

void sp_entity_release(sp_entity *entity) {
    if (entity->details)
        free_details(entity->details);
    if (!entity->live)
        return;
    for (int i = 0; i < SP_COMMON_CHANNELS; i++)
        sp_release(&entity->tracks[i]);
    free_live(entity);
}

sp_details *sp_details_of(sp_entity *entity) {
    if (!entity->details)
        entity->details = sp_new_zeroed(sp_details, 1);
    return entity->details;
}

sp_track *sp_track_to_write(sp_entity *entity, sp_channel channel) {
    if (channel < SP_COMMON_CHANNELS)
        return &entity->tracks[channel];
    return &sp_details_of(entity)->tracks[channel - SP_COMMON_CHANNELS];
}

sp_entity *sp_named_part(const sp_entity *owner, sp_slice name) {
    if (!owner->details)
        return NULL;
    if (owner->details->part_numbers) {
        const uint32_t number = sp_names_find(owner->details->part_numbers, name);
        return number == SP_NOT_FOUND ? NULL : owner->details->parts.items[number];
    }
    sp_each(part, &owner->details->parts) {
        if (sp_slice_equal(sp_slice_of((*part)->details->part_name), name))
            return *part;
    }
    return NULL;
}

int sp_find_node(const sp_model *model, sp_slice name) {
    const uint32_t number = sp_names_find(model->part_numbers, name);
    return number == SP_NOT_FOUND ? -1 : (int)number;
}

sp_entity *sp_scene_add(sp_scene *scene, const char *name, sp_entity_kind kind) {
    const sp_entity fresh = {.name = name,
                             .id = scene->entities.count,
                             .kind = kind,
                             .created = scene->clock.now,
                             .destroyed = INFINITY,
                             .live = sp_new(sp_live, 1)};
    sp_entity *entity = sp_arena_copy(&scene->arena, &fresh, sizeof fresh);
    *entity->live = (sp_live){.fore = NAN, .aft = NAN};
    *sp_push(&scene->entities) = entity;
    sp_lifetimes_begin(&scene->lifetimes, scene->clock.now);
    scene->object_count += kind == SP_SOLID;
    return entity;
}

void sp_scene_retire(sp_scene *scene, sp_entity *entity) {
    entity->destroyed = scene->clock.now;
    sp_lifetimes_end(&scene->lifetimes, entity->id, entity->destroyed);
    free_live(entity);
    for (int i = 0; i < SP_COMMON_CHANNELS; i++) {
        sp_track *track = &entity->tracks[i];
        if (track->count == 0)
            continue;
        *sp_push(&scene->spare_tracks) = (sp_track){track->items, 0, track->capacity};
        track->items =
            sp_arena_copy(&scene->arena, track->items, track->count * sizeof(sp_segment));
    }
}

void sp_name_entity(sp_scene *scene, const sp_entity *entity) {
    sp_names_add(scene->entity_names, entity->name, entity->id);
}

static void add_part(sp_details *owner, sp_entity *part) {
    *sp_push(&owner->parts) = part;
    if (owner->parts.count <= MOST_PARTS_TO_SEARCH)
        return;
    const uint32_t first = owner->part_numbers ? owner->parts.count - 1 : 0;
    if (!owner->part_numbers)
        owner->part_numbers = sp_names_create(false);
    for (uint32_t i = first; i < owner->parts.count; i++)
        sp_names_add(owner->part_numbers, owner->parts.items[i]->details->part_name, i);
}

sp_entity *sp_scene_part(sp_scene *scene, sp_entity *owner, sp_slice name) {
    sp_entity *part = sp_named_part(owner, name);
    if (part)
        return part;
    sp_string_append_format(sp_string_clear(&scene->scratch), "%s:%.*s", owner->name,
                            (int)name.length, name.text);
    part = sp_scene_add(scene, sp_keep_text(scene, sp_string_slice(&scene->scratch)), SP_PART);
    sp_details_of(part)->owner = owner;
    part->details->part_name = part->name + strlen(owner->name) + 1;
    part->live->paused = owner->live->paused;
    add_part(sp_details_of(owner), part);
    sp_leave_part_group(part);
    return part;
}

sp_entity *sp_scene_find(const sp_scene *scene, sp_slice name) {
    const uint32_t id = sp_names_find(scene->entity_names, name);
    return id == SP_NOT_FOUND ? NULL : scene->entities.items[id];
}

double sp_end_of_motions(const sp_entity *entity, double time, sp_channel first, sp_channel last) {
    double end = 0;
    for (sp_channel channel = first; channel <= last; channel++) {
        sp_segment step;
        const sp_segment *segment = sp_motion_at(sp_track_of(entity, channel), time, &step);
        end = segment ? fmax(end, segment->end) : end;
    }
    for (uint32_t i = 0; entity->details && i < entity->details->parts.count; i++)
        end = fmax(end, sp_end_of_motions(entity->details->parts.items[i], time, first, last));
    return end;
}

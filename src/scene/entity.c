#include "scene/entity.h"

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
    free(details);
}

void sp_entity_release(sp_entity *entity) {
    if (entity->details)
        free_details(entity->details);
    if (!entity->live)
        return;
    for (int i = 0; i < SP_COMMON_CHANNELS; i++)
        sp_release(&entity->tracks[i]);
    free(entity->live->watch);
    free(entity->live->member);
    free(entity->live);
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
    sp_each(part, &owner->details->parts) {
        if (sp_slice_equal(sp_slice_of((*part)->details->part_name), name))
            return *part;
    }
    return NULL;
}

int sp_find_node(const sp_model *model, sp_slice name) {
    for (size_t i = 1; i < model->part_count; i++)
        if (sp_slice_equal(sp_slice_of(model->parts[i].name), name))
            return (int)i;
    return -1;
}

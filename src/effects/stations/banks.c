#include "effects/stations/banks.h"

#include "scene/drape.h"

static const sp_model *bundled(sp_scene *scene, const char *name) {
    return sp_library_model(scene->library, NULL, name, &(sp_fit){.scale = 1}, NULL);
}

void sp_add_bank(sp_scene *scene, sp_placement at, sp_vec3 size) {
    sp_stations_record *record = sp_stations_of(scene);
    if (record->banks.count == 0) {
        record->face_model = bundled(scene, "rock-bench");
        record->mound_model = bundled(scene, "stockpile");
    }
    *sp_push(&record->banks) = (sp_bank){scene->clock.now, at, size};
}

// Stretches a model to a size, and down to the lowest ground at its corners.
static void draw_on_ground(const sp_assembly *assembly, const sp_model *model, sp_placement at,
                           sp_vec3 size) {
    const sp_terrain *terrain = sp_terrain_at(assembly->scene, assembly->time);
    const sp_mat3 turn = sp_rotation((sp_angles){.heading = at.heading + 180});
    sp_vec3 foot = at.position;
    const double top = sp_terrain_height(terrain, foot.x, foot.z) + size.y;
    foot.y = top - size.y;
    for (int i = 0; i < 4; i++) {
        const sp_vec3 corner = sp_add(sp_add(foot, sp_times(turn.x, size.x / (i & 1 ? 2 : -2))),
                                      sp_times(turn.z, size.z / (i & 2 ? 2 : -2)));
        foot.y = fmin(foot.y, sp_terrain_height(terrain, corner.x, corner.z));
    }
    const sp_mat3 axes = {sp_times(turn.x, size.x / (model->high[0] - model->low[0])),
                          sp_times(turn.y, (top - foot.y) / model->high[1]),
                          sp_times(turn.z, size.z / (model->high[2] - model->low[2]))};
    *sp_push(assembly->instances) = sp_instance_of(model->parts, SP_NO_ID, foot, axes);
}

void sp_draw_banks(const sp_assembly *assembly) {
    const sp_stations_record *record = sp_stations_of(assembly->scene);
    const uint32_t count = sp_count_until(&record->banks, assembly->time);
    for (uint32_t i = 0; i < count; i++) {
        const sp_bank *bank = &record->banks.items[i];
        const sp_vec3 size = bank->size;
        draw_on_ground(assembly, record->face_model, bank->at, size);
        draw_on_ground(assembly, record->mound_model, sp_ahead_of(bank->at, 0.9 * size.x),
                       (sp_vec3){2.9 * size.x, 1.6 * size.y, 1.5 * size.z});
    }
}

#include "scene/buoyancy.h"

#include "scene/drape.h"

// The height of a model's named part, as a share of the model's height.
static double height_of_part(const sp_model *model, const char *name, double otherwise) {
    for (const sp_part *part = model->parts + 1; part < model->parts + model->part_count; part++)
        if (strcmp(part->name, name) == 0 && part->pivot[1] > model->low[1] &&
            part->pivot[1] <= model->high[1])
            return (part->pivot[1] - model->low[1]) / (model->high[1] - model->low[1]);
    return otherwise;
}

// A vessel is a model with a `waterline`, at which it floats when empty. Its hull ends at its
// `deck`.
sp_hull sp_hull_of(const sp_class *class, const sp_pose *pose, double density, bool by_model) {
    const sp_model *model = class->model;
    const sp_vec3 low = sp_vec3_load(model->low);
    const sp_vec3 high = sp_vec3_load(model->high);
    const sp_vec3 size = sp_stretch(sp_subtract(high, low), pose->stretch);
    const sp_mat3 *turn = &pose->rotation;
    const double waterline = by_model ? height_of_part(model, "waterline", 0) : 0;
    sp_hull hull = {.base = sp_to_world(pose, sp_vec3_mix(low, high, 0.5)),
                    .height = fabs(turn->x.y * size.x) + fabs(turn->y.y * size.y) +
                              fabs(turn->z.y * size.z),
                    .volume = fabs(size.x * size.y * size.z),
                    .density = waterline > 0 ? waterline * SP_WATER_DENSITY : density,
                    .watertight = waterline > 0 ? height_of_part(model, "deck", 1) : 1};
    hull.base.y -= hull.height / 2;
    const sp_wheelbase *feet = &class->wheelbase;
    for (int i = 0; i < 4; i++) {
        const sp_vec3 foot = {i & 1 ? feet->front : feet->rear, low.y,
                              i & 2 ? feet->right : feet->left};
        hull.corners[i] = sp_subtract(sp_to_world(pose, foot), hull.base);
    }
    return hull;
}

double sp_ground_under(const sp_terrain *terrain, const sp_hull *hull, sp_vec3 base) {
    double highest = sp_terrain_height(terrain, base.x, base.z);
    for (int i = 0; i < 4; i++)
        highest = fmax(highest, sp_terrain_height(terrain, base.x + hull->corners[i].x,
                                                  base.z + hull->corners[i].z));
    return highest;
}

bool sp_follows_sea(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
                    double time) {
    return sp_number_at(sp_setting_of(entity, SP_BUOYANCY), time, 0) > 0 && position &&
           position->parent == SP_NO_ID && !(position->flags & SP_UNPLACED) &&
           isfinite(sp_sea_level_at(scene, time));
}

double sp_height_at_sea(const sp_scene *scene, const sp_entity *entity, const sp_local *local,
                        double time) {
    const sp_change *buoyancy = sp_change_at(sp_setting_of(entity, SP_BUOYANCY), time);
    sp_assume(buoyancy);
    const sp_pose pose = {.position = {local->position.x, 0, local->position.z},
                          .rotation = sp_rotation(local->angles),
                          .stretch = local->scale};
    const sp_hull hull =
        sp_hull_of(sp_class_at(scene, entity, time), &pose, buoyancy->number, buoyancy->slope != 0);
    const sp_terrain *terrain = sp_terrain_at(scene, time);
    const double level = sp_sea_level_at(scene, time);
    if (sp_terrain_height(terrain, hull.base.x, hull.base.z) >= level)
        return local->position.y;
    const double immersed = hull.density / SP_WATER_DENSITY;
    const double afloat = immersed <= hull.watertight ? level - immersed * hull.height : -INFINITY;
    return fmax(afloat, sp_ground_under(terrain, &hull, hull.base)) - hull.base.y;
}

// A FLOAT counts from the first SEA on, so that the answer is the same while `drapes` is false.
double sp_buoyancy_until(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
                         double time) {
    const sp_changes *buoyancy = sp_setting_of(entity, SP_BUOYANCY);
    double until =
        fmax(sp_next_change(buoyancy, time), sp_next_change(&scene->sea_levels, -INFINITY));
    if (sp_number_at(buoyancy, time, 0) > 0)
        until = fmin(until, sp_next_change(&scene->sea_levels, time));
    if (sp_follows_sea(scene, entity, position, time))
        until = fmin(until, sp_terrain_until(scene, time));
    return until;
}

bool sp_buoyancy_jumped(const sp_scene *scene, const sp_entity *entity, double from, double to) {
    const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], to);
    const bool followed = sp_follows_sea(scene, entity, position, from);
    const bool follows = sp_follows_sea(scene, entity, position, to);
    if (!followed && !follows)
        return false;
    const sp_local local = sp_given_local_at(scene, entity, SP_AT(to));
    return (followed ? sp_height_at_sea(scene, entity, &local, from) : local.position.y) !=
           (follows ? sp_height_at_sea(scene, entity, &local, to) : local.position.y);
}

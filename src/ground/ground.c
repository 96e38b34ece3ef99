#include "ground/ground.h"

#include "ground/survey.h"

#include <glib.h>

// A dry, silty haul road.
static const sp_soil usual_soil = {.time = -INFINITY,
                                   .density = 1600,
                                   .moisture = 0.05,
                                   .grain = 1e-4,
                                   .porosity = 0.35,
                                   .permeability = 1e-5,
                                   .humidity = 0.4};

static void free_land(gpointer land) {
    sp_terrain_free(((sp_land *)land)->terrain);
    free(land);
}

void sp_ground_open(sp_scene *scene) {
    scene->ground = sp_new_zeroed(sp_ground, 1);
    scene->ground->lands = g_hash_table_new_full(g_str_hash, g_str_equal, free, free_land);
    *sp_push(&scene->ground->soils) = usual_soil;
}

void sp_ground_close(sp_scene *scene) {
    sp_ground *ground = scene->ground;
    g_hash_table_unref(ground->lands);
    sp_release(&ground->soils);
    free(ground);
}

double sp_terrain_until(const sp_scene *scene, double time) {
    return sp_next_change(&scene->terrains, time);
}

sp_soil sp_soil_at(const sp_scene *scene, double time) {
    const sp_ground *ground = scene->ground;
    return ground->soils.items[sp_count_until(&ground->soils, time) - 1];
}

double sp_soil_until(const sp_scene *scene, double time) {
    const sp_ground *ground = scene->ground;
    const uint32_t next = sp_count_until(&ground->soils, time);
    return next < ground->soils.count ? ground->soils.items[next].time : INFINITY;
}

#include "ground/ground.h"

#include "ground/survey.h"

// A dry, silty haul road.
static const sp_soil usual_soil = {.time = -INFINITY,
                                   .density = 1600,
                                   .moisture = 0.05,
                                   .grain = 1e-4,
                                   .porosity = 0.35,
                                   .permeability = 1e-5,
                                   .humidity = 0.4};

void sp_ground_open(sp_scene *scene) {
    scene->ground = sp_new_zeroed(sp_ground, 1);
    scene->ground->recipes = sp_names_create(false);
    scene->ground->caught_up_at = -1;
    scene->ground->editor.cache = sp_tile_cache_create();
    *sp_push(&scene->ground->soils) = usual_soil;
    scene->see_ground = sp_ground_now;
}

void sp_ground_close(sp_scene *scene) {
    sp_ground *ground = scene->ground;
    sp_each(land, &ground->lands) {
        sp_terrain_free(land->terrain);
    }
    sp_each(shape, &ground->shapes) {
        sp_shape_free(*shape);
    }
    sp_release(&ground->lands);
    sp_release(&ground->shapes);
    sp_release(&ground->reshapings);
    sp_release(&ground->reshaping_times);
    sp_tile_cache_destroy(ground->editor.cache);
    sp_terrain_editor_release(&ground->editor);
    sp_names_destroy(ground->recipes);
    sp_release(&ground->soils);
    free(ground);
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

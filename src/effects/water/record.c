#include "effects/water/record.h"

#include "effects/water/wetting.h"
#include "ground/ground.h"

#define DRY_AIR_EVAPORATION (0.35 * SP_MM_AN_HOUR)
#define FILM_HASTE 4.0         // a film on warm ground dries this much faster than a pond
#define LONGEST_DRYING 86400.0 // a stain that does not evaporate is worn away

const sp_liquid sp_clean_water = {1000, 1, 1, 0.001F, {0.13F, 0.27F, 0.29F}, 0.9F};
const sp_liquid sp_muddy_water = {1000, 1, 1, 0.001F, {0.36F, 0.32F, 0.20F}, 0.35F};

typedef struct terrain_map {
    const sp_terrain *terrain;
    sp_drainage *map;
} terrain_map;

struct sp_drainage_maps {
    SP_ARRAY(terrain_map) maps;
};

void sp_water_open(sp_scene *scene, sp_world *world) {
    scene->effects->water = sp_new_zeroed(sp_water_record, 1);
    world->drainage_maps = sp_new_zeroed(struct sp_drainage_maps, 1);
    world->wetting = sp_wetting_create();
}

void sp_water_close(sp_scene *scene, sp_world *world) {
    sp_water_record *record = scene->effects->water;
    sp_each(liquids, &record->liquids) {
        sp_release(liquids);
    }
    sp_release(&record->liquids);
    sp_release(&record->declarations);
    sp_release(&record->evaporation);
    free(record);
    sp_each(known, &world->drainage_maps->maps) {
        sp_drainage_free(known->map);
    }
    sp_release(&world->drainage_maps->maps);
    free(world->drainage_maps);
    sp_wetting_destroy(world->wetting);
}

const sp_liquid *sp_liquid_at(const sp_scene *scene, sp_id fluid, double time) {
    const uint32_t number =
        fluid == SP_NO_ID ? UINT32_MAX : scene->entities.items[fluid]->details->fluid;
    if (number >= scene->effects->water->liquids.count)
        return &sp_clean_water;
    const sp_liquids *liquids = &scene->effects->water->liquids.items[number];
    const uint32_t count = sp_count_until(liquids, time);
    return count > 0 ? &liquids->items[count - 1].liquid : &sp_clean_water;
}

double sp_evaporation_at(const sp_scene *scene, double time) {
    const double given = sp_number_at(&scene->effects->water->evaporation, time, NAN);
    return isnan(given) ? DRY_AIR_EVAPORATION * (1 - sp_soil_at(scene, time).humidity) : given;
}

double sp_drying_rate(const sp_liquid *liquid, double evaporation) {
    return FILM_HASTE * evaporation * liquid->volatility;
}

double sp_drying_time(const sp_liquid *liquid, double evaporation) {
    const double rate = sp_drying_rate(liquid, evaporation);
    return rate * LONGEST_DRYING > liquid->film ? liquid->film / rate : LONGEST_DRYING;
}

const sp_drainage *sp_drainage_of(sp_world *world, const sp_terrain *terrain) {
    sp_each(known, &world->drainage_maps->maps) {
        if (known->terrain == terrain)
            return known->map;
    }
    sp_drainage *map = sp_drainage_make(terrain);
    *sp_push(&world->drainage_maps->maps) = (terrain_map){terrain, map};
    return map;
}

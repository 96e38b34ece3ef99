#include "effects/water/record.h"

#include "effects/water/water.h"
#include "effects/water/wetting.h"
#include "ground/ground.h"

#include <glib.h>

#define DRY_AIR_EVAPORATION (0.35 * SP_MM_AN_HOUR)
#define FILM_HASTE 4.0         // a film on warm ground dries this much faster than a pond
#define LONGEST_DRYING 86400.0 // a stain that does not evaporate is worn away

const sp_liquid sp_clean_water = {1000, 1, 1, 0.001F, {0.13F, 0.27F, 0.29F}, 0.9F};
const sp_liquid sp_muddy_water = {1000, 1, 1, 0.001F, {0.36F, 0.32F, 0.20F}, 0.35F};

static void free_map(gpointer map) {
    sp_drainage_free(map);
}

void sp_water_open(sp_scene *scene) {
    scene->water = sp_new_zeroed(sp_water_record, 1);
    scene->water->maps = g_hash_table_new_full(NULL, NULL, NULL, free_map);
    scene->water->wetting = sp_wetting_create();
}

void sp_water_close(sp_scene *scene) {
    sp_water_record *record = scene->water;
    sp_each(liquids, &record->liquids) {
        sp_release(liquids);
    }
    sp_release(&record->liquids);
    sp_release(&record->declarations);
    sp_release(&record->evaporation);
    g_hash_table_unref(record->maps);
    sp_wetting_destroy(record->wetting);
    free(record);
}

const sp_liquid *sp_liquid_at(const sp_scene *scene, sp_id fluid, double time) {
    const uint32_t number =
        fluid == SP_NO_ID ? UINT32_MAX : scene->entities.items[fluid]->details->fluid;
    if (number >= scene->water->liquids.count)
        return &sp_clean_water;
    const sp_liquids *liquids = &scene->water->liquids.items[number];
    const uint32_t count = sp_count_until(liquids, time);
    return count > 0 ? &liquids->items[count - 1].liquid : &sp_clean_water;
}

double sp_evaporation_at(const sp_scene *scene, double time) {
    const double given = sp_number_at(&scene->water->evaporation, time, NAN);
    return isnan(given) ? DRY_AIR_EVAPORATION * (1 - sp_soil_at(scene, time).humidity) : given;
}

double sp_drying_rate(const sp_liquid *liquid, double evaporation) {
    return FILM_HASTE * evaporation * liquid->volatility;
}

double sp_drying_time(const sp_liquid *liquid, double evaporation) {
    const double rate = sp_drying_rate(liquid, evaporation);
    return rate * LONGEST_DRYING > liquid->film ? liquid->film / rate : LONGEST_DRYING;
}

const sp_drainage *sp_drainage_of(const sp_scene *scene, const sp_terrain *terrain) {
    sp_drainage *map = g_hash_table_lookup(scene->water->maps, terrain);
    if (terrain && !map) {
        map = sp_drainage_make(terrain);
        g_hash_table_insert(scene->water->maps, (gpointer)terrain, map);
    }
    return map;
}

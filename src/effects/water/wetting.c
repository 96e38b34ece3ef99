#include "effects/water/wetting.h"

#include "base/random.h"
#include "effects/deposit/landings.h"
#include "fluid/fluids.h"
#include "scene/clock.h"

#include <glib.h>

#define BRIMMING 1.5 // full films that the ground holds before water runs
#define FARTHEST 1e15

static guint hash_square(gconstpointer key) {
    const sp_wet_square *square = key;
    return (guint)sp_hash_word(sp_hash_word(0, (uint64_t)square->column), (uint64_t)square->row);
}

static gboolean same_square(gconstpointer left, gconstpointer right) {
    const sp_wet_square *a = left;
    const sp_wet_square *b = right;
    return a->column == b->column && a->row == b->row;
}

static void free_square(gpointer square) {
    sp_square_release(square);
    free(square);
}

sp_wetting *sp_wetting_create(void) {
    sp_wetting *wetting = sp_new_zeroed(sp_wetting, 1);
    wetting->reached = -INFINITY;
    wetting->squares = g_hash_table_new_full(hash_square, same_square, free_square, NULL);
    return wetting;
}

void sp_wetting_destroy(sp_wetting *wetting) {
    sp_release(&wetting->splashes);
    sp_release(&wetting->open);
    sp_release(&wetting->showers);
    g_hash_table_unref(wetting->squares);
    free(wetting);
}

static int64_t square_number(double place) {
    return (int64_t)floor(CLAMP(place, -FARTHEST, FARTHEST) / SP_PATCH_SIDE);
}

static double film_share(const sp_scene *scene, double x, double z, double time) {
    const sp_wet_square key = {.column = square_number(x), .row = square_number(z)};
    const sp_wet_square *square = g_hash_table_lookup(scene->water->wetting->squares, &key);
    return square ? sp_film_share(&scene->water->wetting->splashes, square, x, z, time) : 0;
}

static double shower_share(const sp_wetting *wetting, double time) {
    const uint32_t count = sp_count_until(&wetting->showers, time);
    if (count == 0)
        return 0;
    const sp_shower *shower = &wetting->showers.items[count - 1];
    return CLAMP(shower->share + shower->rate * (time - shower->time), 0, 1);
}

double sp_rain_wetness(const sp_scene *scene, double time) {
    return sp_wetness_of(shower_share(scene->water->wetting, time));
}

double sp_ground_wetness(const sp_scene *scene, double x, double z, double time) {
    return fmax(sp_rain_wetness(scene, time), sp_wetness_of(film_share(scene, x, z, time)));
}

static void add_showers(const sp_scene *scene, double time) {
    sp_wetting *wetting = scene->water->wetting;
    const sp_changes *rain = &scene->fluids->rain;
    wetting->showers.count = sp_count_until(&wetting->showers, wetting->reached);
    while (wetting->showers.count < sp_count_until(rain, time)) {
        const sp_change *change = &rain->items[wetting->showers.count];
        const double drying =
            sp_drying_time(&sp_clean_water, sp_evaporation_at(scene, change->time));
        const sp_shower shower = {change->time, shower_share(wetting, change->time),
                                  change->number > 0
                                      ? change->number * SP_MM_AN_HOUR / sp_clean_water.film
                                      : -1 / drying};
        *sp_push(&wetting->showers) = shower;
    }
}

static sp_wet_square *square_at(sp_wetting *wetting, int64_t column, int64_t row) {
    const sp_wet_square key = {.column = column, .row = row, .dry = -INFINITY};
    sp_wet_square *square = g_hash_table_lookup(wetting->squares, &key);
    if (!square) {
        square = sp_duplicate(&key, sizeof key);
        g_hash_table_add(wetting->squares, square);
    }
    return square;
}

typedef enum filing { ENTER, RENEW, WITHDRAW } filing;

// A square's `dry` only saves looking, so it does no harm that it never shrinks.
static void file(sp_wetting *wetting, uint32_t number, filing how, double time) {
    const sp_splash *splash = &wetting->splashes.items[number];
    const double reach = sp_splash_reach(splash);
    const double end = fmin(splash->end, time);
    const sp_vec3 at = splash->point;
    for (int64_t row = square_number(at.z - reach); row <= square_number(at.z + reach); row++)
        for (int64_t column = square_number(at.x - reach); column <= square_number(at.x + reach);
             column++) {
            sp_wet_square *square = square_at(wetting, column, row);
            if (how == ENTER)
                *sp_push(&square->splashes) = number;
            square->splashes.count -= how == WITHDRAW;
            square->dry = fmax(square->dry, end + splash->drying);
            if (how == ENTER)
                sp_summarise_square(&wetting->splashes, square, wetting->reached);
        }
}

static sp_splash splash_of(const sp_scene *scene, const sp_landing *landing) {
    const sp_liquid *liquid = sp_liquid_at(scene, landing->fluid, landing->start);
    const double full = fmax(film_share(scene, landing->point.x, landing->point.z, landing->start),
                             shower_share(scene->water->wetting, landing->start));
    const double reach = SP_SPLASH_SPREAD * landing->radius;
    const double room = liquid->film * (BRIMMING - fmin(full, 1)) * SP_PI * reach * reach;
    return (sp_splash){.start = landing->start,
                       .end = landing->end,
                       .runs = landing->rate > 0 ? landing->start + room / landing->rate : INFINITY,
                       .rate = landing->rate,
                       .radius = landing->radius,
                       .point = landing->point,
                       .drying =
                           (float)sp_drying_time(liquid, sp_evaporation_at(scene, landing->start)),
                       .depth = liquid->film,
                       .fluid = landing->fluid};
}

static void add_splashes(const sp_scene *scene, double time, double certain) {
    sp_wetting *wetting = scene->water->wetting;
    const sp_landings landings = sp_water_landings(scene, time);
    while (wetting->splashes.count > 0 && sp_last(&wetting->splashes)->start > wetting->reached)
        file(wetting, --wetting->splashes.count, WITHDRAW, -INFINITY);
    uint32_t kept = 0;
    sp_each(number, &wetting->open) {
        wetting->splashes.items[*number].end = landings.items[*number].end;
        file(wetting, *number, RENEW, time);
        if (landings.items[*number].end > certain)
            wetting->open.items[kept++] = *number;
    }
    wetting->open.count = kept;
    wetting->reached = certain;
    for (uint32_t i = wetting->splashes.count; i < landings.count; i++) {
        const sp_splash splash = splash_of(scene, &landings.items[i]);
        *sp_push(&wetting->splashes) = splash;
        file(wetting, i, ENTER, time);
        if (splash.start <= certain && splash.end > certain)
            *sp_push(&wetting->open) = i;
    }
}

void sp_wet_until(const sp_scene *scene, double time) {
    sp_wetting *wetting = scene->water->wetting;
    if (time <= wetting->reached)
        return;
    const double live_edge = sp_live_edge(&scene->clock);
    const double certain = time < live_edge ? time : sp_instant_before(live_edge);
    add_showers(scene, time);
    add_splashes(scene, time, certain);
}

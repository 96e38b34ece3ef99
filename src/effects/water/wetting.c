#include "effects/water/wetting.h"

#include "base/map.h"
#include "effects/deposit/landings.h"
#include "fluid/fluids.h"

#define BRIMMING 1.5 // full films that the ground holds before water runs
#define FARTHEST 1e15

enum { SLICES = 256 }; // that long work is cut into, to look at the deadline

sp_wetting *sp_wetting_create(void) {
    sp_wetting *wetting = sp_new_zeroed(sp_wetting, 1);
    wetting->reached = wetting->final_time = -INFINITY;
    hmdefault(wetting->squares, (sp_wet_square){0}); // so that a look-up never allocates
    return wetting;
}

void sp_wetting_destroy(sp_wetting *wetting) {
    sp_release(&wetting->splashes);
    sp_release(&wetting->open);
    sp_release(&wetting->showers);
    for (ptrdiff_t i = 0; i < hmlen(wetting->squares); i++)
        sp_square_release(&wetting->squares[i].value);
    hmfree(wetting->squares);
    free(wetting);
}

static int64_t square_number(double place) {
    return (int64_t)floor(CLAMP(place, -FARTHEST, FARTHEST) / SP_PATCH_SIDE);
}

static double film_share(const sp_wetting *wetting, double x, double z, double time) {
    const sp_square_place place = {square_number(x), square_number(z)};
    sp_square_entry *squares = wetting->squares;
    ptrdiff_t found = -1;
    (void)hmgeti_ts(squares, place, found);
    return found < 0 ? 0 : sp_film_share(&wetting->splashes, &squares[found].value, x, z, time);
}

static double shower_share(const sp_wetting *wetting, double time) {
    const uint32_t count = sp_count_until(&wetting->showers, time);
    if (count == 0)
        return 0;
    const sp_shower *shower = &wetting->showers.items[count - 1];
    return CLAMP(shower->share + shower->rate * (time - shower->time), 0, 1);
}

double sp_rain_wetness(const sp_wetting *wetting, double time) {
    return sp_wetness_of(shower_share(wetting, time));
}

double sp_ground_wetness(const sp_world *world, double x, double z, double time) {
    sp_assert_derived(world, SP_PHASE_WATER, time);
    return fmax(sp_rain_wetness(world->wetting, time),
                sp_wetness_of(film_share(world->wetting, x, z, time)));
}

static void add_showers(sp_wetting *wetting, const sp_scene *scene, double time) {
    const sp_changes *rain = &scene->fluids->rain;
    wetting->showers.count = sp_count_until(&wetting->showers, wetting->final_time);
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
    const sp_square_place place = {column, row};
    if (hmgeti(wetting->squares, place) < 0)
        hmput(wetting->squares, place, ((sp_wet_square){column, row, .dry = -INFINITY}));
    return &hmgetp(wetting->squares, place)->value;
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
                sp_summarise_square(&wetting->splashes, square, wetting->final_time);
        }
}

static sp_splash splash_of(const sp_wetting *wetting, const sp_scene *scene,
                           const sp_landing *landing) {
    const sp_liquid *liquid = sp_liquid_at(scene, landing->fluid, landing->start);
    const double full =
        fmax(film_share(wetting, landing->point.x, landing->point.z, landing->start),
             shower_share(wetting, landing->start));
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

static void add_splashes(sp_wetting *wetting, const sp_world *world, double time) {
    const double certain = sp_final_time(&world->scene->clock, time);
    const sp_landings landings = sp_water_landings(world, time);
    while (wetting->splashes.count > 0 && sp_last(&wetting->splashes)->start > wetting->final_time)
        file(wetting, --wetting->splashes.count, WITHDRAW, -INFINITY);
    uint32_t kept = 0;
    sp_each(number, &wetting->open) {
        wetting->splashes.items[*number].end = landings.items[*number].end;
        file(wetting, *number, RENEW, time);
        if (landings.items[*number].end > certain)
            wetting->open.items[kept++] = *number;
    }
    wetting->open.count = kept;
    wetting->final_time = certain;
    for (uint32_t i = wetting->splashes.count; i < landings.count; i++) {
        const sp_splash splash = splash_of(wetting, world->scene, &landings.items[i]);
        *sp_push(&wetting->splashes) = splash;
        file(wetting, i, ENTER, time);
        if (splash.start <= certain && splash.end > certain)
            *sp_push(&wetting->open) = i;
    }
}

// Each extension first withdraws all that comes after `final_time`, so that time is all there is to
// save at the live edge.
double sp_wetting_prepare(sp_world *world, int64_t deadline) {
    sp_wetting *wetting = world->wetting;
    const double slice = deadline < INT64_MAX ? fmax(world->time / SLICES, 1) : INFINITY;
    if (sp_lookahead_must_restore(&wetting->lookahead, &world->scene->clock))
        wetting->reached = wetting->final_time;
    while (wetting->reached < world->time) {
        const double next = fmin(fmax(wetting->reached, 0) + slice, world->time);
        wetting->reached = next < wetting->lookahead.live_edge ? next : world->time;
        sp_lookahead_must_save(&wetting->lookahead, wetting->reached);
        add_showers(wetting, world->scene, wetting->reached);
        add_splashes(wetting, world, wetting->reached);
        if (wetting->reached < world->time && sp_wall_microseconds() > deadline)
            return wetting->reached / world->time;
    }
    return 1;
}

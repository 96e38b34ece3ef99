#include "effects/water/wetting.h"

#include "base/random.h"
#include "effects/deposit/landings.h"
#include "fluid/fluids.h"
#include "scene/clock.h"

#define WIDEST 64.0 // metres; a wider splash wets no further than this
#define SPREAD 1.6  // its film thins out to nothing at this many radii
#define MEMORY 2.0  // drying times after its end, when it has no more bearing on later ones
#define FARTHEST 1e15

// The film on one spot: full at `dry` - `drying`, and gone at `dry`.
typedef struct film {
    double dry, drying;
} film;

// A splash as the film feels it at one time.
typedef struct soaking {
    const sp_splash *splash;
    double reach;
    double gain;    // the seconds of drying that it adds at its middle
    double fullest; // when a film that it has filled is gone
} soaking;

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
    sp_release(&((sp_wet_square *)square)->splashes);
    g_free(square);
}

sp_wetting *sp_wetting_create(void) {
    sp_wetting *wetting = g_new0(sp_wetting, 1);
    wetting->reached = -INFINITY;
    wetting->squares = g_hash_table_new_full(hash_square, same_square, free_square, NULL);
    return wetting;
}

void sp_wetting_destroy(sp_wetting *wetting) {
    sp_release(&wetting->splashes);
    sp_release(&wetting->open);
    sp_release(&wetting->showers);
    g_hash_table_unref(wetting->squares);
    g_free(wetting);
}

static int64_t square_number(double place) {
    return (int64_t)floor(CLAMP(place, -FARTHEST, FARTHEST) / SP_PATCH_SIDE);
}

static double reach_of(const sp_splash *splash) {
    return CLAMP(SPREAD * splash->radius, SP_WET_CELL, WIDEST);
}

// The depth falls off as 1 - (d/reach)², so it is twice the mean at the middle.
static bool soaks(const sp_scene *scene, const sp_splash *splash, double time, soaking *felt) {
    const double end = fmin(splash->end, time);
    if (time - end >= MEMORY * splash->drying)
        return false;
    const double reach = reach_of(splash);
    const double depth = 2 * splash->rate * (end - splash->start) / (G_PI * reach * reach);
    const double full = sp_liquid_at(scene, splash->fluid, splash->start)->film;
    *felt = (soaking){splash, reach, splash->drying * depth / full, end + splash->drying};
    return true;
}

static void soak(film *spot, const soaking *felt, double x, double z) {
    const sp_vec3 away = {x - felt->splash->point.x, 0, z - felt->splash->point.z};
    const double weight = 1 - sp_dot(away, away) / (felt->reach * felt->reach);
    if (weight <= 0)
        return;
    const double from = MAX(spot->dry, felt->splash->start);
    const double dry = MIN(from + felt->gain * weight, felt->fullest);
    if (dry > spot->dry)
        *spot = (film){dry, felt->splash->drying};
}

// The place in the square's list of the first splash that starts after a time.
static uint32_t first_after(const sp_wetting *wetting, const sp_wet_square *square, double time) {
    uint32_t low = 0;
    for (uint32_t high = square->splashes.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (wetting->splashes.items[square->splashes.items[middle]].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double film_share(const sp_scene *scene, double x, double z, double time) {
    const sp_wetting *wetting = scene->water->wetting;
    const sp_wet_square key = {.column = square_number(x), .row = square_number(z)};
    const sp_wet_square *square = g_hash_table_lookup(wetting->squares, &key);
    if (!square)
        return 0;
    film spot = {-INFINITY, 1};
    soaking felt;
    const uint32_t end = first_after(wetting, square, time);
    for (uint32_t i = first_after(wetting, square, time - square->lingers); i < end; i++) {
        const sp_splash *splash = &wetting->splashes.items[square->splashes.items[i]];
        if (fabs(splash->point.x - x) < reach_of(splash) && soaks(scene, splash, time, &felt))
            soak(&spot, &felt, x, z);
    }
    return fmax((spot.dry - time) / spot.drying, 0);
}

// The first of a square's cells along one axis whose middle is past a place.
static int cell_from(double place) {
    return (int)CLAMP(ceil(place / SP_WET_CELL - 0.5), 0, SP_WET_SIDE);
}

bool sp_paint_square(const sp_scene *scene, const sp_wet_square *square, double time,
                     sp_wet_patch *patch) {
    const sp_wetting *wetting = scene->water->wetting;
    const double west = (double)square->column * SP_PATCH_SIDE;
    const double north = (double)square->row * SP_PATCH_SIDE;
    const uint32_t first = first_after(wetting, square, time - square->lingers);
    const uint32_t end = first_after(wetting, square, time);
    if (first == end || time >= square->dry)
        return false;
    film spots[SP_WET_SIDE][SP_WET_SIDE];
    for (int j = 0; j < SP_WET_SIDE; j++)
        for (int i = 0; i < SP_WET_SIDE; i++)
            spots[j][i] = (film){-INFINITY, 1};
    soaking felt;
    for (uint32_t k = first; k < end; k++) {
        if (!soaks(scene, &wetting->splashes.items[square->splashes.items[k]], time, &felt))
            continue;
        const sp_vec3 at = sp_subtract(felt.splash->point, (sp_vec3){west, 0, north});
        const int columns[2] = {cell_from(at.x - felt.reach), cell_from(at.x + felt.reach)};
        const int rows[2] = {cell_from(at.z - felt.reach), cell_from(at.z + felt.reach)};
        for (int j = rows[0]; j < rows[1]; j++)
            for (int i = columns[0]; i < columns[1]; i++)
                soak(&spots[j][i], &felt, west + (i + 0.5) * SP_WET_CELL,
                     north + (j + 0.5) * SP_WET_CELL);
    }
    *patch = (sp_wet_patch){.column = square->column, .row = square->row};
    bool wet = false;
    for (int j = 0; j < SP_WET_SIDE; j++)
        for (int i = 0; i < SP_WET_SIDE; i++) {
            const double share = (spots[j][i].dry - time) / spots[j][i].drying;
            patch->wetness[j][i] = (uint8_t)(UINT8_MAX * sp_wetness_of(share));
            wet |= patch->wetness[j][i] > 0;
        }
    return wet;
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
        square = g_memdup2(&key, sizeof key);
        g_hash_table_add(wetting->squares, square);
    }
    return square;
}

typedef enum filing { ENTER, RENEW, WITHDRAW } filing;

// A square's two times only say how far to look, so it does no harm that they never shrink.
static void file(sp_wetting *wetting, uint32_t number, filing how, double time) {
    const sp_splash *splash = &wetting->splashes.items[number];
    const double reach = reach_of(splash);
    const double end = fmin(splash->end, time);
    const sp_vec3 at = splash->point;
    for (int64_t row = square_number(at.z - reach); row <= square_number(at.z + reach); row++)
        for (int64_t column = square_number(at.x - reach); column <= square_number(at.x + reach);
             column++) {
            sp_wet_square *square = square_at(wetting, column, row);
            if (how == ENTER)
                *sp_push(&square->splashes) = number;
            square->splashes.count -= how == WITHDRAW;
            square->lingers =
                fmax(square->lingers, end - splash->start + MEMORY * splash->drying + 1);
            square->dry = fmax(square->dry, end + splash->drying);
        }
}

static sp_splash splash_of(const sp_scene *scene, const sp_landing *landing) {
    const sp_liquid *liquid = sp_liquid_at(scene, landing->fluid, landing->start);
    const double full = fmax(film_share(scene, landing->point.x, landing->point.z, landing->start),
                             shower_share(scene->water->wetting, landing->start));
    const double reach = SPREAD * landing->radius;
    const double room = liquid->film * fmax(1 - full, 0) * G_PI * reach * reach;
    return (sp_splash){.start = landing->start,
                       .end = landing->end,
                       .runs = landing->rate > 0 ? landing->start + room / landing->rate : INFINITY,
                       .rate = landing->rate,
                       .radius = landing->radius,
                       .point = landing->point,
                       .drying =
                           (float)sp_drying_time(liquid, sp_evaporation_at(scene, landing->start)),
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
    const double watermark = sp_watermark(&scene->clock);
    const double certain = time < watermark ? time : sp_instant_before(watermark);
    add_showers(scene, time);
    add_splashes(scene, time, certain);
    wetting->reached = certain;
}

#include "effects/water/wetting.h"

#include "base/map.h"
#include "effects/deposit/landings.h"
#include "fluid/fluids.h"

enum { SLICES = 256 }; // long work is cut into this many slices, to check the deadline
enum { SNAPSHOT_INFLOWS = 256, TRIES = 8 }; // inflows in a snapshot; attempts to take each

#define LARGEST_SPREAD 64.0 // metres; no inflow wets a greater radius
#define FILM_CAPACITY 1.5   // full films that the ground holds before runoff starts
#define FARTHEST 1e15

static const sp_cell_film no_film = {-INFINITY, 1};

// An inflow's contribution to a tile's film at one time.
typedef struct inflow_film {
    const sp_point_inflow *inflow;
    double x, z, spread;  // in cells; the position is from the middle of the first cell
    double gain;          // the seconds of drying that the inflow adds at its middle
    double latest_dry_at; // when a film that the inflow has saturated would be dry
} inflow_film;

static double spread_of(const sp_point_inflow *inflow) {
    return CLAMP(SP_INFLOW_SPREAD * inflow->radius, SP_WET_CELL, LARGEST_SPREAD);
}

static int64_t tile_number(double place) {
    return (int64_t)floor(CLAMP(place, -FARTHEST, FARTHEST) / SP_PATCH_SIDE);
}

static double in_cells(double place, int64_t tile) {
    return (place - (double)tile * SP_PATCH_SIDE) / SP_WET_CELL - 0.5;
}

// The depth falls off as 1 - (d/radius)², so the middle gets twice the mean.
static inflow_film inflow_film_of(const sp_film_tile *tile, const sp_point_inflow *inflow,
                                  double time) {
    const double end = MIN(inflow->end, time);
    const double spread = spread_of(inflow);
    const double depth = 2 * inflow->rate * (end - inflow->start) / (SP_PI * spread * spread);
    return (inflow_film){inflow,
                         in_cells(inflow->point.x, tile->key.column),
                         in_cells(inflow->point.z, tile->key.row),
                         spread / SP_WET_CELL,
                         inflow->drying * depth / inflow->depth,
                         end + inflow->drying};
}

static void add_film(sp_cell_film *cell, const inflow_film *added, int i, int j) {
    const sp_vec3 away = {i - added->x, 0, j - added->z};
    const double weight = 1 - sp_dot(away, away) / (added->spread * added->spread);
    const double from = MAX(cell->dry_at, added->inflow->start);
    const double dry_at = MIN(from + added->gain * weight, added->latest_dry_at);
    if (weight > 0 && dry_at > cell->dry_at)
        *cell = (sp_cell_film){dry_at, added->inflow->drying};
}

static int nearest_cell(double place) {
    return (int)CLAMP(place + 0.5, 0, SP_WET_SIDE - 1);
}

// The inflow at an index in a tile's list, or NULL if there is none or it starts after `time`.
static const sp_point_inflow *started_inflow(const sp_point_inflows *all, const sp_film_tile *tile,
                                             uint32_t index, double time) {
    const sp_point_inflow *inflow =
        index < tile->inflows.count ? &all->items[tile->inflows.items[index]] : NULL;
    return inflow && inflow->start <= time ? inflow : NULL;
}

// Computes a tile's film from the latest usable snapshot and the inflows before index `end`.
static void compute_film(const sp_point_inflows *all, const sp_film_tile *tile, uint32_t end,
                         double time, sp_film_grid *grid) {
    const uint32_t ready = sp_count_until(&tile->snapshots, time);
    for (int j = 0; j < SP_WET_SIDE; j++)
        for (int i = 0; i < SP_WET_SIDE; i++)
            grid->cells[j][i] =
                ready > 0 ? tile->snapshots.items[ready - 1].grid->cells[j][i] : no_film;
    for (uint32_t n = ready * SNAPSHOT_INFLOWS; n < end && started_inflow(all, tile, n, time);
         n++) {
        const inflow_film added = inflow_film_of(tile, &all->items[tile->inflows.items[n]], time);
        const int first = nearest_cell(added.x - added.spread);
        const int last = nearest_cell(added.x + added.spread);
        const int last_row = nearest_cell(added.z + added.spread);
        for (int j = nearest_cell(added.z - added.spread); j <= last_row; j++)
            for (int i = first; i <= last; i++)
                add_film(&grid->cells[j][i], &added, i, j);
    }
}

// Takes any snapshot that is due, of inflows that have all ended by `final_time`.
static void take_snapshots(const sp_point_inflows *all, sp_film_tile *tile, double final_time) {
    if (tile->inflows.count % (SNAPSHOT_INFLOWS / TRIES) != 0)
        return;
    for (uint32_t end = (tile->snapshots.count + 1) * SNAPSHOT_INFLOWS; end <= tile->inflows.count;
         end += SNAPSHOT_INFLOWS) {
        double ready = tile->snapshots.count > 0 ? sp_last(&tile->snapshots)->ready : 0;
        for (uint32_t index = end - SNAPSHOT_INFLOWS; index < end; index++)
            ready = fmax(ready, all->items[tile->inflows.items[index]].end);
        if (ready > final_time)
            return;
        sp_film_grid *grid = sp_new(sp_film_grid, 1);
        compute_film(all, tile, end, ready, grid);
        *sp_push(&tile->snapshots) = (sp_film_snapshot){ready, grid};
    }
}

// The share of a full film that inflows have left at a place.
static double film_share(const sp_wetting *wetting, double x, double z, double time) {
    const sp_film_tile_key key = {tile_number(x), tile_number(z)};
    sp_film_tile *tiles = wetting->tiles;
    ptrdiff_t found = -1;
    (void)hmgeti_ts(tiles, key, found);
    if (found < 0 || time >= tiles[found].dry_at)
        return 0;
    const sp_point_inflows *all = &wetting->inflows;
    const sp_film_tile *tile = &tiles[found];
    const int i = nearest_cell(in_cells(x, tile->key.column));
    const int j = nearest_cell(in_cells(z, tile->key.row));
    const uint32_t ready = sp_count_until(&tile->snapshots, time);
    sp_cell_film cell = ready > 0 ? tile->snapshots.items[ready - 1].grid->cells[j][i] : no_film;
    for (uint32_t n = ready * SNAPSHOT_INFLOWS; started_inflow(all, tile, n, time); n++) {
        const sp_point_inflow *inflow = &all->items[tile->inflows.items[n]];
        if (fabs(inflow->point.x - x) > spread_of(inflow) + SP_WET_CELL)
            continue;
        const inflow_film added = inflow_film_of(tile, inflow, time);
        add_film(&cell, &added, i, j);
    }
    return fmax((cell.dry_at - time) / cell.drying, 0);
}

bool sp_paint_film_tile(const sp_point_inflows *all, const sp_film_tile *tile, double time,
                        sp_wet_patch *patch) {
    if (time >= tile->dry_at || !started_inflow(all, tile, 0, time))
        return false;
    sp_film_grid grid;
    compute_film(all, tile, UINT32_MAX, time, &grid);
    *patch = (sp_wet_patch){.column = tile->key.column, .row = tile->key.row};
    bool wet = false;
    for (int j = 0; j < SP_WET_SIDE; j++)
        for (int i = 0; i < SP_WET_SIDE; i++) {
            const sp_cell_film *cell = &grid.cells[j][i];
            if (cell->dry_at > time)
                patch->wetness[j][i] =
                    (uint8_t)(UINT8_MAX * sp_wetness_of((cell->dry_at - time) / cell->drying));
            wet |= patch->wetness[j][i] > 0;
        }
    return wet;
}

sp_wetting *sp_wetting_create(void) {
    sp_wetting *wetting = sp_new_zeroed(sp_wetting, 1);
    wetting->reached = wetting->final_time = -INFINITY;
    hmdefaults(wetting->tiles, (sp_film_tile){0}); // so that a look-up never allocates
    return wetting;
}

void sp_wetting_destroy(sp_wetting *wetting) {
    sp_release(&wetting->inflows);
    sp_release(&wetting->open);
    sp_release(&wetting->rain_films);
    for (ptrdiff_t i = 0; i < hmlen(wetting->tiles); i++) {
        sp_film_tile *tile = &wetting->tiles[i];
        sp_each(snapshot, &tile->snapshots) {
            free(snapshot->grid);
        }
        sp_release(&tile->snapshots);
        sp_release(&tile->inflows);
    }
    hmfree(wetting->tiles);
    free(wetting);
}

static double rain_film_share(const sp_wetting *wetting, double time) {
    const uint32_t count = sp_count_until(&wetting->rain_films, time);
    if (count == 0)
        return 0;
    const sp_rain_film *film = &wetting->rain_films.items[count - 1];
    return CLAMP(film->share + film->rate * (time - film->time), 0, 1);
}

double sp_rain_wetness(const sp_wetting *wetting, double time) {
    return sp_wetness_of(rain_film_share(wetting, time));
}

double sp_ground_wetness(const sp_world *world, double x, double z, double time) {
    sp_assert_derived(world, SP_PHASE_WATER, time);
    return fmax(sp_rain_wetness(world->wetting, time),
                sp_wetness_of(film_share(world->wetting, x, z, time)));
}

static void add_rain_films(sp_wetting *wetting, const sp_scene *scene, double time) {
    const sp_changes *rain = &scene->fluids->rain;
    wetting->rain_films.count = sp_count_until(&wetting->rain_films, wetting->final_time);
    while (wetting->rain_films.count < sp_count_until(rain, time)) {
        const sp_change *change = &rain->items[wetting->rain_films.count];
        const double drying =
            sp_drying_time(&sp_clean_water, sp_evaporation_at(scene, change->time));
        const sp_rain_film film = {change->time, rain_film_share(wetting, change->time),
                                   change->number > 0
                                       ? change->number * SP_MM_AN_HOUR / sp_clean_water.film_depth
                                       : -1 / drying};
        *sp_push(&wetting->rain_films) = film;
    }
}

typedef enum tile_update { ADD_INFLOW, EXTEND_INFLOW, REMOVE_INFLOW } tile_update;

// Updates every tile that an inflow wets. A tile's `dry_at` is only an upper bound, so never
// falls.
static void update_tiles(sp_wetting *wetting, uint32_t number, tile_update update, double time) {
    const sp_point_inflow *inflow = &wetting->inflows.items[number];
    const double spread = spread_of(inflow);
    const double end = fmin(inflow->end, time);
    const sp_vec3 at = inflow->point;
    for (int64_t row = tile_number(at.z - spread); row <= tile_number(at.z + spread); row++)
        for (int64_t column = tile_number(at.x - spread); column <= tile_number(at.x + spread);
             column++) {
            const sp_film_tile_key key = {column, row};
            if (hmgeti(wetting->tiles, key) < 0)
                hmputs(wetting->tiles, ((sp_film_tile){key, .dry_at = -INFINITY}));
            sp_film_tile *tile = hmgetp(wetting->tiles, key);
            if (update == ADD_INFLOW)
                *sp_push(&tile->inflows) = number;
            tile->inflows.count -= update == REMOVE_INFLOW;
            tile->dry_at = fmax(tile->dry_at, end + inflow->drying);
            if (update == ADD_INFLOW)
                take_snapshots(&wetting->inflows, tile, wetting->final_time);
        }
}

static sp_point_inflow inflow_of(const sp_wetting *wetting, const sp_scene *scene,
                                 const sp_landing *landing) {
    const sp_liquid *liquid = sp_liquid_at(scene, landing->fluid, landing->start);
    const double full =
        fmax(film_share(wetting, landing->point.x, landing->point.z, landing->start),
             rain_film_share(wetting, landing->start));
    const double spread = SP_INFLOW_SPREAD * landing->radius;
    const double room =
        liquid->film_depth * (FILM_CAPACITY - fmin(full, 1)) * SP_PI * spread * spread;
    return (sp_point_inflow){
        .start = landing->start,
        .end = landing->end,
        .runoff_start = landing->rate > 0 ? landing->start + room / landing->rate : INFINITY,
        .rate = landing->rate,
        .radius = landing->radius,
        .point = landing->point,
        .drying = (float)sp_drying_time(liquid, sp_evaporation_at(scene, landing->start)),
        .depth = liquid->film_depth,
        .fluid = landing->fluid};
}

static void add_inflows(sp_wetting *wetting, const sp_world *world, double time) {
    const double final_time = sp_final_time(&world->scene->clock, time);
    const sp_landings landings = sp_water_landings(world, time);
    while (wetting->inflows.count > 0 && sp_last(&wetting->inflows)->start > wetting->final_time)
        update_tiles(wetting, --wetting->inflows.count, REMOVE_INFLOW, -INFINITY);
    uint32_t kept = 0;
    sp_each(number, &wetting->open) {
        wetting->inflows.items[*number].end = landings.items[*number].end;
        update_tiles(wetting, *number, EXTEND_INFLOW, time);
        if (landings.items[*number].end > final_time)
            wetting->open.items[kept++] = *number;
    }
    wetting->open.count = kept;
    wetting->final_time = final_time;
    for (uint32_t i = wetting->inflows.count; i < landings.count; i++) {
        const sp_point_inflow inflow = inflow_of(wetting, world->scene, &landings.items[i]);
        *sp_push(&wetting->inflows) = inflow;
        update_tiles(wetting, i, ADD_INFLOW, time);
        if (inflow.start <= final_time && inflow.end > final_time)
            *sp_push(&wetting->open) = i;
    }
}

// Each extension first removes the inflows that start after `final_time`, so nothing but that
// time needs saving at the live edge.
double sp_wetting_prepare(sp_world *world, int64_t deadline) {
    sp_wetting *wetting = world->wetting;
    const double slice = deadline < INT64_MAX ? fmax(world->time / SLICES, 1) : INFINITY;
    if (sp_lookahead_must_restore(&wetting->lookahead, &world->scene->clock))
        wetting->reached = wetting->final_time;
    while (wetting->reached < world->time) {
        const double next = fmin(fmax(wetting->reached, 0) + slice, world->time);
        wetting->reached = next < wetting->lookahead.live_edge ? next : world->time;
        sp_lookahead_must_save(&wetting->lookahead, wetting->reached);
        add_rain_films(wetting, world->scene, wetting->reached);
        add_inflows(wetting, world, wetting->reached);
        if (wetting->reached < world->time && sp_wall_microseconds() > deadline)
            return wetting->reached / world->time;
    }
    return 1;
}

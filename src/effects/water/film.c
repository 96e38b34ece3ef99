#include "effects/water/film.h"

enum { IN_A_SUMMARY = 256, TRIES = 8 }; // at making one, in as many more splashes

#define WIDEST 64.0 // metres; a wider splash wets no further than this

static const sp_film bare = {-INFINITY, 1};

// A splash as the square's cells feel it at one time.
typedef struct soaking {
    const sp_splash *splash;
    double across, down, reach; // in cells, from the middle of the first
    double gain;                // the seconds of drying that it adds at its middle
    double fullest;             // when a film that it has filled is gone
} soaking;

void sp_square_release(sp_wet_square *square) {
    sp_each(summary, &square->summaries) {
        free(summary->films);
    }
    sp_release(&square->summaries);
    sp_release(&square->splashes);
}

double sp_splash_reach(const sp_splash *splash) {
    return CLAMP(SP_SPLASH_SPREAD * splash->radius, SP_WET_CELL, WIDEST);
}

static double in_cells(double place, int64_t square) {
    return (place - (double)square * SP_PATCH_SIDE) / SP_WET_CELL - 0.5;
}

// The depth falls off as 1 - (d/reach)², so it is twice the mean at the middle.
static soaking soaking_of(const sp_wet_square *square, const sp_splash *splash, double time) {
    const double end = MIN(splash->end, time);
    const double reach = sp_splash_reach(splash);
    const double depth = 2 * splash->rate * (end - splash->start) / (SP_PI * reach * reach);
    return (soaking){splash,
                     in_cells(splash->point.x, square->column),
                     in_cells(splash->point.z, square->row),
                     reach / SP_WET_CELL,
                     splash->drying * depth / splash->depth,
                     end + splash->drying};
}

static void soak(sp_film *cell, const soaking *felt, int i, int j) {
    const sp_vec3 away = {i - felt->across, 0, j - felt->down};
    const double weight = 1 - sp_dot(away, away) / (felt->reach * felt->reach);
    const double from = MAX(cell->dry, felt->splash->start);
    const double dry = MIN(from + felt->gain * weight, felt->fullest);
    if (weight > 0 && dry > cell->dry)
        *cell = (sp_film){dry, felt->splash->drying};
}

static int nearest_cell(double place) {
    return (int)CLAMP(place + 0.5, 0, SP_WET_SIDE - 1);
}

// The splash at a place in the square's list, or NULL if there is none that has started by a time.
static const sp_splash *started(const sp_splashes *all, const sp_wet_square *square, uint32_t place,
                                double time) {
    const sp_splash *splash =
        place < square->splashes.count ? &all->items[square->splashes.items[place]] : NULL;
    return splash && splash->start <= time ? splash : NULL;
}

// From the last summary that is ready, through no more than `end` of the square's splashes.
static void work_out(const sp_splashes *all, const sp_wet_square *square, uint32_t end, double time,
                     sp_films *films) {
    const uint32_t ready = sp_count_until(&square->summaries, time);
    for (int j = 0; j < SP_WET_SIDE; j++)
        for (int i = 0; i < SP_WET_SIDE; i++)
            films->cells[j][i] =
                ready > 0 ? square->summaries.items[ready - 1].films->cells[j][i] : bare;
    for (uint32_t place = ready * IN_A_SUMMARY; place < end && started(all, square, place, time);
         place++) {
        const soaking felt = soaking_of(square, started(all, square, place, time), time);
        const int columns[2] = {nearest_cell(felt.across - felt.reach),
                                nearest_cell(felt.across + felt.reach)};
        const int rows[2] = {nearest_cell(felt.down - felt.reach),
                             nearest_cell(felt.down + felt.reach)};
        for (int j = rows[0]; j <= rows[1]; j++)
            for (int i = columns[0]; i <= columns[1]; i++)
                soak(&films->cells[j][i], &felt, i, j);
    }
}

void sp_summarise_square(const sp_splashes *all, sp_wet_square *square, double certain) {
    if (square->splashes.count % (IN_A_SUMMARY / TRIES) != 0)
        return;
    for (uint32_t end = (square->summaries.count + 1) * IN_A_SUMMARY; end <= square->splashes.count;
         end += IN_A_SUMMARY) {
        double ready = square->summaries.count > 0 ? sp_last(&square->summaries)->ready : 0;
        for (uint32_t place = end - IN_A_SUMMARY; place < end; place++)
            ready = fmax(ready, all->items[square->splashes.items[place]].end);
        if (ready > certain)
            return;
        sp_films *films = sp_new(sp_films, 1);
        work_out(all, square, end, ready, films);
        *sp_push(&square->summaries) = (sp_film_summary){ready, films};
    }
}

double sp_film_share(const sp_splashes *all, const sp_wet_square *square, double x, double z,
                     double time) {
    const int i = nearest_cell(in_cells(x, square->column));
    const int j = nearest_cell(in_cells(z, square->row));
    const uint32_t ready = sp_count_until(&square->summaries, time);
    if (time >= square->dry)
        return 0;
    sp_film cell = ready > 0 ? square->summaries.items[ready - 1].films->cells[j][i] : bare;
    for (uint32_t place = ready * IN_A_SUMMARY; started(all, square, place, time); place++) {
        const sp_splash *splash = started(all, square, place, time);
        if (fabs(splash->point.x - x) > sp_splash_reach(splash) + SP_WET_CELL)
            continue;
        const soaking felt = soaking_of(square, splash, time);
        soak(&cell, &felt, i, j);
    }
    return fmax((cell.dry - time) / cell.drying, 0);
}

bool sp_paint_square(const sp_splashes *all, const sp_wet_square *square, double time,
                     sp_wet_patch *patch) {
    if (time >= square->dry || !started(all, square, 0, time))
        return false;
    sp_films films;
    work_out(all, square, UINT32_MAX, time, &films);
    *patch = (sp_wet_patch){.column = square->column, .row = square->row};
    bool wet = false;
    for (int j = 0; j < SP_WET_SIDE; j++)
        for (int i = 0; i < SP_WET_SIDE; i++) {
            const sp_film *cell = &films.cells[j][i];
            if (cell->dry > time)
                patch->wetness[j][i] =
                    (uint8_t)(UINT8_MAX * sp_wetness_of((cell->dry - time) / cell->drying));
            wet |= patch->wetness[j][i] > 0;
        }
    return wet;
}

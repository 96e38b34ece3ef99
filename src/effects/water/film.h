// The film on one square of ground, from the splashes that have reached it.
#pragma once

#include "base/lifetimes.h"
#include "base/vector.h"
#include "siteplay/water.h"

#define SP_PATCH_SIDE (SP_WET_SIDE * SP_WET_CELL)
#define SP_SPLASH_SPREAD 1.6 // its film thins out to nothing at this many radii

// A landing, and what the film makes of it.
typedef struct sp_splash {
    double start, end; // an end past the time that was reached means only "not yet"
    double runs;       // the film takes it all until then, and none after
    double rate, radius;
    sp_vec3 point;
    float depth, drying; // of a full film, and the seconds that it lasts
    sp_id fluid;
} sp_splash;

typedef SP_ARRAY(sp_splash) sp_splashes;

// The film on one cell: full at `dry` - `drying`, and gone at `dry`.
typedef struct sp_film {
    double dry, drying;
} sp_film;

typedef struct sp_films {
    sp_film cells[SP_WET_SIDE][SP_WET_SIDE];
} sp_films;

// What a square's first few splashes come to. It only saves working through them again.
typedef struct sp_film_summary {
    double ready; // when the last of them ended
    sp_films *films;
} sp_film_summary;

// The splashes that reach one square of the ground.
typedef struct sp_wet_square {
    int64_t column, row;
    sp_indices splashes;
    SP_ARRAY(sp_film_summary) summaries;
    double dry; // none of them shows after this
} sp_wet_square;

void sp_square_release(sp_wet_square *square);

// How far from its middle it wets the ground.
double sp_splash_reach(const sp_splash *splash);

// Call it after adding a splash. The ends of splashes must be final until `certain`.
void sp_summarise_square(const sp_splashes *all, sp_wet_square *square, double certain);

// How much of a full film there is at a place in the square.
double sp_film_share(const sp_splashes *all, const sp_wet_square *square, double x, double z,
                     double time);

// Fills in the square's patch, and says whether any of it is wet.
bool sp_paint_square(const sp_splashes *all, const sp_wet_square *square, double time,
                     sp_wet_patch *patch);

// How wet a surface looks and acts with this share of a full film on it.
static inline double sp_wetness_of(double share) {
    return share <= 0 ? 0 : share >= 0.4 ? 1 : sqrt(share / 0.4);
}

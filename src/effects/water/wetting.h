// The film that clings to the ground where water or rain lands. It is a formula in the landings
// nearby, so it can be asked about any earlier time, as dust needs.
#pragma once

#include "effects/water/record.h"
#include "siteplay/water.h"

#define SP_PATCH_SIDE (SP_WET_SIDE * SP_WET_CELL)

// A landing, and what the film makes of it.
typedef struct sp_splash {
    double start, end; // an end past the time that was reached means only "not yet"
    double runs;       // the film takes it all until then, and none after
    double rate, radius;
    sp_vec3 point;
    float drying; // the seconds that a full film lasts
    sp_id fluid;
} sp_splash;

typedef SP_ARRAY(sp_splash) sp_splashes;

// The splashes that reach one square of the ground.
typedef struct sp_wet_square {
    int64_t column, row;
    sp_numbers splashes;
    double lingers; // none of them shows for longer than this after its start
    double dry;     // nor after this
} sp_wet_square;

// How much of a full film the rain has left.
typedef struct sp_shower {
    double time, share, rate;
} sp_shower;

struct sp_wetting {
    double reached; // what follows is true until then, whatever is read later
    sp_splashes splashes;
    sp_numbers open; // those that had not ended by `reached`
    SP_ARRAY(sp_shower) showers;
    GHashTable *squares; // a set
};

sp_wetting *sp_wetting_create(void);
void sp_wetting_destroy(sp_wetting *wetting);

// Works the scene's wetting out up to a time. The rest may then be asked about that time or any
// before it, on any thread.
void sp_wet_until(const sp_scene *scene, double time);

// These are from 0, dry, to 1. The second takes in the first.
double sp_rain_wetness(const sp_scene *scene, double time);
double sp_ground_wetness(const sp_scene *scene, double x, double z, double time);

// Fills in the square's patch, and says whether any of it is wet.
bool sp_paint_square(const sp_scene *scene, const sp_wet_square *square, double time,
                     sp_wet_patch *patch);

// How wet a surface looks and acts with this share of a full film on it.
static inline double sp_wetness_of(double share) {
    return share <= 0 ? 0 : share >= 0.4 ? 1 : sqrt(share / 0.4);
}

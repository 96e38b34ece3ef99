// The film that clings to the ground where water or rain lands. It is a formula in the landings
// nearby, so it can be asked about any earlier time, as dust needs.
#pragma once

#include "effects/water/film.h"
#include "effects/water/record.h"

#include <glib.h>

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

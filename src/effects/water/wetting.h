// The film that clings to the ground where water or rain lands. It is a formula in the landings
// nearby, so it can be asked about any earlier time, as dust needs.
#pragma once

#include "effects/water/film.h"
#include "effects/water/record.h"
#include "scene/lookahead.h"

// How much of a full film the rain has left.
typedef struct sp_shower {
    double time, share, rate;
} sp_shower;

typedef struct sp_square_place {
    int64_t column, row;
} sp_square_place;

typedef struct sp_square_entry {
    sp_square_place key;
    sp_wet_square value;
} sp_square_entry;

typedef struct sp_wetting {
    double reached;    // the wetting is worked out until then
    double final_time; // and holds until then whatever is read later
    sp_lookahead lookahead;
    sp_splashes splashes;
    sp_indices open; // the splashes that had not ended by `final_time`
    SP_ARRAY(sp_shower) showers;
    sp_square_entry *squares; // an stb_ds map
} sp_wetting;

sp_wetting *sp_wetting_create(void);
void sp_wetting_destroy(sp_wetting *wetting);

// Works the wetting out up to the world's time, as sp_simulator's `prepare` does.
double sp_wetting_prepare(sp_world *world, int64_t deadline);

// How wet rain has left everything, from 0, dry, to 1.
double sp_rain_wetness(const sp_wetting *wetting, double time);

// How wet rain and landings have left a place. For later phases, on any thread.
double sp_ground_wetness(const sp_world *world, double x, double z, double time);

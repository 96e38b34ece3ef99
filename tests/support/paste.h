// What the tests of paste share.
#pragma once

#include "support/replay.h"

#include <glib.h>

// The fluid object P: 25 mm paste that lasts, with a floor, and a nozzle for 150 a second.
#define PASTE_OF(options) "FUZZYOBJECT P; PASTE P " options "; SETSIZE P 0.025; SETLIFE P 10h;"
#define FLOOR "ADDBOUNCE P PLANE (0,0,0) (0,1,0);"
#define NOZZLE "SETSOURCE P DISC (0,0,0) (0,1,0) 0.04; SETVELOCITY P (0,-0.5,0);"

// P's particles at one time, oldest first, with their positions in the world.
typedef struct lump {
    seen_particle *all;
    size_t count, moving;
    sp_vec3 centre, velocity; // means
    double low[3], high[3];
} lump;

void lump_clear(lump *paste);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lump, lump_clear)

// Fails the test unless the fluid's count and bounds are those of its particles.
lump lump_at(replay *run, double time);

static inline sp_vec3 place_in(const lump *paste, size_t number) {
    return sp_vec3_load(paste->all[number].position);
}

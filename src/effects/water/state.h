// All the water at one time, as lumps: ponds in the terrain's hollows, puddles on level ground,
// streams between them, and what objects hold.
#pragma once

#include "base/random.h"
#include "effects/water/course.h"
#include "effects/water/record.h"
#include "ground/ground.h"
#include "siteplay/water.h"

// The ground under a lump.
typedef struct sp_bed {
    double area;  // the most that has been under water
    double depth; // that has soaked into that, on average
    double wet;   // when it was last under water
} sp_bed;

// How far a lump's surface sinks in a step, and the share of that which soaks in.
typedef struct sp_loss {
    double depth, soaking;
} sp_loss;

// One for each basin. Those that are `active` do not overlap, and cover every hollow.
typedef struct sp_pool {
    sp_parcel water;
    sp_bed bed;
    double spilt;        // over its lip in this step
    double overflow;     // m³/s, in the last
    double mark, marked; // how high it has wet its banks, and when
    bool active;
} sp_pool;

typedef struct sp_puddle {
    sp_vec3 centre;
    sp_parcel water;
    sp_bed bed;
    uint8_t shape; // picks the waves round its edge
} sp_puddle;

// A stream runs along part of a course. Places on it are efforts, as in sp_node.
typedef struct sp_reach {
    sp_course *course; // a counted reference
    uint32_t first, last;
    uint32_t joins;    // the cell of the stream that it runs into, or SP_NO_CELL
    uint32_t mouth;    // the first node that is under a pond, or else `last`
    double tail, head; // its water lies between these
    double farthest;   // that its head has been
    double flow;       // m³/s
    sp_parcel water;
    sp_parcel waiting;       // at its start
    double received, thirst; // in this step: what has come in, and what its bed may yet take
    sp_loss loss;
    sp_bed bed;
    bool stale; // an obstacle has changed, so it takes no more water
} sp_reach;

// An object that a statement or some water has touched.
typedef struct sp_body {
    sp_id id;
    double traits[SP_TRAITS]; // as in sp_declaration
    double soaking;           // the seconds that it takes to fill under water
    double afloat, height;    // when FLOAT was last given, and where its keel was then
    sp_parcel held;
    double drift[2]; // along x and z, from where the trace has it
    double anchor;   // the start of the motion that it has drifted from
} sp_body;

// The last FILL of a named pond.
typedef struct sp_pond_filling {
    uint32_t started; // how many have
    double end, rate;
} sp_pond_filling;

typedef struct sp_water_state {
    double time;
    uint64_t steps;
    double disturbed;        // when something last changed; steps lengthen from then
    sp_water_balance totals; // all but `standing`, `flowing` and `lost`; `soaked` is the ground's
    const sp_terrain *terrain;
    const sp_drainage *map; // NULL until water runs on the terrain
    double rain_depth;      // that the open ground holds
    double stormy_until;    // streams that reach level ground before then run off
    sp_parcel film;         // what clings where water has landed, until it soaks in or dries
    double film_rate;       // m³/s at which it goes
    bool wet;               // there is some water that stands or flows
    bool soaking, drifting; // in the last step, which keeps the next one short
    uint32_t splashes_seen, declarations_seen;
    uint64_t obstacles;  // a digest of where they stand
    sp_indices splashes; // those that have started and not ended
    SP_ARRAY(sp_pool) pools;
    SP_ARRAY(sp_puddle) puddles;
    SP_ARRAY(sp_reach) reaches;         // highest start first
    SP_ARRAY(sp_body) bodies;           // by rising id
    SP_ARRAY(sp_pond_filling) fillings; // one for each named pond
} sp_water_state;

// All zeros is the state at the start.
void sp_water_state_copy(sp_water_state *to, const sp_water_state *from);
void sp_water_state_release(sp_water_state *state);

// In bytes, with the courses that have been traced since a time.
size_t sp_water_state_size(const sp_water_state *state, double since);

uint64_t sp_water_state_hash(const sp_water_state *state, uint64_t hash);

static inline uint64_t sp_hash_values(uint64_t hash, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = sp_hash_number(hash, values[i]);
    return hash;
}

#define SP_HASH_VALUES(hash, ...)                                                                  \
    sp_hash_values(hash, (const double[]){__VA_ARGS__},                                            \
                   sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

sp_water_balance sp_balance_of(const sp_water_state *state);

// One step of the state, during which the weather and the soil stay as they are.
typedef struct sp_water_step {
    sp_water_state *state;
    const sp_scene *scene;
    sp_world *world;
    double from, to, duration;
    sp_soil soil;
    double room;              // the depth of water that saturates the ground
    double rain, evaporation; // m/s
    sp_footprints obstacles;
} sp_water_step;

// For a lump of this area, which now counts as part of its bed.
sp_loss sp_loss_of(const sp_water_step *step, sp_bed *bed, double area, const sp_liquid *liquid);

// Books a volume that has gone that way.
void sp_lose(const sp_water_step *step, sp_bed *bed, sp_loss loss, double volume);

// What a bed or the open ground has soaked up drains away below, once no more comes.
double sp_drained(const sp_water_step *step, double depth);

// All the water at one time: ponds in the terrain's hollows, puddles on level ground, streams
// between them, and the water that objects hold.
#pragma once

#include "base/lifetimes.h"
#include "base/random.h"
#include "effects/water/flow_path.h"
#include "effects/water/puddle_index.h"
#include "effects/water/record.h"
#include "ground/ground.h"
#include "siteplay/water.h"

#define SP_LEAST_VOLUME 1e-9 // m³; a water body with less has dried up

// The ground under a water body.
typedef struct sp_bed {
    double area;   // the greatest area that has been under water
    double depth;  // the mean depth of water that has infiltrated that area
    double wet_at; // when the bed was last under water
} sp_bed;

// The depth that a water body loses in a step, and the share that infiltrates. The rest evaporates.
typedef struct sp_loss {
    double depth, infiltrated_share;
} sp_loss;

// Each basin has a pond. Every hollow lies under exactly one `active` pond.
typedef struct sp_pond_state {
    sp_liquid_volume water;
    sp_bed bed;
    double spilt;                     // the volume that has overflowed in this step
    double overflow;                  // m³/s, in the last step
    double high_water, high_water_at; // the highest level at which the banks are wet, and when
    bool active;
} sp_pond_state;

typedef struct sp_puddle {
    sp_vec3 centre;
    sp_liquid_volume water;
    sp_bed bed;
    uint8_t shape; // a random seed for the outline
} sp_puddle;

// A stream between two nodes of a flow path. Places are travel times, as in sp_path_node.
typedef struct sp_reach {
    sp_flow_path *path; // a counted reference
    uint32_t first, last;
    uint32_t confluence; // the cell where the reach joins another, or SP_NO_CELL
    uint32_t mouth;      // the first node that is under a pond, or else `last`
    double back, front;  // the upstream and downstream ends of the water
    double farthest;     // the farthest place that `front` has reached
    double flow;         // m³/s
    sp_liquid_volume water;
    sp_liquid_volume waiting;  // inflow at the first node, not yet routed
    double received, loss_due; // in this step: the inflow, and the loss still to be taken
    sp_loss loss;
    sp_bed bed;
    bool stale; // an obstacle has changed, so the reach takes no more water
} sp_reach;

static inline const sp_path_node *sp_reach_start(const sp_reach *reach) {
    return &reach->path->nodes.items[reach->first];
}

static inline double sp_travel_time_at(const sp_reach *reach, uint32_t node) {
    return reach->path->nodes.items[node].travel_time;
}

// An object that is wet, or that FLOAT, ABSORB or OBSTACLE has named.
typedef struct sp_object_water {
    sp_id id;
    double properties[SP_WATER_PROPERTIES]; // amounts, as in sp_property_change
    double absorb_time;                     // the seconds that saturation takes under water
    double float_time, float_height;        // when FLOAT was last given, and the base's height then
    bool by_model;                          // as in sp_property_change
    sp_liquid_volume held;
    double drift[2];     // along x and z, from the position in the trace
    double motion_start; // identifies the trace's motion that `drift` is added to
} sp_object_water;

// The progress of the pumps at a named pond.
typedef struct sp_pond_pumping {
    double end, rate; // of the last FILL
    double demand;    // the volume that FILL and DRAIN have still to pump out in this step
    double added, taken, passed; // so far, as in sp_pond_report
    double received;             // so far, of what the ledger has moved into the pond
} sp_pond_pumping;

// A TRANSFER that is under way. The last three members are for one that is FROM a pond.
typedef struct sp_pond_transfer {
    uint32_t order;    // an index into the pond orders
    double demand;     // the volume still to be moved in this step
    double moved;      // so far
    double short_from; // when the pond first had too little, or infinity
} sp_pond_transfer;

typedef struct sp_sea_state {
    bool present;
    double level;
    bool is_measured; // `area` is known for this level and the present map
    double area;      // of the site under the sea
} sp_sea_state;

// The last analysis of the ground's drainage, and when the next may be made.
typedef struct sp_analysis {
    const sp_terrain *terrain; // with `coarsening`, all that is needed to make the map again
    const sp_terrain *checked; // the latest ground that is known to catch rain as `terrain` does
    int coarsening;
    uint32_t count;      // of the analyses so far
    uint32_t reshapings; // how many statements had reshaped the ground by then
    double paid_at;      // when the rate limit has paid for every analysis so far
    double next_check;   // no step ends for a change of the ground before this time
} sp_analysis;

typedef struct sp_water_state {
    double time;
    uint64_t steps;
    double changed_at; // when something last changed; steps lengthen from then
    // Here `poured` includes rain, and `soaked` leaves out what objects hold. sp_balance_of adds
    // that, and works out `standing` (which includes `film_store`), `flowing` and `lost`.
    sp_water_balance totals;
    const sp_terrain *terrain; // at the step's start, or the frame's; the map may be older
    sp_analysis analysis;
    // NULL until water runs on the terrain. The solver's cache owns the map, so a saved state must
    // ask the cache again.
    const sp_drainage *map;
    sp_sea_state sea;
    double rain_depth;           // the depth of rain that has infiltrated the open ground
    double storm_end;            // until this time, water that reaches level ground is runoff
    sp_liquid_volume film_store; // the volume that clings to the ground; see wetting.h
    double film_rate;            // m³/s at which the film infiltrates and evaporates
    bool wet;                    // there is some water that stands or flows
    bool infiltrating, drifting; // in the last step; either keeps the next step short
    uint32_t inflows_seen, changes_seen; // how many inflows and property changes have started
    uint32_t orders_seen;                // how many pond orders have started
    uint64_t obstacle_hash;              // a hash of the obstacles' footprints
    sp_indices inflows;                  // the inflows that have started and not ended
    SP_ARRAY(sp_pond_state) ponds;
    SP_ARRAY(sp_puddle) puddles;
    SP_ARRAY(sp_reach) reaches;        // highest start first
    SP_ARRAY(sp_object_water) objects; // by rising id
    SP_ARRAY(sp_pond_pumping) pumping; // indexed by named pond
    SP_ARRAY(sp_pond_transfer) transfers;
} sp_water_state;

// Minus infinity while there is no sea.
static inline double sp_sea_level(const sp_water_state *state) {
    return state->sea.present ? state->sea.level : -INFINITY;
}

static inline bool sp_is_at_sea(const sp_water_state *state, sp_vec3 point) {
    return state->sea.present &&
           sp_terrain_height(state->terrain, point.x, point.z) < state->sea.level;
}

// All zeros is the state at the start.
void sp_water_state_copy(sp_water_state *to, const sp_water_state *from);
void sp_water_state_release(sp_water_state *state);

// The state's size in bytes, counting only the flow paths traced since a time.
size_t sp_water_state_size(const sp_water_state *state, double since);

uint64_t sp_water_state_hash(const sp_water_state *state, uint64_t hash);

sp_water_balance sp_balance_of(const sp_water_state *state);

// One step of the state, during which the weather and the soil stay as they are.
typedef struct sp_water_step {
    sp_water_state *state;
    const sp_scene *scene;
    sp_world *world;
    sp_drainage_cache *maps;
    double from, to, duration;
    sp_soil soil;
    double soil_capacity;     // the depth of water that saturates the ground
    double rain, evaporation; // m/s
    sp_object_footprints obstacles;
    sp_puddle_index *puddle_index; // while the step runs; emptied when puddles are renumbered
} sp_water_step;

// The loss from a water body of this area in the step. Extends the bed to the area.
sp_loss sp_loss_of(const sp_water_step *step, sp_bed *bed, double area, const sp_liquid *liquid);

// Adds a lost volume to the totals of infiltration and evaporation.
void sp_record_loss(const sp_water_step *step, sp_bed *bed, sp_loss loss, double volume);

// What is left of an infiltrated depth after a step of percolation with no supply.
double sp_after_percolation(const sp_water_step *step, double depth);

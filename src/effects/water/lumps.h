// What each kind of lump does in a step, and how they hand water to each other. Every hand-over
// takes a parcel from one and adds it to another, so no volume is made or lost on the way.
#pragma once

#include "effects/water/state.h"

#define SP_LEAST_VOLUME 1e-9 // a lump with less has dried

// Ponds. A `hollow` is a basin without parts.

// The basin of the pond that is over a hollow, or would be.
uint32_t sp_pond_over(const sp_water_state *state, uint32_t hollow);
bool sp_drains_to_pond(const sp_water_state *state, uint32_t cell, uint32_t basin);
sp_fullness sp_pond_shape(const sp_water_state *state, uint32_t basin);

// Minus infinity if it is dry, or there is no such hollow.
double sp_level_over(const sp_water_state *state, uint32_t hollow);

void sp_open_ponds(sp_water_state *state);
void sp_add_to_pond(sp_water_state *state, uint32_t hollow, sp_parcel parcel);
sp_parcel sp_take_from_pond(sp_water_state *state, uint32_t hollow, double volume);
void sp_sink_ponds(const sp_water_step *step);

// Joins those that meet, and sends on what is over each lip. Says whether there was any.
bool sp_spill_ponds(const sp_water_step *step);
void sp_close_ponds(const sp_water_step *step);

// Puddles.

double sp_puddle_depth(const sp_puddle *puddle);
double sp_puddle_radius(const sp_puddle *puddle);

// The one that covers a place, or NULL.
sp_puddle *sp_puddle_at(const sp_water_state *state, sp_vec3 point);

void sp_add_to_puddle(sp_water_state *state, sp_vec3 point, sp_parcel parcel);
void sp_sink_puddles(const sp_water_step *step);

// Joins those that touch, and lets each run down any slope that it has reached.
void sp_spread_puddles(const sp_water_step *step);

// Streams.

enum {
    SP_MOST_STREAMS = 256, // beyond these, water goes straight to where it would end
    SP_MANY_STREAMS = 160, // beyond these, none splits and no dry one is kept
};

// These give water to whatever lump is at a place, or start one there.
void sp_pour_at(const sp_water_step *step, sp_vec3 point, sp_parcel parcel);
void sp_pour_on_cell(const sp_water_step *step, uint32_t cell, sp_parcel parcel);

// Gives what has passed along a stream to what follows it. That may move the state's streams.
void sp_hand_on(const sp_water_step *step, const sp_reach *reach, sp_parcel parcel);
void sp_find_mouth(const sp_water_state *state, sp_reach *reach);

// Moves on the water that they held at the start of the step.
void sp_drain_streams(const sp_water_step *step);

// Moves on what has come since. Says whether there was any.
bool sp_feed_streams(const sp_water_step *step);
void sp_close_streams(const sp_water_step *step);

static inline const sp_node *sp_start_of(const sp_reach *reach) {
    return &reach->course->nodes.items[reach->first];
}

static inline double sp_effort_at(const sp_reach *reach, uint32_t node) {
    return reach->course->nodes.items[node].effort;
}

// What stands in the water or floats on it.

void sp_declare_bodies(sp_water_step *step);

// The next time after the step's start at which one of them may do something new.
double sp_bodies_next_change(const sp_water_step *step);

// The still objects over a box of ground. Release the result.
typedef struct sp_target {
    sp_id id;
    sp_footprint footprint;
} sp_target;

typedef SP_ARRAY(sp_target) sp_targets;

sp_targets sp_targets_within(const sp_water_step *step, sp_vec3 low, sp_vec3 high);

// Takes from a parcel that lands within a radius of a point what clings to those that it hits.
void sp_adhere(const sp_water_step *step, const sp_targets *targets, sp_vec3 point, double radius,
               sp_parcel *parcel);
void sp_soak_bodies(const sp_water_step *step);

// From 0 to 1.
double sp_body_wetness(const sp_scene *scene, const sp_body *body, double time);

sp_footprint sp_footprint_of(const sp_scene *scene, sp_id object, double time);

// Where the water has an object, as against where the trace has it.
typedef struct sp_berth {
    sp_vec3 offset;
    sp_vec3 keel;     // the middle of its base
    sp_vec3 velocity; // of what carries it
    double draught;
    uint32_t stream; // the number of the one that it is in, or UINT32_MAX
    bool afloat, in_container;
} sp_berth;

sp_berth sp_berth_of(const sp_water_state *state, const sp_world *world, const sp_body *body,
                     double time);
void sp_drift_bodies(const sp_water_step *step);

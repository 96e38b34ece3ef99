// The ledger derives volumes and the ground through time. It steps from event to event, between
// which every rate is steady, and keeps the results as tracks. The ledger is only a cache of the
// recording.
#pragma once

#include "effects/deposit/tracers.h"
#include "effects/deposit/volume_track.h"
#include "ground/reshaping.h"
#include "scene/lookahead.h"
#include "siteplay/deposit.h"

// How far the ground has followed an earthwork's account.
typedef struct sp_earthwork_progress {
    double left;         // in the account, when the ground last caught up
    double measured;     // the ground that is left to move
    double ratio;        // of the ground that moves to the account's volume
    sp_work_place place; // from which the front last spread
    sp_vec3 spill;       // where a full embankment's excess lands
} sp_earthwork_progress;

// A container's contents, which change steadily from `time` until the ledger next touches the
// container.
typedef struct sp_ledger_entry {
    double time;
    double volume, rate;
    double overflowed, spill; // the total overflow in m³, and its rate in m³/s
    double supplied, supply;  // likewise, from FILL and rain
    double removed, removal;  // likewise, by FILL and DRAIN
    double inflow;            // m³/s from discharges and other containers
    double limit;
    sp_deposit_material material;
    bool loaded;      // the container has held something
    uint32_t filling; // the FILL that is under way, or SP_NOT_FOUND
    double fill_rate;
    uint64_t group; // the delivery group of the overflow
    sp_earthwork_progress progress;
} sp_ledger_entry;

// The members of a container's entries that seldom change, from `time` on.
typedef struct sp_account_terms {
    double time, limit;
    sp_deposit_material material;
} sp_account_terms;

// A container's latest entry, and what its entries have been.
typedef struct sp_account {
    sp_ledger_entry latest;
    sp_volume_track volume, overflowed, supplied, removed;
    SP_ARRAY(sp_account_terms) terms;
} sp_account;

// What a container holds at a time, and the totals of its account until then.
typedef struct sp_contents {
    double time;
    double volume, limit, overflowed, supplied, removed;
    sp_deposit_material material;
} sp_contents;

// The totals of the site's balance. They leave out what the accounts of existing containers count.
typedef enum sp_heading {
    SP_DUG,
    SP_SUPPLIED,
    SP_AIRBORNE,
    SP_PLACED,
    SP_REMOVED,
    SP_HEADINGS
} sp_heading;

// What the ledger has made of a discharge.
typedef struct sp_discharge_outcome {
    double scale;   // turns the discharge's flow into m³/s
    uint32_t from;  // SP_NO_CONTAINER for a nominal load
    bool resolved;  // the discharge has started, and the members above are known
    bool exhausted; // `from` has run empty
} sp_discharge_outcome;

// What findings need to know of a discharge, beyond its outcome.
typedef struct sp_discharge_tally {
    double started, exhausted; // infinity for never
    double moved, spilled, spilled_from;
    bool was_short; // `from` had less than was asked of it
} sp_discharge_tally;

// An entry and an outcome as they were before a change that may have to be undone.
typedef struct sp_replaced_entry {
    uint32_t container;
    sp_ledger_entry entry;
} sp_replaced_entry;

typedef struct sp_replaced_outcome {
    uint32_t discharge;
    sp_discharge_outcome outcome;
} sp_replaced_outcome;

typedef enum sp_move_kind { SP_PILING, SP_DIGGING, SP_WORKING } sp_move_kind;

// A steady flow onto the ground or out of it. The ledger's ground changes when the flow ends, and a
// frame before that shows what has flowed so far.
typedef struct sp_earth_move {
    double start, end; // `end` is infinity while the move is open
    double rate;       // m³/s of ground
    sp_move_kind kind;
    uint32_t oldest; // the first move that was open when this one started
    union {
        sp_heap_load heap;
        struct {
            const sp_dig_site *site;
            double claim; // the most that the move will take
        } dig;
        struct {
            const sp_container_record *container;
            sp_work_place place;
        } work;
    };
} sp_earth_move;

// A steady flow that is on its way, or arriving.
typedef struct sp_delivery {
    sp_landing landing;
    sp_deposit_material material;
    uint32_t container; // SP_NO_CONTAINER for the ground, or SP_NOWHERE
    uint32_t discharge; // SP_NOT_FOUND for an overflow
    uint64_t group; // shared by the deliveries of one interval or one overflow, which end together
    double sent;    // when the first of the material set out
    bool started;
    uint32_t logged; // the delivery's index in the ledger's landings or moves
} sp_delivery;

// A span of a discharge's time, in which all of the material lands alike.
typedef struct sp_discharge_interval {
    uint32_t discharge;
    double from, planned;
    double next; // `planned`, or sooner if something changes
    double flow; // 0 while the fluid object does not emit
    uint64_t group;
    uint32_t age; // how many intervals have run their full length since the last change
    bool moving;
    uint32_t source; // the container that the flow leaves, or SP_NO_CONTAINER
    uint32_t target; // the container that the flow enters with no flight, or SP_NO_CONTAINER
    bool flies;      // deliveries carry the flow
    bool dry;        // the source has run empty
    bool digs;       // the flow comes out of the ground, as the move `move`
    uint32_t move;
    bool falls; // the flow is a tip that needs no tracers
    sp_vec3 spot,
        spot_by_truck; // where that tip lands: in the world, and in the truck's frame then
} sp_discharge_interval;

// When a container will be full or empty, its FILL will end, or its overflow will have moved.
typedef struct sp_ledger_timer {
    double time;
    uint32_t container;
    bool moves_overflow;
} sp_ledger_timer;

// Solver state that is saved at the live edge and restored when more input arrives.
typedef struct sp_ledger_state {
    double now;
    uint32_t inputs, rains; // how many input events and changes of rain have been read
    uint64_t group_count;   // delivery groups are numbered from 1
    SP_ARRAY(sp_discharge_interval) intervals;
    SP_ARRAY(sp_delivery) deliveries;
    SP_ARRAY(sp_ledger_timer) timers;
    sp_indices open_moves;      // oldest first
    uint32_t earthworks;        // how many have been planned
    const sp_terrain *reviewed; // the ground that the earthworks were last measured against
    double heaped_from;         // when the first heap began, or infinity
} sp_ledger_state;

struct sp_ledger {
    const sp_scene *scene;
    const sp_world *world;
    bool advancing;     // in sp_ledger_advance, whose tracers collide with the ledger as it stands
    bool checks;        // the ledger serves findings, so it tallies outcomes
    bool shapes_ground; // false if findings do not depend on the ground
    sp_ledger_state state;
    sp_volume_track totals[SP_HEADINGS];
    SP_ARRAY(sp_discharge_outcome) outcomes; // by discharge
    SP_ARRAY(sp_discharge_tally) tallies;    // by discharge, if the ledger `checks`
    SP_ARRAY(sp_changes) dry_spells;         // by fluid object: 1 while all its discharges are dry
    SP_ARRAY(sp_account *) accounts;         // by container; NULL until the first entry
    SP_ARRAY(sp_landing) landings;
    SP_ARRAY(sp_earth_move) moves;
    sp_ground_history ground;
    sp_ground_view view;
    sp_terrain_editor trial; // for digs that are only tried
    sp_tracers *tracers;
    sp_indices touched;        // the containers whose rates the present instant has changed
    sp_indices changed_fluids; // the fluid objects whose intervals the present instant has changed
    sp_indices found;          // scratch space

    // Results from the live edge on are provisional, and are undone when the recording grows.
    sp_lookahead lookahead;
    double read_until; // how far the present instant has read the recording
    bool undoable;     // changes are noted, so that `saved` can be restored
    sp_ledger_state saved;
    SP_ARRAY(sp_replaced_entry) replaced_entries;
    SP_ARRAY(sp_replaced_outcome) replaced_outcomes;
};

sp_ledger *sp_ledger_create(const sp_world *world);
void sp_ledger_destroy(sp_ledger *ledger);

// Advances to a time, or until sp_wall_microseconds() passes `deadline`. Returns the share done.
double sp_ledger_advance(sp_ledger *ledger, double time, int64_t deadline);

// Advances the players' ledger as far before the clock as its results are final; see sp_ground_now.
const sp_ground_history *sp_ledger_catch_up(sp_scene *scene);

// The ground at a time that the ledger has reached, with the moves that are under way then.
const sp_terrain *sp_present_ground(const sp_ledger *ledger, sp_terrain_editor *editor,
                                    double time);

typedef struct sp_earthwork_volumes {
    double planned, done;
} sp_earthwork_volumes;

sp_earthwork_volumes sp_earthwork_at(const sp_ledger *ledger, const sp_container_record *container,
                                     double time);

// The ledger, for a later phase to read as far as a time.
static inline const sp_ledger *sp_ledger_at(const sp_world *world, double time) {
    if (!world->ledger->advancing)
        sp_assert_derived(world, SP_PHASE_GROUND, time);
    return world->ledger;
}

// A container's contents at a time that the ledger has reached. Any thread.
sp_contents sp_account_at(const sp_ledger *ledger, const sp_container_record *container,
                          double time);

// The time until which a container's volume stays as it is at `time`, as far as the ledger knows.
double sp_account_steady_until(const sp_ledger *ledger, const sp_container_record *container,
                               double time);

// The balance at a time that the ledger has reached, given the containers that exist then.
sp_material_balance sp_balance_at(const sp_ledger *ledger, const sp_indices *containers,
                                  double time);

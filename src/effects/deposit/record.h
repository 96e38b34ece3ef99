// The recording of deposits: containers, discharges, and where material may land. The recording
// holds no contents; the ledger derives them.
#pragma once

#include "effects/deposit/landings.h"
#include "effects/deposit/material.h"
#include "ground/loose.h"
#include "ground/shape_work.h"
#include "trace/stream.h"

#define SP_NO_CONTAINER UINT32_MAX

typedef struct sp_ledger sp_ledger;

// A FILL: the contents go steadily to `volume`, and are there at `end`.
typedef struct sp_filling {
    double time, end, volume;
} sp_filling;

// What DRAIN and FILL have asked of a container. A pond's FILLs are among the pond orders.
typedef struct sp_volume_schedule {
    sp_changes drains; // m³/s
    SP_ARRAY(sp_filling) fillings;
} sp_volume_schedule;

// How much a container takes, from `time` on.
typedef struct sp_container_rating {
    double time;
    double limit; // above which the container overflows; infinity for none
    double full;  // the volume that is drawn level with the rim
    bool hidden;  // the contents are not drawn, as the trace shows a load of its own
} sp_container_rating;

// A CUT or an EMBANK.
typedef struct sp_earthwork_record {
    sp_lifted_shape lifts;
    double volume; // that the model says it holds, or NAN
} sp_earthwork_record;

// The third axis of a container's shape runs from its floor to its rim.
typedef struct sp_container_record {
    sp_obstacle obstacle; // first, so that an obstacle can be cast to its container
    const char *name;
    uint32_t number;
    double created;
    const sp_earthwork_record *earthwork; // if not NULL, the shape is only a point in its middle
    bool is_pond;      // so the ledger's account has only what has been transferred into it
    uint32_t pond;     // its number among the named ponds, or SP_NO_POND
    bool unlisted;     // drawn, but not among the frame's containers
    bool is_automatic; // made by DIG, so its shape is no limit
    const sp_entity *dug_truck; // the truck of the last DIG into this load, or NULL
    sp_indices passes; // the discharges of DIGs into this load that a TIP has yet to see end
    uint32_t scooping, unloading; // the discharges of a bucket's last pass, or SP_NOT_FOUND
    const sp_dig_site *last_site; // of that pass, or NULL
    uint64_t last_site_key;       // a hash of what the site was made from
    uint32_t next_carried;        // on the same whole object, or SP_NO_CONTAINER
    double area, depth;           // with the carrier's scale when the container was made
    const sp_material_type *material_type; // NULL to take the type of whatever lands
    double rained_on;                      // when rain starts to count; infinity for never
    sp_volume_schedule schedule;
    SP_ARRAY(sp_container_rating) ratings; // before the first, the shape is the limit
} sp_container_record;

// How the ledger finds the volume of a discharge, when the discharge starts.
typedef enum sp_discharge_kind {
    SP_STREAM,   // SETFLOW or POUR: the volume follows from the flow
    SP_TOP_UP,   // what `into` lacks of `volume`
    SP_TRANSFER, // what `from` holds, up to `volume`
    SP_EXCESS,   // what `into` holds over a new limit of `volume`, which spills
} sp_discharge_kind;

#define SP_NOMINAL_LOAD 12.0 // m³, of a truck that nothing has loaded

// A time in which a discharge flows steadily.
typedef struct sp_flow_span {
    double start;
    double end;  // infinity until it is known
    double flow; // m³/s for a stream; otherwise shares of the volume a second. Not 0
} sp_flow_span;

// The members that few discharges need.
typedef struct sp_discharge_details {
    SP_ARRAY(sp_flow_span) later_spans;
    sp_birth *birth;     // of the fluid object when the rest was moved at once, or NULL
    sp_location *place;  // of the statement, if the discharge is checked for findings
    const char *keyword; // of that statement
} sp_discharge_details;

// A request to move material. Only the ledger knows how much of the request is met.
typedef struct sp_discharge {
    sp_discharge_kind kind : 8;
    bool is_unexpected : 1; // a nominal load would be a finding
    bool digs : 1;          // the material is dug at `site`, for as long as there is any
    bool tips : 1;          // the material leaves the bed of the truck `subject`
    bool nominal : 1;       // sp_nominal_volume is supplied if `from` has never been loaded
    uint32_t into, from;    // containers, or SP_NO_CONTAINER
    sp_id subject;          // the truck that is loaded or tipped, or the fluid object of a POUR
    const sp_fluid_record *fluid; // whose particles carry the material; NULL to move it directly
    sp_flow_span first_span;      // all zeros until the discharge flows
    double volume;
    double ended;    // infinity until the discharge is over
    double left;     // the share that had not been moved at the last change of the flow
    double rounding; // a share that is left over only because the trace's times are rounded
    union {
        const sp_dig_site *site;    // if the discharge `digs`
        const sp_work_place *place; // if either end is an earthwork
    };
    sp_discharge_details *details; // or NULL
} sp_discharge;

static inline double sp_nominal_volume(const sp_discharge *discharge) {
    if (!discharge->nominal)
        return 0;
    return discharge->volume < INFINITY ? discharge->volume : SP_NOMINAL_LOAD;
}

// A discharge's flow at a time, and the time of its first change after that, or infinity.
double sp_flow_at(const sp_discharge *discharge, double time);
double sp_next_flow_change(const sp_discharge *discharge, double time);

// The place of a discharge's statement if the discharge is checked for findings, or else NULL.
static inline const sp_location *sp_checked_place(const sp_discharge *discharge) {
    return discharge->details ? discharge->details->place : NULL;
}

typedef struct sp_deposit_target {
    uint32_t container;
    uint32_t pour; // the only discharge that the container takes, or SP_NOT_FOUND for all
} sp_deposit_target;

// Where a target is. A carried container is SP_EVERYWHERE.
typedef struct sp_target_place {
    sp_extent extent;
    double floor; // the height of the middle of the floor, or NAN for a carried container
} sp_target_place;

typedef struct sp_deposit_setting {
    double time;
    sp_deposit_mode mode;
    double repose; // 0 for the material's own
} sp_deposit_setting;

// What one fluid object deposits.
typedef struct sp_deposit_source {
    SP_ARRAY(sp_deposit_target) targets; // each sp_physics of the fluid object has a range
    SP_ARRAY(sp_target_place) places;    // by target
    SP_ARRAY(sp_deposit_setting) settings;
    // The remaining fields hold the values at the reader's clock.
    uint32_t discharge; // of the SETFLOW, or SP_NOT_FOUND
    double flow;
    uint32_t pours; // how many are running; pours take the place of `flow`
    double rate;    // particles a second in the last pour
} sp_deposit_source;

typedef enum sp_ledger_input_kind {
    SP_FLOW_STARTED,
    SP_REST_MOVED,
    SP_RATE_CHANGED,
    SP_FILL_STARTED,
    SP_FILL_STOPPED,
    SP_CONTAINER_ENDED,
    SP_EARTHWORK_PLANNED
} sp_ledger_input_kind;

// An input event: a recorded change that the ledger must act on.
typedef struct sp_ledger_input {
    double time;
    uint32_t number;       // of the discharge or the container
    uint32_t kind : 3;     // an sp_ledger_input_kind
    uint32_t filling : 29; // an index in the container's fillings
} sp_ledger_input;

struct sp_deposit_record {
    SP_ARRAY(sp_container_record *) containers;
    sp_names *names;
    sp_lifetimes lifetimes;      // of the containers
    sp_indices first_carried;    // by whole object: its newest container, or SP_NO_CONTAINER
    SP_ARRAY(double) capacities; // by class: its CAPACITY, or infinity
    sp_indices ponds, earthworks;
    sp_pond_orders pond_orders;
    sp_ledger *ledger; // the players', which statements ask for the ground
    SP_ARRAY(sp_discharge) discharges;
    SP_ARRAY(sp_deposit_source *) sources; // by the fluid object's number; NULL for none
    SP_ARRAY(sp_ledger_input) inputs;
    double water_from; // the first DEPOSIT … WATER
    double moved_from; // the first statement that moves material
    bool has_dug;
};

extern const sp_statement_group sp_deposit_statements;

void sp_deposit_record_open(sp_scene *scene);
void sp_deposit_record_close(sp_scene *scene);

// The name must be new, or that of a container whose carrier is destroyed.
sp_container_record *sp_container_add(sp_scene *scene, sp_slice name, sp_domain shape,
                                      const sp_entity *carrier, const sp_material_type *type);

static inline sp_container_record *sp_container_of(const sp_scene *scene, uint32_t number) {
    return scene->effects->deposit->containers.items[number];
}

// The name must be new. The earthwork is copied.
void sp_earthwork_add(sp_scene *scene, sp_slice name, sp_vec3 centre,
                      const sp_earthwork_record *earthwork);

// False for SP_NO_CONTAINER.
static inline bool sp_is_earthwork(const sp_scene *scene, uint32_t number) {
    return number < scene->effects->deposit->containers.count &&
           sp_container_of(scene, number)->earthwork;
}

// A copy for a discharge's `place`, which lasts as long as the trace.
static inline const sp_work_place *sp_keep_place(sp_scene *scene, sp_vec3 from,
                                                 const sp_work_stages *stages) {
    const sp_work_place place = {from, stages};
    return sp_arena_copy(&scene->arena, &place, sizeof place);
}

static inline sp_discharge *sp_discharge_of(const sp_scene *scene, uint32_t number) {
    return &scene->effects->deposit->discharges.items[number];
}

// The container that has this name now, or NULL.
sp_container_record *sp_container_find(const sp_scene *scene, sp_slice name);

bool sp_container_exists(const sp_scene *scene, const sp_container_record *container, double time);

// Replaces `found` with the numbers of the containers that exist at a time, in order.
void sp_containers_at(const sp_scene *scene, double time, sp_indices *found);

// The newest container on a whole object or its parts, or NULL.
sp_container_record *sp_first_carried(const sp_scene *scene, const sp_entity *object);

static inline sp_container_record *sp_next_carried(const sp_scene *scene,
                                                   const sp_container_record *container) {
    const uint32_t next = container->next_carried;
    return next == SP_NO_CONTAINER ? NULL : sp_container_of(scene, next);
}

// The volume of a container's shape.
static inline double sp_shape_volume(const sp_container_record *container) {
    return container->area * container->depth;
}

sp_container_rating sp_rating_at(const sp_container_record *container, double time);

// The capacity that users see: the limit, or the volume of the shape if there is no limit.
double sp_capacity_at(const sp_container_record *container, double time);

// Gives a container a rating from now on. The rating's `time` is ignored.
void sp_container_rate(sp_scene *scene, sp_container_record *container, sp_container_rating rating);

// Ends a FILL that is under way, where it has got to.
void sp_container_stop_filling(sp_scene *scene, sp_container_record *container);

// DRAIN, FILL and DEPOSIT Rain INTO. Each acts from now on.
void sp_container_drain(sp_scene *scene, sp_container_record *container, double rate);
void sp_container_fill(sp_scene *scene, sp_container_record *container, double volume,
                       double duration);
void sp_container_collect_rain(sp_scene *scene, sp_container_record *container);

// Records a TRANSFER, from now until `end`, that has a pond at one end or both. Either may be NULL.
void sp_order_pumping(sp_scene *scene, const sp_container_record *from,
                      const sp_container_record *into, double volume, double end);

// Makes the animation last until a flow that starts now is over.
void sp_note_flow_until(sp_scene *scene, double end);

// A fluid object's deposit source, which is made on first use.
sp_deposit_source *sp_deposit_source_for(sp_scene *scene, const sp_fluid_record *fluid);

// A fluid object's deposit source, or NULL if there is none yet.
const sp_deposit_source *sp_deposit_source_of(const sp_scene *scene, const sp_fluid_record *fluid);

sp_deposit_setting sp_deposit_setting_at(const sp_scene *scene, const sp_fluid_record *fluid,
                                         double time);

// Whether a container is a target for all of a source's discharges.
bool sp_has_target(const sp_deposit_source *source, const sp_physics *physics, uint32_t container);

// Adds a discharge with no flow yet, and returns its number.
uint32_t sp_discharge_add(sp_scene *scene, sp_discharge discharge);
void sp_discharge_set(sp_scene *scene, uint32_t discharge, double flow);

// The next three are for a discharge that is not a stream. The first moves what is left over a
// duration, which may be 0. The second stops the flow and moves the rest now.
void sp_discharge_over(sp_scene *scene, uint32_t discharge, double duration);
void sp_discharge_finish(sp_scene *scene, uint32_t discharge);
bool sp_discharge_is_nearly_done(const sp_scene *scene, uint32_t discharge);

// Interrupts sp_discharge_over, and returns the seconds that were left, or 0.
double sp_discharge_interrupt(sp_scene *scene, uint32_t discharge);

// Under check --motion, has a discharge's findings reported at the current statement.
void sp_discharge_check(sp_scene *scene, uint32_t discharge);

// SETFLOW, DEPOSIT … INTO, and DEPOSIT … HEAP or WATER.
void sp_set_flow(sp_scene *scene, const sp_fluid_record *fluid, double flow);
void sp_add_target(sp_scene *scene, sp_fluid_record *fluid, sp_deposit_target target);
void sp_set_deposit_mode(sp_scene *scene, sp_fluid_record *fluid, sp_deposit_mode mode,
                         double repose);

// The recording of deposits: containers, discharges, and where material may land. The recording
// holds no contents; the ledger derives them.
#pragma once

#include "effects/deposit/landings.h"
#include "effects/deposit/material.h"

#define SP_NO_CONTAINER UINT32_MAX

typedef struct sp_ledger sp_ledger;

// The third axis of a container's shape runs from its floor to its rim.
typedef struct sp_container_record {
    sp_obstacle obstacle; // first, so that an obstacle can be cast to its container
    const char *name;
    uint32_t number;
    double created;
    bool is_pond;
    bool unlisted;                         // drawn, but not among the frame's containers
    bool has_flows;                        // statements other than FILL may change the contents
    double area, depth;                    // with the carrier's scale when the container was made
    const sp_material_type *material_type; // NULL to take the type of whatever lands
    double rained_on;                      // when rain starts to count; infinity for never
    sp_volume_schedule schedule;
} sp_container_record;

// A flow of material from a fluid object: its SETFLOW, or one POUR.
typedef struct sp_discharge {
    const sp_fluid_record *fluid;
    sp_changes flow;     // m³/s
    uint32_t into, from; // containers, or SP_NO_CONTAINER
    double ended;        // infinity until a POUR is over
} sp_discharge;

typedef struct sp_deposit_target {
    uint32_t container;
    uint32_t pour; // the only discharge that the container takes, or SP_NOT_FOUND for all
} sp_deposit_target;

typedef struct sp_deposit_setting {
    double time;
    sp_deposit_mode mode;
    double repose; // 0 for the material's own
} sp_deposit_setting;

// What one fluid object deposits.
typedef struct sp_deposit_source {
    SP_ARRAY(sp_deposit_target) targets; // each sp_physics of the fluid object has a range
    SP_ARRAY(sp_deposit_setting) settings;
    // The remaining fields hold the values at the reader's clock.
    uint32_t discharge; // of the SETFLOW, or SP_NOT_FOUND
    double flow;
    uint32_t pours; // how many are running; pours take the place of `flow`
    double rate;    // particles a second in the last pour
} sp_deposit_source;

typedef enum sp_ledger_input_kind {
    SP_FLOW_CHANGED,
    SP_RATE_CHANGED,
    SP_FILL_STARTED
} sp_ledger_input_kind;

// An input event: a recorded change that the ledger must act on.
typedef struct sp_ledger_input {
    double time;
    sp_ledger_input_kind kind;
    uint32_t number;  // of the discharge or the container
    uint32_t filling; // an index in the container's fillings
} sp_ledger_input;

struct sp_deposit_record {
    SP_ARRAY(sp_container_record *) containers;
    sp_names *names;
    sp_lifetimes lifetimes; // of the containers; an end may be noted late
    sp_indices carried;     // the containers on an object whose ends are not noted yet
    uint32_t sweep_at;      // the length of `carried` at which it is next swept
    sp_indices ponds;
    SP_ARRAY(sp_discharge) discharges;
    SP_ARRAY(sp_deposit_source *) sources; // by the fluid object's number; NULL for none
    SP_ARRAY(sp_ledger_input) inputs;
    double water_from; // the first DEPOSIT … WATER
    sp_ledger *ledger; // the world's ledger, only for sp_container_volume_now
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

static inline sp_discharge *sp_discharge_of(const sp_scene *scene, uint32_t number) {
    return &scene->effects->deposit->discharges.items[number];
}

// The container that has this name now, or NULL.
sp_container_record *sp_container_find(const sp_scene *scene, sp_slice name);

bool sp_container_exists(const sp_scene *scene, const sp_container_record *container, double time);

// Replaces `found` with the numbers of the containers that exist at a time, in order.
void sp_containers_at(const sp_scene *scene, double time, sp_indices *found);

static inline double sp_capacity_of(const sp_container_record *container) {
    return container->area * container->depth;
}

// DRAIN, FILL and DEPOSIT Rain INTO. Each acts from now on.
void sp_container_drain(sp_scene *scene, sp_container_record *container, double rate);
void sp_container_fill(sp_scene *scene, sp_container_record *container, double volume,
                       double duration);
void sp_container_collect_rain(sp_scene *scene, sp_container_record *container);

// A fluid object's deposit source, which is made on first use.
sp_deposit_source *sp_deposit_source_for(sp_scene *scene, const sp_fluid_record *fluid);

// A fluid object's deposit source, or NULL if there is none yet.
const sp_deposit_source *sp_deposit_source_of(const sp_scene *scene, const sp_fluid_record *fluid);

sp_deposit_setting sp_deposit_setting_at(const sp_scene *scene, const sp_fluid_record *fluid,
                                         double time);

// Whether a container is a target for all of a source's discharges.
bool sp_has_target(const sp_deposit_source *source, const sp_physics *physics, uint32_t container);

// Adds a discharge with no flow yet, and returns its number.
uint32_t sp_discharge_add(sp_scene *scene, const sp_fluid_record *fluid, uint32_t into,
                          uint32_t from);
void sp_discharge_set(sp_scene *scene, uint32_t discharge, double flow);

// SETFLOW, DEPOSIT … INTO, and DEPOSIT … HEAP or WATER.
void sp_set_flow(sp_scene *scene, const sp_fluid_record *fluid, double flow);
void sp_add_target(sp_scene *scene, sp_fluid_record *fluid, sp_deposit_target target);
void sp_set_deposit_mode(sp_scene *scene, sp_fluid_record *fluid, sp_deposit_mode mode,
                         double repose);

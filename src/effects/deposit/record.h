// The recording of deposits: containers, what flows and where it may land. It holds no volumes;
// the ledger works those out.
#pragma once

#include "effects/deposit/landings.h"
#include "effects/deposit/stuff.h"

#define SP_NO_VESSEL UINT32_MAX

typedef struct sp_ledger sp_ledger;

// A container. Its shape's third axis runs from its floor to its rim.
typedef struct sp_vessel {
    sp_obstacle obstacle; // first, so that a posed obstacle leads back here
    const char *name;
    uint32_t number;
    double created;
    bool is_pond;
    bool unlisted;               // it is only drawn
    bool has_flows;              // more than FILL may change its contents
    double area, depth;          // with its carrier's scale when it was made
    const sp_material *material; // NULL leaves it to what lands in it
    double rained_on;            // from when; infinity for never
    sp_orders orders;
} sp_vessel;

// A flow of material from a fluid object: its SETFLOW, or one POUR.
typedef struct sp_feed {
    const sp_fluid_record *fluid;
    sp_changes flow;     // m³/s
    uint32_t into, from; // containers, or SP_NO_VESSEL
    double ended;        // infinity until a POUR is over
} sp_feed;

typedef struct sp_target {
    uint32_t vessel;
    uint32_t pour; // the feed that alone is credited to it, or SP_NOT_FOUND for all
} sp_target;

typedef struct sp_grounding {
    double time;
    sp_fate fate;
    double repose; // 0 for the material's own
} sp_grounding;

// What one fluid object deposits.
typedef struct sp_outlet {
    SP_ARRAY(sp_target) targets; // its rules have a range of these
    SP_ARRAY(sp_grounding) groundings;
    // The rest are as they stand now.
    uint32_t feed; // of its SETFLOW, or SP_NOT_FOUND
    double flow;
    uint32_t pours; // that are running; they take the place of `flow`
    double rate;    // of the particles of its last pour
} sp_outlet;

typedef enum sp_news_kind { SP_NEW_FLOW, SP_NEW_ORDER, SP_NEW_FILLING } sp_news_kind;

// Something for the ledger to look at.
typedef struct sp_news {
    double time;
    sp_news_kind kind;
    uint32_t number;  // of the feed or the container
    uint32_t filling; // of the container's
} sp_news;

struct sp_deposit_record {
    SP_ARRAY(sp_vessel *) vessels;
    sp_names *names;
    sp_lifetimes lifetimes; // an end may be noted late
    sp_indices carried;     // those on an object, whose ends are not noted yet
    uint32_t sweep_at;      // the length of that list at which it is looked through
    sp_indices ponds;
    SP_ARRAY(sp_feed) feeds;
    SP_ARRAY(sp_outlet *) outlets; // by the fluid object's number; NULL for none
    SP_ARRAY(sp_news) news;
    double water_from; // the first DEPOSIT … WATER
    sp_ledger *ledger; // the world's, for sp_account_now alone
};

extern const sp_statement_group sp_deposit_statements;

void sp_deposit_record_open(sp_scene *scene);
void sp_deposit_record_close(sp_scene *scene);

// The name must be free: new, or that of one whose carrier is destroyed.
sp_vessel *sp_vessel_add(sp_scene *scene, sp_slice name, sp_domain shape, const sp_entity *carrier,
                         const sp_material *material);

// The one that has this name now, or NULL.
sp_vessel *sp_vessel_find(const sp_scene *scene, sp_slice name);

bool sp_vessel_exists(const sp_scene *scene, const sp_vessel *vessel, double time);

// Replaces `found` with the numbers of those that exist at a time, in order.
void sp_vessels_at(const sp_scene *scene, double time, sp_indices *found);

static inline double sp_capacity_of(const sp_vessel *vessel) {
    return vessel->area * vessel->depth;
}

// These act from now on.
void sp_vessel_drain(sp_scene *scene, sp_vessel *vessel, double rate);
void sp_vessel_fill(sp_scene *scene, sp_vessel *vessel, double volume, double duration);
void sp_vessel_catch_rain(sp_scene *scene, sp_vessel *vessel);

// Made on first use.
sp_outlet *sp_outlet_for(sp_scene *scene, const sp_fluid_record *fluid);

// NULL for none.
const sp_outlet *sp_outlet_of(const sp_scene *scene, const sp_fluid_record *fluid);

sp_grounding sp_grounding_at(const sp_scene *scene, const sp_fluid_record *fluid, double time);

// Gives its number. It has no flow yet.
uint32_t sp_feed_add(sp_scene *scene, const sp_fluid_record *fluid, uint32_t into, uint32_t from);
void sp_feed_set(sp_scene *scene, uint32_t feed, double flow);

// These are SETFLOW and DEPOSIT.
void sp_set_flow(sp_scene *scene, const sp_fluid_record *fluid, double flow);
void sp_add_target(sp_scene *scene, sp_fluid_record *fluid, sp_target target);
void sp_set_grounding(sp_scene *scene, sp_fluid_record *fluid, sp_fate fate, double repose);

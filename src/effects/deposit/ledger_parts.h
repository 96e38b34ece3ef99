// What the parts of the ledger ask of each other. "Now" is the instant that the ledger is at.
#pragma once

#include "effects/deposit/ledger.h"

#define SP_FULL_ROUNDING                                                                           \
    1e-12 // of a container's capacity; contents this near to full count as full

// False for the ground, for SP_NOWHERE and for a container that has ended.
static inline bool sp_is_open_container(const sp_ledger *ledger, uint32_t number) {
    return number < SP_NOWHERE &&
           sp_container_exists(ledger->scene, sp_container_of(ledger->scene, number),
                               ledger->state.now);
}

// totals.c

void sp_add_to_total(sp_ledger *ledger, sp_heading heading, double volume);

// Gives the totals the rates of the present intervals and deliveries.
void sp_update_totals(sp_ledger *ledger);

// accounts.c

// The container must have been touched at some time.
static inline sp_ledger_entry *sp_latest_entry(const sp_ledger *ledger, uint32_t container) {
    return &ledger->accounts.items[container]->latest;
}

// Notes that a container's rates may change now, and returns its entry for now.
sp_ledger_entry *sp_touch_account(sp_ledger *ledger, uint32_t container);

// Adds a container's latest entry, whose rates are now known, to its tracks.
void sp_post_entry(sp_ledger *ledger, uint32_t container);

// Adds a volume from outside the site, or removes a negative volume.
void sp_adjust_volume(sp_ledger_entry *entry, double change);

// A container with a MATERIAL keeps its look, but overflows in the deposit mode of what arrives.
void sp_receive_material(sp_ledger *ledger, uint32_t container,
                         const sp_deposit_material *arriving);

// An interval's target receives its source's material, or else dirt if it has no material yet.
void sp_receive_directly(sp_ledger *ledger, const sp_discharge_interval *interval);

void sp_restore_accounts(sp_ledger *ledger, double time);
void sp_account_destroy(sp_account *account);

// rates.c

// Touches the containers whose timers are due, and updates the rates of all touched containers.
void sp_update_accounts(sp_ledger *ledger);

// Spills at once what a container holds over its present limit, and returns that volume.
double sp_spill_excess(sp_ledger *ledger, uint32_t number);

// When the overflow of a carried container must be located again.
double sp_next_overflow_move(const sp_ledger *ledger, uint32_t number);

// earthmoving.c

static inline const sp_terrain *sp_ledger_ground(const sp_ledger *ledger) {
    return sp_latest_ground(&ledger->ground.terrains);
}

static inline bool sp_is_piling(const sp_ledger *ledger, const sp_delivery *delivery) {
    return delivery->started && delivery->container == SP_NO_CONTAINER &&
           delivery->material.mode == SP_HEAPS && ledger->shapes_ground;
}

void sp_set_ground(sp_ledger *ledger, const sp_terrain *terrain);

// These open a move now, and return its number. The move's times and `oldest` are ignored.
uint32_t sp_start_move(sp_ledger *ledger, sp_earth_move move);
uint32_t sp_start_piling(sp_ledger *ledger, const sp_delivery *delivery);

// Ends a move now, changes the ground by its volume, and returns that volume.
double sp_end_move(sp_ledger *ledger, uint32_t number);

// How much of a volume the ground at a site can give.
double sp_diggable(sp_ledger *ledger, const sp_dig_site *site, double volume);
void sp_dig_at_once(sp_ledger *ledger, const sp_dig_site *site, double volume);

// Undoes the ground's changes after a time. The state must have been restored to that time.
void sp_restore_ground(sp_ledger *ledger, double time);

// progress.c

void sp_open_earthwork(sp_ledger *ledger, uint32_t number);

// Brings the ground up to the accounts of the touched earthworks, and the plans of all earthworks
// up to the ground. Returns whether a plan has changed.
bool sp_settle_earthworks(sp_ledger *ledger);

// Opens a move for each flow of an earthwork whose rate has just been set.
void sp_start_earthwork_moves(sp_ledger *ledger, const sp_container_record *container);

// Notes the place from which a flow works an earthwork.
void sp_note_work_place(sp_ledger *ledger, uint32_t container, sp_work_place place);

// outcomes.c

// A discharge's outcome, which is resolved on first use.
const sp_discharge_outcome *sp_outcome_of(sp_ledger *ledger, uint32_t number);

void sp_exhaust_outcome(sp_ledger *ledger, uint32_t number);
void sp_restore_outcomes(sp_ledger *ledger);
void sp_tally_spill(sp_ledger *ledger, uint32_t discharge, double volume);

// Tallies what each discharge moves and spills between now and a later time.
void sp_tally_until(sp_ledger *ledger, double time);

// deliveries.c

void sp_add_delivery(sp_ledger *ledger, sp_delivery delivery);

// Ends a group of deliveries. Material that is on its way still arrives.
void sp_end_group(sp_ledger *ledger, uint64_t group);

// Makes the deliveries from `first` on, whose rates are volumes, bring those volumes in LUMP_TIME.
void sp_deliver_lump(sp_ledger *ledger, uint32_t first, double volume);

// Starts and ends the deliveries that are due.
void sp_step_deliveries(sp_ledger *ledger);

// Undoes the water that has landed after a time. The state must have been restored to that time.
void sp_restore_landings(sp_ledger *ledger, double time);

// intervals.c

// Whether deliveries must carry a discharge to where it lands.
bool sp_needs_deliveries(const sp_ledger *ledger, const sp_discharge *discharge);

// An interval that starts now, with no flow yet.
sp_discharge_interval sp_new_interval(sp_ledger *ledger, uint32_t number);

// Finds where an interval's flow lands, adds its deliveries, and plans its length.
void sp_send_interval(sp_ledger *ledger, sp_discharge_interval *interval, const sp_birth *birth);

// Sets an interval's `next` from the recording as it stands.
void sp_find_interval_end(const sp_scene *scene, sp_discharge_interval *interval);

// Gives a discharge an interval that ends now, unless the discharge has an interval.
void sp_ensure_interval(sp_ledger *ledger, uint32_t discharge);

// Ends the intervals that are due, and opens the next interval of each discharge.
void sp_step_intervals(sp_ledger *ledger);

// Replaces an interval, whose source has run empty, with a dry interval.
void sp_exhaust_interval(sp_ledger *ledger, sp_discharge_interval *interval);

// Records whether a fluid object has discharges that are all dry, so that it emits no particles.
void sp_update_dry_spell(sp_ledger *ledger, uint32_t number);

// For how long one sampled position stands for an object that moves at this speed.
double sp_movement_interval(const sp_scene *scene, double time, double speed);

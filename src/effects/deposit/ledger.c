// The ledger's event loop, the changes that take no time, and the live edge.
#include "effects/deposit/ledger_parts.h"

#include "base/instant.h"
#include "ground/ground.h"

#define copy_array(to, from)                                                                       \
    do {                                                                                           \
        (to)->count = 0;                                                                           \
        sp_each(item, from) {                                                                      \
            *sp_push(to) = *item;                                                                  \
        }                                                                                          \
    } while (0)

sp_ledger *sp_ledger_create(const sp_world *world) {
    sp_ledger *ledger = sp_new_zeroed(sp_ledger, 1);
    ledger->scene = world->scene;
    ledger->world = world;
    ledger->state.now = -1;
    ledger->state.heaped_from = INFINITY;
    ledger->shapes_ground = true;
    ledger->view = (sp_ground_view){&ledger->ground.terrains, &ledger->ground.terrains, NULL, NAN};
    return ledger;
}

static void release_state(sp_ledger_state *state) {
    sp_release(&state->intervals);
    sp_release(&state->deliveries);
    sp_release(&state->timers);
    sp_release(&state->open_moves);
}

void sp_ledger_destroy(sp_ledger *ledger) {
    release_state(&ledger->state);
    release_state(&ledger->saved);
    sp_each(account, &ledger->accounts) {
        sp_dispose(account, sp_account_destroy);
    }
    for (int heading = 0; heading < SP_HEADINGS; heading++)
        sp_release(&ledger->totals[heading]);
    sp_each(spells, &ledger->dry_spells) {
        sp_release(spells);
    }
    sp_release(&ledger->accounts);
    sp_release(&ledger->tallies);
    sp_release(&ledger->outcomes);
    sp_release(&ledger->dry_spells);
    sp_release(&ledger->changed_fluids);
    sp_release(&ledger->replaced_outcomes);
    sp_release(&ledger->landings);
    sp_release(&ledger->moves);
    sp_release(&ledger->ground.terrains);
    sp_release(&ledger->touched);
    sp_release(&ledger->found);
    sp_release(&ledger->replaced_entries);
    sp_terrain_editor_release(&ledger->trial);
    sp_dispose(&ledger->tracers, sp_tracers_destroy);
    free(ledger);
}

// Changes that take no time.

static void start_filling(sp_ledger *ledger, uint32_t container, uint32_t index) {
    const sp_filling *filling =
        &sp_container_of(ledger->scene, container)->schedule.fillings.items[index];
    sp_ledger_entry *entry = sp_touch_account(ledger, container);
    if (filling->end > filling->time) {
        entry->filling = index;
        entry->fill_rate = (filling->volume - entry->volume) / (filling->end - filling->time);
        return;
    }
    sp_adjust_volume(entry, filling->volume - entry->volume);
    entry->volume = filling->volume;
    entry->filling = SP_NOT_FOUND;
    sp_spill_excess(ledger, container);
}

// The contents leave the site with their container, and the totals take over its counts.
static void close_account(sp_ledger *ledger, uint32_t container) {
    sp_ledger_entry *entry = sp_touch_account(ledger, container);
    sp_add_to_total(ledger, SP_SUPPLIED, entry->supplied);
    sp_add_to_total(ledger, SP_REMOVED, entry->removed + entry->volume);
    entry->volume = 0;
    entry->filling = SP_NOT_FOUND;
}

// Takes a volume from an interval's source, and returns how much the source had to give.
static double withdraw(sp_ledger *ledger, const sp_discharge_interval *interval, double volume) {
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, interval->discharge);
    if (interval->source == SP_NO_CONTAINER) {
        const double dug = discharge->digs ? sp_diggable(ledger, discharge->site, volume) : 0;
        sp_dig_at_once(ledger, discharge->site, dug);
        sp_add_to_total(ledger, SP_DUG, dug);
        sp_add_to_total(ledger, SP_SUPPLIED, volume - dug);
        return volume;
    }
    sp_ledger_entry *entry = sp_touch_account(ledger, interval->source);
    const double taken = entry->volume <= volume * (1 + SP_FULL_ROUNDING) ? entry->volume : volume;
    entry->volume -= taken;
    if (sp_is_earthwork(ledger->scene, interval->source))
        sp_note_work_place(ledger, interval->source, *discharge->place);
    return taken;
}

static void move_rest(sp_ledger *ledger, uint32_t number) {
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, number);
    sp_discharge_interval lump = sp_new_interval(ledger, number);
    if (discharge->kind == SP_EXCESS) {
        sp_tally_spill(ledger, number, sp_spill_excess(ledger, discharge->into));
        return;
    }
    const double rest = discharge->left * ledger->outcomes.items[number].scale;
    const double volume = withdraw(ledger, &lump, rest);
    if (ledger->checks) {
        ledger->tallies.items[number].moved += volume;
        ledger->tallies.items[number].was_short |= volume < rest;
    }
    if (volume == 0)
        return;
    if (sp_is_open_container(ledger, lump.target)) {
        sp_receive_directly(ledger, &lump);
        if (sp_is_earthwork(ledger->scene, lump.target))
            sp_note_work_place(ledger, lump.target, *discharge->place);
        sp_touch_account(ledger, lump.target)->volume += volume;
        sp_tally_spill(ledger, number, sp_spill_excess(ledger, lump.target));
    } else if (sp_needs_deliveries(ledger, discharge)) {
        const uint32_t first = ledger->state.deliveries.count;
        lump.flow = volume;
        lump.flies = true;
        sp_send_interval(ledger, &lump, discharge->details->birth);
        sp_deliver_lump(ledger, first, volume);
    } else {
        sp_add_to_total(ledger, SP_REMOVED, volume);
    }
}

// The event loop.

static void read_inputs(sp_ledger *ledger) {
    const sp_deposit_record *record = ledger->scene->effects->deposit;
    sp_ledger_state *state = &ledger->state;
    for (; state->inputs < record->inputs.count; state->inputs++) {
        const sp_ledger_input *input = &record->inputs.items[state->inputs];
        if (input->time > state->now)
            break;
        switch ((sp_ledger_input_kind)input->kind) {
        case SP_FLOW_STARTED: sp_ensure_interval(ledger, input->number); break;
        case SP_REST_MOVED: move_rest(ledger, input->number); break;
        case SP_RATE_CHANGED: sp_spill_excess(ledger, input->number); break;
        case SP_FILL_STARTED: start_filling(ledger, input->number, input->filling); break;
        case SP_FILL_STOPPED:
            sp_touch_account(ledger, input->number)->filling = SP_NOT_FOUND;
            break;
        case SP_CONTAINER_ENDED: close_account(ledger, input->number); break;
        case SP_EARTHWORK_PLANNED: sp_open_earthwork(ledger, input->number); break;
        }
    }
}

static void read_rain(sp_ledger *ledger) {
    const sp_scene *scene = ledger->scene;
    const uint32_t rains = sp_count_until(&scene->fluids->rain, ledger->state.now);
    if (rains == ledger->state.rains)
        return;
    ledger->state.rains = rains;
    sp_containers_at(scene, ledger->state.now, &ledger->found);
    sp_each(number, &ledger->found) {
        if (sp_container_of(scene, *number)->rained_on <= ledger->state.now)
            sp_touch_account(ledger, *number);
    }
}

static double next_event(const sp_ledger *ledger) {
    const sp_ledger_state *state = &ledger->state;
    const sp_deposit_record *record = ledger->scene->effects->deposit;
    double next = sp_next_change(&ledger->scene->fluids->rain, state->now);
    if (ledger->shapes_ground)
        next = fmin(next, sp_next_reshaping(ledger->scene, &ledger->ground));
    if (state->inputs < record->inputs.count)
        next = MIN(next, record->inputs.items[state->inputs].time);
    sp_each(interval, &state->intervals) {
        next = MIN(next, interval->next);
    }
    sp_each(delivery, &state->deliveries) {
        next = MIN(next, delivery->started ? delivery->landing.end : delivery->landing.start);
    }
    sp_each(timer, &state->timers) {
        next = MIN(next, timer->time);
    }
    return next;
}

static void copy_state(sp_ledger_state *to, const sp_ledger_state *from) {
    to->now = from->now;
    to->inputs = from->inputs;
    to->rains = from->rains;
    to->group_count = from->group_count;
    to->earthworks = from->earthworks;
    to->reviewed = from->reviewed;
    to->heaped_from = from->heaped_from;
    copy_array(&to->open_moves, &from->open_moves);
    copy_array(&to->intervals, &from->intervals);
    copy_array(&to->deliveries, &from->deliveries);
    copy_array(&to->timers, &from->timers);
}

static void save(sp_ledger *ledger) {
    ledger->replaced_entries.count = ledger->replaced_outcomes.count = 0;
    copy_state(&ledger->saved, &ledger->state);
}

static void restore(sp_ledger *ledger) {
    const double then = ledger->saved.now;
    copy_state(&ledger->state, &ledger->saved);
    sp_restore_accounts(ledger, then);
    sp_restore_outcomes(ledger);
    sp_restore_landings(ledger, then);
    sp_restore_ground(ledger, then);
    for (int heading = 0; heading < SP_HEADINGS; heading++)
        sp_volume_rewind(&ledger->totals[heading], then);
    sp_each(spells, &ledger->dry_spells) {
        spells->count = sp_count_until(spells, then);
    }
}

static void follow_recording(sp_ledger *ledger) {
    const sp_clock *clock = &ledger->scene->clock;
    if (!sp_recording_has_grown(&ledger->lookahead, clock))
        return;
    if (sp_lookahead_must_restore(&ledger->lookahead, clock))
        restore(ledger);
    sp_each(interval, &ledger->state.intervals) {
        sp_find_interval_end(ledger->scene, interval);
    }
    sp_each(timer, &ledger->state.timers) {
        if (timer->moves_overflow)
            timer->time = sp_next_overflow_move(ledger, timer->container);
    }
}

// A step near the live edge is provisional only if it, or the flight of a tracer, crosses the edge.
static void step_to(sp_ledger *ledger, double time) {
    ledger->undoable = ledger->lookahead.provisional ||
                       time + SP_LONGEST_FLIGHT + 2 * SP_TRACER_LEAD >= ledger->lookahead.live_edge;
    if (ledger->undoable && !ledger->lookahead.provisional)
        save(ledger);
    if (ledger->checks)
        sp_tally_until(ledger, time);
    ledger->state.now = ledger->read_until = time;
    if (ledger->shapes_ground)
        sp_apply_reshapings(ledger->scene, &ledger->ground, time);
    read_inputs(ledger);
    read_rain(ledger);
    sp_step_intervals(ledger);
    sp_step_deliveries(ledger);
    sp_update_accounts(ledger);
    sp_update_totals(ledger);
    sp_each(number, &ledger->changed_fluids) {
        sp_update_dry_spell(ledger, *number);
    }
    ledger->changed_fluids.count = 0;
    sp_lookahead_must_save(&ledger->lookahead, ledger->read_until);
}

// While the ledger advances, only statements tell of the ground's changes to come.
static void set_advancing(sp_ledger *ledger, bool advancing) {
    ledger->advancing = advancing;
    ledger->view.changes =
        advancing ? &ledger->scene->ground->reshaping_times : ledger->view.terrains;
}

// Provisional work would be undone between calls, so the deadline does not interrupt it.
double sp_ledger_advance(sp_ledger *ledger, double time, int64_t deadline) {
    double done = 1;
    set_advancing(ledger, true);
    follow_recording(ledger);
    for (double next; done >= 1 && (next = next_event(ledger)) <= time;) {
        step_to(ledger, next);
        if (deadline < INT64_MAX && next < time && !ledger->lookahead.provisional &&
            sp_wall_microseconds() > deadline)
            done = fmin(next / time, 0.999);
    }
    set_advancing(ledger, false);
    return done;
}

// The result depends only on the recording so far, however far a player has run the ledger. The
// statement in hand may yet add to the recording, so the recording counts as grown before and
// after.
const sp_ground_history *sp_ledger_catch_up(sp_scene *scene) {
    sp_ledger *ledger = scene->effects->deposit->ledger;
    scene->ground_view = &ledger->view;
    set_advancing(ledger, true);
    ledger->lookahead.statements = UINT64_MAX;
    follow_recording(ledger);
    for (double next;
         !ledger->lookahead.provisional && (next = next_event(ledger)) < scene->clock.now;)
        step_to(ledger, next);
    if (ledger->lookahead.provisional)
        restore(ledger);
    ledger->lookahead = (sp_lookahead){.statements = UINT64_MAX};
    set_advancing(ledger, false);
    scene->ground_view = NULL;
    return &ledger->ground;
}

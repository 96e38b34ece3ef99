// The progress of cuts and embankments. Each has an account, whose limit is what is planned. A
// cut's volume is what is left, and an embankment's is what is done.
#include "effects/deposit/ledger_parts.h"

#include "ground/ground.h"

#define STEPS 128.0       // in which a steady flow through a whole earthwork reaches the ground
#define SHORTEST_STEP 1.0 // seconds
#define NEGLIGIBLE 1e-9   // as a share of what is planned

static bool is_cut(const sp_container_record *container) {
    return container->earthwork->lifts.shape->is_cut;
}

static double left_in(const sp_container_record *container, const sp_ledger_entry *entry) {
    return is_cut(container) ? entry->volume : entry->limit - entry->volume;
}

static double measure(const sp_ledger *ledger, const sp_container_record *container) {
    return sp_measure_work(container->earthwork->lifts.shape, sp_ledger_ground(ledger)).volume;
}

static void change_plan(const sp_container_record *container, sp_ledger_entry *entry,
                        double change) {
    change = fmax(change, -left_in(container, entry));
    entry->limit += change;
    entry->volume = fmin(entry->volume + (is_cut(container) ? change : 0), entry->limit);
    entry->progress.left += change;
}

void sp_open_earthwork(sp_ledger *ledger, uint32_t number) {
    const sp_container_record *container = sp_container_of(ledger->scene, number);
    sp_ledger_entry *entry = sp_touch_account(ledger, number);
    const double measured = measure(ledger, container);
    const double stated = container->earthwork->volume;
    entry->loaded = true;
    entry->progress = (sp_earthwork_progress){.measured = measured, .ratio = 1};
    change_plan(container, entry, isnan(stated) ? measured : stated);
    entry->progress.ratio = entry->limit > 0 ? measured / entry->limit : 0;
    ledger->state.earthworks++;
}

// Takes in what others have done to an earthwork's ground. Returns whether there was any.
static bool review(sp_ledger *ledger, const sp_container_record *container) {
    const double measured = measure(ledger, container);
    if (measured == sp_latest_entry(ledger, container->number)->progress.measured)
        return false;
    sp_ledger_entry *entry = sp_touch_account(ledger, container->number);
    if (isnan(container->earthwork->volume))
        change_plan(container, entry,
                    measured == 0 ? -INFINITY : measured - entry->progress.measured);
    entry->progress.measured = measured;
    return true;
}

static bool is_move_of(const sp_ledger *ledger, uint32_t move,
                       const sp_container_record *container) {
    const sp_earth_move *own = &ledger->moves.items[move];
    return own->kind == SP_WORKING && own->work.container == container;
}

// Moves the ground by all that an earthwork's account has moved. What the flows do not account for
// has been moved in no time.
static void catch_up(sp_ledger *ledger, const sp_container_record *container) {
    review(ledger, container);
    sp_ledger_entry *entry = sp_latest_entry(ledger, container->number);
    sp_earthwork_progress *progress = &entry->progress;
    const double left = left_in(container, entry);
    const bool has_moved = left < progress->left;
    double lump = (progress->left - left) * progress->ratio;
    const sp_indices *open = &ledger->state.open_moves;
    for (uint32_t i = 0; i < open->count;) {
        if (is_move_of(ledger, open->items[i], container))
            lump -= sp_end_move(ledger, open->items[i]);
        else
            i++;
    }
    if (has_moved && left == 0)
        lump = INFINITY;
    if (lump > NEGLIGIBLE * entry->limit * progress->ratio)
        sp_set_ground(ledger, sp_work_from(&ledger->scene->ground->editor, sp_ledger_ground(ledger),
                                           &container->earthwork->lifts, progress->place, lump));
    progress->left = left;
    progress->measured = measure(ledger, container);
    progress->ratio = left > 0 ? progress->measured / left : 0;
}

bool sp_settle_earthworks(sp_ledger *ledger) {
    const sp_scene *scene = ledger->scene;
    if (ledger->state.earthworks == 0)
        return false;
    for (uint32_t i = 0; i < ledger->touched.count; i++)
        if (sp_container_of(scene, ledger->touched.items[i])->earthwork)
            catch_up(ledger, sp_container_of(scene, ledger->touched.items[i]));
    const sp_terrain *ground = sp_ledger_ground(ledger);
    const sp_terrain *reviewed = ledger->state.reviewed;
    if (ground == reviewed)
        return false;
    ledger->state.reviewed = ground;
    sp_vec3 low;
    sp_vec3 high;
    sp_bound_change(reviewed, ground, &low, &high);
    bool has_changed = false;
    for (uint32_t i = 0; i < ledger->state.earthworks; i++) {
        const sp_container_record *container =
            sp_container_of(scene, scene->effects->deposit->earthworks.items[i]);
        if (sp_shape_may_reach(container->earthwork->lifts.shape, reviewed, low, high) ||
            sp_shape_may_reach(container->earthwork->lifts.shape, ground, low, high))
            has_changed |= review(ledger, container);
    }
    return has_changed;
}

// A full embankment takes none of its flow.
static void start_work(sp_ledger *ledger, const sp_container_record *container, double flow,
                       sp_work_place place) {
    const sp_ledger_entry *entry = sp_latest_entry(ledger, container->number);
    if (entry->rate != 0 && flow > 0)
        sp_start_move(ledger, (sp_earth_move){.kind = SP_WORKING,
                                              .rate = flow * entry->progress.ratio,
                                              .work = {container, place}});
}

// A front spreads from where the material lands, unless the earthwork is worked in stages.
static sp_work_place place_of(const sp_ledger *ledger, const sp_delivery *delivery) {
    const sp_discharge *discharge = delivery->discharge == SP_NOT_FOUND
                                        ? NULL
                                        : sp_discharge_of(ledger->scene, delivery->discharge);
    return discharge && discharge->into == delivery->container && discharge->place->stages
               ? *discharge->place
               : (sp_work_place){delivery->landing.point, NULL};
}

void sp_start_earthwork_moves(sp_ledger *ledger, const sp_container_record *container) {
    const uint32_t number = container->number;
    sp_ledger_entry *entry = sp_latest_entry(ledger, number);
    sp_each(interval, &ledger->state.intervals) {
        if (interval->flow == 0 || (interval->source != number && interval->target != number))
            continue;
        const sp_work_place place = *sp_discharge_of(ledger->scene, interval->discharge)->place;
        start_work(ledger, container, interval->flow, place);
        sp_note_work_place(ledger, number, place);
    }
    sp_each(delivery, &ledger->state.deliveries) {
        if (!delivery->started || delivery->container != number)
            continue;
        entry->progress.place = place_of(ledger, delivery);
        entry->progress.spill = delivery->landing.point;
        start_work(ledger, container, delivery->landing.rate, entry->progress.place);
    }
    if (entry->rate == 0)
        return;
    const double step = fmax(entry->limit / STEPS / fabs(entry->rate), SHORTEST_STEP);
    *sp_push(&ledger->state.timers) = (sp_ledger_timer){entry->time + step, number, false};
}

void sp_note_work_place(sp_ledger *ledger, uint32_t container, sp_work_place place) {
    const sp_earthwork_record *earthwork = sp_container_of(ledger->scene, container)->earthwork;
    sp_earthwork_progress *progress = &sp_touch_account(ledger, container)->progress;
    progress->place = place;
    if (!earthwork->lifts.shape->is_cut)
        progress->spill = sp_nearest_on_floor(earthwork->lifts.shape, place.from);
}

sp_earthwork_volumes sp_earthwork_at(const sp_ledger *ledger, const sp_container_record *container,
                                     double time) {
    const sp_contents contents = sp_account_at(ledger, container, time);
    return (sp_earthwork_volumes){
        contents.limit, is_cut(container) ? contents.limit - contents.volume : contents.volume};
}

#include "effects/deposit/findings.h"

#include "effects/deposit/ledger.h"
#include "scene/motion_checker.h"
#include "trace/parser.h"

#define TOLERANCE 1e-3 // the share of a statement's volume that may spill or be lacking
#define WORST_AIM 0.5  // the share of a stream that may land outside its container
#define SETTLING (2 * SP_LONGEST_FLIGHT) // seconds after the trace's end in which material lands

// The aim of a pour is tested this many times between each start and stop.
enum { AIM_TESTS = 4, AIM_TRACERS = 32 };

// A volume in the trace's unit.
static double shown(const sp_scene *scene, double volume) {
    return volume / sp_volume_unit(sp_parser_units(scene->parser));
}

void sp_check_fill(const sp_call *call, const sp_container_record *container, double volume) {
    sp_scene *scene = call->scene;
    const double limit = sp_rating_at(container, scene->clock.now).limit;
    if (container->is_pond || volume - limit <= TOLERANCE * volume)
        return;
    sp_location place;
    sp_call_location(call, &place);
    SP_AUTOFREE char *finding =
        sp_format("FILL: '%s' spills %.4g, over its capacity of %.4g", container->name,
                  shown(scene, volume - limit), shown(scene, limit));
    sp_report_finding(scene, &place, SP_NO_ID, SP_CODE_SPILL, scene->clock.now, finding);
}

// A discharge that is being checked, with what the ledger made of it.
typedef struct checked_discharge {
    sp_scene *scene;
    const sp_discharge *discharge;
    const sp_discharge_outcome *outcome;
    const sp_discharge_tally *tally;
} checked_discharge;

static const char *subject_name(const checked_discharge *checked) {
    return checked->scene->entities.items[checked->discharge->subject]->name;
}

// Frees `finding`.
static void report(const checked_discharge *checked, sp_code code, double time, char *finding) {
    sp_report_finding(checked->scene, sp_checked_place(checked->discharge),
                      checked->discharge->subject, code, time, finding);
    free(finding);
}

static void check_spill(const checked_discharge *checked) {
    const sp_scene *scene = checked->scene;
    const sp_discharge *discharge = checked->discharge;
    const sp_discharge_tally *tally = checked->tally;
    if (tally->spilled <= TOLERANCE * (isinf(discharge->volume) ? tally->moved : discharge->volume))
        return;
    const sp_container_record *container = sp_container_of(scene, discharge->into);
    const char *keyword = discharge->details->keyword;
    if (container->earthwork) {
        report(checked, SP_CODE_SPILL, tally->spilled_from,
               sp_format("%s: '%s' is full, so %.4g makes a heap", keyword, container->name,
                         shown(scene, tally->spilled)));
        return;
    }
    SP_AUTOFREE char *subject = discharge->kind == SP_STREAM || discharge->subject == SP_NO_ID
                                    ? sp_format("%s: '%s'", keyword, container->name)
                                    : sp_format("%s: the load '%s' of '%s'", keyword,
                                                container->name, subject_name(checked));
    report(checked, SP_CODE_SPILL, tally->spilled_from,
           sp_format("%s spills %.4g, over its capacity of %.4g", subject,
                     shown(scene, tally->spilled),
                     shown(scene, sp_capacity_at(container, tally->spilled_from))));
}

// The text of a shortfall's finding, or NULL if too little is lacking.
static char *shortfall_text(const sp_scene *scene, const char *keyword, uint32_t container,
                            double moved, double wanted) {
    if (!(wanted - moved > TOLERANCE * wanted))
        return NULL;
    return sp_format("%s: '%s' is empty after %.4g of %.4g, a shortfall of %.4g", keyword,
                     sp_container_of(scene, container)->name, shown(scene, moved),
                     shown(scene, wanted), shown(scene, wanted - moved));
}

void sp_check_pond_shortfall(sp_scene *scene, const sp_pond_order *order, double moved,
                             double time) {
    const uint32_t container = scene->effects->deposit->ponds.items[order->from];
    SP_AUTOFREE char *finding = shortfall_text(scene, "TRANSFER", container, moved, order->volume);
    if (finding)
        sp_report_finding(scene, order->place, SP_NO_ID, SP_CODE_SHORTFALL, time, finding);
}

// A stream that is stopped lacks nothing, and nor does a bucket that is still part full.
static void check_shortfall(const checked_discharge *checked) {
    const sp_scene *scene = checked->scene;
    const sp_discharge *discharge = checked->discharge;
    const sp_discharge_tally *tally = checked->tally;
    const double wanted =
        discharge->kind == SP_TOP_UP ? checked->outcome->scale : discharge->volume;
    const double emptied = fmin(tally->exhausted, discharge->ended);
    const bool ran_empty =
        discharge->kind == SP_STREAM ? emptied < discharge->ended - SP_TICK : tally->was_short;
    char *finding = ran_empty ? shortfall_text(scene, discharge->details->keyword, discharge->from,
                                               tally->moved, wanted)
                              : NULL;
    if (finding)
        report(checked, SP_CODE_SHORTFALL, emptied < INFINITY ? emptied : tally->started, finding);
}

// Whether most of what a pour emits at a time lands outside the pour's container.
static bool misses_at(sp_ledger *ledger, const sp_discharge *discharge, double time) {
    const sp_run *run = sp_stream_at(discharge->fluid, time);
    if (!run)
        return false;
    const sp_tracer_batch batch = {.discharge = discharge,
                                   .birth = &discharge->fluid->births.items[run->birth],
                                   .time = time,
                                   .count = AIM_TRACERS,
                                   .tests_aim = true};
    const sp_arrivals *arrivals = sp_tracers_fly(ledger->tracers, ledger->world, &batch);
    double missed = 0;
    sp_each(arrival, arrivals) {
        missed += arrival->container == discharge->into ? 0 : arrival->share;
    }
    return missed > WORST_AIM;
}

static void check_aim(const checked_discharge *checked, sp_ledger *ledger) {
    const sp_discharge *discharge = checked->discharge;
    const double last = fmin(checked->tally->exhausted, checked->scene->clock.end);
    double end = -INFINITY;
    while (end < last) {
        const double start = end;
        end = fmin(sp_next_flow_change(discharge, start), last);
        for (int i = 0; i < AIM_TESTS && sp_flow_at(discharge, start) > 0; i++) {
            const double time = sp_mix(start, end, (i + 0.5) / AIM_TESTS);
            if (!misses_at(ledger, discharge, time))
                continue;
            report(checked, SP_CODE_STREAM_MISSES, time,
                   sp_format("POUR: the stream of '%s' lands outside '%s'", subject_name(checked),
                             sp_container_of(checked->scene, discharge->into)->name));
            return;
        }
    }
}

static void check_discharge(const checked_discharge *checked, sp_ledger *ledger) {
    const sp_discharge *discharge = checked->discharge;
    const sp_discharge_outcome *outcome = checked->outcome;
    const sp_scene *scene = checked->scene;
    const bool pours = discharge->kind == SP_STREAM;
    if (discharge->from != SP_NO_CONTAINER &&
        (pours || discharge->subject == SP_NO_ID || sp_is_earthwork(scene, discharge->from)))
        check_shortfall(checked);
    if (pours && discharge->fluid && discharge->into != SP_NO_CONTAINER &&
        !sp_is_earthwork(scene, discharge->into))
        check_aim(checked, ledger);
    if (discharge->into != SP_NO_CONTAINER)
        check_spill(checked);
    if (discharge->is_unexpected && outcome->from == SP_NO_CONTAINER && outcome->scale > 0)
        report(checked, SP_CODE_NOMINAL_LOAD, checked->tally->started,
               sp_format("TIP: nothing has loaded '%s', so it tips a nominal load of %.4g",
                         subject_name(checked), shown(checked->scene, outcome->scale)));
}

static bool has_checked_discharges(const sp_deposit_record *record) {
    sp_each(discharge, &record->discharges) {
        if (sp_checked_place(discharge))
            return true;
    }
    return false;
}

// The players' ledger is left alone, as its tallies could not be undone at the live edge.
void sp_check_material(sp_scene *scene) {
    if (!has_checked_discharges(scene->effects->deposit))
        return;
    sp_world world = {.scene = scene, .time = INFINITY, .phase = SP_PHASE_MESHES};
    sp_ledger *ledger = world.ledger = sp_ledger_create(&world);
    ledger->checks = true;
    ledger->shapes_ground = scene->effects->deposit->earthworks.count > 0;
    if (!ledger->shapes_ground)
        ledger->view.terrains = &scene->terrains;
    scene->ground_view = &ledger->view;
    ledger->tracers = sp_tracers_create();
    sp_ledger_advance(ledger, fmax(scene->clock.end, scene->clock.now) + SETTLING, INT64_MAX);
    for (uint32_t i = 0; i < ledger->tallies.count; i++) {
        const checked_discharge checked = {scene, sp_discharge_of(scene, i),
                                           &ledger->outcomes.items[i], &ledger->tallies.items[i]};
        if (sp_checked_place(checked.discharge) && checked.outcome->resolved)
            check_discharge(&checked, ledger);
    }
    scene->ground_view = NULL;
    sp_ledger_destroy(ledger);
}

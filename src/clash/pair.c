#include "clash/pair.h"

#include "clash/seating.h"
#include "clash/spans.h"
#include "effects/machines/hoisting.h"
#include "scene/safety.h"

typedef struct pair_check {
    sp_sweeper *sweeper;
    sp_encounters *encounters;
    sp_interval during;
    bool has_clearance; // a CLEARANCE applies
    sp_watch watch;
    sp_vec3 reach;    // within which the watch's boxes are near
    sp_interval near; // found by the spans and not yet searched; `to` is NAN for none
} pair_check;

// A motion under way outranks one that is over, and then the later statement outranks the earlier.
static uint64_t blame_on_track(const sp_scene *scene, const sp_track *track, double since,
                               double time) {
    sp_segment step;
    const sp_segment *motion = sp_motion_at(track, since, &step);
    if (!motion)
        return 0;
    const sp_segment *lead = motion;
    while (lead->flags & SP_FOLLOWS)
        lead = sp_leader_travel(scene, lead, since);
    const bool acts = lead->end > since || motion->start == time;
    uint32_t source = motion->source;
    for (uint32_t i = sp_count_until(track, since); source == 0 && i-- > 0;)
        source = track->items[i].source;
    return source == 0 ? 0 : (uint64_t)acts << 32 | source;
}

static uint32_t motion_to_blame(const sp_watch *watch, double time) {
    uint64_t worst = 0;
    for (int side = 0; side < 2; side++) {
        const sp_body *body = watch->bodies[side];
        sp_each(carrier, &body->carriers) {
            for (sp_channel channel = 0; channel <= SP_SCALE; channel++) {
                const uint64_t blame = blame_on_track(
                    watch->sweeper->scene, sp_track_of(*carrier, channel), body->stage.from, time);
                worst = MAX(worst, blame);
            }
        }
    }
    return (uint32_t)worst;
}

// A gap in plan has no heights of its own. Each end takes that of its body's underside.
static void stand_gap(const sp_watch *watch, sp_breach *breach) {
    for (int side = 0; side < 2; side++) {
        const sp_body *body = watch->bodies[side];
        const sp_swept_mesh mesh = sp_body_sweep(watch->sweeper, body, body->stage.from,
                                                 (sp_interval){breach->time, breach->time});
        breach->least.points[side].y = sp_span_of(&mesh).low.y;
    }
}

// The core of a hollow body, such as a bucket's bail, may meet what the body itself clears.
static bool is_only_the_core(const sp_watch *watch, const sp_breach *breach) {
    sp_watch whole = *watch;
    whole.ignores_core = true;
    return sp_watches_core(watch) && !sp_has_breach(&whole, breach->during);
}

static void add_contact(const pair_check *check, sp_breach breach) {
    const sp_watch *watch = &check->watch;
    sp_body *const *bodies = watch->bodies;
    if (is_only_the_core(watch, &breach) ||
        (watch->code == SP_CODE_PASSES_THROUGH && sp_is_only_seated(watch, &breach)))
        return;
    if (watch->code == SP_CODE_KEEPOUT)
        stand_gap(watch, &breach);
    if (!bodies[0]->moving_tracks && !bodies[1]->moving_tracks)
        breach.during.to = INFINITY;
    const sp_body *hoisted = bodies[watch->code == SP_CODE_KEEPOUT];
    const sp_contact contact = {.breach = breach,
                                .code = watch->code,
                                .distance = watch->distance,
                                .subjects = {watch->subjects[0], watch->subjects[1]},
                                .parts = {bodies[0]->part, bodies[1]->part},
                                .trees = {bodies[0]->tree, bodies[1]->tree},
                                .crane = hoisted->crane,
                                .load = hoisted->load,
                                .source = motion_to_blame(watch, breach.during.from)};
    sp_encounters_add(check->encounters, &contact, bodies);
}

static void search_near(pair_check *check) {
    sp_interval left = check->near;
    sp_breach breach;
    while (!isnan(left.to) && sp_find_breach(&check->watch, left, &breach)) {
        add_contact(check, breach);
        left = (sp_interval){breach.during.to, breach.during.to < left.to ? left.to : NAN};
    }
    check->near.to = NAN;
}

// Boxes are compared along each axis alone, which is quick and nearly as sharp.
static inline bool spans_are_near(const pair_check *check, const sp_body_span *a,
                                  const sp_body_span *b) {
    const sp_vec3 reach = check->reach;
    return (a->low.x - b->high.x <= reach.x) & (b->low.x - a->high.x <= reach.x) &
           (a->low.z - b->high.z <= reach.z) & (b->low.z - a->high.z <= reach.z) &
           (a->low.y - b->high.y <= reach.y) & (b->low.y - a->high.y <= reach.y);
}

static void note_near(pair_check *check, sp_interval during) {
    if (check->near.to != during.from) {
        search_near(check);
        check->near.from = during.from;
    }
    check->near.to = during.to;
}

// Goes down two spans that are near each other, in order of time. The longer span is halved.
static void compare_spans(pair_check *check, sp_body *a, sp_timed_span first, sp_body *b,
                          sp_timed_span second) {
    if (sp_span_box(b, second)->travel > sp_span_box(a, first)->travel) {
        compare_spans(check, b, second, a, first);
        return;
    }
    sp_timed_span halves[2];
    if (!sp_halve_span(check->sweeper, a, first, halves)) {
        note_near(check, (sp_interval){MAX(first.during.from, second.during.from),
                                       MIN(first.during.to, second.during.to)});
        return;
    }
    const double middle = halves[0].during.to;
    if (second.during.from < middle &&
        spans_are_near(check, sp_span_box(a, halves[0]), sp_span_box(b, second)))
        compare_spans(check, a, halves[0], b, second);
    if (middle < second.during.to &&
        spans_are_near(check, sp_span_box(a, halves[1]), sp_span_box(b, second)))
        compare_spans(check, a, halves[1], b, second);
}

// Whether a body in one span may be near where it is in another, over `delay` seconds later.
static bool comes_back(const pair_check *check, const sp_body *body, sp_timed_span early,
                       sp_timed_span late, double delay) {
    if (late.during.to - early.during.from < delay ||
        !spans_are_near(check, sp_span_box(body, early), sp_span_box(body, late)))
        return false;
    const bool halves_late = sp_span_box(body, late)->travel > sp_span_box(body, early)->travel;
    sp_timed_span halves[2];
    if (!sp_halve_span(check->sweeper, body, halves_late ? late : early, halves))
        return true;
    for (int i = 0; i < 2; i++)
        if (comes_back(check, body, halves_late ? early : halves[i], halves_late ? halves[i] : late,
                       delay))
            return true;
    return false;
}

static double headway_at(const sp_body *a, const sp_body *b, double time) {
    return (time - a->stage.from) / (a->stage.to - a->stage.from) -
           (time - b->stage.from) / (b->stage.to - b->stage.from);
}

// A road has many pairs of vehicles on one trip, and one search finds a headway safe for them all.
static bool keep_safe_headway(const pair_check *check, const sp_body *a, const sp_body *b) {
    if (a->spans != b->spans)
        return false;
    const double first = headway_at(a, b, check->during.from);
    const double last = headway_at(a, b, check->during.to);
    const double headway = first * last > 0 ? MIN(fabs(first), fabs(last)) : 0;
    sp_headways *known = &a->spans->headways;
    if (!sp_vec3_equal(known->reach, check->reach))
        *known = (sp_headways){check->reach, 0, INFINITY};
    if (headway > known->near && headway < known->clear) {
        const sp_timed_span whole = sp_whole_stage(a);
        const double delay = headway * (a->stage.to - a->stage.from);
        *(comes_back(check, a, whole, whole, delay) ? &known->near : &known->clear) = headway;
    }
    return headway >= known->clear;
}

static void run_watch(pair_check *check, sp_watch watch) {
    sp_body *const *bodies = watch.bodies;
    const sp_timed_span stages[] = {sp_whole_stage(bodies[0]), sp_whole_stage(bodies[1])};
    const double reach = watch.distance + SP_TOUCHING;
    watch.sweeper = check->sweeper;
    check->watch = watch;
    check->reach = (sp_vec3){reach, watch.code == SP_CODE_KEEPOUT ? INFINITY : reach, reach};
    check->near = (sp_interval){NAN, NAN};
    if (!spans_are_near(check, sp_span_box(bodies[0], stages[0]),
                        sp_span_box(bodies[1], stages[1])) ||
        keep_safe_headway(check, bodies[0], bodies[1]))
        return;
    if (bodies[0]->moving_tracks || bodies[1]->moving_tracks)
        compare_spans(check, bodies[0], stages[0], bodies[1], stages[1]);
    else
        check->near = (sp_interval){check->during.from, check->during.from};
    search_near(check);
}

// An object is never too near to itself, or to what is attached to it.
static bool are_apart(const sp_body *a, const sp_entity *first, const sp_body *b,
                      const sp_entity *second) {
    return !sp_body_is_carried_by(a, second) && !sp_body_is_carried_by(b, first);
}

static void apply_clearance(pair_check *check, const sp_safety_rule *rule, sp_body *a,
                            const sp_entity *subject, sp_body *b) {
    const sp_scene *scene = check->sweeper->scene;
    const double time = check->during.from;
    const bool one_class = sp_class_number(scene, subject, time) == rule->other_class;
    sp_each(carrier, &b->carriers) {
        const sp_entity *other = *carrier;
        if (other->kind != SP_SOLID || sp_class_number(scene, other, time) != rule->other_class ||
            (one_class && other->id < subject->id) || !are_apart(a, subject, b, other))
            continue;
        check->has_clearance = true;
        const int own = rule->names_other_first;
        sp_watch watch = {.code = SP_CODE_CLEARANCE, .distance = rule->distance};
        watch.bodies[own] = a;
        watch.subjects[own] = subject;
        watch.bodies[!own] = b;
        watch.subjects[!own] = other;
        run_watch(check, watch);
    }
}

// Of all that a crane carries, only what is on its hook hangs from it.
static bool hangs_from(const sp_scene *scene, const sp_body *body, const sp_entity *under) {
    const sp_entity *owner = sp_whole_object_of(under);
    if (body->part.object == owner || !sp_body_is_carried_by(body, under))
        return false;
    const sp_class *class = sp_class_at(scene, owner, body->stage.from);
    return body->load || !(body->crane || (class && sp_crane_hook_node(class->model) > 0));
}

static void apply_keepout(pair_check *check, const sp_safety_rule *rule, sp_body *a,
                          const sp_entity *subject, sp_body *b) {
    const sp_scene *scene = check->sweeper->scene;
    if (hangs_from(scene, b, rule->under) && !hangs_from(scene, a, rule->under) &&
        are_apart(a, subject, b, sp_whole_object_of(rule->under)))
        run_watch(check, (sp_watch){.code = SP_CODE_KEEPOUT,
                                    .distance = rule->distance,
                                    .bodies = {a, b},
                                    .subjects = {subject, sp_whole_object_of(rule->under)}});
}

// Applies the rules of the classes that carry `a`.
static void apply_rules(pair_check *check, sp_body *a, sp_body *b) {
    if (!(a->avoids & b->is & ~(uint64_t)SP_TAG_ANYTHING))
        return;
    const double time = check->during.from;
    sp_each(carrier, &a->carriers) {
        const sp_class *class = sp_class_at(check->sweeper->scene, *carrier, time);
        for (uint32_t i = 0; class && i < class->safety_rules.count; i++) {
            const sp_safety_rule *rule = &class->safety_rules.items[i];
            if (sp_rule_holds(rule, time) && sp_tag_avoided_by(rule) & b->is)
                (rule->under ? apply_keepout : apply_clearance)(check, rule, a, *carrier, b);
        }
    }
}

// The crane that moves a body, or else the object that the body is attached to in the end.
static const sp_entity *outermost_of(const sp_body *body) {
    return body->crane ? body->crane : *sp_last(&body->carriers);
}

static bool may_pass_through(const sp_body *a, const sp_body *b) {
    return a->crane && !sp_body_is_carried_by(b, a->crane);
}

// The same two bodies always give the same watch, whichever stage began last.
static void apply_passing(pair_check *check, sp_body *a, sp_body *b) {
    const bool prefers_b = !a->load != !b->load ? b->load != NULL
                           : !a->moving_tracks != !b->moving_tracks
                               ? b->moving_tracks > 0
                               : b->part.object->id < a->part.object->id;
    const bool swaps = may_pass_through(b, a) && (prefers_b || !may_pass_through(a, b));
    sp_body *first = swaps ? b : a;
    sp_body *second = swaps ? a : b;
    if (may_pass_through(first, second))
        run_watch(check, (sp_watch){.code = SP_CODE_PASSES_THROUGH,
                                    .bodies = {first, second},
                                    .subjects = {first->crane, outermost_of(second)}});
}

void sp_check_pair(sp_sweeper *sweeper, sp_encounters *encounters, sp_body *a, sp_body *b) {
    pair_check check; // run_watch sets the rest
    check.sweeper = sweeper;
    check.encounters = encounters;
    check.during = (sp_interval){MAX(a->stage.from, b->stage.from), MIN(a->stage.to, b->stage.to)};
    check.has_clearance = false;
    apply_rules(&check, a, b);
    apply_rules(&check, b, a);
    if (!check.has_clearance && (a->crane || b->crane))
        apply_passing(&check, a, b);
}

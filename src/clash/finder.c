// A sweep through time. When a body starts a stage, its box is compared with the boxes of all the
// stages then under way, so the work follows what moves and not what stands.
#include "clash/finder.h"

#include "base/instant.h"
#include "clash/pair.h"
#include "clash/spans.h"
#include "clash/timers.h"
#include "effects/machines/hoisting.h"
#include "engine/clashes.h"

struct sp_clash_finder {
    sp_trace *trace;
    sp_scene scene; // a view of the trace's
    sp_sweeper sweeper;
    sp_mesh_trees trees;
    sp_shared_spans shared_spans;
    sp_encounters *encounters;

    uint32_t classes_seen;
    bool has_crane, done;
    double now;
    double edge;      // the recording is final before this time
    sp_id next_birth; // the first entity that the sweep has not met

    sp_bodies bodies; // by number; NULL in a free slot
    sp_indices free_numbers;
    sp_indices starting;   // the bodies that start a stage now
    uint32_t started;      // how many of those have
    sp_timers ends;        // of stages, before the edge
    sp_indices open_ended; // the bodies whose stages reach the edge
    sp_box_entry *moving, *standing;
    uint64_t stages;  // counts those that have started
    sp_bodies nearby; // that may meet the body whose stage is starting
};

sp_clash_finder *sp_clash_finder_create(sp_trace *trace) {
    sp_clash_finder *finder = sp_new_zeroed(sp_clash_finder, 1);
    finder->trace = trace;
    finder->sweeper.scene = &finder->scene;
    finder->encounters = sp_encounters_create(trace, &finder->sweeper);
    return finder;
}

static sp_box_entry **tree_for(sp_clash_finder *finder, const sp_body *body) {
    return body->moving_tracks > 0 ? &finder->moving : &finder->standing;
}

static void leave_broad_phase(sp_clash_finder *finder, sp_body *body) {
    if (body->spans)
        sp_box_tree_remove(tree_for(finder, body), &body->entry);
    sp_body_drop_spans(body);
}

void sp_clash_finder_destroy(sp_clash_finder *finder) {
    sp_each(body, &finder->bodies) {
        if (*body)
            leave_broad_phase(finder, *body);
        sp_dispose(body, sp_body_destroy);
    }
    sp_shared_spans_release(&finder->shared_spans);
    sp_encounters_destroy(finder->encounters);
    sp_mesh_trees_release(&finder->trees);
    sp_sweeper_release(&finder->sweeper);
    sp_release(&finder->bodies);
    sp_release(&finder->free_numbers);
    sp_release(&finder->starting);
    sp_release(&finder->ends);
    sp_release(&finder->open_ended);
    sp_release(&finder->nearby);
    free(finder);
}

static void enlist_body(sp_clash_finder *finder, sp_body *body) {
    if (finder->free_numbers.count == 0) {
        *sp_push(&finder->free_numbers) = finder->bodies.count;
        *sp_push(&finder->bodies) = NULL;
    }
    const uint32_t number = *sp_last(&finder->free_numbers);
    finder->free_numbers.count--;
    finder->bodies.items[number] = body;
    *sp_push(&finder->starting) = number;
}

// The stand-in's one stage lasts as long as the bodies do.
static void add_object(sp_clash_finder *finder, const sp_entity *object) {
    if (!sp_exists_at(object, finder->now))
        return;
    sp_bodies made = {0};
    sp_body *stand_in = *sp_push(&made) = sp_new_zeroed(sp_body, 1);
    stand_in->part.object = object;
    stand_in->born = finder->now;
    sp_make_bodies(&finder->scene, &finder->trees, object, finder->now, &made);
    sp_each(body, &made) {
        enlist_body(finder, *body);
    }
    sp_release(&made);
}

static void end_stage(sp_clash_finder *finder, uint32_t number) {
    sp_body *body = finder->bodies.items[number];
    leave_broad_phase(finder, body);
    sp_encounters_end_stage(finder->encounters, body);
    if (finder->now < body->regrouping) {
        *sp_push(&finder->starting) = number;
        return;
    }
    if (!body->tree)
        add_object(finder, body->part.object);
    sp_dispose(&finder->bodies.items[number], sp_body_destroy);
    *sp_push(&finder->free_numbers) = number;
}

static void await_end(sp_clash_finder *finder, uint32_t number) {
    const double end = finder->bodies.items[number]->stage.to;
    if (end < finder->edge)
        sp_timers_add(&finder->ends, (sp_timer){end, number, number});
    else
        *sp_push(&finder->open_ended) = number;
}

static double girth_of(const sp_tagged_box *box) {
    return box->high.x - box->low.x + box->high.z - box->low.z;
}

// Goes down a body's spans and a tree together, and lists each body that it meets once. The boxes
// of moving bodies are whole stages, so `halves` is false for those: shorter spans would not help.
static void find_nearby(sp_clash_finder *finder, const sp_body *body, sp_timed_span span,
                        sp_box_entry *tree, bool halves) {
    const sp_tagged_box box = sp_tagged_span(body, span);
    for (; tree && sp_boxes_meet(&tree->box, &box); tree = tree->below[1]) {
        sp_timed_span half[2];
        if (!tree->below[0]) {
            sp_body *other = (sp_body *)tree;
            if (other->last_search != finder->stages)
                *sp_push(&finder->nearby) = other;
            other->last_search = finder->stages;
        } else if (halves && girth_of(&box) > girth_of(&tree->box) &&
                   sp_halve_span(&finder->sweeper, body, span, half)) {
            find_nearby(finder, body, half[0], tree, halves);
            find_nearby(finder, body, half[1], tree, halves);
            return;
        } else {
            find_nearby(finder, body, span, tree->below[0], halves);
        }
    }
}

static void check_body(sp_clash_finder *finder, sp_body *body) {
    finder->stages++;
    finder->nearby.count = 0;
    find_nearby(finder, body, sp_whole_stage(body), finder->standing, true);
    find_nearby(finder, body, sp_whole_stage(body), finder->moving, false);
    sp_each(other, &finder->nearby) {
        sp_check_pair(&finder->sweeper, finder->encounters, body, *other);
    }
    const sp_tagged_box box = sp_tagged_span(body, sp_whole_stage(body));
    sp_box_tree_add(tree_for(finder, body), &body->entry, &box, finder->stages);
}

// False if the stage is a motion whose end has not been read.
static bool start_stage(sp_clash_finder *finder, uint32_t number) {
    sp_body *body = finder->bodies.items[number];
    sp_body_read_stage(&finder->scene, body, finder->now);
    if (finder->scene.clock.finished)
        body->stage.to = fmin(body->stage.to, finder->edge);
    else if (body->moving_tracks > 0 && body->stage.to >= finder->edge)
        return false;
    if (body->is_solid && sp_body_take_spans(&finder->sweeper, &finder->shared_spans, body))
        check_body(finder, body);
    await_end(finder, number);
    return true;
}

static double next_birth_time(sp_clash_finder *finder) {
    const sp_scene *scene = &finder->scene;
    for (; finder->next_birth < scene->entities.count; finder->next_birth++)
        if (scene->entities.items[finder->next_birth]->kind == SP_SOLID)
            return scene->entities.items[finder->next_birth]->created;
    return INFINITY;
}

// Moves on to the next time at which a stage ends or an object is created. False at the edge.
static bool advance(sp_clash_finder *finder) {
    const double next = fmin(sp_timers_next(&finder->ends), next_birth_time(finder));
    sp_encounters_advance(finder->encounters, fmin(next, finder->edge));
    if (next >= finder->edge)
        return false;
    finder->now = next;
    finder->starting.count = finder->started = 0;
    while (sp_timers_next(&finder->ends) == next)
        end_stage(finder, sp_timers_take(&finder->ends).number);
    while (next_birth_time(finder) == next)
        add_object(finder, finder->scene.entities.items[finder->next_birth++]);
    return true;
}

// The stages that reached the old edge may now have an end.
static void move_edge(sp_clash_finder *finder) {
    const sp_clock *clock = &finder->scene.clock;
    const double last = clock->cut_off ? clock->now : fmax(clock->end, clock->now);
    const double edge = clock->finished ? nextafter(last, INFINITY) : clock->now;
    if (edge == finder->edge)
        return;
    finder->edge = edge;
    sp_indices waiting = finder->open_ended;
    finder->open_ended = (sp_indices){0};
    sp_each(number, &waiting) {
        sp_body *body = finder->bodies.items[*number];
        sp_body_read_stage(&finder->scene, body, body->stage.from);
        body->stage.to = clock->finished ? fmin(body->stage.to, edge) : body->stage.to;
        await_end(finder, *number);
    }
    sp_release(&waiting);
}

static void finish_sweep(sp_clash_finder *finder) {
    sp_each(number, &finder->open_ended) {
        sp_encounters_end_stage(finder->encounters, finder->bodies.items[*number]);
    }
    sp_encounters_advance(finder->encounters, INFINITY);
    finder->done = true;
}

static bool has_rules(sp_clash_finder *finder) {
    const sp_scene *scene = &finder->scene;
    for (; finder->classes_seen < scene->classes.count; finder->classes_seen++)
        finder->has_crane |=
            sp_crane_hook_node(scene->classes.items[finder->classes_seen].model) > 0;
    return finder->has_crane || scene->has_safety_rules;
}

bool sp_clash_finder_run(sp_clash_finder *finder, double budget) {
    const int64_t deadline = sp_wall_microseconds() + (int64_t)(fmin(budget, 1e6) * 1e6);
    sp_trace_view_recording(finder->trace, &finder->scene);
    if (finder->done || !has_rules(finder))
        return false;
    move_edge(finder);
    do {
        if (finder->started < finder->starting.count) {
            if (!start_stage(finder, finder->starting.items[finder->started]))
                return false;
            finder->started++;
        } else if (!advance(finder)) {
            if (finder->scene.clock.finished)
                finish_sweep(finder);
            return false;
        }
    } while (sp_wall_microseconds() < deadline);
    return true;
}

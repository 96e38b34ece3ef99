#include "scene/clock.h"

#include "trace/parser.h"
#include "trace/types.h"

#include <glib.h>

#define EARLIEST_DATE 1e8 // seconds; a first TIME from here on counts from a calendar's epoch

void sp_clock_count_statement(sp_clock *clock) {
    clock->overtaken |= clock->ahead;
    if (clock->moments.count == 0 || sp_last(&clock->moments)->time < clock->now)
        sp_push(&clock->moments)->time = clock->now;
    sp_last(&clock->moments)->statements = ++clock->statements;
}

void sp_clock_note_busy(sp_clock *clock, double until) {
    if (clock->busy.count == 0 || (clock->flows == 0 && sp_last(&clock->busy)->to < clock->now))
        *sp_push(&clock->busy) = (sp_interval){clock->now, until};
    else if (sp_last(&clock->busy)->to < until)
        sp_last(&clock->busy)->to = until;
}

static void keep_events(sp_scene *scene, double until) {
    const sp_current outer = scene->current;
    for (sp_event *next;
         (next = sp_event_queue_first(&scene->event_queue)) && next->time <= until;) {
        scene->clock.now = next->time;
        scene->current = (sp_current){0};
        sp_event_queue_run(&scene->event_queue, scene, next);
    }
    scene->current = outer;
}

bool sp_clock_has_due(const sp_scene *scene, double time) {
    const sp_event *next = sp_event_queue_first(&scene->event_queue);
    return scene->clock.started && next && next->time <= time;
}

void sp_clock_run_ahead(sp_scene *scene, double until) {
    if (!sp_clock_has_due(scene, until))
        return;
    scene->clock.ahead = false;
    keep_events(scene, until);
    scene->clock.ahead = true;
}

static double end_of_motions(const sp_entity *entity) {
    double end = 0;
    for (sp_channel channel = 0; entity->live && channel < SP_CHANNELS; channel++) {
        const sp_track *track = sp_track_of(entity, channel);
        if (track->count > 0)
            end = fmax(end, sp_last(track)->end);
    }
    return end;
}

void sp_clock_finish(sp_scene *scene) {
    sp_clock *clock = &scene->clock;
    clock->started = true;
    keep_events(scene, INFINITY);
    clock->end = fmax(clock->end, clock->last_work);
    sp_each(entity, &scene->entities) {
        clock->end = fmax(clock->end, end_of_motions(*entity));
    }
    if (scene->story.camera.count > 0)
        clock->end = fmax(clock->end, sp_last(&scene->story.camera)->end);
    clock->finished = true;
}

// A flow that is started before the first TIME runs from 0, unless that TIME is a calendar's.
static double start_for(const sp_clock *clock, double first_time) {
    return clock->has_flowed && first_time < EARLIEST_DATE ? fmin(first_time, 0) : first_time;
}

static void set_time(sp_call *call) {
    sp_clock *clock = &call->scene->clock;
    const double written = call->args[0].number;
    if (!clock->started)
        clock->start = start_for(clock, written);
    clock->started = true;
    const double time = sp_recording_time(clock, written);
    if (time < clock->now) {
        sp_reject(call, &call->args[0], SP_CODE_TIME_GOES_BACK,
                  "time goes back, to '%.*s' from %.12g; if the model writes one object at a "
                  "time, use --sort",
                  SP_QUOTE(call->tokens[call->args[0].token].text),
                  sp_trace_time(clock, clock->now) / sp_parser_units(call->parser).time);
        return;
    }
    clock->ahead = false;
    keep_events(call->scene, time);
    clock->now = clock->last_work = time;
}

static void set_timestep(sp_call *call) {
    call->scene->clock.timestep = call->args[0].number;
}

static void set_seed(sp_call *call) {
    const double seed = call->args[0].number + 0;
    memcpy(&call->scene->clock.seed, &seed, sizeof seed);
}

static void set_view_ratio(sp_call *call) {
    sp_clock *clock = &call->scene->clock;
    sp_change_now(&clock->view_ratio, clock->now)->number =
        call->args[0].number * sp_parser_units(call->parser).time;
}

static void set_epoch(sp_call *call) {
    const sp_slice text = call->args[0].text;
    // GLib wants the time of day in full.
    const char *rest = text.length == 10 ? "T00:00:00" : text.length == 16 ? ":00" : "";
    char *whole = sp_format("%.*s%s", SP_QUOTE(text), rest);
    GTimeZone *utc = g_time_zone_new_utc();
    GDateTime *date = g_date_time_new_from_iso8601(whole, utc);
    g_time_zone_unref(utc);
    free(whole);
    if (!date) {
        sp_reject(call, &call->args[0], SP_CODE_BAD_ARGUMENT,
                  "expected a date such as \"2026-03-02T07:00\", not '%.*s'", SP_QUOTE(text));
        return;
    }
    const gint64 ahead_of_utc = g_date_time_get_utc_offset(date) / G_TIME_SPAN_SECOND;
    call->scene->clock.has_epoch = true;
    call->scene->clock.epoch = (double)(g_date_time_to_unix(date) + ahead_of_utc);
    g_date_time_unref(date);
}

// A step is in seconds whatever the trace's unit, though it may have a suffix.
static bool read_step(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    return sp_read_number(cursor, type, value) ||
           (!cursor->failure.refused && sp_read_time(cursor, type, value));
}

static const sp_type step = {"a step in seconds",
                             read_step,
                             SP_SHORTEST_STEP,
                             SP_LONGEST_STEP,
                             "within the limits of 0.00001 and 3600",
                             NULL};
static const sp_type seed = {"a whole number", sp_read_whole_number, -1e40, 1e40, NULL, NULL};
static const sp_type ratio = {"a number", sp_read_number, 1e-9, 1e9, "from 1e-9 to 1e9", NULL};

// clang-format off
static const sp_statement rows[] = {
    {"TIME", set_time, SP_NOT_LATER, "What follows happens at t, in order. Time never goes back.",
     {SP_VALUE("t", sp_time)}},
    {"TIMESTEP", set_timestep, SP_HEADER, "The Euler step of particles. Default 1/120.",
     {SP_VALUE("seconds", step)}},
    {"SEED", set_seed, SP_HEADER, "Seeds all randomness. Default 0.",
     {SP_VALUE("n", seed)}},
    {"VIEWRATIO", set_view_ratio, 0,
     "From here on, the time units shown in one second at speed 1. Default 1.",
     {SP_VALUE("r", ratio)}},
    {"EPOCH", set_epoch, 0, "The date of time 0, such as \"2026-03-02T07:00\", for the clock on screen.",
     {SP_VALUE("date", sp_text)}},
};
// clang-format on

const sp_statement_group sp_clock_statements = SP_GROUP("World and clock", rows);

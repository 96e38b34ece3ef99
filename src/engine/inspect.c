#include "engine/inspect.h"

#include "engine/trace_state.h"
#include "scene/clock.h"
#include "scene/layout.h"
#include "trace/number.h"
#include "trace/parser.h"

sp_site_summary sp_trace_site_summary(sp_trace *trace) {
    SP_LOCKED_SCENE(trace);
    return *sp_layout_summary(scene);
}

static size_t page_length(size_t count, size_t first, size_t capacity) {
    return first < count ? MIN(count - first, capacity) : 0;
}

size_t sp_trace_marks(sp_trace *trace, size_t first, sp_mark *marks, size_t capacity) {
    SP_LOCKED_SCENE(trace);
    const size_t count = page_length(scene->story.marks.count, first, capacity);
    for (size_t i = 0; i < count; i++) {
        const sp_change *mark = &scene->story.marks.items[first + i];
        marks[i] = (sp_mark){sp_trace_time(&scene->clock, mark->time), mark->text};
    }
    return count;
}

size_t sp_trace_viewpoints(sp_trace *trace, size_t first, sp_viewpoint *views, size_t capacity) {
    SP_LOCKED_SCENE(trace);
    const size_t count = page_length(scene->story.viewpoints.count, first, capacity);
    for (size_t i = 0; i < count; i++)
        views[i] = scene->story.viewpoints.items[first + i];
    return count;
}

bool sp_trace_has_path(sp_trace *trace, const char *name) {
    SP_LOCKED_SCENE(trace);
    return sp_names_find(scene->path_names, sp_slice_of(name)) != SP_NOT_FOUND;
}

// An interval of time with one VIEWRATIO.
typedef struct ratio_interval {
    double from, to, ratio;
} ratio_interval;

// Interval 0 comes before the first change.
static ratio_interval interval_of(const sp_scene *scene, uint32_t number) {
    const sp_changes *changes = &scene->clock.view_ratio;
    sp_assume(number == 0 || changes->items);
    const sp_change *last = number > 0 ? &changes->items[number - 1] : NULL;
    return (ratio_interval){
        last ? scene->clock.start + last->time : -INFINITY,
        number < changes->count ? scene->clock.start + changes->items[number].time : INFINITY,
        last ? last->number : sp_parser_units(scene->parser).time};
}

static uint32_t interval_index_at(const sp_scene *scene, double time) {
    return sp_count_until(&scene->clock.view_ratio, sp_recording_time(&scene->clock, time));
}

double sp_trace_view_ratio(sp_trace *trace, double time) {
    SP_LOCKED_SCENE(trace);
    return interval_of(scene, interval_index_at(scene, time)).ratio;
}

double sp_trace_play(sp_trace *trace, double time, double shown) {
    SP_LOCKED_SCENE(trace);
    const bool forward = shown >= 0;
    for (uint32_t number = interval_index_at(scene, time);; number += forward ? 1 : -1) {
        const ratio_interval interval = interval_of(scene, number);
        const double reached = time + shown * interval.ratio;
        const double edge = forward ? interval.to : interval.from;
        if (!(forward ? reached > edge : reached < edge))
            return reached;
        shown -= (edge - time) / interval.ratio;
        time = edge;
    }
}

double sp_trace_playing_time(sp_trace *trace, double from, double to) {
    SP_LOCKED_SCENE(trace);
    const double low = fmin(from, to);
    const double high = fmax(from, to);
    double shown = 0;
    for (uint32_t i = interval_index_at(scene, low); i <= interval_index_at(scene, high); i++) {
        const ratio_interval interval = interval_of(scene, i);
        shown += (fmin(high, interval.to) - fmax(low, interval.from)) / interval.ratio;
    }
    return from <= to ? shown : -shown;
}

// The end of bin i - 1 of `count`, on the recording's clock. Each bin includes its start.
static double bin_edge(const sp_scene *scene, double from, double to, size_t i, size_t count) {
    const double edge =
        sp_recording_time(&scene->clock, sp_mix(from, to, (double)i / (double)count));
    return i < count ? sp_instant_before(edge) : edge;
}

static uint64_t statements_by(const sp_clock *clock, double time) {
    const uint32_t count = sp_count_until(&clock->moments, time);
    return count > 0 ? clock->moments.items[count - 1].statements : 0;
}

void sp_trace_statement_counts(sp_trace *trace, double from, double to, float *statements,
                               size_t count) {
    SP_LOCKED_SCENE(trace);
    uint64_t before = statements_by(&scene->clock, bin_edge(scene, from, to, 0, count));
    for (size_t i = 0; i < count; i++) {
        const uint64_t after =
            statements_by(&scene->clock, bin_edge(scene, from, to, i + 1, count));
        statements[i] = (float)(after - before);
        before = after;
    }
}

double sp_trace_next_event(sp_trace *trace, double time, int direction) {
    SP_LOCKED_SCENE(trace);
    const sp_clock *clock = &scene->clock;
    const double now = sp_recording_time(clock, time);
    const uint32_t number = direction < 0
                                ? sp_count_until(&clock->moments, sp_instant_before(now)) - 1
                                : sp_count_until(&clock->moments, now);
    return number < clock->moments.count ? sp_trace_time(clock, clock->moments.items[number].time)
                                         : NAN;
}

double sp_trace_skip_idle(sp_trace *trace, double time, int direction) {
    SP_LOCKED_SCENE(trace);
    const sp_clock *clock = &scene->clock;
    const double now = sp_recording_time(clock, time);
    const uint32_t begun = sp_count_until(&clock->busy, now);
    const sp_interval *last = begun > 0 ? &clock->busy.items[begun - 1] : NULL;
    if (last && (now <= last->to || (clock->flows > 0 && begun == clock->busy.count)))
        return time;
    if (direction < 0)
        return last ? sp_trace_time(clock, last->to) : NAN;
    return begun < clock->busy.count ? sp_trace_time(clock, clock->busy.items[begun].from) : NAN;
}

// True if the next change follows at what the model meant as the same time. A time and a duration
// are each rounded, at worst to the microsecond, so their sum may miss the next TIME.
static bool is_replaced_at_once(const sp_changes *changes, uint32_t i, uint32_t end) {
    return i + 1 < end && changes->items[i + 1].time - changes->items[i].time < 2.5e-6;
}

// The range of changes [first, end) and of the change before. A great many are subsampled.
static sp_sample sample_changes(const sp_changes *changes, uint32_t first, uint32_t end) {
    enum { MOST_SAMPLES = 256 };
    if (end == 0)
        return (sp_sample){NAN, NAN, NAN};
    const double last = changes->items[end - 1].number;
    sp_sample sample = {last, last, last};
    for (uint32_t i = first - (first > 0); i < end; i += 1 + (end - first) / MOST_SAMPLES) {
        if (is_replaced_at_once(changes, i, end))
            continue;
        sample.low = fmin(sample.low, changes->items[i].number);
        sample.high = fmax(sample.high, changes->items[i].number);
    }
    return sample;
}

// `changes` may be NULL, for a series that has not begun.
static void sample_series(const sp_scene *scene, const sp_changes *changes, sp_interval during,
                          sp_sample *samples, size_t count) {
    static const sp_changes none;
    changes = changes ? changes : &none;
    uint32_t first = sp_count_until(changes, bin_edge(scene, during.from, during.to, 0, count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t end =
            sp_count_until(changes, bin_edge(scene, during.from, during.to, i + 1, count));
        samples[i] = sample_changes(changes, MIN(first, end), end);
        first = end;
    }
}

void sp_trace_series(sp_trace *trace, const char *name, double from, double to, sp_sample *samples,
                     size_t count) {
    SP_LOCKED_SCENE(trace);
    const uint32_t number = sp_names_find(scene->story.stat_names, sp_slice_of(name));
    sample_series(scene, number == SP_NOT_FOUND ? NULL : &scene->story.stats.items[number].changes,
                  (sp_interval){from, to}, samples, count);
}

const char *sp_trace_stat_name(sp_trace *trace, size_t number) {
    SP_LOCKED_SCENE(trace);
    return number < scene->story.stats.count ? scene->story.stats.items[number].name : NULL;
}

void sp_trace_node_queue(sp_trace *trace, size_t node, double from, double to, sp_sample *samples,
                         size_t count) {
    SP_LOCKED_SCENE(trace);
    const bool known = node < scene->story.node_queues.count;
    sample_series(scene, known ? &scene->story.node_queues.items[node] : NULL,
                  (sp_interval){from, to}, samples, count);
}

size_t sp_trace_gantt_rows(sp_trace *trace, size_t first, sp_gantt_row *rows, size_t capacity) {
    SP_LOCKED_SCENE(trace);
    const size_t count = page_length(scene->story.stated.count, first, capacity);
    for (size_t i = 0; i < count; i++) {
        const sp_entity *entity = scene->entities.items[scene->story.stated.items[first + i]];
        rows[i] =
            (sp_gantt_row){entity->id, entity->name, sp_trace_time(&scene->clock, entity->created),
                           sp_trace_time(&scene->clock, entity->destroyed)};
    }
    return count;
}

static sp_gantt_bar bar_of(const sp_scene *scene, const sp_entity *entity, uint32_t number) {
    const sp_clock *clock = &scene->clock;
    const sp_changes *changes = sp_setting_of(entity, SP_STATE);
    const sp_change *change = &changes->items[number];
    const sp_state_kind *state = &scene->story.states.items[(uint32_t)change->number];
    const float *color = sp_last(&state->color)->color;
    const double end = number + 1 < changes->count
                           ? change[1].time
                           : fmin(entity->destroyed, clock->finished ? clock->end : clock->now);
    return (sp_gantt_bar){sp_trace_time(clock, change->time),
                          sp_trace_time(clock, end),
                          {state->name, {color[0], color[1], color[2]}}};
}

size_t sp_trace_gantt_bars(sp_trace *trace, sp_id object, double from, double to,
                           sp_gantt_bar *bars, size_t capacity) {
    SP_LOCKED_SCENE(trace);
    if (object >= scene->entities.count)
        return 0;
    const sp_entity *entity = scene->entities.items[object];
    const sp_changes *changes = sp_setting_of(entity, SP_STATE);
    const double start = sp_recording_time(&scene->clock, from);
    const uint32_t end = sp_count_until(changes, sp_recording_time(&scene->clock, to));
    uint32_t number = MAX(sp_count_until(changes, start), 1) - 1;
    const bool crowded = number < end && end - number > capacity;
    size_t count = 0;
    while (number < end && count < capacity) {
        bars[count] = bar_of(scene, entity, number++);
        count += bars[count].to >= from;
        if (crowded) {
            const double next = start + (to - from) * (double)count / (double)capacity;
            number = MAX(number + 1, sp_count_until(changes, next)) - 1;
        }
    }
    return count;
}

sp_source sp_trace_source(sp_trace *trace, uint32_t source) {
    SP_LOCKED_SCENE(trace);
    if (source == 0 || source > scene->sources.count)
        return (sp_source){.file = ""};
    const sp_kept_source *kept = &scene->sources.items[source - 1];
    return (sp_source){kept->file, kept->line, kept->text, kept->column};
}

char **sp_trace_files(sp_trace *trace) {
    SP_LOCKED_SCENE(trace);
    return sp_library_files(scene->library);
}

double sp_language_date(const char *text) {
    return sp_parse_date(text);
}

bool sp_language_time(const char *text, double time_unit, double *seconds) {
    return sp_scan_time(sp_slice_of(text), time_unit, seconds) && isfinite(*seconds);
}

#include "ui/trace_lists.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_OF_EACH_SEVERITY = 5000, PAGE = 256 };

sp_trace_lists *sp_trace_lists_create(void) {
    sp_trace_lists *lists = sp_new_zeroed(sp_trace_lists, 1);
    lists->lock = SP_LOCK_INITIALIZER;
    return lists;
}

static void take_problems(sp_trace_lists *lists) {
    sp_lock_acquire(&lists->lock);
    sp_each(problem, &lists->arriving) {
        const uint32_t at = sp_count_until(&lists->problems, problem->time);
        const sp_problem *end = sp_push(&lists->problems);
        sp_problem *slot = &lists->problems.items[at];
        memmove(slot + 1, slot, (size_t)(end - slot) * sizeof *slot);
        *slot = *problem;
    }
    lists->arriving.count = 0;
    lists->findings = lists->found;
    sp_lock_release(&lists->lock);
}

void sp_trace_lists_destroy(sp_trace_lists *lists) {
    take_problems(lists);
    sp_each(problem, &lists->problems) {
        free(problem->place);
        free(problem->message);
        free(problem->excerpt);
    }
    sp_release(&lists->problems);
    sp_release(&lists->marks);
    sp_release(&lists->viewpoints);
    sp_release(&lists->rows);
    sp_release(&lists->arriving);
    sp_release(&lists->tallies);
    free(lists);
}

static void add_to_tally(sp_trace_lists *lists, sp_code code, const char *pair) {
    sp_each(tally, &lists->tallies) {
        if (tally->code == code && tally->pair == pair) {
            tally->count++;
            return;
        }
    }
    *sp_push(&lists->tallies) = (sp_finding_tally){code, pair, 1};
}

static void count_finding(sp_trace_lists *lists, const sp_diagnostic *finding) {
    const char *const *names = finding->names;
    sp_lock_acquire(&lists->lock);
    lists->found++;
    add_to_tally(lists, finding->code, NULL);
    if (finding->has_points && names[0] && names[1]) {
        const bool is_reversed = strcmp(names[0], names[1]) > 0;
        SP_AUTOFREE char *pair = sp_format("%s and %s", names[is_reversed], names[!is_reversed]);
        add_to_tally(lists, finding->code, sp_lasting_text(pair));
    }
    sp_lock_release(&lists->lock);
}

void sp_trace_lists_report(sp_trace_lists *lists, const sp_diagnostic *diagnostic) {
    if (diagnostic->is_finding)
        count_finding(lists, diagnostic);
    if (lists->reported[diagnostic->severity] == MOST_OF_EACH_SEVERITY)
        return;
    lists->reported[diagnostic->severity]++;
    SP_AUTOFREE char *file = sp_base_name(diagnostic->file);
    sp_lock_acquire(&lists->lock);
    *sp_push(&lists->arriving) = (sp_problem){
        .time = diagnostic->time,
        .severity = diagnostic->severity,
        .code = diagnostic->code,
        .objects = {diagnostic->object, diagnostic->other},
        .has_points = diagnostic->has_points,
        .points = {sp_vec3_load(diagnostic->points[0]), sp_vec3_load(diagnostic->points[1])},
        .distance = diagnostic->distance,
        .place = sp_format("%s:%" PRIu64, file, diagnostic->line),
        .message = sp_copy_text(diagnostic->message),
        .excerpt = sp_trimmed_text(diagnostic->excerpt ? diagnostic->excerpt : ""),
    };
    sp_lock_release(&lists->lock);
}

#define READ_ON(list, query, trace)                                                                \
    for (size_t got = PAGE; got == PAGE; (list)->count += got) {                                   \
        sp_reserve(list, (list)->count + PAGE);                                                    \
        got = query(trace, (list)->count, (list)->items + (list)->count, PAGE);                    \
    }

void sp_trace_lists_update(sp_trace_lists *lists, sp_trace *trace) {
    take_problems(lists);
    READ_ON(&lists->marks, sp_trace_marks, trace)
    READ_ON(&lists->viewpoints, sp_trace_viewpoints, trace)
    READ_ON(&lists->rows, sp_trace_gantt_rows, trace)
}

double sp_trace_lists_next(const sp_trace_lists *lists, double time, int direction) {
    const double until = direction > 0 ? time : nextafter(time, -INFINITY);
    // Before the first item, the index wraps to one that is out of range.
    const uint32_t mark = sp_count_until(&lists->marks, until) - (direction < 0);
    const uint32_t problem = sp_count_until(&lists->problems, until) - (direction < 0);
    const double one = mark < lists->marks.count ? lists->marks.items[mark].time : NAN;
    const double other =
        problem < lists->problems.count ? lists->problems.items[problem].time : NAN;
    return direction > 0 ? fmin(one, other) : fmax(one, other);
}

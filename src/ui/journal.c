#include "ui/journal.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_OF_EACH_SEVERITY = 5000, PAGE = 256 };

sp_journal *sp_journal_create(void) {
    sp_journal *journal = sp_new_zeroed(sp_journal, 1);
    journal->arriving = g_async_queue_new();
    return journal;
}

static void take_problems(sp_journal *journal) {
    sp_problem *problem = NULL;
    while ((problem = g_async_queue_try_pop(journal->arriving))) {
        const uint32_t at = sp_count_until(&journal->problems, problem->time);
        const sp_problem *end = sp_push(&journal->problems);
        sp_problem *slot = &journal->problems.items[at];
        memmove(slot + 1, slot, (size_t)(end - slot) * sizeof *slot);
        *slot = *problem;
        free(problem);
    }
}

void sp_journal_destroy(sp_journal *journal) {
    take_problems(journal);
    sp_each(problem, &journal->problems) {
        free(problem->place);
        free(problem->message);
        free(problem->excerpt);
    }
    sp_release(&journal->problems);
    sp_release(&journal->marks);
    sp_release(&journal->viewpoints);
    sp_release(&journal->rows);
    g_async_queue_unref(journal->arriving);
    free(journal);
}

void sp_journal_report(sp_journal *journal, const sp_diagnostic *diagnostic) {
    if (journal->reported[diagnostic->severity] == MOST_OF_EACH_SEVERITY)
        return;
    journal->reported[diagnostic->severity]++;
    SP_AUTOFREE char *file = g_filename_display_basename(diagnostic->file);
    sp_problem *problem = sp_new(sp_problem, 1);
    *problem = (sp_problem){
        .time = diagnostic->time,
        .severity = diagnostic->severity,
        .object = diagnostic->object,
        .place = sp_format("%s:%" PRIu64, file, diagnostic->line),
        .message = sp_copy_text(diagnostic->message),
        .excerpt = g_strstrip(sp_copy_text(diagnostic->excerpt ? diagnostic->excerpt : "")),
    };
    g_async_queue_push(journal->arriving, problem);
}

#define READ_ON(list, query, trace)                                                                \
    for (size_t got = PAGE; got == PAGE; (list)->count += got) {                                   \
        sp_reserve(list, (list)->count + PAGE);                                                    \
        got = query(trace, (list)->count, (list)->items + (list)->count, PAGE);                    \
    }

void sp_journal_update(sp_journal *journal, sp_trace *trace) {
    take_problems(journal);
    READ_ON(&journal->marks, sp_trace_marks, trace)
    READ_ON(&journal->viewpoints, sp_trace_viewpoints, trace)
    READ_ON(&journal->rows, sp_trace_gantt_rows, trace)
}

double sp_journal_next(const sp_journal *journal, double time, int direction) {
    const double until = direction > 0 ? time : nextafter(time, -INFINITY);
    // Before the first item, the index wraps to one that is out of range.
    const uint32_t mark = sp_count_until(&journal->marks, until) - (direction < 0);
    const uint32_t problem = sp_count_until(&journal->problems, until) - (direction < 0);
    const double one = mark < journal->marks.count ? journal->marks.items[mark].time : NAN;
    const double other =
        problem < journal->problems.count ? journal->problems.items[problem].time : NAN;
    return direction > 0 ? fmin(one, other) : fmax(one, other);
}

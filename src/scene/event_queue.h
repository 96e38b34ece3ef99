// What waits for the clock. It enters the recording only as the clock passes it, so that a later
// statement can still put it off or cancel it.
#pragma once

#include "base/array.h"
#include "trace/later.h"

#include <glib.h>

typedef struct sp_event sp_event;

// The first member of a struct from sp_new_zeroed that says what to do.
struct sp_event {
    double time; // while frozen, how long it has left to wait
    // Returns true to be kept, at its new `time`.
    bool (*run)(sp_scene *scene, sp_event *event);
    // Told when it is frozen or stopped, and when it goes on. It may be NULL.
    void (*hold)(sp_scene *scene, sp_event *event, bool held);
    const char *subject, *part; // what PAUSE and STOP know it by; NULL for nothing
    sp_saved *statement;        // freed with it
    bool frozen;
    // The event queue's own.
    uint64_t written, order; // of the statement of the text that led to it, and of its own filing
    uint32_t slot;
    sp_event *next, *previous; // with the same subject
};

typedef SP_ARRAY(sp_event *) sp_events;

typedef struct sp_event_queue {
    sp_events heap;
    GHashTable *by_subject;
    uint64_t made;
    uint64_t writing; // the `written` of the one being kept, or 0
} sp_event_queue;

void sp_event_queue_open(sp_event_queue *event_queue);
void sp_event_queue_close(sp_event_queue *event_queue);

// Ties go by the statements of the text that led to them, and then by the order of filing.
bool sp_event_is_before(const sp_event *a, const sp_event *b);

// Among its ties, puts the one being kept behind all that it has led to so far.
static inline void sp_event_queue_renumber(sp_event_queue *event_queue, sp_event *event) {
    event->order = ++event_queue->made;
}

// Takes it over.
void sp_event_queue_add(sp_event_queue *event_queue, sp_event *event);
void sp_event_queue_cancel(sp_event_queue *event_queue, sp_event *event);

// The earliest, or NULL.
static inline sp_event *sp_event_queue_first(const sp_event_queue *event_queue) {
    return event_queue->heap.count > 0 ? event_queue->heap.items[0] : NULL;
}

// Keeps an event that is not frozen, and then frees it or files it again.
void sp_event_queue_run(sp_event_queue *event_queue, sp_scene *scene, sp_event *event);

// The first of a subject's events, frozen or not, or NULL.
sp_event *sp_event_queue_first_about(const sp_event_queue *event_queue, const char *subject);

void sp_event_queue_freeze(sp_event_queue *event_queue, sp_event *event, double now);
void sp_event_queue_thaw(sp_event_queue *event_queue, sp_event *event, double now);

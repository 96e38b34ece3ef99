// The events that wait for the clock. An event enters the recording only as the clock passes it, so
// that a later statement can still postpone or cancel the event.
#pragma once

#include "base/array.h"
#include "trace/deferred.h"

typedef struct sp_event sp_event;

// The first member of an allocated struct, whose other members say what the event does.
struct sp_event {
    double time; // while frozen, how long the event has left to wait
    // Returns true to run again, at the new `time`.
    bool (*run)(sp_scene *scene, sp_event *event);
    // Called with true by PAUSE and STOP, and with false by RESUME. It may be NULL.
    void (*set_paused)(sp_scene *scene, sp_event *event, bool paused);
    const char *subject, *part; // the names that PAUSE and STOP find the event by, or NULL
    sp_deferred *statement;     // freed with the event
    bool frozen;
    // The event stays among its subject's while it runs, which is quicker. `run` must then neither
    // freeze nor cancel the subject's events.
    bool stays_listed;
    // The queue sets the rest. An event that another event adds inherits that event's `origin`.
    uint64_t sequence; // counts the events in the order of adding
    uint64_t origin;   // the `sequence` of the event that the trace's text added
    uint32_t heap_index;
    sp_event *next, *previous; // with the same subject
};

typedef struct sp_event_queue {
    SP_ARRAY(sp_event *) heap; // a binary heap of the events that are not frozen
    struct sp_subject_events *by_subject;
    uint64_t last_sequence;
    uint64_t running_origin; // the `origin` of the running event, or 0
} sp_event_queue;

void sp_event_queue_open(sp_event_queue *queue);
void sp_event_queue_close(sp_event_queue *queue);

// Events are ordered by `time`, then `origin`, then `sequence`.
bool sp_event_is_before(const sp_event *a, const sp_event *b);

// Among events that tie, puts the running event after all that it has added so far.
static inline void sp_event_queue_renumber(sp_event_queue *queue, sp_event *event) {
    event->sequence = ++queue->last_sequence;
}

// The queue owns an added event, and frees the event when it is cancelled or has run.
void sp_event_queue_add(sp_event_queue *queue, sp_event *event);
void sp_event_queue_cancel(sp_event_queue *queue, sp_event *event);

// The earliest event that is due at or before `time`, or NULL.
static inline sp_event *sp_event_queue_due(const sp_event_queue *queue, double time) {
    return queue->heap.count > 0 && queue->heap.items[0]->time <= time ? queue->heap.items[0]
                                                                       : NULL;
}

// Runs an event that is not frozen.
void sp_event_queue_run(sp_event_queue *queue, sp_scene *scene, sp_event *event);

// The first of a subject's events, frozen or not, or NULL.
sp_event *sp_event_queue_first_about(const sp_event_queue *queue, const char *subject);

// Stops or restarts the wait of an event.
void sp_event_queue_set_frozen(sp_event_queue *queue, sp_event *event, bool frozen, double now);

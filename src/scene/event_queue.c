#include "scene/event_queue.h"

#include "base/instant.h"

#include <glib.h>

void sp_event_queue_open(sp_event_queue *event_queue) {
    *event_queue = (sp_event_queue){.by_subject = g_hash_table_new(g_str_hash, g_str_equal)};
}

static void dispose(sp_event *event) {
    sp_saved_free(event->statement);
    free(event);
}

void sp_event_queue_close(sp_event_queue *event_queue) {
    while (event_queue->heap.count > 0)
        sp_event_queue_cancel(event_queue, *sp_last(&event_queue->heap));
    GHashTableIter iterator;
    gpointer first = NULL;
    g_hash_table_iter_init(&iterator, event_queue->by_subject);
    while (g_hash_table_iter_next(&iterator, NULL, &first)) {
        for (sp_event *frozen = first, *next = NULL; frozen; frozen = next) {
            next = frozen->next;
            dispose(frozen);
        }
    }
    g_hash_table_destroy(event_queue->by_subject);
    sp_release(&event_queue->heap);
}

bool sp_event_is_before(const sp_event *a, const sp_event *b) {
    if (a->time != b->time)
        return a->time < b->time;
    return a->written != b->written ? a->written < b->written : a->order < b->order;
}

static void seat(sp_events *heap, uint32_t slot, sp_event *event) {
    heap->items[slot] = event;
    event->slot = slot;
}

// Puts an event in the heap, starting from an empty slot.
static void settle(sp_events *heap, uint32_t slot, sp_event *event) {
    for (; slot > 0 && sp_event_is_before(event, heap->items[(slot - 1) / 2]);
         slot = (slot - 1) / 2)
        seat(heap, slot, heap->items[(slot - 1) / 2]);
    for (uint32_t child = 2 * slot + 1; child < heap->count; slot = child, child = 2 * slot + 1) {
        child += child + 1 < heap->count &&
                 sp_event_is_before(heap->items[child + 1], heap->items[child]);
        if (!sp_event_is_before(heap->items[child], event))
            break;
        seat(heap, slot, heap->items[child]);
    }
    seat(heap, slot, event);
}

static void enter_heap(sp_events *heap, sp_event *event) {
    (void)sp_push(heap);
    settle(heap, heap->count - 1, event);
}

static void leave_heap(sp_events *heap, const sp_event *event) {
    sp_event *last = heap->items[--heap->count];
    if (last != event)
        settle(heap, event->slot, last);
}

static void file(sp_event_queue *event_queue, sp_event *event) {
    if (!event->frozen)
        enter_heap(&event_queue->heap, event);
    if (!event->subject)
        return;
    event->previous = NULL;
    event->next = sp_event_queue_first_about(event_queue, event->subject);
    if (event->next)
        event->next->previous = event;
    g_hash_table_insert(event_queue->by_subject, (char *)event->subject, event);
}

static void withdraw(sp_event_queue *event_queue, const sp_event *event) {
    if (!event->frozen)
        leave_heap(&event_queue->heap, event);
    if (!event->subject)
        return;
    if (event->next)
        event->next->previous = event->previous;
    if (event->previous)
        event->previous->next = event->next;
    else
        g_hash_table_insert(event_queue->by_subject, (char *)event->subject, event->next);
}

void sp_event_queue_add(sp_event_queue *event_queue, sp_event *event) {
    sp_event_queue_renumber(event_queue, event);
    event->written = event_queue->writing ? event_queue->writing : event->order;
    file(event_queue, event);
}

void sp_event_queue_cancel(sp_event_queue *event_queue, sp_event *event) {
    withdraw(event_queue, event);
    dispose(event);
}

void sp_event_queue_run(sp_event_queue *event_queue, sp_scene *scene, sp_event *event) {
    withdraw(event_queue, event);
    const uint64_t outer = event_queue->writing;
    event_queue->writing = event->written;
    const bool again = event->run(scene, event);
    event_queue->writing = outer;
    if (again)
        file(event_queue, event);
    else
        dispose(event);
}

sp_event *sp_event_queue_first_about(const sp_event_queue *event_queue, const char *subject) {
    return g_hash_table_lookup(event_queue->by_subject, subject);
}

void sp_event_queue_freeze(sp_event_queue *event_queue, sp_event *event, double now) {
    if (event->frozen)
        return;
    leave_heap(&event_queue->heap, event);
    event->frozen = true;
    event->time = sp_instant(event->time - now);
}

void sp_event_queue_thaw(sp_event_queue *event_queue, sp_event *event, double now) {
    if (!event->frozen)
        return;
    event->frozen = false;
    event->time = sp_instant(now + event->time);
    enter_heap(&event_queue->heap, event);
}

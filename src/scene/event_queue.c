#include "scene/event_queue.h"

#include "base/instant.h"
#include "base/map.h"

struct sp_subject_events {
    char *key;       // a subject's name, which the scene owns
    sp_event *value; // the head of the subject's list, or NULL
};

// With a default, the map is never NULL, so a look-up does not allocate it.
void sp_event_queue_open(sp_event_queue *queue) {
    *queue = (sp_event_queue){0};
    shdefault(queue->by_subject, NULL);
}

static void free_event(sp_event *event) {
    sp_deferred_free(event->statement);
    free(event);
}

void sp_event_queue_close(sp_event_queue *queue) {
    while (queue->heap.count > 0)
        sp_event_queue_cancel(queue, *sp_last(&queue->heap));
    for (ptrdiff_t i = 0; i < shlen(queue->by_subject); i++)
        for (sp_event *event = queue->by_subject[i].value, *next; event; event = next) {
            next = event->next;
            free_event(event);
        }
    shfree(queue->by_subject);
    sp_release(&queue->heap);
}

bool sp_event_is_before(const sp_event *a, const sp_event *b) {
    if (a->time != b->time)
        return a->time < b->time;
    return a->origin != b->origin ? a->origin < b->origin : a->sequence < b->sequence;
}

static void put_in_heap(sp_event **heap, uint32_t index, sp_event *event) {
    heap[index] = event;
    event->heap_index = index;
}

// Sifts an event up or down the heap, from the vacant index `at`.
static void sift(sp_event_queue *queue, uint32_t at, sp_event *event) {
    sp_event **heap = queue->heap.items;
    for (; at > 0 && sp_event_is_before(event, heap[(at - 1) / 2]); at = (at - 1) / 2)
        put_in_heap(heap, at, heap[(at - 1) / 2]);
    for (uint32_t child = 2 * at + 1; child < queue->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->heap.count && sp_event_is_before(heap[child + 1], heap[child]);
        if (!sp_event_is_before(heap[child], event))
            break;
        put_in_heap(heap, at, heap[child]);
    }
    put_in_heap(heap, at, event);
}

static void add_to_heap(sp_event_queue *queue, sp_event *event) {
    (void)sp_push(&queue->heap);
    sift(queue, queue->heap.count - 1, event);
}

static void remove_from_heap(sp_event_queue *queue, const sp_event *event) {
    sp_event *last = queue->heap.items[--queue->heap.count];
    if (last != event)
        sift(queue, event->heap_index, last);
}

static void link_event(sp_event_queue *queue, sp_event *event) {
    if (!event->frozen)
        add_to_heap(queue, event);
    if (!event->subject)
        return;
    event->previous = NULL;
    event->next = sp_event_queue_first_about(queue, event->subject);
    if (event->next)
        event->next->previous = event;
    shput(queue->by_subject, (char *)event->subject, event);
}

static void unlink_event(sp_event_queue *queue, const sp_event *event) {
    if (!event->frozen)
        remove_from_heap(queue, event);
    if (!event->subject)
        return;
    if (event->next)
        event->next->previous = event->previous;
    if (event->previous)
        event->previous->next = event->next;
    else
        shput(queue->by_subject, (char *)event->subject, event->next);
}

void sp_event_queue_add(sp_event_queue *queue, sp_event *event) {
    sp_event_queue_renumber(queue, event);
    event->origin = queue->running_origin ? queue->running_origin : event->sequence;
    link_event(queue, event);
}

void sp_event_queue_cancel(sp_event_queue *queue, sp_event *event) {
    unlink_event(queue, event);
    free_event(event);
}

void sp_event_queue_run(sp_event_queue *queue, sp_scene *scene, sp_event *event) {
    if (event->stays_listed)
        remove_from_heap(queue, event);
    else
        unlink_event(queue, event);
    const uint64_t outer = queue->running_origin;
    queue->running_origin = event->origin;
    const bool again = event->run(scene, event);
    queue->running_origin = outer;
    if (event->stays_listed) {
        add_to_heap(queue, event);
        if (!again)
            sp_event_queue_cancel(queue, event);
    } else if (again)
        link_event(queue, event);
    else
        free_event(event);
}

sp_event *sp_event_queue_first_about(const sp_event_queue *queue, const char *subject) {
    struct sp_subject_events *map = queue->by_subject;
    return shget(map, subject);
}

void sp_event_queue_set_frozen(sp_event_queue *queue, sp_event *event, bool frozen, double now) {
    if (event->frozen == frozen)
        return;
    event->frozen = frozen;
    event->time = sp_instant(frozen ? event->time - now : now + event->time);
    if (frozen)
        remove_from_heap(queue, event);
    else
        add_to_heap(queue, event);
}

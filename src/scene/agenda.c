#include "scene/agenda.h"

#include "base/instant.h"

void sp_agenda_open(sp_agenda *agenda) {
    *agenda = (sp_agenda){.by_subject = g_hash_table_new(g_str_hash, g_str_equal)};
}

static void dispose(sp_appointment *appointment) {
    sp_saved_free(appointment->statement);
    g_free(appointment);
}

void sp_agenda_close(sp_agenda *agenda) {
    while (agenda->heap.count > 0)
        sp_agenda_cancel(agenda, *sp_last(&agenda->heap));
    GHashTableIter iterator;
    gpointer first = NULL;
    g_hash_table_iter_init(&iterator, agenda->by_subject);
    while (g_hash_table_iter_next(&iterator, NULL, &first)) {
        for (sp_appointment *frozen = first, *next = NULL; frozen; frozen = next) {
            next = frozen->next;
            dispose(frozen);
        }
    }
    g_hash_table_destroy(agenda->by_subject);
    sp_release(&agenda->heap);
}

bool sp_appointment_is_before(const sp_appointment *a, const sp_appointment *b) {
    if (a->time != b->time)
        return a->time < b->time;
    return a->written != b->written ? a->written < b->written : a->order < b->order;
}

static void seat(sp_appointments *heap, uint32_t slot, sp_appointment *appointment) {
    heap->items[slot] = appointment;
    appointment->slot = slot;
}

// Puts an appointment in the heap, starting from an empty slot.
static void settle(sp_appointments *heap, uint32_t slot, sp_appointment *appointment) {
    for (; slot > 0 && sp_appointment_is_before(appointment, heap->items[(slot - 1) / 2]);
         slot = (slot - 1) / 2)
        seat(heap, slot, heap->items[(slot - 1) / 2]);
    for (uint32_t child = 2 * slot + 1; child < heap->count; slot = child, child = 2 * slot + 1) {
        child += child + 1 < heap->count &&
                 sp_appointment_is_before(heap->items[child + 1], heap->items[child]);
        if (!sp_appointment_is_before(heap->items[child], appointment))
            break;
        seat(heap, slot, heap->items[child]);
    }
    seat(heap, slot, appointment);
}

static void enter_heap(sp_appointments *heap, sp_appointment *appointment) {
    (void)sp_push(heap);
    settle(heap, heap->count - 1, appointment);
}

static void leave_heap(sp_appointments *heap, const sp_appointment *appointment) {
    sp_appointment *last = heap->items[--heap->count];
    if (last != appointment)
        settle(heap, appointment->slot, last);
}

static void file(sp_agenda *agenda, sp_appointment *appointment) {
    if (!appointment->frozen)
        enter_heap(&agenda->heap, appointment);
    if (!appointment->subject)
        return;
    appointment->previous = NULL;
    appointment->next = sp_agenda_about(agenda, appointment->subject);
    if (appointment->next)
        appointment->next->previous = appointment;
    g_hash_table_insert(agenda->by_subject, (char *)appointment->subject, appointment);
}

static void withdraw(sp_agenda *agenda, const sp_appointment *appointment) {
    if (!appointment->frozen)
        leave_heap(&agenda->heap, appointment);
    if (!appointment->subject)
        return;
    if (appointment->next)
        appointment->next->previous = appointment->previous;
    if (appointment->previous)
        appointment->previous->next = appointment->next;
    else
        g_hash_table_insert(agenda->by_subject, (char *)appointment->subject, appointment->next);
}

void sp_agenda_add(sp_agenda *agenda, sp_appointment *appointment) {
    sp_agenda_renumber(agenda, appointment);
    appointment->written = agenda->writing ? agenda->writing : appointment->order;
    file(agenda, appointment);
}

void sp_agenda_cancel(sp_agenda *agenda, sp_appointment *appointment) {
    withdraw(agenda, appointment);
    dispose(appointment);
}

void sp_agenda_keep(sp_agenda *agenda, sp_scene *scene, sp_appointment *appointment) {
    withdraw(agenda, appointment);
    const uint64_t outer = agenda->writing;
    agenda->writing = appointment->written;
    const bool again = appointment->keep(scene, appointment);
    agenda->writing = outer;
    if (again)
        file(agenda, appointment);
    else
        dispose(appointment);
}

sp_appointment *sp_agenda_about(const sp_agenda *agenda, const char *subject) {
    return g_hash_table_lookup(agenda->by_subject, subject);
}

void sp_agenda_freeze(sp_agenda *agenda, sp_appointment *appointment, double now) {
    if (appointment->frozen)
        return;
    leave_heap(&agenda->heap, appointment);
    appointment->frozen = true;
    appointment->time = sp_instant(appointment->time - now);
}

void sp_agenda_thaw(sp_agenda *agenda, sp_appointment *appointment, double now) {
    if (!appointment->frozen)
        return;
    appointment->frozen = false;
    appointment->time = sp_instant(now + appointment->time);
    enter_heap(&agenda->heap, appointment);
}

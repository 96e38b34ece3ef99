// What waits for the clock. It enters the recording only as the clock passes it, so that a later
// statement can still put it off or cancel it.
#pragma once

#include "base/array.h"
#include "trace/later.h"

typedef struct sp_appointment sp_appointment;

// The first member of a struct from g_new0 that says what to do.
struct sp_appointment {
    double time; // while frozen, how long it has left to wait
    // Returns true to be kept, at its new `time`.
    bool (*keep)(sp_scene *scene, sp_appointment *appointment);
    // Told when it is frozen or stopped, and when it goes on. It may be NULL.
    void (*hold)(sp_scene *scene, sp_appointment *appointment, bool held);
    const char *subject, *part; // what PAUSE and STOP know it by; NULL for nothing
    sp_saved *statement;        // freed with it
    bool frozen;
    // The agenda's own.
    uint64_t written, order; // of the statement of the text that led to it, and of its own filing
    uint32_t slot;
    sp_appointment *next, *previous; // with the same subject
};

typedef SP_ARRAY(sp_appointment *) sp_appointments;

typedef struct sp_agenda {
    sp_appointments heap;
    GHashTable *by_subject;
    uint64_t made;
    uint64_t writing; // the `written` of the one being kept, or 0
} sp_agenda;

void sp_agenda_open(sp_agenda *agenda);
void sp_agenda_close(sp_agenda *agenda);

// Ties go by the statements of the text that led to them, and then by the order of filing.
bool sp_appointment_is_before(const sp_appointment *a, const sp_appointment *b);

// Among its ties, puts the one being kept behind all that it has led to so far.
static inline void sp_agenda_renumber(sp_agenda *agenda, sp_appointment *appointment) {
    appointment->order = ++agenda->made;
}

// Takes it over.
void sp_agenda_add(sp_agenda *agenda, sp_appointment *appointment);
void sp_agenda_cancel(sp_agenda *agenda, sp_appointment *appointment);

// The earliest, or NULL.
static inline sp_appointment *sp_agenda_first(const sp_agenda *agenda) {
    return agenda->heap.count > 0 ? agenda->heap.items[0] : NULL;
}

// Keeps an appointment that is not frozen, and then frees it or files it again.
void sp_agenda_keep(sp_agenda *agenda, sp_scene *scene, sp_appointment *appointment);

// The first of a subject's appointments, frozen or not, or NULL.
sp_appointment *sp_agenda_about(const sp_agenda *agenda, const char *subject);

void sp_agenda_freeze(sp_agenda *agenda, sp_appointment *appointment, double now);
void sp_agenda_thaw(sp_agenda *agenda, sp_appointment *appointment, double now);

#include "app/network/tape.h"

#include "app/network/locked.h"

#include <glib.h>

struct sp_tape {
    GMutex lock;
    GCond grown;
    GString *bytes;
    bool ended;
};

sp_tape *sp_tape_create(void) {
    sp_tape *tape = g_atomic_rc_box_new0(sp_tape);
    g_mutex_init(&tape->lock);
    g_cond_init(&tape->grown);
    tape->bytes = g_string_new(NULL);
    return tape;
}

sp_tape *sp_tape_share(sp_tape *tape) {
    return g_atomic_rc_box_acquire(tape);
}

static void clear(gpointer data) {
    sp_tape *tape = data;
    g_mutex_clear(&tape->lock);
    g_cond_clear(&tape->grown);
    g_string_free(tape->bytes, TRUE);
}

void sp_tape_release(sp_tape *tape) {
    g_atomic_rc_box_release_full(tape, clear);
}

void sp_tape_append(sp_tape *tape, sp_slice bytes) {
    SP_LOCKED(&tape->lock);
    if (!tape->ended)
        g_string_append_len(tape->bytes, bytes.text, (gssize)bytes.length);
    g_cond_broadcast(&tape->grown);
}

void sp_tape_end(sp_tape *tape) {
    SP_LOCKED(&tape->lock);
    tape->ended = true;
    g_cond_broadcast(&tape->grown);
}

uint64_t sp_tape_length(sp_tape *tape) {
    SP_LOCKED(&tape->lock);
    return tape->bytes->len;
}

bool sp_tape_ends_at(sp_tape *tape, uint64_t offset) {
    SP_LOCKED(&tape->lock);
    return tape->ended && offset == tape->bytes->len;
}

size_t sp_tape_read(sp_tape *tape, uint64_t offset, char *bytes, size_t capacity) {
    SP_LOCKED(&tape->lock);
    const size_t from = MIN(offset, tape->bytes->len);
    const size_t length = MIN(capacity, tape->bytes->len - from);
    memcpy(bytes, tape->bytes->str + from, length);
    return length;
}

void sp_tape_await(sp_tape *tape, uint64_t offset) {
    SP_LOCKED(&tape->lock);
    while (!tape->ended && offset >= tape->bytes->len)
        g_cond_wait(&tape->grown, &tape->lock);
}

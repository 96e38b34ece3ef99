#include "app/network/byte_log.h"

struct sp_byte_log {
    GMutex lock;
    GCond grown;
    GString *bytes;
    bool ended;
};

sp_byte_log *sp_byte_log_create(void) {
    sp_byte_log *byte_log = g_atomic_rc_box_new0(sp_byte_log);
    g_mutex_init(&byte_log->lock);
    g_cond_init(&byte_log->grown);
    byte_log->bytes = g_string_new(NULL);
    return byte_log;
}

sp_byte_log *sp_byte_log_retain(sp_byte_log *byte_log) {
    return g_atomic_rc_box_acquire(byte_log);
}

static void clear(gpointer data) {
    sp_byte_log *byte_log = data;
    g_mutex_clear(&byte_log->lock);
    g_cond_clear(&byte_log->grown);
    g_string_free(byte_log->bytes, TRUE);
}

void sp_byte_log_release(sp_byte_log *byte_log) {
    g_atomic_rc_box_release_full(byte_log, clear);
}

void sp_byte_log_append(sp_byte_log *byte_log, sp_slice bytes) {
    SP_LOCKED(&byte_log->lock);
    if (!byte_log->ended)
        g_string_append_len(byte_log->bytes, bytes.text, (gssize)bytes.length);
    g_cond_broadcast(&byte_log->grown);
}

void sp_byte_log_end(sp_byte_log *byte_log) {
    SP_LOCKED(&byte_log->lock);
    byte_log->ended = true;
    g_cond_broadcast(&byte_log->grown);
}

uint64_t sp_byte_log_length(sp_byte_log *byte_log) {
    SP_LOCKED(&byte_log->lock);
    return byte_log->bytes->len;
}

bool sp_byte_log_ends_at(sp_byte_log *byte_log, uint64_t offset) {
    SP_LOCKED(&byte_log->lock);
    return byte_log->ended && offset == byte_log->bytes->len;
}

size_t sp_byte_log_read(sp_byte_log *byte_log, uint64_t offset, char *bytes, size_t capacity) {
    SP_LOCKED(&byte_log->lock);
    const size_t from = MIN(offset, byte_log->bytes->len);
    const size_t length = MIN(capacity, byte_log->bytes->len - from);
    memcpy(bytes, byte_log->bytes->str + from, length);
    return length;
}

void sp_byte_log_wait(sp_byte_log *byte_log, uint64_t offset) {
    SP_LOCKED(&byte_log->lock);
    while (!byte_log->ended && offset >= byte_log->bytes->len)
        g_cond_wait(&byte_log->grown, &byte_log->lock);
}

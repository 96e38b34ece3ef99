#include "app/network/protocol.h"

#include <glib.h>
#include <math.h>

enum { LENGTH_BYTES = 2, HEADER_BYTES = 1 + LENGTH_BYTES };

static const char greeting[] = "siteplay";

// A message's layout is written down once, and walked either to write it or to read it.
typedef struct codec {
    GString *written; // NULL when reading
    sp_slice unread;
    bool garbled;
} codec;

static void pass_bytes(codec *pass, sp_slice *bytes, size_t length) {
    if (pass->written) {
        g_string_append_len(pass->written, bytes->text, (gssize)bytes->length);
        return;
    }
    pass->garbled |= length > pass->unread.length;
    *bytes = (sp_slice){pass->unread.text, MIN(length, pass->unread.length)};
    pass->unread = sp_slice_between(sp_slice_end(*bytes), sp_slice_end(pass->unread));
}

static void pass_whole(codec *pass, uint64_t *number, size_t width) {
    char digits[sizeof *number];
    for (size_t i = 0; i < width; i++)
        digits[i] = (char)(*number >> 8 * (width - 1 - i));
    sp_slice bytes = {digits, width};
    pass_bytes(pass, &bytes, width);
    *number = 0;
    for (size_t i = 0; i < bytes.length; i++)
        *number = *number << 8 | (uint8_t)bytes.text[i];
}

static void pass_count(codec *pass, uint64_t *count) {
    pass_whole(pass, count, sizeof *count);
}

static void pass_real(codec *pass, double *number) {
    uint64_t bits = 0;
    memcpy(&bits, number, sizeof bits);
    pass_count(pass, &bits);
    memcpy(number, &bits, sizeof bits);
    pass->garbled |= !isfinite(*number);
}

static unsigned pass_choice(codec *pass, unsigned choice, unsigned last) {
    uint64_t number = choice;
    pass_whole(pass, &number, 1);
    pass->garbled |= number > last;
    return (unsigned)MIN(number, last);
}

static void pass_flag(codec *pass, bool *flag) {
    *flag = pass_choice(pass, *flag, true);
}

static void pass_text(codec *pass, sp_slice *text) {
    pass_bytes(pass, text, pass->unread.length);
    pass->garbled |= text->length > SP_LONGEST_TEXT;
}

static void pass_greeting(codec *pass) {
    for (const char *letter = greeting; *letter; letter++) {
        const unsigned passed = pass_choice(pass, (unsigned)*letter, UINT8_MAX);
        pass->garbled |= passed != (unsigned)*letter;
    }
}

static void pass_playhead(codec *pass, sp_playhead *playhead) {
    sp_transport *transport = &playhead->transport;
    double *const reals[] = {&playhead->stamp, &transport->time,      &transport->speed,
                             &transport->goal, &transport->loop.from, &transport->loop.to,
                             &playhead->edge,  &playhead->edge_speed};
    for (size_t i = 0; i < SP_COUNT_OF(reals); i++)
        pass_real(pass, reals[i]);
    pass_count(pass, &playhead->bytes);
    bool *const flags[] = {&transport->playing, &transport->reverse, &transport->looping,
                           &transport->skipping_idle, &transport->held};
    for (size_t i = 0; i < SP_COUNT_OF(flags); i++)
        pass_flag(pass, flags[i]);
    transport->anchor = pass_choice(pass, transport->anchor, SP_ANCHOR_EDGE);
    pass->garbled |= transport->speed <= 0 || playhead->edge_speed < 0;
}

static void pass_body(codec *pass, sp_message *message) {
    switch (message->kind) {
    case SP_MESSAGE_HELLO:
        pass_greeting(pass);
        pass_whole(pass, &message->version, 2);
        break;
    case SP_MESSAGE_KEY: pass_text(pass, &message->text); break;
    case SP_MESSAGE_DENIAL: break;
    case SP_MESSAGE_RESUME:
        pass_count(pass, &message->trace);
        pass_count(pass, &message->offset);
        break;
    case SP_MESSAGE_PING: pass_real(pass, &message->asked); break;
    case SP_MESSAGE_PONG:
        pass_real(pass, &message->asked);
        pass_real(pass, &message->answered);
        break;
    case SP_MESSAGE_TRACE:
        pass_count(pass, &message->trace);
        pass_flag(pass, &message->realtime);
        pass_text(pass, &message->text);
        break;
    case SP_MESSAGE_TEXT:
        pass_count(pass, &message->offset);
        pass_text(pass, &message->text);
        break;
    case SP_MESSAGE_END: pass_count(pass, &message->offset); break;
    case SP_MESSAGE_PLAYHEAD: pass_playhead(pass, &message->playhead); break;
    default: pass->garbled = true;
    }
}

void sp_message_encode(sp_message message, GString *bytes) {
    g_autoptr(GString) body = g_string_new(NULL);
    pass_body(&(codec){.written = body}, &message);
    uint64_t length = body->len;
    g_string_append_c(bytes, (char)message.kind);
    pass_whole(&(codec){.written = bytes}, &length, LENGTH_BYTES);
    g_string_append_len(bytes, body->str, (gssize)body->len);
}

sp_decoding sp_message_decode(sp_slice *bytes, sp_message *message) {
    if (bytes->length < HEADER_BYTES)
        return SP_INCOMPLETE;
    codec outer = {.unread = *bytes};
    *message = (sp_message){.kind = pass_choice(&outer, 0, UINT8_MAX)};
    uint64_t length = 0;
    pass_whole(&outer, &length, LENGTH_BYTES);
    if (HEADER_BYTES + length > SP_LONGEST_MESSAGE)
        return SP_GARBLED;
    if (length > outer.unread.length)
        return SP_INCOMPLETE;
    codec body = {.unread = {bytes->text + HEADER_BYTES, length}};
    pass_body(&body, message);
    if (body.garbled || body.unread.length > 0)
        return SP_GARBLED;
    *bytes = sp_slice_between(body.unread.text, sp_slice_end(*bytes));
    return SP_DECODED;
}

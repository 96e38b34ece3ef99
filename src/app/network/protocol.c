#include "app/network/protocol.h"

#include "base/error.h"
#include "base/os/sockets.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <math.h>

enum { LENGTH_BYTES = 2, HEADER_BYTES = 1 + LENGTH_BYTES };

static const char greeting[] = "siteplay";

// A message's layout is written down once, and walked either to write it or to read it.
typedef struct message_codec {
    GString *written; // NULL when reading
    sp_slice unread;
    bool malformed;
} message_codec;

static void code_bytes(message_codec *coder, sp_slice *bytes, size_t length) {
    if (coder->written) {
        g_string_append_len(coder->written, bytes->text, (gssize)bytes->length);
        return;
    }
    coder->malformed |= length > coder->unread.length;
    *bytes = (sp_slice){coder->unread.text, MIN(length, coder->unread.length)};
    coder->unread = sp_slice_between(sp_slice_end(*bytes), sp_slice_end(coder->unread));
}

static void code_integer(message_codec *coder, uint64_t *number, size_t width) {
    char digits[sizeof *number];
    for (size_t i = 0; i < width; i++)
        digits[i] = (char)(*number >> 8 * (width - 1 - i));
    sp_slice bytes = {digits, width};
    code_bytes(coder, &bytes, width);
    *number = 0;
    for (size_t i = 0; i < bytes.length; i++)
        *number = *number << 8 | (uint8_t)bytes.text[i];
}

static void code_count(message_codec *coder, uint64_t *count) {
    code_integer(coder, count, sizeof *count);
}

static void code_real(message_codec *coder, double *number) {
    uint64_t bits = 0;
    memcpy(&bits, number, sizeof bits);
    code_count(coder, &bits);
    memcpy(number, &bits, sizeof bits);
    coder->malformed |= !isfinite(*number);
}

static unsigned code_choice(message_codec *coder, unsigned choice, unsigned last) {
    uint64_t number = choice;
    code_integer(coder, &number, 1);
    coder->malformed |= number > last;
    return (unsigned)MIN(number, last);
}

static void code_flag(message_codec *coder, bool *flag) {
    *flag = code_choice(coder, *flag, true);
}

static void code_text(message_codec *coder, sp_slice *text) {
    code_bytes(coder, text, coder->unread.length);
    coder->malformed |= text->length > SP_LONGEST_TEXT;
}

static void code_greeting(message_codec *coder) {
    for (const char *letter = greeting; *letter; letter++) {
        const unsigned coded = code_choice(coder, (unsigned)*letter, UINT8_MAX);
        coder->malformed |= coded != (unsigned)*letter;
    }
}

static void code_playhead(message_codec *coder, sp_playhead *playhead) {
    sp_transport *transport = &playhead->transport;
    double *const reals[] = {&playhead->stamp, &transport->time,      &transport->speed,
                             &transport->goal, &transport->loop.from, &transport->loop.to,
                             &playhead->edge,  &playhead->edge_speed};
    for (size_t i = 0; i < SP_COUNT_OF(reals); i++)
        code_real(coder, reals[i]);
    code_count(coder, &playhead->bytes);
    bool *const flags[] = {&transport->playing, &transport->reverse, &transport->looping,
                           &transport->skipping_idle, &transport->held};
    for (size_t i = 0; i < SP_COUNT_OF(flags); i++)
        code_flag(coder, flags[i]);
    transport->anchor = code_choice(coder, transport->anchor, SP_ANCHOR_EDGE);
    coder->malformed |= transport->speed <= 0 || playhead->edge_speed < 0;
}

static void code_body(message_codec *coder, sp_message *message) {
    switch (message->kind) {
    case SP_MESSAGE_HELLO:
        code_greeting(coder);
        code_integer(coder, &message->version, 2);
        break;
    case SP_MESSAGE_KEY: code_text(coder, &message->text); break;
    case SP_MESSAGE_DENIAL: break;
    case SP_MESSAGE_RESUME:
        code_count(coder, &message->trace);
        code_count(coder, &message->offset);
        break;
    case SP_MESSAGE_PING: code_real(coder, &message->ping_time); break;
    case SP_MESSAGE_PONG:
        code_real(coder, &message->ping_time);
        code_real(coder, &message->pong_time);
        break;
    case SP_MESSAGE_TRACE:
        code_count(coder, &message->trace);
        code_flag(coder, &message->realtime);
        code_text(coder, &message->text);
        break;
    case SP_MESSAGE_TEXT:
        code_count(coder, &message->offset);
        code_text(coder, &message->text);
        break;
    case SP_MESSAGE_END: code_count(coder, &message->offset); break;
    case SP_MESSAGE_PLAYHEAD: code_playhead(coder, &message->playhead); break;
    default: coder->malformed = true;
    }
}

void sp_message_encode(sp_message message, GString *bytes) {
    g_autoptr(GString) body = g_string_new(NULL);
    code_body(&(message_codec){.written = body}, &message);
    uint64_t length = body->len;
    g_string_append_c(bytes, (char)message.kind);
    code_integer(&(message_codec){.written = bytes}, &length, LENGTH_BYTES);
    g_string_append_len(bytes, body->str, (gssize)body->len);
}

sp_decoding sp_message_decode(sp_slice *bytes, sp_message *message) {
    if (bytes->length < HEADER_BYTES)
        return SP_INCOMPLETE;
    message_codec outer = {.unread = *bytes};
    *message = (sp_message){.kind = code_choice(&outer, 0, UINT8_MAX)};
    uint64_t length = 0;
    code_integer(&outer, &length, LENGTH_BYTES);
    if (HEADER_BYTES + length > SP_LONGEST_MESSAGE)
        return SP_MALFORMED;
    if (length > outer.unread.length)
        return SP_INCOMPLETE;
    message_codec body = {.unread = {bytes->text + HEADER_BYTES, length}};
    code_body(&body, message);
    if (body.malformed || body.unread.length > 0)
        return SP_MALFORMED;
    *bytes = sp_slice_between(body.unread.text, sp_slice_end(*bytes));
    return SP_DECODED;
}

enum { SHORTEST_KEY = 16, LONGEST_KEY = 64 };

char *sp_access_key_create(char **error) {
    uint64_t bits[2];
    if (sp_fill_with_secret(bits, sizeof bits))
        return sp_format("%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
    sp_fail(error, "cannot make a key: %s", g_strerror(errno));
    return NULL;
}

bool sp_access_key_is_valid(const char *text) {
    const size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
    return !text[length] && length >= SHORTEST_KEY && length <= LONGEST_KEY;
}

bool sp_access_key_matches(const char *key, sp_slice given) {
    size_t difference = strlen(key) ^ given.length;
    for (size_t i = 0; key[i] && i < given.length; i++)
        difference |= (unsigned char)(key[i] ^ given.text[i]);
    return difference == 0;
}

char *sp_access_key_split(char *address) {
    char *slash = strchr(address, '/');
    if (!slash)
        return NULL;
    *slash = '\0';
    return slash + 1;
}

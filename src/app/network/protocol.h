// What a leader and a follower say to each other, to and from bytes. docs/network.md has the
// format.
#pragma once

#include "app/network/byte_log.h"
#include "base/slice.h"
#include "ui/transport.h"

#include <glib.h>

enum {
    SP_PROTOCOL_VERSION = 2,
    SP_LONGEST_TEXT = 32 << 10, // in one message
    SP_LONGEST_MESSAGE = SP_LONGEST_TEXT + 32,
};

typedef enum sp_message_kind {
    SP_MESSAGE_HELLO = 'H', // each side's first
    SP_MESSAGE_KEY = 'K',
    SP_MESSAGE_RESUME = 'R',
    SP_MESSAGE_PING = '?',
    // The rest are the leader's.
    SP_MESSAGE_DENIAL = 'D',
    SP_MESSAGE_PONG = '!',
    SP_MESSAGE_TRACE = 'T',
    SP_MESSAGE_TEXT = 'X',
    SP_MESSAGE_END = 'E',
    SP_MESSAGE_PLAYHEAD = 'P',
} sp_message_kind;

// Where the leader's playhead was at one moment, and how it was moving.
typedef struct sp_playhead {
    double stamp; // on the leader's clock
    sp_transport transport;
    double edge, edge_speed; // how far --realtime had run, and at what speed; 0 for not at all
    uint64_t bytes;          // how much of the trace the leader had read
} sp_playhead;

// Each kind uses the members that name it. Clocks are in seconds.
typedef struct sp_message {
    sp_message_kind kind;
    bool realtime;        // TRACE
    uint64_t version;     // HELLO
    uint64_t trace;       // RESUME, TRACE: tells one trace from another; 0 for none
    uint64_t offset;      // RESUME, TEXT, END: how many of the trace's bytes come before
    sp_slice text;        // TEXT, KEY; for TRACE, its name
    double ping_time;     // PING, PONG: the follower's clock
    double pong_time;     // PONG: the leader's
    sp_playhead playhead; // PLAYHEAD
} sp_message;

typedef enum sp_decoding { SP_DECODED, SP_INCOMPLETE, SP_MALFORMED } sp_decoding;

// Appends a message, whose text is no longer than SP_LONGEST_TEXT.
void sp_message_encode(sp_message message, GString *bytes);

// Takes one message off the front of any bytes at all. Its text points into them, and its numbers
// are finite. Only fewer than SP_LONGEST_MESSAGE bytes can be incomplete.
sp_decoding sp_message_decode(sp_slice *bytes, sp_message *message);

// One version of the leader's trace: reloading or replacing the trace makes another.
typedef struct sp_trace_revision {
    uint64_t id; // 0 for none
    char name[256];
    bool realtime; // how the leader reads it
    sp_byte_log *byte_log;
} sp_trace_revision;

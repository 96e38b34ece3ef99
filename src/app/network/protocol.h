// The messages between a leader and a follower, to and from bytes. See docs/network.md.
#pragma once

#include "app/network/byte_log.h"
#include "base/slice.h"
#include "ui/transport.h"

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
    // Only the leader sends the kinds below.
    SP_MESSAGE_DENIAL = 'D',
    SP_MESSAGE_PONG = '!',
    SP_MESSAGE_TRACE = 'T',
    SP_MESSAGE_TEXT = 'X',
    SP_MESSAGE_END = 'E',
    SP_MESSAGE_PLAYHEAD = 'P',
} sp_message_kind;

// The leader's playhead at one moment, and its motion.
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
    uint64_t trace;       // RESUME, TRACE: the revision's id; 0 for none
    uint64_t offset;      // RESUME, TEXT, END: how many of the trace's bytes come before
    sp_slice text;        // TEXT, KEY; for TRACE, its name
    double ping_time;     // PING, PONG: the follower's clock
    double pong_time;     // PONG: the leader's
    sp_playhead playhead; // PLAYHEAD
} sp_message;

typedef enum sp_decoding { SP_DECODED, SP_INCOMPLETE, SP_MALFORMED } sp_decoding;

// Appends a message, whose text is no longer than SP_LONGEST_TEXT.
void sp_message_encode(sp_message message, GString *bytes);

// Takes one message off the front of untrusted bytes. The message's text points into the bytes, and
// its numbers are finite. Only fewer than SP_LONGEST_MESSAGE bytes can be incomplete.
sp_decoding sp_message_decode(sp_slice *bytes, sp_message *message);

// One version of the leader's trace: reloading or replacing the trace makes another.
typedef struct sp_trace_revision {
    uint64_t id; // 0 for none
    char name[256];
    bool realtime; // the leader reads the trace under --realtime
    sp_byte_log *byte_log;
} sp_trace_revision;

// A follower must send a key to a leader that shares beyond the loopback. In an address the key
// follows a slash: HOST:PORT/KEY.

// 128 random bits, as hexadecimal digits for the caller to free. NULL on failure.
char *sp_access_key_create(char **error);

// Whether a text may serve as a key: 16 to 64 letters, digits, '-' and '_'.
bool sp_access_key_is_valid(const char *text);

// Compares in constant time, so that timing does not reveal how much of the key was right.
bool sp_access_key_matches(const char *key, sp_slice given);

// Ends an address before its key, and returns the key, which stays in the same memory; or NULL.
char *sp_access_key_split(char *address);

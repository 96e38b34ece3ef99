#include "app/network/follower.h"

#include "app/network/byte_log.h"
#include "app/network/connection.h"
#include "base/os/descriptors.h"
#include "base/os/sockets.h"

#include <math.h>

// Seconds. The first pings come quickly, so that the estimate of the clock settles soon.
static const double early_ping = 0.1, usual_ping = 0.5, first_retry = 0.1, longest_retry = 2;
enum { EARLY_PINGS = 10 };

// What the follower has learnt over one connection.
typedef struct leader_session {
    sp_skew skew;
    bool has_revision, has_playhead, denied;
} leader_session;

struct sp_follower {
    char *address, *key;
    void (*wake)(void);
    sp_wakeup wakeup;
    GThread *thread;
    double epoch; // zero of the clock in pings
    leader_session session;
    GMutex lock;             // guards `status`, which only the follower's thread writes
    sp_leader_status status; // the playhead's stamp is still on the leader's clock
};

static double own_clock(const sp_follower *follower) {
    return sp_wall_seconds() - follower->epoch;
}

// The name goes in the window's title and in messages.
static void copy_name(sp_slice name, char *copy, size_t capacity) {
    SP_AUTOFREE char *valid = g_utf8_make_valid(name.text, (gssize)name.length);
    for (char *at = valid; *at; at++)
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    g_strlcpy(copy, valid, capacity);
}

static bool handle_trace(sp_follower *follower, const sp_message *message) {
    sp_trace_revision *revision = &follower->status.revision;
    if (message->trace == 0)
        return false;
    follower->session.has_revision = true;
    if (message->trace == revision->id)
        return true;
    follower->session.has_playhead = false;
    follower->status.playhead = (sp_playhead){.transport = sp_transport_create(1, false)};
    sp_dispose(&revision->byte_log, sp_byte_log_release);
    *revision = (sp_trace_revision){
        .id = message->trace, .realtime = message->realtime, .byte_log = sp_byte_log_create()};
    copy_name(message->text, revision->name, sizeof revision->name);
    return true;
}

static bool handle_text(sp_follower *follower, const sp_message *message) {
    sp_byte_log *byte_log = follower->status.revision.byte_log;
    if (!follower->session.has_revision || message->offset != sp_byte_log_length(byte_log))
        return false;
    if (message->kind == SP_MESSAGE_END)
        sp_byte_log_end(byte_log);
    else
        sp_byte_log_append(byte_log, message->text);
    return true;
}

static bool handle_message(sp_follower *follower, const sp_message *message) {
    switch (message->kind) {
    case SP_MESSAGE_PONG:
        sp_skew_add(&follower->session.skew, message->ping_time, message->pong_time,
                    own_clock(follower));
        return true;
    case SP_MESSAGE_DENIAL: follower->session.denied = true; return false;
    case SP_MESSAGE_TRACE: return handle_trace(follower, message);
    case SP_MESSAGE_TEXT:
    case SP_MESSAGE_END: return handle_text(follower, message);
    case SP_MESSAGE_PLAYHEAD:
        follower->status.playhead = message->playhead;
        follower->session.has_playhead = true;
        return follower->session.has_revision;
    default: return false;
    }
}

static bool on_message(const sp_message *message, void *context) {
    sp_follower *follower = context;
    SP_LOCKED(&follower->lock);
    if (!handle_message(follower, message))
        return false;
    follower->status.skew = sp_skew_best(&follower->session.skew);
    if (follower->session.has_playhead && follower->session.skew.count > 0)
        follower->status.state = SP_FOLLOWING;
    follower->wake();
    return true;
}

// False once sp_follower_close has been called.
static bool wait_for_events(const sp_follower *follower, GPollFD wait, double seconds) {
    GPollFD waits[] = {{.fd = follower->wakeup.descriptor, .events = G_IO_IN}, wait};
    g_poll(waits, SP_COUNT_OF(waits), (int)ceil(1000 * fmax(seconds, 0)));
    return !waits[0].revents;
}

static void exchange_messages(sp_follower *follower, sp_connection *connection, char **error) {
    const sp_trace_revision *had = &follower->status.revision;
    if (follower->key)
        sp_connection_queue(connection,
                            (sp_message){SP_MESSAGE_KEY, .text = sp_slice_of(follower->key)});
    sp_connection_queue(
        connection, (sp_message){SP_MESSAGE_RESUME, .trace = had->id,
                                 .offset = had->byte_log ? sp_byte_log_length(had->byte_log) : 0});
    unsigned pings = 0;
    double next_ping = 0;
    do {
        const double now = own_clock(follower);
        if (now >= next_ping) {
            if (pings == 0 || connection->unsent->len == 0)
                sp_connection_queue(connection, (sp_message){SP_MESSAGE_PING, .ping_time = now});
            next_ping = now + (++pings < EARLY_PINGS ? early_ping : usual_ping);
        }
    } while (sp_connection_send(connection, error) &&
             wait_for_events(follower, sp_connection_wait(connection),
                             next_ping - own_clock(follower)) &&
             sp_connection_receive(connection, on_message, follower, error));
}

// Connects, and exchanges messages until a failure. Returns whether SP_FOLLOWING was reached.
static bool run_session(sp_follower *follower) {
    SP_AUTOFREE char *error = NULL;
    follower->session = (leader_session){0};
    const int descriptor =
        sp_socket_connect(follower->address, follower->wakeup.descriptor, &error);
    if (descriptor >= 0) {
        sp_connection connection = sp_connection_open(descriptor);
        exchange_messages(follower, &connection, &error);
        sp_connection_close(&connection);
    }
    SP_LOCKED(&follower->lock);
    sp_leader_status *status = &follower->status;
    const bool followed = status->state == SP_FOLLOWING;
    status->state = followed ? SP_LOST : status->state;
    const char *denial = follower->key
                             ? "the key is wrong; use the --join line that the leader printed"
                             : "it needs a key; use the --join line that the leader printed";
    const char *failure = follower->session.denied ? denial : error;
    g_strlcpy(status->failure, failure ? failure : "", sizeof status->failure);
    follower->wake();
    return followed;
}

static gpointer follow(gpointer data) {
    sp_follower *follower = data;
    double retry = first_retry;
    do
        retry = run_session(follower) ? first_retry : fmin(2 * retry, longest_retry);
    while (wait_for_events(follower, (GPollFD){.fd = -1}, retry));
    return NULL;
}

sp_follower *sp_follower_open(const char *address, const char *key, void (*wake)(void),
                              char **error) {
    sp_wakeup wakeup;
    if (!sp_wakeup_open(&wakeup, error))
        return NULL;
    sp_follower *follower = sp_new(sp_follower, 1);
    *follower = (sp_follower){.address = sp_copy_text(address),
                              .key = sp_copy_text(key),
                              .wake = wake,
                              .wakeup = wakeup,
                              .epoch = sp_wall_seconds()};
    g_mutex_init(&follower->lock);
    follower->thread = g_thread_new("follower", follow, follower);
    return follower;
}

void sp_follower_close(sp_follower *follower) {
    sp_wakeup_signal(&follower->wakeup);
    g_thread_join(follower->thread);
    sp_wakeup_close(&follower->wakeup);
    sp_dispose(&follower->status.revision.byte_log, sp_byte_log_release);
    g_mutex_clear(&follower->lock);
    free(follower->address);
    free(follower->key);
    free(follower);
}

sp_leader_status sp_follower_status(sp_follower *follower) {
    SP_LOCKED(&follower->lock);
    sp_leader_status status = follower->status;
    if (status.revision.byte_log)
        sp_byte_log_retain(status.revision.byte_log);
    status.playhead.stamp += follower->epoch - status.skew.offset;
    return status;
}

#include "app/network/leader.h"

#include "app/network/byte_log.h"
#include "app/network/connection.h"
#include "app/network/protocol.h"
#include "base/array.h"
#include "base/os/descriptors.h"
#include "base/os/sockets.h"

#include <stdatomic.h>

enum { MOST_PEERS = 64, LONGEST_WAIT_MILLISECONDS = 500 };

// A follower's connection. No backlog is stored: these fields record what has been sent, and the
// next messages are worked out whenever the queue is empty.
typedef struct leader_peer {
    sp_connection connection;
    const char *key; // that the peer has yet to send, or NULL
    bool following;  // the peer has sent RESUME
    bool wants_pong;
    double ping_time;
    uint64_t trace, offset;
    bool sent_trace, sent_end;
    uint64_t sent_playhead;
} leader_peer;

struct sp_leader {
    int listener;
    sp_wakeup wakeup;
    char *address;
    char *key;    // NULL if followers need none
    double epoch; // zero of the clock that followers are sent
    GThread *thread;
    atomic_bool stopping;
    atomic_uint followers;
    SP_ARRAY(leader_peer) peers; // oldest first

    GMutex lock; // guards the fields below
    sp_trace_revision revision;
    sp_playhead playhead;
    uint64_t playhead_number; // from 1 in each revision
};

static bool on_message(const sp_message *message, void *context) {
    leader_peer *peer = context;
    if (message->kind == SP_MESSAGE_KEY &&
        (!peer->key || sp_access_key_matches(peer->key, message->text))) {
        peer->key = NULL;
        return true;
    }
    if (peer->key) {
        sp_connection_queue(&peer->connection, (sp_message){.kind = SP_MESSAGE_DENIAL});
        sp_connection_send(&peer->connection, NULL);
        return false;
    }
    if (message->kind == SP_MESSAGE_PING) {
        peer->wants_pong = true;
        peer->ping_time = message->ping_time;
        return true;
    }
    if (message->kind != SP_MESSAGE_RESUME || peer->following)
        return false;
    peer->following = true;
    peer->trace = message->trace;
    peer->offset = message->offset;
    return true;
}

static void queue_revision(const sp_trace_revision *revision, leader_peer *peer) {
    if (peer->trace != revision->id)
        *peer =
            (leader_peer){.connection = peer->connection, .following = true, .trace = revision->id};
    if (!peer->sent_trace)
        sp_connection_queue(&peer->connection, (sp_message){SP_MESSAGE_TRACE, .trace = revision->id,
                                                            .realtime = revision->realtime,
                                                            .text = sp_slice_of(revision->name)});
    peer->sent_trace = true;
}

static void queue_text(sp_byte_log *byte_log, leader_peer *peer) {
    char bytes[SP_LONGEST_TEXT];
    const size_t length = sp_byte_log_read(byte_log, peer->offset, bytes, sizeof bytes);
    if (length > 0)
        sp_connection_queue(&peer->connection, (sp_message){SP_MESSAGE_TEXT, .offset = peer->offset,
                                                            .text = {bytes, length}});
    peer->offset += length;
    if (!peer->sent_end && sp_byte_log_ends_at(byte_log, peer->offset)) {
        sp_connection_queue(&peer->connection,
                            (sp_message){SP_MESSAGE_END, .offset = peer->offset});
        peer->sent_end = true;
    }
}

// Refills an empty send queue, with the most urgent message first.
static void refill(sp_leader *leader, leader_peer *peer) {
    if (peer->connection.unsent->len > 0)
        return;
    if (peer->wants_pong)
        sp_connection_queue(&peer->connection,
                            (sp_message){SP_MESSAGE_PONG, .ping_time = peer->ping_time,
                                         .pong_time = sp_wall_seconds() - leader->epoch});
    peer->wants_pong = false;
    SP_LOCKED(&leader->lock);
    if (!peer->following || !leader->revision.byte_log)
        return;
    queue_revision(&leader->revision, peer);
    if (peer->sent_playhead != leader->playhead_number)
        sp_connection_queue(&peer->connection,
                            (sp_message){SP_MESSAGE_PLAYHEAD, .playhead = leader->playhead});
    peer->sent_playhead = leader->playhead_number;
    queue_text(leader->revision.byte_log, peer);
}

// Does a bounded amount of work. Bytes left in the send queue end the next poll.
static bool serve_peer(sp_leader *leader, leader_peer *peer) {
    if (!sp_connection_receive(&peer->connection, on_message, peer, NULL))
        return false;
    refill(leader, peer);
    if (!sp_connection_send(&peer->connection, NULL))
        return false;
    refill(leader, peer);
    return true;
}

static void close_peer(sp_leader *leader, uint32_t number) {
    leader_peer *peer = &leader->peers.items[number];
    sp_connection_close(&peer->connection);
    memmove(peer, peer + 1, (--leader->peers.count - number) * sizeof *peer);
}

// When there is no room, closes the oldest peer that is not following, which may be the new peer.
static void accept_peer(sp_leader *leader) {
    const int descriptor = sp_socket_accept(leader->listener);
    if (descriptor < 0)
        return;
    *sp_push(&leader->peers) =
        (leader_peer){.connection = sp_connection_open(descriptor), .key = leader->key};
    // The HELLO goes first, so that a peer of another version can report why it was refused.
    sp_connection_send(&sp_last(&leader->peers)->connection, NULL);
    for (uint32_t i = 0; leader->peers.count > MOST_PEERS; i++)
        if (!leader->peers.items[i].following)
            close_peer(leader, i);
}

static void wait_for_events(sp_leader *leader) {
    enum { WAKEUP, LISTENER, PEERS };
    GPollFD waits[PEERS + MOST_PEERS] = {
        [WAKEUP] = {.fd = leader->wakeup.descriptor, .events = G_IO_IN},
        [LISTENER] = {.fd = leader->listener, .events = G_IO_IN}};
    for (uint32_t i = 0; i < leader->peers.count; i++)
        waits[PEERS + i] = sp_connection_wait(&leader->peers.items[i].connection);
    g_poll(waits, PEERS + leader->peers.count, LONGEST_WAIT_MILLISECONDS);
    sp_wakeup_reset(&leader->wakeup);
    if (waits[LISTENER].revents)
        accept_peer(leader);
}

static gpointer serve(gpointer data) {
    sp_leader *leader = data;
    while (!leader->stopping) {
        wait_for_events(leader);
        unsigned followers = 0;
        for (uint32_t i = leader->peers.count; i-- > 0;)
            if (serve_peer(leader, &leader->peers.items[i]))
                followers += leader->peers.items[i].following;
            else
                close_peer(leader, i);
        leader->followers = followers;
    }
    while (leader->peers.count > 0)
        close_peer(leader, leader->peers.count - 1);
    return NULL;
}

sp_leader *sp_leader_open(const char *address, const char *key, char **error) {
    int listener = sp_socket_listen(address, error);
    const bool makes_key = !key && listener >= 0 && !sp_socket_is_loopback(listener);
    SP_AUTOFREE char *kept = makes_key ? sp_access_key_create(error) : sp_copy_text(key);
    sp_wakeup wakeup;
    if (listener < 0 || (makes_key && !kept) || !sp_wakeup_open(&wakeup, error)) {
        sp_close(&listener);
        return NULL;
    }
    sp_leader *leader = sp_new(sp_leader, 1);
    *leader = (sp_leader){.listener = listener,
                          .wakeup = wakeup,
                          .address = sp_socket_address(listener),
                          .key = sp_take(&kept),
                          .epoch = sp_wall_seconds()};
    g_mutex_init(&leader->lock);
    leader->thread = g_thread_new("leader", serve, leader);
    return leader;
}

void sp_leader_close(sp_leader *leader) {
    leader->stopping = true;
    sp_leader_wake(leader);
    g_thread_join(leader->thread);
    sp_close(&leader->listener);
    sp_wakeup_close(&leader->wakeup);
    sp_dispose(&leader->revision.byte_log, sp_byte_log_release);
    g_mutex_clear(&leader->lock);
    sp_release(&leader->peers);
    free(leader->address);
    free(leader->key);
    free(leader);
}

const char *sp_leader_address(const sp_leader *leader) {
    return leader->address;
}

char **sp_leader_join_addresses(const sp_leader *leader) {
    char **addresses =
        leader->key ? sp_socket_public_addresses(leader->listener) : sp_new_zeroed(char *, 1);
    for (char **address = addresses; *address; address++) {
        SP_AUTOFREE char *bare = *address;
        *address = g_strconcat(bare, "/", leader->key, NULL);
    }
    return addresses;
}

unsigned sp_leader_followers(sp_leader *leader) {
    return leader->followers;
}

void sp_leader_set_trace(sp_leader *leader, sp_trace_revision revision) {
    SP_LOCKED(&leader->lock);
    sp_byte_log_retain(revision.byte_log);
    sp_dispose(&leader->revision.byte_log, sp_byte_log_release);
    leader->revision = revision;
    leader->revision.id = (uint64_t)g_random_int() << 32 | g_random_int() | 1;
    leader->playhead_number = 0;
}

void sp_leader_announce(sp_leader *leader, sp_playhead playhead) {
    SP_LOCKED(&leader->lock);
    leader->playhead = playhead;
    leader->playhead.stamp -= leader->epoch;
    leader->playhead_number++;
}

void sp_leader_wake(sp_leader *leader) {
    sp_wakeup_signal(&leader->wakeup);
}

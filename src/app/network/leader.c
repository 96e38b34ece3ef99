#include "app/network/leader.h"

#include "app/network/channel.h"
#include "app/network/key.h"
#include "app/network/locked.h"
#include "base/array.h"
#include "base/os/descriptors.h"
#include "base/os/sockets.h"

#include <glib.h>
#include <stdatomic.h>

enum { MOST_PEERS = 64, LONGEST_WAIT_MILLISECONDS = 500 };

// Nothing piles up for a peer: this says how far it has been told, and what it is owed is worked
// out whenever its queue is empty.
typedef struct peer {
    sp_channel channel;
    const char *key; // that it has yet to give, or NULL
    bool following;  // it has said where to resume
    bool wants_pong;
    double asked;
    uint64_t trace, offset;
    bool told_trace, told_end;
    uint64_t told_playhead;
} peer;

struct sp_leader {
    int listener;
    sp_bell bell;
    char *address;
    char *key;    // NULL if followers need none
    double epoch; // the clock that followers are told of starts here
    GThread *thread;
    atomic_bool stopping;
    atomic_uint followers;
    SP_ARRAY(peer) peers; // oldest first

    GMutex lock; // over the rest
    sp_edition edition;
    sp_playhead playhead;
    uint64_t playhead_number; // from 1 in each edition
};

static bool hear(const sp_message *message, void *context) {
    peer *who = context;
    if (message->kind == SP_MESSAGE_KEY && (!who->key || sp_key_matches(who->key, message->text))) {
        who->key = NULL;
        return true;
    }
    if (who->key) {
        sp_channel_queue(&who->channel, (sp_message){.kind = SP_MESSAGE_DENIAL});
        sp_channel_send(&who->channel, NULL);
        return false;
    }
    if (message->kind == SP_MESSAGE_PING) {
        who->wants_pong = true;
        who->asked = message->asked;
        return true;
    }
    if (message->kind != SP_MESSAGE_RESUME || who->following)
        return false;
    who->following = true;
    who->trace = message->trace;
    who->offset = message->offset;
    return true;
}

static void tell_edition(const sp_edition *edition, peer *who) {
    if (who->trace != edition->id)
        *who = (peer){.channel = who->channel, .following = true, .trace = edition->id};
    if (!who->told_trace)
        sp_channel_queue(&who->channel, (sp_message){SP_MESSAGE_TRACE, .trace = edition->id,
                                                     .realtime = edition->realtime,
                                                     .text = sp_slice_of(edition->name)});
    who->told_trace = true;
}

static void tell_text(sp_tape *tape, peer *who) {
    char bytes[SP_LONGEST_TEXT];
    const size_t length = sp_tape_read(tape, who->offset, bytes, sizeof bytes);
    if (length > 0)
        sp_channel_queue(&who->channel, (sp_message){SP_MESSAGE_TEXT, .offset = who->offset,
                                                     .text = {bytes, length}});
    who->offset += length;
    if (!who->told_end && sp_tape_ends_at(tape, who->offset)) {
        sp_channel_queue(&who->channel, (sp_message){SP_MESSAGE_END, .offset = who->offset});
        who->told_end = true;
    }
}

// The most urgent comes first.
static void refill(sp_leader *leader, peer *who) {
    if (who->channel.unsent->len > 0)
        return;
    if (who->wants_pong)
        sp_channel_queue(&who->channel,
                         (sp_message){SP_MESSAGE_PONG, .asked = who->asked,
                                      .answered = sp_network_clock() - leader->epoch});
    who->wants_pong = false;
    SP_LOCKED(&leader->lock);
    if (!who->following || !leader->edition.tape)
        return;
    tell_edition(&leader->edition, who);
    if (who->told_playhead != leader->playhead_number)
        sp_channel_queue(&who->channel,
                         (sp_message){SP_MESSAGE_PLAYHEAD, .playhead = leader->playhead});
    who->told_playhead = leader->playhead_number;
    tell_text(leader->edition.tape, who);
}

// One turn, of bounded work. Whatever is left in the queue brings the next.
static bool attend(sp_leader *leader, peer *who) {
    if (!sp_channel_receive(&who->channel, hear, who, NULL))
        return false;
    refill(leader, who);
    if (!sp_channel_send(&who->channel, NULL))
        return false;
    refill(leader, who);
    return true;
}

static void dismiss(sp_leader *leader, uint32_t number) {
    peer *who = &leader->peers.items[number];
    sp_channel_close(&who->channel);
    memmove(who, who + 1, (--leader->peers.count - number) * sizeof *who);
}

// When there is no room, the one that has longest failed to follow goes, which may be the newcomer.
static void admit(sp_leader *leader) {
    const int descriptor = sp_socket_accept(leader->listener);
    if (descriptor < 0)
        return;
    *sp_push(&leader->peers) = (peer){.channel = sp_channel_open(descriptor), .key = leader->key};
    // The HELLO goes first, so that a peer of another version can say why it is turned away.
    sp_channel_send(&sp_last(&leader->peers)->channel, NULL);
    for (uint32_t i = 0; leader->peers.count > MOST_PEERS; i++)
        if (!leader->peers.items[i].following)
            dismiss(leader, i);
}

static void await_work(sp_leader *leader) {
    enum { BELL, LISTENER, PEERS };
    GPollFD waits[PEERS + MOST_PEERS] = {[BELL] = {.fd = leader->bell.heard, .events = G_IO_IN},
                                         [LISTENER] = {.fd = leader->listener, .events = G_IO_IN}};
    for (uint32_t i = 0; i < leader->peers.count; i++)
        waits[PEERS + i] = sp_channel_wait(&leader->peers.items[i].channel);
    g_poll(waits, PEERS + leader->peers.count, LONGEST_WAIT_MILLISECONDS);
    sp_bell_hush(&leader->bell);
    if (waits[LISTENER].revents)
        admit(leader);
}

static gpointer serve(gpointer data) {
    sp_leader *leader = data;
    while (!leader->stopping) {
        await_work(leader);
        unsigned followers = 0;
        for (uint32_t i = leader->peers.count; i-- > 0;)
            if (attend(leader, &leader->peers.items[i]))
                followers += leader->peers.items[i].following;
            else
                dismiss(leader, i);
        leader->followers = followers;
    }
    while (leader->peers.count > 0)
        dismiss(leader, leader->peers.count - 1);
    return NULL;
}

sp_leader *sp_leader_open(const char *address, const char *key, char **error) {
    int listener = sp_socket_listen(address, error);
    const bool makes_key = !key && listener >= 0 && !sp_socket_is_loopback(listener);
    SP_AUTOFREE char *kept = makes_key ? sp_key_create(error) : sp_copy_text(key);
    sp_bell bell;
    if (listener < 0 || (makes_key && !kept) || !sp_bell_open(&bell, error)) {
        sp_close(&listener);
        return NULL;
    }
    sp_leader *leader = sp_new(sp_leader, 1);
    *leader = (sp_leader){.listener = listener,
                          .bell = bell,
                          .address = sp_socket_address(listener),
                          .key = sp_take(&kept),
                          .epoch = sp_network_clock()};
    g_mutex_init(&leader->lock);
    leader->thread = g_thread_new("leader", serve, leader);
    return leader;
}

void sp_leader_close(sp_leader *leader) {
    leader->stopping = true;
    sp_leader_nudge(leader);
    g_thread_join(leader->thread);
    sp_close(&leader->listener);
    sp_bell_close(&leader->bell);
    sp_dispose(&leader->edition.tape, sp_tape_release);
    g_mutex_clear(&leader->lock);
    sp_release(&leader->peers);
    free(leader->address);
    free(leader->key);
    free(leader);
}

const char *sp_leader_address(const sp_leader *leader) {
    return leader->address;
}

char **sp_leader_invitations(const sp_leader *leader) {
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

void sp_leader_offer(sp_leader *leader, sp_edition edition) {
    SP_LOCKED(&leader->lock);
    sp_tape_share(edition.tape);
    sp_dispose(&leader->edition.tape, sp_tape_release);
    leader->edition = edition;
    leader->edition.id = (uint64_t)g_random_int() << 32 | g_random_int() | 1;
    leader->playhead_number = 0;
}

void sp_leader_announce(sp_leader *leader, sp_playhead playhead) {
    SP_LOCKED(&leader->lock);
    leader->playhead = playhead;
    leader->playhead.stamp -= leader->epoch;
    leader->playhead_number++;
}

void sp_leader_nudge(sp_leader *leader) {
    sp_bell_ring(&leader->bell);
}

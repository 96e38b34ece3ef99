#include "app/network/follower.h"

#include "app/network/channel.h"
#include "app/network/locked.h"
#include "base/os/descriptors.h"
#include "base/os/sockets.h"

#include <glib.h>
#include <math.h>

// Seconds. The first pings come quickly, so that the estimate of the clock settles soon.
static const double early_ping = 0.1, usual_ping = 0.5, first_retry = 0.1, longest_retry = 2;
enum { EARLY_PINGS = 10 };

// What has been learnt over one connection.
typedef struct visit {
    sp_skew skew;
    bool has_edition, has_playhead, denied;
} visit;

struct sp_follower {
    char *address, *key;
    void (*wake)(void);
    sp_bell alarm;
    GThread *thread;
    double epoch; // the clock that the leader is told of starts here
    visit visit;
    GMutex lock;  // over the news, which only the follower's thread writes
    sp_news news; // with the playhead's stamp as it came
};

static double own_clock(const sp_follower *follower) {
    return sp_network_clock() - follower->epoch;
}

// The name goes in the window's title and in messages.
static void copy_name(sp_slice name, char *copy, size_t capacity) {
    SP_AUTOFREE char *valid = g_utf8_make_valid(name.text, (gssize)name.length);
    for (char *at = valid; *at; at++)
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    g_strlcpy(copy, valid, capacity);
}

static bool take_edition(sp_follower *follower, const sp_message *message) {
    sp_edition *edition = &follower->news.edition;
    if (message->trace == 0)
        return false;
    follower->visit.has_edition = true;
    if (message->trace == edition->id)
        return true;
    follower->visit.has_playhead = false;
    follower->news.playhead = (sp_playhead){.transport = sp_transport_create(1, false)};
    sp_dispose(&edition->tape, sp_tape_release);
    *edition =
        (sp_edition){.id = message->trace, .realtime = message->realtime, .tape = sp_tape_create()};
    copy_name(message->text, edition->name, sizeof edition->name);
    return true;
}

static bool take_text(sp_follower *follower, const sp_message *message) {
    sp_tape *tape = follower->news.edition.tape;
    if (!follower->visit.has_edition || message->offset != sp_tape_length(tape))
        return false;
    if (message->kind == SP_MESSAGE_END)
        sp_tape_end(tape);
    else
        sp_tape_append(tape, message->text);
    return true;
}

static bool take(sp_follower *follower, const sp_message *message) {
    switch (message->kind) {
    case SP_MESSAGE_PONG:
        sp_skew_add(&follower->visit.skew, message->asked, message->answered, own_clock(follower));
        return true;
    case SP_MESSAGE_DENIAL: follower->visit.denied = true; return false;
    case SP_MESSAGE_TRACE: return take_edition(follower, message);
    case SP_MESSAGE_TEXT:
    case SP_MESSAGE_END: return take_text(follower, message);
    case SP_MESSAGE_PLAYHEAD:
        follower->news.playhead = message->playhead;
        follower->visit.has_playhead = true;
        return follower->visit.has_edition;
    default: return false;
    }
}

static bool hear(const sp_message *message, void *context) {
    sp_follower *follower = context;
    SP_LOCKED(&follower->lock);
    if (!take(follower, message))
        return false;
    follower->news.skew = sp_skew_best(&follower->visit.skew);
    if (follower->visit.has_playhead && follower->visit.skew.count > 0)
        follower->news.state = SP_FOLLOWING;
    follower->wake();
    return true;
}

// False on the alarm.
static bool await_work(const sp_follower *follower, GPollFD wait, double seconds) {
    GPollFD waits[] = {{.fd = follower->alarm.heard, .events = G_IO_IN}, wait};
    g_poll(waits, SP_COUNT_OF(waits), (int)ceil(1000 * fmax(seconds, 0)));
    return !waits[0].revents;
}

static void converse(sp_follower *follower, sp_channel *channel, char **error) {
    const sp_edition *had = &follower->news.edition;
    if (follower->key)
        sp_channel_queue(channel, (sp_message){SP_MESSAGE_KEY, .text = sp_slice_of(follower->key)});
    sp_channel_queue(channel, (sp_message){SP_MESSAGE_RESUME, .trace = had->id,
                                           .offset = had->tape ? sp_tape_length(had->tape) : 0});
    unsigned pings = 0;
    double next_ping = 0;
    do {
        const double now = own_clock(follower);
        if (now >= next_ping) {
            if (pings == 0 || channel->unsent->len == 0)
                sp_channel_queue(channel, (sp_message){SP_MESSAGE_PING, .asked = now});
            next_ping = now + (++pings < EARLY_PINGS ? early_ping : usual_ping);
        }
    } while (sp_channel_send(channel, error) &&
             await_work(follower, sp_channel_wait(channel), next_ping - own_clock(follower)) &&
             sp_channel_receive(channel, hear, follower, error));
}

// Says whether it got as far as following.
static bool visit_leader(sp_follower *follower) {
    SP_AUTOFREE char *error = NULL;
    follower->visit = (visit){0};
    const int descriptor = sp_socket_connect(follower->address, follower->alarm.heard, &error);
    if (descriptor >= 0) {
        sp_channel channel = sp_channel_open(descriptor);
        converse(follower, &channel, &error);
        sp_channel_close(&channel);
    }
    SP_LOCKED(&follower->lock);
    sp_news *news = &follower->news;
    const bool followed = news->state == SP_FOLLOWING;
    news->state = followed ? SP_LOST : news->state;
    const char *denial = follower->key
                             ? "the key is wrong; use the --join line that the leader printed"
                             : "it needs a key; use the --join line that the leader printed";
    g_strlcpy(news->trouble,
              follower->visit.denied ? denial
              : error                ? error
                                     : "",
              sizeof news->trouble);
    follower->wake();
    return followed;
}

static gpointer follow(gpointer data) {
    sp_follower *follower = data;
    double retry = first_retry;
    do
        retry = visit_leader(follower) ? first_retry : fmin(2 * retry, longest_retry);
    while (await_work(follower, (GPollFD){.fd = -1}, retry));
    return NULL;
}

sp_follower *sp_follower_open(const char *address, const char *key, void (*wake)(void),
                              char **error) {
    sp_bell alarm;
    if (!sp_bell_open(&alarm, error))
        return NULL;
    sp_follower *follower = sp_new(sp_follower, 1);
    *follower = (sp_follower){.address = sp_copy_text(address),
                              .key = sp_copy_text(key),
                              .wake = wake,
                              .alarm = alarm,
                              .epoch = sp_network_clock()};
    g_mutex_init(&follower->lock);
    follower->thread = g_thread_new("follower", follow, follower);
    return follower;
}

void sp_follower_close(sp_follower *follower) {
    sp_bell_ring(&follower->alarm);
    g_thread_join(follower->thread);
    sp_bell_close(&follower->alarm);
    sp_dispose(&follower->news.edition.tape, sp_tape_release);
    g_mutex_clear(&follower->lock);
    free(follower->address);
    free(follower->key);
    free(follower);
}

sp_news sp_follower_news(sp_follower *follower) {
    SP_LOCKED(&follower->lock);
    sp_news news = follower->news;
    if (news.edition.tape)
        sp_tape_share(news.edition.tape);
    news.playhead.stamp += follower->epoch - news.skew.offset;
    return news;
}

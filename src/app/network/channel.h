// Messages over one connection, without ever waiting for it.
#pragma once

#include "app/network/protocol.h"
#include "base/instant.h"

#include <glib.h>

typedef struct sp_channel {
    int descriptor;
    GString *unread, *unsent;
    double heard; // when the last message came, by sp_network_clock
    bool greeted;
} sp_channel;

// Returns false if the message has no place in the conversation.
typedef bool sp_message_handler(const sp_message *message, void *context);

// Seconds, from no particular moment.
static inline double sp_network_clock(void) {
    return (double)sp_wall_microseconds() / G_USEC_PER_SEC;
}

// Takes over the socket, and queues the HELLO.
sp_channel sp_channel_open(int descriptor);
void sp_channel_close(sp_channel *channel);

// Callers bound the queue, by adding to it only while it is empty.
void sp_channel_queue(sp_channel *channel, sp_message message);

GPollFD sp_channel_wait(const sp_channel *channel);

// Sends some of the queue. These two fail, with the reason, when the connection is of no more use.
bool sp_channel_send(sp_channel *channel, char **error);

// Reads some of what has come, and hands on each message after the HELLO. A long silence fails too.
bool sp_channel_receive(sp_channel *channel, sp_message_handler *handler, void *context,
                        char **error);

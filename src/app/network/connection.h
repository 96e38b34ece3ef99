// Messages over one connection, without ever waiting for it.
#pragma once

#include "app/network/protocol.h"
#include "base/instant.h"

#include <glib.h>

typedef struct sp_connection {
    int descriptor;
    GString *unread, *unsent;
    double last_received; // when the last message came, by sp_network_clock
    bool has_hello;
} sp_connection;

// Returns false if the message has no place in the conversation.
typedef bool sp_message_handler(const sp_message *message, void *context);

// Seconds, from no particular moment.
static inline double sp_network_clock(void) {
    return (double)sp_wall_microseconds() / G_USEC_PER_SEC;
}

// Takes over the socket, and queues the HELLO.
sp_connection sp_connection_open(int descriptor);
void sp_connection_close(sp_connection *connection);

// Callers bound the queue, by adding to it only while it is empty.
void sp_connection_queue(sp_connection *connection, sp_message message);

GPollFD sp_connection_wait(const sp_connection *connection);

// Sends some of the queue. These two fail, with the reason, when the connection is of no more use.
bool sp_connection_send(sp_connection *connection, char **error);

// Reads some of what has come, and hands on each message after the HELLO. A long silence fails too.
bool sp_connection_receive(sp_connection *connection, sp_message_handler *handler, void *context,
                           char **error);

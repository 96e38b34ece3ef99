// Messages over one socket, without blocking.
#pragma once

#include "app/network/protocol.h"
#include "app/stopwatch.h"

typedef struct sp_connection {
    int descriptor;
    GString *unread, *unsent;
    double last_received; // when the last message came, by sp_wall_seconds
    bool has_hello;
} sp_connection;

// Returns false if the protocol does not allow the message at this point.
typedef bool sp_message_handler(const sp_message *message, void *context);

// Takes over the socket, and queues the HELLO.
sp_connection sp_connection_open(int descriptor);
void sp_connection_close(sp_connection *connection);

// Callers bound the queue, by adding a message only while the queue is empty.
void sp_connection_queue(sp_connection *connection, sp_message message);

GPollFD sp_connection_wait(const sp_connection *connection);

// Sends part of the queue. Sending and receiving fail when the connection is of no more use.
bool sp_connection_send(sp_connection *connection, char **error);

// Reads the bytes that have arrived, and passes each message after the HELLO to the handler. Fails
// after a long silence.
bool sp_connection_receive(sp_connection *connection, sp_message_handler *handler, void *context,
                           char **error);

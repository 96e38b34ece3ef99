// TCP sockets that never block. An address is [HOST:]PORT, with an IPv6 host in square brackets;
// with no host, it is the loopback. A wait ends early once `cancel` can be read.
#pragma once

#include "base/text_list.h"

#include <stddef.h>

bool sp_address_is_valid(const char *address);

// These give a descriptor, or -1.
int sp_socket_listen(const char *address, char **error);
int sp_socket_accept(int listener);
int sp_socket_connect(const char *address, int cancel, char **error);

// Waits for the first connection that sends something, so that a silent connection or a
// port scan keeps nobody out. Gives -1 if it is cancelled.
int sp_socket_await_sender(int listener, int cancel);

// Where a socket is bound, as HOST:PORT. The caller frees the text.
char *sp_socket_address(int descriptor);

// Whether a socket is bound where only this machine can reach it.
bool sp_socket_is_loopback(int descriptor);

// Each HOST:PORT at which another machine may reach a socket; at least one. Free with
// sp_texts_free.
char **sp_socket_public_addresses(int descriptor);

// Fills memory with bytes that nobody can guess. A failure sets errno.
bool sp_fill_with_secret(void *bytes, size_t length);

// Gives the count, or -1. A peer that has gone raises no signal.
ptrdiff_t sp_socket_send(int descriptor, const void *bytes, size_t length);

// The key that a follower must give to a leader that shares beyond the loopback. In an address it
// follows a slash: HOST:PORT/KEY.
#pragma once

#include "base/slice.h"

// 128 random bits, as hexadecimal digits. NULL on failure. Free it with free.
char *sp_key_create(char **error);

// Whether a text may serve as a key: 16 to 64 letters, digits, '-' and '_'.
bool sp_key_is_valid(const char *text);

// The time that this takes does not tell how much of the key was right.
bool sp_key_matches(const char *key, sp_slice given);

// Ends an address before its key, and gives the key, which stays in the same memory; or NULL.
char *sp_key_split(char *address);

// Serves a trace and its playhead to followers, on a thread of its own.
#pragma once

#include "app/network/protocol.h"

typedef struct sp_leader sp_leader;

// NULL if the address cannot be bound. Followers must send `key`. If `key` is NULL, followers need
// none on the loopback, and on any other address the leader makes a key.
sp_leader *sp_leader_open(const char *address, const char *key, char **error);
void sp_leader_close(sp_leader *leader);

// The bound address as HOST:PORT, with the port that the system assigned.
const char *sp_leader_address(const sp_leader *leader);

// Each HOST:PORT/KEY that --join may take; empty if there is no key. Free with g_strfreev.
char **sp_leader_join_addresses(const sp_leader *leader);

unsigned sp_leader_followers(sp_leader *leader);

// Makes followers start over with this revision. The leader retains the byte log, and picks the id.
void sp_leader_set_trace(sp_leader *leader, sp_trace_revision revision);

// The playhead's stamp is by sp_wall_seconds. A follower that is behind gets only the latest.
void sp_leader_announce(sp_leader *leader, sp_playhead playhead);

// Wakes the leader's thread to send any changes now, rather than at its next timeout.
void sp_leader_wake(sp_leader *leader);

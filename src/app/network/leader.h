// Serves a trace and its playhead to followers, on a thread of its own.
#pragma once

#include "app/network/protocol.h"

typedef struct sp_leader sp_leader;

// NULL if it cannot listen there. Followers must give `key`. If that is NULL, they need none on the
// loopback, and anywhere else the leader makes one.
sp_leader *sp_leader_open(const char *address, const char *key, char **error);
void sp_leader_close(sp_leader *leader);

// As HOST:PORT, with the port that it was given.
const char *sp_leader_address(const sp_leader *leader);

// Each HOST:PORT/KEY that --join may take; none if there is no key. Free them with g_strfreev.
char **sp_leader_join_addresses(const sp_leader *leader);

unsigned sp_leader_followers(sp_leader *leader);

// Followers start over with this. It takes a share of the tape, and picks the id.
void sp_leader_set_trace(sp_leader *leader, sp_trace_revision revision);

// The stamp is by sp_network_clock. A follower that is behind gets only the latest.
void sp_leader_announce(sp_leader *leader, sp_playhead playhead);

// Sends what has been offered, announced or added to the tape. It would go soon in any case.
void sp_leader_wake(sp_leader *leader);

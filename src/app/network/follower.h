// Keeps a connection to a leader, on a thread of its own, and makes it again whenever it is lost.
#pragma once

#include "app/network/playhead.h"
#include "app/network/protocol.h"

typedef struct sp_follower sp_follower;

typedef enum sp_follower_state { SP_CONNECTING, SP_FOLLOWING, SP_LOST } sp_follower_state;

// The latest that is known of the leader.
typedef struct sp_leader_status {
    sp_follower_state state;
    char failure[160]; // why the last connection failed, or ""
    sp_trace_revision revision;
    sp_playhead playhead; // while following; its stamp is by our own sp_network_clock
    sp_skew_estimate skew;
} sp_leader_status;

// `key` may be NULL. `wake` is called on the follower's thread when there is news. NULL on failure.
sp_follower *sp_follower_open(const char *address, const char *key, void (*wake)(void),
                              char **error);
void sp_follower_close(sp_follower *follower);

// The caller gets a share of the edition's tape, if there is one.
sp_leader_status sp_follower_status(sp_follower *follower);

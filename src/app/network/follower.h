// Keeps a connection to a leader, on its own thread, and reconnects after each failure.
#pragma once

#include "app/network/playhead.h"

typedef struct sp_follower sp_follower;

typedef enum sp_follower_state { SP_CONNECTING, SP_FOLLOWING, SP_LOST } sp_follower_state;

typedef struct sp_leader_status {
    sp_follower_state state;
    char failure[160]; // why the last connection failed, or ""
    sp_trace_revision revision;
    sp_playhead playhead; // while following; its stamp is by our own sp_wall_seconds
    sp_skew_estimate skew;
} sp_leader_status;

// `key` may be NULL. `wake` is called on the follower's thread when the status changes. NULL on
// failure.
sp_follower *sp_follower_open(const char *address, const char *key, void (*wake)(void),
                              char **error);
void sp_follower_close(sp_follower *follower);

// The caller must release the revision's byte log, if that is not NULL.
sp_leader_status sp_follower_status(sp_follower *follower);

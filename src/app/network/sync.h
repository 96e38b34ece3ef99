// What --share, --join and --realtime do to the window's playhead, and what the window says of it.
// With none of them, it does nothing. `now` is GLib's monotonic clock, in seconds.
#pragma once

#include "app/options.h"
#include "ui/interface/ui.h"

typedef struct sp_sync sp_sync;

// `wake` ends the window's wait for events, from any thread. NULL on failure.
sp_sync *sp_sync_open(const sp_options *options, void (*wake)(void), char **error);
void sp_sync_close(sp_sync *link);

// The options with which to open a new trace from the leader, once for each; otherwise NULL.
// `reload` says whether it takes the place of one of the same name, or of none.
const sp_options *sp_sync_take_trace(sp_sync *link, bool *reload);

// Says that the window shows another trace. Its tape is needed under --share.
void sp_sync_show_trace(sp_sync *link, const char *name, sp_byte_log *byte_log);

// These go before and after sp_ui_advance. Each says whether it changed what should be shown.
bool sp_sync_prepare(sp_sync *link, sp_ui *ui, double now);
bool sp_sync_update(sp_sync *link, sp_ui *ui, double now);

// Whether the playhead rides an edge that moves with the wall clock.
bool sp_sync_is_moving(const sp_sync *link, const sp_ui *ui);

// Under --stats, prints the time and hash of the frame that was chosen at `now`.
void sp_sync_report(sp_sync *link, const sp_ui *ui, double now);

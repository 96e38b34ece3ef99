// Synchronizes the window's playhead under --share, --join and --realtime, and reports the state of
// the connection. Does nothing without those options. `now` is by sp_wall_seconds.
#pragma once

#include "app/options.h"
#include "ui/interface/ui.h"

typedef struct sp_sync sp_sync;

// `wake` ends the window's wait for events, from any thread. NULL on failure.
sp_sync *sp_sync_open(const sp_options *options, void (*wake)(void), char **error);
void sp_sync_close(sp_sync *sync);

// The options with which to open a new trace from the leader, once for each revision; otherwise
// NULL. `reload` is set if the trace is the first, or replaces a trace of the same name.
const sp_options *sp_sync_take_trace(sp_sync *sync, bool *reload);

// Call this when the window shows another trace. `byte_log` is needed only under --share.
void sp_sync_show_trace(sp_sync *sync, const char *name, sp_byte_log *byte_log);

// Call these before and after sp_ui_advance. Each returns whether the window needs redrawing.
bool sp_sync_prepare(sp_sync *sync, sp_ui *ui, double now);
bool sp_sync_update(sp_sync *sync, sp_ui *ui, double now);

// Whether the playhead is anchored to a live edge that moves with the wall clock.
bool sp_sync_is_moving(const sp_sync *sync, const sp_ui *ui);

// Under --stats, prints the time and hash of the frame that was chosen at `now`.
void sp_sync_report(sp_sync *sync, const sp_ui *ui, double now);

// What --share, --join and --realtime do to the window's playhead, and what the window says of it.
// With none of them, it does nothing. `now` is GLib's monotonic clock, in seconds.
#pragma once

#include "app/options.h"
#include "ui/interface/ui.h"

typedef struct sp_link sp_link;

// `wake` ends the window's wait for events, from any thread. NULL on failure.
sp_link *sp_link_open(const sp_options *options, void (*wake)(void), char **error);
void sp_link_close(sp_link *link);

// The options with which to open a new trace from the leader, once for each; otherwise NULL.
// `reload` says whether it takes the place of one of the same name, or of none.
const sp_options *sp_link_take_trace(sp_link *link, bool *reload);

// Says that the window shows another trace. Its tape is needed under --share.
void sp_link_show_trace(sp_link *link, const char *name, sp_tape *tape);

// These go before and after sp_ui_advance. Each says whether it changed what should be shown.
bool sp_link_prepare(sp_link *link, sp_ui *ui, double now);
bool sp_link_keep_step(sp_link *link, sp_ui *ui, double now);

// Whether the playhead rides an edge that moves with the wall clock.
bool sp_link_is_moving(const sp_link *link, const sp_ui *ui);

// Under --stats, prints the time and hash of the frame that was chosen at `now`.
void sp_link_report(sp_link *link, const sp_ui *ui, double now);

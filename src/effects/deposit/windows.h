// Cuts each feed's time into windows, and sends a volley for each. They grow while nothing changes,
// so that the work follows the statements and the distance moved, and not the time.
#pragma once

#include "effects/deposit/ledger.h"

// Gives a feed a window that ends now, unless it has one.
void sp_windows_wake(sp_ledger *ledger, uint32_t feed);

// Ends those that are due, and opens the next of each.
void sp_windows_turn(sp_ledger *ledger);

// Looks again at when each ends, as the recording has grown.
void sp_windows_review(sp_ledger *ledger);

// For how long one look stands for something that moves at this speed.
double sp_window_of_movement(const sp_scene *scene, double time, double speed);

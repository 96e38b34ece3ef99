// A mass is loose, asleep, riding or dead, and this module makes every change among the four.
// A sleeper rests on a surface or on a lower sleeper, and is checked again whenever that support
// may have gone. A rider has set on a moving surface, and is fixed in the surface's own coordinates
// until the surface stops, goes, tips, drops away or brings the rider up against another surface.
#pragma once

#include "effects/paste/body.h"

// Before a step: wakes or sinks the sleepers that the step disturbs, and dismounts riders.
void sp_paste_wake_disturbed(sp_paste_body *body, const sp_paste_step *step);

// Moves the riders to the step's end.
void sp_paste_move_riders(sp_paste_body *body, const sp_paste_step *step);

// Removes the particles that have sunk, expired or been lost.
void sp_paste_remove_dead(sp_paste_body *body, const sp_paste_step *step);

// After a step: puts the masses that are ready to sleep, or mounts them if their support moves.
void sp_paste_update_sleep(sp_paste_body *body, const sp_paste_step *step);

// Steps a paste, and skips the idle stretches in which all of the paste sleeps.
#pragma once

#include "effects/paste/body.h"

// Takes the next whole step if that step ends by `time`. Returns whether a step was taken.
bool sp_paste_advance(sp_paste_body *body, double time);

// Whether the paste is idle through `time`, so that the present state is also the state then.
bool sp_paste_is_at(const sp_paste_body *body, double time);

// Steps to a time before the next whole step ends. The state is then fit only to be shown.
void sp_paste_partial_step(sp_paste_body *body, double time);

// What a load may overlap as it is picked up and set down, without passing through anything.
#pragma once

#include "clash/watch.h"

// Whether a breach is of a load that only sinks a little into what is under it, or that is leaving
// something that it overlapped when it was picked up, or is taking its own place in its model.
bool sp_is_only_seated(const sp_watch *watch, const sp_breach *breach);

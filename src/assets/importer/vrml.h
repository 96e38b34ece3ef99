// Reads VRML97, and VRML 1.0, through Coin.
#pragma once

#include "assets/draft.h"
#include "assets/reading.h"

// NULL if it is damaged or without surfaces. Coin's state is global, so call it once in a process.
sp_draft *sp_vrml_read(const sp_reading *reading, char **error);

// Turns one simulated grain of dust into what is drawn for it, after Chen, Wegman and Wang.
#pragma once

#include "siteplay/frame.h"

// A grain with an alpha of 1 is a stone.
sp_particle sp_dust_stone(const sp_particle *grain);

// One of `count` puffs that share a grain's cloud and hide as much as it does. Its velocity is the
// distance in metres that it is smeared over, which is longer for a finer grain.
sp_particle sp_dust_puff(const sp_particle *grain, int index, int count);

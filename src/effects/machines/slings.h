// Draws the slings between each hook and its load.
#pragma once

#include "effects/effect.h"
#include "effects/machines/rigging.h"

sp_simulator *sp_create_sling_simulator(sp_resources resources);

// A fluid object drawn as one closed surface.
#pragma once

#include "effects/simulator.h"

sp_simulator *sp_surface_simulator(sp_resources resources);

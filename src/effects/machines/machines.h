// Machines that work out their own joints. Any model with a bundled machine's part names will do.
#pragma once

#include "scene/scene.h"

// The handlers of HOOKTO, DIG and TIP.
void sp_crane_hook_to(sp_call *call);
void sp_excavator_dig(sp_call *call);
void sp_truck_tip(sp_call *call);

// Machines that work out their own joints. Any model that names its joints will do.
#pragma once

#include "scene/scene.h"

// The handlers of HOOKTO, DIG and TIP.
void sp_crane_hook_to(sp_call *call);
void sp_machine_dig(sp_call *call);
void sp_machine_dig_cut(sp_call *call);
void sp_truck_tip(sp_call *call);

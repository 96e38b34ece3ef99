// Machines that work out their own joints. Any model that names its joints will do.
#pragma once

#include "effects/deposit/record.h"

// The handlers of HOOKTO, LIFT, ERECT, DIG and TIP.
void sp_crane_hook_to(sp_call *call);
void sp_crane_lift(sp_call *call);
void sp_crane_erect(sp_call *call);
void sp_machine_dig(sp_call *call);
void sp_machine_dig_cut(sp_call *call);
void sp_truck_tip(sp_call *call);

// A face that a machine has been sent to. With no cut, the dirt is supplied and the ground stays.
typedef struct sp_dig_face {
    sp_vec3 point; // that the bucket goes as near to as it can
    const sp_container_record *cut;
    sp_work_place place;
} sp_dig_face;

// DIG and TIP, for a caller that says how the earthwork's front moves.
void sp_machine_dig_at(sp_call *call, const sp_dig_face *face);
void sp_truck_tip_at(sp_call *call, sp_work_place place);

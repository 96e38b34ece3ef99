// Services: a vehicle pulls into a bay, and is loaded, tips or stands there.
#pragma once

#include "effects/stations/visitor.h"

// The handler of SERVE.
void sp_serve(sp_call *call);

// Ends a visitor's service now, if it has one. To end early by more than rounding is a finding.
void sp_leave_service(sp_scene *scene, sp_visitor *visitor);

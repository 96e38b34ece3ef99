// Where dirt lands that meets nothing on its way to the ground, found without tracers.
#pragma once

#include "effects/deposit/tracers.h"

// Whether a fluid object's particles have no container, surface or sink to meet at a time.
bool sp_falls_freely(const sp_fluid_record *fluid, double time);

// The landing of all that a fluid object emits at a time: the place where its middle particle comes
// down, after the time of the fall. Depends on nothing that is recorded for a later time. The
// container is SP_NO_CONTAINER, or SP_NOWHERE if the fluid object is not placed.
sp_arrival sp_free_fall(const sp_scene *scene, const sp_fluid_record *fluid, const sp_birth *birth,
                        double time);

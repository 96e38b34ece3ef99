// The findings of check --motion about material: spills, shortfalls, streams that miss their
// containers, and trucks that tip a load that they were never given.
#pragma once

#include "effects/deposit/record.h"

// Warns if a FILL asks for more than its container's limit.
void sp_check_fill(const sp_call *call, const sp_container_record *container, double volume);

// Warns if a TRANSFER out of a pond, which ran empty at `time`, has moved less than its volume.
void sp_check_pond_shortfall(sp_scene *scene, const sp_pond_order *order, double moved,
                             double time);

// Reports the findings that depend on resolved volumes. The recording must have ended.
void sp_check_material(sp_scene *scene);

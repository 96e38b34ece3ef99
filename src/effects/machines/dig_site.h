// Where a pass of DIG meets the ground as it now is, and what the pass must leave standing.
#pragma once

#include "effects/machines/dig.h"

// The site of a pass at a point. It lasts as long as the trace.
const sp_dig_site *sp_dig_site_of(const sp_dig_pass *pass, sp_container_record *bucket,
                                  sp_vec3 point);

// Where the bucket goes for a pass at a point: to the face of a heap, or down into a hollow.
sp_vec3 sp_aim_at_point(const sp_dig_pass *pass, sp_vec3 point);

// Where a cut gives way: the nearest ground in the lift in hand, unless the machine stands on it.
sp_vec3 sp_front_for(const sp_dig_pass *pass, const sp_lifted_shape *cut);

// Where the bucket goes for a pass at that front: a bite into the face, and no deeper than the
// lift.
sp_vec3 sp_aim_at_front(const sp_dig_pass *pass, const sp_lifted_shape *cut, sp_vec3 front);

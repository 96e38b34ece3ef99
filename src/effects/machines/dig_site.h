// Where a pass of DIG meets the ground as it now is, and what the pass must leave standing.
#pragma once

#include "effects/machines/dig.h"

// The site of a pass at a point. It lasts as long as the trace.
const sp_dig_site *sp_dig_site_of(const sp_dig_pass *pass, sp_container_record *bucket,
                                  sp_vec3 point);

// Where the bucket goes for a pass at a point: to the face of a heap, or down into a hollow.
sp_vec3 sp_aim_at_point(const sp_dig_pass *pass, sp_vec3 point);

// Where the bucket goes in a cut: to the lift in hand, at a working distance from the machine.
sp_vec3 sp_aim_at_cut(const sp_dig_pass *pass, const sp_lifted_shape *cut);

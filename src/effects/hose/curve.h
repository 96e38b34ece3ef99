// The curve of a hose: catenaries where it hangs, and the ground's own line where it lies.
#pragma once

#include "base/vector.h"
#include "siteplay/frame.h"

enum { SP_HOSE_POINTS = 97 };

typedef struct sp_hose_span {
    sp_vec3 from, to;
    double length; // 0 for a hose that is paid out as needed
    double radius;
} sp_hose_span;

// Points along the hose's middle, from end to end. A hose that is too short is stretched, and
// length that can neither hang nor lie straight makes bends from side to side.
void sp_hang_hose(const sp_hose_span *span, const sp_terrain *terrain,
                  sp_vec3 points[SP_HOSE_POINTS]);

// The distance between two triangles, from the Flexible Collision Library.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Each triangle is three corners. `points` gets the nearest point of each; for triangles that
// cross, both are one point of the crossing.
double sp_triangle_distance(const double first[3][3], const double second[3][3],
                            double points[2][3]);

#ifdef __cplusplus
}
#endif

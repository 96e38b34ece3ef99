#include "clash/triangles.h"

#include <fcl/narrowphase/detail/primitive_shape_algorithm/triangle_distance.h>

// Compiling this one class here spares every command the time to load the whole library.
template class fcl::detail::TriangleDistance<double>;

namespace {

using point = fcl::Vector3d;

point normal_of(const point *triangle) {
    return (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
}

bool is_over(const point *triangle, const point &normal, const point &at) {
    for (int i = 0; i < 3; i++)
        if ((triangle[(i + 1) % 3] - triangle[i]).cross(at - triangle[i]).dot(normal) < 0)
            return false;
    return true;
}

// Finds where an edge of `edges` goes through `face`.
bool pierces(const point *edges, const point *face, point &at) {
    const point normal = normal_of(face);
    for (int i = 0; i < 3; i++) {
        const point &from = edges[i];
        const point &to = edges[(i + 1) % 3];
        const double before = normal.dot(from - face[0]);
        const double after = normal.dot(to - face[0]);
        if (before * after > 0 || before == after)
            continue;
        at = from + (to - from) * (before / (before - after));
        if (is_over(face, normal, at))
            return true;
    }
    return false;
}

// The library gives no point for triangles that cross. In one plane, the smaller's middle serves.
point crossing_of(const point *a, const point *b) {
    point at;
    if (pierces(a, b, at) || pierces(b, a, at))
        return at;
    const point *smaller = normal_of(a).squaredNorm() < normal_of(b).squaredNorm() ? a : b;
    return (smaller[0] + smaller[1] + smaller[2]) / 3;
}

} // namespace

double sp_triangle_distance(const double first[3][3], const double second[3][3],
                            double points[2][3]) {
    const point a[] = {point(first[0]), point(first[1]), point(first[2])};
    const point b[] = {point(second[0]), point(second[1]), point(second[2])};
    point on_a;
    point on_b;
    const double distance = fcl::detail::TriangleDistanced::triDistance(a, b, on_a, on_b);
    if (distance == 0 && on_a != on_b)
        on_a = on_b = crossing_of(a, b);
    point::Map(points[0]) = on_a;
    point::Map(points[1]) = on_b;
    return distance;
}

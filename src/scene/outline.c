// Seen along the home view's right or up axis, the sides of the view are straight lines. So the
// outline is the site's convex hull in those two projections, and its ends along x and z.
#include "scene/outline.h"

#include "base/angles.h"

static const double least_extent = 4;       // metres
static const double tolerance = 1.0 / 2000; // of the site's size

typedef struct quickhull_state {
    sp_outline *outline;
    sp_site_box *boxes;
    sp_vec3 axis; // of the projection
    double slack; // metres that the site may stick out
} quickhull_state;

static sp_vec3 farthest_corner(const sp_site_box *box, sp_vec3 direction) {
    const sp_vec3 along = sp_apply_inverse(&box->half, direction);
    const sp_vec3 signs = {copysign(1, along.x), copysign(1, along.y), copysign(1, along.z)};
    return sp_add(box->centre, sp_apply(&box->half, signs));
}

// Moves the boxes that reach past `limit` along a direction to the front, and counts them.
// `farthest` is set if there are any.
static uint32_t boxes_past(sp_site_box *boxes, uint32_t count, sp_vec3 direction, double limit,
                           sp_vec3 *farthest) {
    uint32_t past = 0;
    double most = limit;
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 along = sp_apply_inverse(&boxes[i].half, direction);
        const double reach =
            sp_dot(boxes[i].centre, direction) + fabs(along.x) + fabs(along.y) + fabs(along.z);
        if (reach > most) {
            most = reach;
            *farthest = farthest_corner(&boxes[i], direction);
        }
        if (reach > limit && past++ != i) {
            const sp_site_box box = boxes[i];
            boxes[i] = boxes[past - 1];
            boxes[past - 1] = box;
        }
    }
    return past;
}

static sp_vec3 add_end(sp_outline *outline, sp_site_boxes *boxes, sp_vec3 direction) {
    sp_vec3 end = outline->low;
    boxes_past(boxes->items, boxes->count, direction, -INFINITY, &end);
    return outline->points[outline->count++] = end;
}

// Adds the hull's corners between two known corners, by quickhull over the first `count` boxes.
static void add_between(const quickhull_state *work, uint32_t count, sp_vec3 from, sp_vec3 to) {
    const sp_vec3 out = sp_normalize(sp_cross(work->axis, sp_subtract(to, from)));
    sp_vec3 corner = from;
    count = boxes_past(work->boxes, count, out, sp_dot(from, out) + work->slack, &corner);
    if (count == 0 || work->outline->count == SP_MOST_OUTLINE_POINTS)
        return;
    work->outline->points[work->outline->count++] = corner;
    add_between(work, count, from, corner);
    add_between(work, count, corner, to);
}

static void find_bounds(sp_outline *outline, const sp_site_boxes *boxes) {
    outline->low = outline->high = boxes->count > 0 ? boxes->items[0].centre : (sp_vec3){0};
    sp_each(box, boxes) {
        const sp_vec3 reach = sp_site_box_reach(box);
        outline->low = sp_vec3_min(outline->low, sp_subtract(box->centre, reach));
        outline->high = sp_vec3_max(outline->high, sp_add(box->centre, reach));
    }
}

// The long way of the site runs across the picture, and a flat site is seen from higher up.
static void choose_side(sp_outline *outline, sp_vec3 size) {
    const sp_sine_cosine bearing = sp_sincos(sp_mix(18, 60, size.z / (size.x + size.z)));
    const sp_sine_cosine rise =
        sp_sincos(sp_mix(30, 16, fmin(2 * size.y / fmax(size.x, size.z), 1)));
    outline->back = (sp_vec3){rise.cosine * bearing.sine, rise.sine, rise.cosine * bearing.cosine};
    outline->right = (sp_vec3){bearing.cosine, 0, -bearing.sine};
}

// A very small site is shown with some ground around it.
static void pad_small_site(const sp_outline *outline, sp_site_boxes *boxes) {
    const sp_vec3 size = sp_subtract(outline->high, outline->low);
    sp_site_box ground = {.centre = sp_vec3_mix(outline->low, outline->high, 0.5),
                          .half = {.x.x = least_extent / 2, .z.z = least_extent / 2}};
    if (fmax(fmax(size.x, size.z), size.y) < least_extent)
        *sp_push(boxes) = ground;
}

void sp_outline_make(sp_outline *outline, sp_site_boxes *boxes) {
    find_bounds(outline, boxes);
    pad_small_site(outline, boxes);
    const sp_vec3 size = sp_vec3_max(sp_subtract(outline->high, outline->low),
                                     (sp_vec3){least_extent, 0, least_extent});
    choose_side(outline, size);
    outline->count = 0;
    const sp_vec3 sides[] = {
        outline->right, sp_cross(outline->back, outline->right), {1, 0, 0}, {0, 0, 1}};
    sp_vec3 ends[4][2];
    for (int i = 0; i < 4; i++) {
        ends[i][0] = add_end(outline, boxes, sp_times(sides[i], -1));
        ends[i][1] = add_end(outline, boxes, sides[i]);
    }
    // Only the half of each hull that faces the eye can touch the sides of the view.
    for (int i = 0; i < 2; i++) {
        const quickhull_state work = {outline, boxes->items, sp_cross(sides[i], outline->back),
                                      tolerance * sp_length(size)};
        add_between(&work, boxes->count, ends[i][0], ends[i][1]);
    }
}

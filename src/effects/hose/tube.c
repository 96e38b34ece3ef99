#include "effects/hose/tube.h"

#include "base/angles.h"
#include "base/macros.h"

enum { LAST = SP_HOSE_POINTS - 1, FIRST_CAP = SP_HOSE_POINTS, LAST_CAP };

static const sp_vertex rubber = {.color = {37, 38, 40, 255}, .roughness = 170, .paint = 255};

// The frame of the next ring, turned from that of the last as little as it can be.
static sp_mat3 next_frame(const sp_mat3 *last, sp_vec3 direction) {
    if (sp_length(direction) == 0)
        return *last;
    const sp_vec3 along = sp_normalize(direction);
    sp_vec3 across = sp_cross(along, last->y);
    if (sp_length(across) < 1e-6)
        across = last->z;
    across = sp_normalize(across);
    return (sp_mat3){along, sp_cross(across, along), across};
}

// A `facing` of 1 or -1 makes the ring of an end's cap.
static void add_ring(sp_tube *tube, int ring, sp_vec3 centre, const sp_mat3 *frame, double radius,
                     double facing) {
    for (int side = 0; side < SP_TUBE_SIDES; side++) {
        const sp_sine_cosine turn = sp_sincos(360.0 * side / SP_TUBE_SIDES);
        const sp_vec3 out = sp_apply(frame, (sp_vec3){0, turn.cosine, turn.sine});
        sp_vertex *vertex = &tube->vertices[ring * SP_TUBE_SIDES + side];
        *vertex = rubber;
        sp_vec3_store_floats(vertex->position, sp_add(centre, sp_times(out, radius)));
        sp_vec3_store_floats(vertex->normal, facing == 0 ? out : sp_times(frame->x, facing));
        for (int axis = 0; axis < 3; axis++) {
            tube->part.low[axis] = fminf(tube->part.low[axis], vertex->position[axis]);
            tube->part.high[axis] = fmaxf(tube->part.high[axis], vertex->position[axis]);
        }
    }
}

static uint32_t *add_triangle(uint32_t *next, uint32_t a, uint32_t b, uint32_t c) {
    *next++ = a;
    *next++ = b;
    *next++ = c;
    return next;
}

static void join_rings(uint32_t *next) {
    for (uint32_t here = 0; here < LAST * SP_TUBE_SIDES; here++) {
        const uint32_t beside = here - here % SP_TUBE_SIDES + (here + 1) % SP_TUBE_SIDES;
        next = add_triangle(next, here, beside, beside + SP_TUBE_SIDES);
        next = add_triangle(next, here, beside + SP_TUBE_SIDES, here + SP_TUBE_SIDES);
    }
    const uint32_t first = FIRST_CAP * SP_TUBE_SIDES;
    const uint32_t last = LAST_CAP * SP_TUBE_SIDES;
    for (uint32_t side = 1; side + 1 < SP_TUBE_SIDES; side++) {
        next = add_triangle(next, first, first + side + 1, first + side);
        next = add_triangle(next, last, last + side, last + side + 1);
    }
}

void sp_make_tube(sp_tube *tube, const sp_vec3 points[SP_HOSE_POINTS], double radius,
                  uint64_t digest) {
    tube->origin = points[0];
    tube->mesh = (sp_mesh){.vertices = tube->vertices,
                           .vertex_count = SP_COUNT_OF(tube->vertices),
                           .indices = tube->indices,
                           .index_count = SP_COUNT_OF(tube->indices),
                           .digest = digest};
    tube->part = (sp_part){.name = "", .parent = -1, .meshes = &tube->mesh, .mesh_count = 1};
    sp_mat3 frame = SP_IDENTITY;
    for (int i = 0; i <= LAST; i++) {
        const sp_vec3 centre = sp_subtract(points[i], tube->origin);
        frame = next_frame(&frame, sp_subtract(points[MIN(i + 1, LAST)], points[MAX(i - 1, 0)]));
        add_ring(tube, i, centre, &frame, radius, 0);
        if (i == 0 || i == LAST)
            add_ring(tube, i == 0 ? FIRST_CAP : LAST_CAP, centre, &frame, radius, i == 0 ? -1 : 1);
    }
    join_rings(tube->indices);
}

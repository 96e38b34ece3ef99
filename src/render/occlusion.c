#include "render/occlusion.h"

typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t quad_bits __attribute__((vector_size(16), aligned(4), may_alias));

// A triangle is taken to be this many pixels larger, as the driver rounds its corners.
static const float rounding = 1.0F / 64;

// Farther from the picture's corner than this many pixels, floats are too coarse for `rounding`.
enum { GUARD_BAND = 16384 };

// From a mesh's frame to the picture. The rows are x and y, with pixels' centres at whole numbers;
// nearness, which is linear across the picture; and the pixel's width, which divides the others.
typedef struct mesh_projection {
    quad columns[4];
    float least_width;        // of a pixel, at the near plane
    float slack, slack_share; // half a pixel's width in nearness: a constant, and a share of it
    float front;              // the sign of a front face's area, or 0 if both sides are drawn
} mesh_projection;

// The first three lanes are the corners.
typedef struct screen_triangle {
    quad x, y, nearness;
    float area; // doubled, and negative if clockwise
    int left, right, bottom, top;
} screen_triangle;

static size_t row_length(const sp_occlusion *occlusion) {
    return (size_t)occlusion->camera.size.width + 3; // the last quad may overhang
}

void sp_occlusion_begin(sp_occlusion *occlusion, const sp_camera *camera, sp_vec3 middle) {
    enum { FARTHEST_BYTE = 0xFE }; // four of these are the float -1.7e38
    occlusion->camera = *camera;
    occlusion->middle = middle;
    occlusion->kept.count = 0;
    const size_t count = row_length(occlusion) * (size_t)camera->size.height;
    sp_reserve(&occlusion->nearness, count);
    memset(occlusion->nearness.items, FARTHEST_BYTE, count * sizeof(float));
}

void sp_occlusion_release(sp_occlusion *occlusion) {
    sp_release(&occlusion->nearness);
    sp_release(&occlusion->kept);
}

// `weight` is 1 for a point and 0 for a direction.
static quad column_for(const sp_camera *camera, sp_vec3 vector, double weight) {
    const double depth = sp_dot(vector, camera->forward);
    const double pixel = camera->pixel_base * weight + camera->pixel_growth * depth;
    return (quad){(float)(sp_dot(vector, camera->right) + pixel * (camera->size.width - 1) / 2),
                  (float)(sp_dot(vector, camera->up) + pixel * (camera->size.height - 1) / 2),
                  (float)(camera->plan ? -depth : weight), (float)pixel};
}

static mesh_projection projection_for(const sp_occlusion *occlusion,
                                      const sp_mesh_instance *instance) {
    const sp_camera *camera = &occlusion->camera;
    const float front = instance->mirrored ? -1 : 1;
    mesh_projection result = {.least_width = (float)(camera->pixel_growth * camera->near),
                              .slack = camera->plan ? 0.5F : 0,
                              .slack_share = (float)camera->pixel_growth / 2,
                              .front = instance->mesh->info.closed ? front : 0};
    const float(*rows)[4] = instance->data.rows;
    for (int i = 0; i < 4; i++) {
        const sp_vec3 column = {rows[0][i], rows[1][i], rows[2][i]};
        result.columns[i] = i < 3 ? column_for(camera, column, 0)
                                  : column_for(camera, sp_subtract(column, occlusion->middle), 1);
    }
    return result;
}

static inline quad project(const mesh_projection *projection, const float at[3]) {
    const quad *columns = projection->columns;
    return columns[0] * at[0] + columns[1] * at[1] + (columns[2] * at[2] + columns[3]);
}

static inline bool any(quad_bits mask) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    const halves both = (halves)mask;
    return (both[0] | both[1]) != 0;
}

static inline quad magnitude(quad values) {
    return (quad)((quad_bits)values & INT32_MAX);
}

static inline float least(quad corners) {
    return MIN(MIN(corners[0], corners[1]), corners[2]);
}

static inline float most(quad corners) {
    return MAX(MAX(corners[0], corners[1]), corners[2]);
}

// Rounds down a coordinate within the guard band.
static inline int whole_below(float value) {
    return (int)((double)value + 2 * GUARD_BAND) - 2 * GUARD_BAND;
}

static inline quad next_corners(quad corners) {
    return (quad){corners[1], corners[2], corners[0], corners[1]};
}

// False if the triangle is cut by the near plane or is too large to judge.
static inline bool place(screen_triangle *triangle, const mesh_projection *projection,
                         const sp_vertex *vertices, const uint32_t corners[3]) {
    const quad a = project(projection, vertices[corners[0]].position);
    const quad b = project(projection, vertices[corners[1]].position);
    const quad c = project(projection, vertices[corners[2]].position);
    const quad width = {a[3], b[3], c[3], a[3]};
    const quad scale = 1 / width;
    const quad x = (quad){a[0], b[0], c[0], a[0]} * scale;
    const quad y = (quad){a[1], b[1], c[1], a[1]} * scale;
    triangle->x = x;
    triangle->y = y;
    triangle->nearness = (quad){a[2], b[2], c[2], a[2]} * scale;
    triangle->area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    return !any(
        ~((width > projection->least_width) & (magnitude(x) + magnitude(y) < (float)GUARD_BAND)));
}

// False if the bounds hold no pixel's centre.
static inline bool bound(screen_triangle *triangle, sp_size size) {
    const int left = whole_below(least(triangle->x) - rounding) + 1;
    const int right = whole_below(most(triangle->x) + rounding);
    const int bottom = whole_below(least(triangle->y) - rounding) + 1;
    const int top = whole_below(most(triangle->y) + rounding);
    triangle->left = MAX(left, 0);
    triangle->right = MIN(right, size.width - 1);
    triangle->bottom = MAX(bottom, 0);
    triangle->top = MIN(top, size.height - 1);
    return MIN(triangle->right - triangle->left, triangle->top - triangle->bottom) >= 0;
}

// Four linear functions of a pixel: three that are positive inside an edge, and the nearness.
typedef struct triangle_planes {
    quad first; // at the bounds' bottom left
    quad per_column, per_row;
} triangle_planes;

static inline triangle_planes planes_of(const screen_triangle *triangle) {
    const float side = copysignf(1, triangle->area);
    const quad x = triangle->x - (float)triangle->left;
    const quad y = triangle->y - (float)triangle->bottom;
    quad per_column = (y - next_corners(y)) * side;
    quad per_row = (next_corners(x) - x) * side;
    quad first =
        (magnitude(per_column) + magnitude(per_row)) * rounding - (per_column * x + per_row * y);
    // An edge's function, over the area, is the weight of the corner across from the edge.
    const quad rise = (triangle->nearness - triangle->nearness[0]) / fabsf(triangle->area);
    per_column[3] = per_column[0] * rise[2] + per_column[2] * rise[1];
    per_row[3] = per_row[0] * rise[2] + per_row[2] * rise[1];
    first[3] = triangle->nearness[0] - per_column[3] * x[0] - per_row[3] * y[0];
    return (triangle_planes){first, per_column, per_row};
}

// Draws a triangle's nearness, and tells whether the triangle is in front anywhere. Each pixel is
// given the benefit of `slack`, and of the slope across `rounding`.
static inline bool draw(sp_occlusion *occlusion, const screen_triangle *triangle, float slack) {
    const triangle_planes planes = planes_of(triangle);
    const quad step = planes.per_column;
    const float doubt = rounding * (fabsf(step[3]) + fabsf(planes.per_row[3]));
    const size_t stride = row_length(occlusion);
    float *row = &occlusion->nearness.items[(size_t)triangle->bottom * stride];
    quad_bits shows = {0};
    for (int y = triangle->bottom; y <= triangle->top; y++, row += stride) {
        const quad start = planes.first + planes.per_row * (float)(y - triangle->bottom);
        quad along = {0, 1, 2, 3};
        for (int x = triangle->left; x <= triangle->right; x += 4, along += 4) {
            const quad_bits inside = ~((quad_bits)(start[0] + step[0] * along) |
                                       (quad_bits)(start[1] + step[1] * along) |
                                       (quad_bits)(start[2] + step[2] * along)) >>
                                     31;
            const quad own = (start[3] - doubt) + step[3] * along;
            const quad before = *(quad *)&row[x];
            const quad_bits nearer = inside & (own > before);
            shows |= inside & ~(own + (slack + 2 * doubt) < before);
            *(quad_bits *)&row[x] = (nearer & (quad_bits)own) | (~nearer & (quad_bits)before);
        }
    }
    return any(shows);
}

static inline bool may_show(sp_occlusion *occlusion, const mesh_projection *projection,
                            const sp_vertex *vertices, const uint32_t corners[3]) {
    screen_triangle triangle;
    if (!place(&triangle, projection, vertices, corners))
        return true;
    if (triangle.area * projection->front < 0 || triangle.area == 0 ||
        !bound(&triangle, occlusion->camera.size))
        return false;
    return draw(occlusion, &triangle,
                projection->slack + projection->slack_share * most(triangle.nearness));
}

void sp_occlusion_add(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                      const sp_lod_level *level) {
    const mesh_projection projection = projection_for(occlusion, instance);
    const sp_mesh *source = instance->mesh->source;
    const uint32_t *all = source->digest ? source->indices : instance->mesh->lod.indices.items;
    sp_reserve(&occlusion->kept, occlusion->kept.count + level->count);
    uint32_t *kept = occlusion->kept.items + occlusion->kept.count;
    for (uint32_t i = level->first; i < level->first + level->count; i += 3) {
        memcpy(kept, &all[i], 3 * sizeof *kept);
        kept += may_show(occlusion, &projection, source->vertices, &all[i]) ? 3 : 0;
    }
    occlusion->kept.count = (uint32_t)(kept - occlusion->kept.items);
}

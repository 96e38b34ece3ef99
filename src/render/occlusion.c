#include "render/occlusion.h"

#include "render/quad.h"

// A triangle is taken to be this many pixels larger, as the driver rounds its corners.
static const float rounding = 1.0F / 64;

// From a mesh's frame to the picture. The rows are x and y, with pixels' centres at whole numbers;
// nearness, which is linear across the picture; and the pixel's width, which divides the others.
typedef struct mesh_projection {
    sp_quad columns[4];
    float least_width;        // of a pixel, at the near plane
    float slack, slack_share; // half a pixel's width in nearness: a constant, and a share of it
    float bias;               // the pixels' worth of slope by which a triangle is set back
    float front;              // the sign of a front face's area, or 0 if both sides are drawn
    bool is_recheck;          // the triangles are drawn already, so the buffer is only read
} mesh_projection;

// The first three lanes are the corners.
typedef struct screen_triangle {
    sp_quad x, y, nearness;
    float area; // doubled, and negative if clockwise
    int left, right, bottom, top;
} screen_triangle;

// Each lane is a triangle.
typedef struct four_triangles {
    sp_quad x[3], y[3], nearness[3], area;
    sp_quad_bits left, right, bottom, top;
    sp_quad_bits can_judge; // it is beyond the near plane, and within the guard band
    sp_quad_bits may_show;  // it faces the eye, and its bounds hold a pixel's centre
} four_triangles;

void sp_occlusion_begin(sp_occlusion *occlusion, const sp_camera *camera, sp_vec3 middle) {
    occlusion->camera = *camera;
    occlusion->middle = middle;
    occlusion->kept.count = 0;
    occlusion->first_row = occlusion->end_row = 0;
    sp_reserve(&occlusion->nearness,
               sp_occlusion_row_length(occlusion) * (size_t)camera->size.height);
}

static float *row_at(const sp_occlusion *occlusion, int row) {
    return &occlusion->nearness.items[(size_t)row * sp_occlusion_row_length(occlusion)];
}

static void clear_rows(const sp_occlusion *occlusion, int first, int end) {
    enum { FARTHEST_BYTE = 0xFE }; // four of these are the float -1.7e38
    memset(row_at(occlusion, first), FARTHEST_BYTE,
           (size_t)(end - first) * sp_occlusion_row_length(occlusion) * sizeof(float));
}

static void add_rows(sp_occlusion *occlusion, int first, int end) {
    if (occlusion->end_row == 0)
        occlusion->first_row = occlusion->end_row = first;
    first = MIN(first, occlusion->first_row);
    end = MAX(end, occlusion->end_row);
    clear_rows(occlusion, first, occlusion->first_row);
    clear_rows(occlusion, occlusion->end_row, end);
    occlusion->first_row = first;
    occlusion->end_row = end;
}

void sp_occlusion_release(sp_occlusion *occlusion) {
    sp_release(&occlusion->nearness);
    sp_release(&occlusion->kept);
}

// `weight` is 1 for a point and 0 for a direction.
static sp_quad column_for(const sp_camera *camera, sp_vec3 vector, double weight) {
    const double depth = sp_dot(vector, camera->forward);
    const double pixel = camera->pixel_base * weight + camera->pixel_growth * depth;
    return (sp_quad){(float)(sp_dot(vector, camera->right) + pixel * (camera->size.width - 1) / 2),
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
                              .bias = rounding,
                              .front = instance->mesh->info.closed ? front : 0};
    const float(*rows)[4] = instance->data.rows;
    for (int i = 0; i < 4; i++) {
        const sp_vec3 column = {rows[0][i], rows[1][i], rows[2][i]};
        result.columns[i] = i < 3 ? column_for(camera, column, 0)
                                  : column_for(camera, sp_subtract(column, occlusion->middle), 1);
    }
    return result;
}

static inline sp_quad magnitude(sp_quad values) {
    return (sp_quad)((sp_quad_bits)values & INT32_MAX);
}

static inline sp_quad next_corners(sp_quad corners) {
    return (sp_quad){corners[1], corners[2], corners[0], corners[1]};
}

static inline sp_quad apply_row(const mesh_projection *projection, int row, const sp_quad at[3]) {
    const sp_quad *columns = projection->columns;
    return columns[0][row] * at[0] + columns[1][row] * at[1] +
           (columns[2][row] * at[2] + columns[3][row]);
}

// Places one corner of each of the four triangles at `indices`.
static inline void place_corner(four_triangles *four, const mesh_projection *projection,
                                const sp_vertex *vertices, const uint32_t indices[12], int corner) {
    const float *a = vertices[indices[corner]].position;
    const float *b = vertices[indices[3 + corner]].position;
    const float *c = vertices[indices[6 + corner]].position;
    const float *d = vertices[indices[9 + corner]].position;
    const sp_quad at[3] = {
        {a[0], b[0], c[0], d[0]}, {a[1], b[1], c[1], d[1]}, {a[2], b[2], c[2], d[2]}};
    const sp_quad width = apply_row(projection, 3, at);
    const sp_quad scale = 1 / width;
    four->x[corner] = apply_row(projection, 0, at) * scale;
    four->y[corner] = apply_row(projection, 1, at) * scale;
    four->nearness[corner] = apply_row(projection, 2, at) * scale;
    four->can_judge &=
        (width > projection->least_width) &
        (magnitude(four->x[corner]) + magnitude(four->y[corner]) < (float)SP_GUARD_BAND);
}

// Finds the first and the last pixel's centre that the corners span, along an axis of the picture.
static inline void span(const sp_quad corners[3], int pixels, sp_quad_bits *first,
                        sp_quad_bits *last) {
    const sp_quad low =
        sp_quad_min(sp_quad_min(corners[0], corners[1]), corners[2]) + (1 - rounding);
    const sp_quad high =
        sp_quad_max(sp_quad_max(corners[0], corners[1]), corners[2]) + (1 + rounding);
    const sp_quad end = sp_quad_of((float)pixels);
    *first =
        __builtin_convertvector(sp_quad_min(sp_quad_max(low, sp_quad_of(0)), end), sp_quad_bits);
    *last =
        __builtin_convertvector(sp_quad_min(sp_quad_max(high, sp_quad_of(0)), end), sp_quad_bits) -
        1;
}

static inline void place(four_triangles *four, const mesh_projection *projection,
                         const sp_vertex *vertices, const uint32_t indices[12], sp_size size) {
    four->can_judge = ~(sp_quad_bits){0};
    for (int corner = 0; corner < 3; corner++)
        place_corner(four, projection, vertices, indices, corner);
    const sp_quad *x = four->x;
    const sp_quad *y = four->y;
    four->area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    span(x, size.width, &four->left, &four->right);
    span(y, size.height, &four->bottom, &four->top);
    four->may_show = (four->area * projection->front >= 0) & (four->area != 0) &
                     (four->left <= four->right) & (four->bottom <= four->top);
}

static inline sp_quad corners_of(const sp_quad corners[3], int lane) {
    return (sp_quad){corners[0][lane], corners[1][lane], corners[2][lane], corners[0][lane]};
}

static inline screen_triangle triangle_in(const four_triangles *four, int lane) {
    return (screen_triangle){corners_of(four->x, lane),
                             corners_of(four->y, lane),
                             corners_of(four->nearness, lane),
                             four->area[lane],
                             four->left[lane],
                             four->right[lane],
                             four->bottom[lane],
                             four->top[lane]};
}

// Four linear functions of a pixel: three that are positive inside an edge, and the nearness.
typedef struct triangle_planes {
    sp_quad first; // at the bounds' bottom left
    sp_quad per_column, per_row;
} triangle_planes;

static inline triangle_planes planes_of(const screen_triangle *triangle) {
    const float side = copysignf(1, triangle->area);
    const sp_quad x = triangle->x - (float)triangle->left;
    const sp_quad y = triangle->y - (float)triangle->bottom;
    sp_quad per_column = (y - next_corners(y)) * side;
    sp_quad per_row = (next_corners(x) - x) * side;
    sp_quad first =
        (magnitude(per_column) + magnitude(per_row)) * rounding - (per_column * x + per_row * y);
    // An edge's function, over the area, is the weight of the corner across from the edge.
    const sp_quad rise = (triangle->nearness - triangle->nearness[0]) / fabsf(triangle->area);
    per_column[3] = per_column[0] * rise[2] + per_column[2] * rise[1];
    per_row[3] = per_row[0] * rise[2] + per_row[2] * rise[1];
    first[3] = triangle->nearness[0] - per_column[3] * x[0] - per_row[3] * y[0];
    return (triangle_planes){first, per_column, per_row};
}

// Draws a triangle's nearness, and tells whether the triangle is in front anywhere. Each pixel is
// given the benefit of the slack, and of the slope across `rounding`.
__attribute__((always_inline)) static inline bool draw(const sp_occlusion *occlusion,
                                                       const screen_triangle *triangle,
                                                       const mesh_projection *projection,
                                                       bool is_recheck) {
    const triangle_planes planes = planes_of(triangle);
    const sp_quad step = planes.per_column;
    const float doubt = projection->bias * MAX(fabsf(step[3]), fabsf(planes.per_row[3]));
    const float slack =
        projection->slack + projection->slack_share * triangle->nearness[0] + 3 * doubt;
    const size_t stride = sp_occlusion_row_length(occlusion);
    float *row = row_at(occlusion, triangle->bottom);
    sp_quad_bits shows = {0};
    for (int y = triangle->bottom; y <= triangle->top; y++, row += stride) {
        const sp_quad start = planes.first + planes.per_row * (float)(y - triangle->bottom);
        sp_quad along = {0, 1, 2, 3};
        for (int x = triangle->left; x <= triangle->right; x += 4, along += 4) {
            const sp_quad_bits inside = ~((sp_quad_bits)(start[0] + step[0] * along) |
                                          (sp_quad_bits)(start[1] + step[1] * along) |
                                          (sp_quad_bits)(start[2] + step[2] * along)) >>
                                        31;
            const sp_quad own = (start[3] - doubt) + step[3] * along;
            const sp_quad before = *(sp_quad *)&row[x];
            shows |= inside & ~(own + slack < before);
            if (!is_recheck)
                *(sp_quad *)&row[x] = sp_quad_choose(inside & (own > before), own, before);
        }
        if (is_recheck && sp_quad_any(shows))
            break;
    }
    return sp_quad_any(shows);
}

// Draws a triangle, and tells whether the driver must draw it too.
static inline bool judge(sp_occlusion *occlusion, const mesh_projection *projection,
                         const four_triangles *four, int lane) {
    if (!four->can_judge[lane])
        return true;
    const screen_triangle triangle = triangle_in(four, lane);
    if (projection->is_recheck)
        return draw(occlusion, &triangle, projection, true);
    if (triangle.bottom < occlusion->first_row || triangle.top >= occlusion->end_row)
        add_rows(occlusion, triangle.bottom, triangle.top + 1);
    return draw(occlusion, &triangle, projection, false);
}

typedef struct triangle_list {
    const sp_vertex *vertices;
    const uint32_t *indices;
    uint32_t count;
} triangle_list;

// `kept` may be the list's own indices. Gives how many indices are kept.
static uint32_t draw_list(sp_occlusion *occlusion, const mesh_projection *projection,
                          triangle_list list, uint32_t *kept) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < list.count; first += 12) {
        uint32_t indices[12];
        for (uint32_t i = 0; i < 12; i++)
            indices[i] = list.indices[MIN(first + i, list.count - 1)];
        four_triangles four;
        place(&four, projection, list.vertices, indices, occlusion->camera.size);
        const sp_quad_bits is_real =
            (sp_quad_bits){0, 3, 6, 9} < (int32_t)MIN(list.count - first, 12);
        const sp_quad_bits bits =
            (four.may_show | ~four.can_judge) & is_real & (sp_quad_bits){1, 2, 4, 8};
        for (unsigned lanes = (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]); lanes;
             lanes &= lanes - 1) {
            const int lane = __builtin_ctz(lanes);
            memcpy(&kept[count], &indices[(size_t)lane * 3], 3 * sizeof *kept);
            count += judge(occlusion, projection, &four, lane) ? 3 : 0;
        }
    }
    return count;
}

static triangle_list list_of(const sp_gpu_mesh *mesh, const sp_lod_level *level) {
    const uint32_t *indices = mesh->digest ? mesh->source->indices : mesh->lod.indices.items;
    return (triangle_list){mesh->source->vertices, indices + level->first, level->count};
}

static sp_kept_range append(sp_occlusion *occlusion, const mesh_projection *projection,
                            triangle_list list) {
    const uint32_t first = occlusion->kept.count;
    sp_reserve(&occlusion->kept, first + list.count);
    const uint32_t count = draw_list(occlusion, projection, list, occlusion->kept.items + first);
    occlusion->kept.count += count;
    return (sp_kept_range){first, count};
}

// Whether what is drawn already hides the whole of a mesh's box.
static bool hides_box(const sp_occlusion *occlusion, const mesh_projection *projection,
                      const sp_mesh_info *info) {
    sp_quad low = sp_quad_of(INFINITY);
    sp_quad high = -low;
    for (int corner = 0; corner < 8; corner++) {
        sp_quad at = projection->columns[3];
        for (int i = 0; i < 3; i++)
            at += projection->columns[i] *
                  (info->centre[i] + (corner >> i & 1 ? info->half_size[i] : -info->half_size[i]));
        if (!(at[3] > projection->least_width))
            return false;
        low = sp_quad_min(at / at[3], low);
        high = sp_quad_max(at / at[3], high);
    }
    const float last_column = (float)occlusion->camera.size.width - 1;
    if (!(low[1] >= (float)occlusion->first_row && high[1] + 1 < (float)occlusion->end_row))
        return false;
    const int left = (int)CLAMP(low[0], 0, last_column);
    const int right = (int)CLAMP(high[0] + 1, 0, last_column);
    const float nearest = high[2] + projection->slack + projection->slack_share * high[2];
    for (int y = (int)low[1]; y <= (int)high[1] + 1; y++)
        if (!sp_all_above(row_at(occlusion, y) + left, right + 1 - left, 1, nearest))
            return false;
    return true;
}

sp_kept_range sp_occlusion_add(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                               const sp_lod_level *level) {
    const mesh_projection projection = projection_for(occlusion, instance);
    if (hides_box(occlusion, &projection, &instance->mesh->info))
        return (sp_kept_range){0};
    return append(occlusion, &projection, list_of(instance->mesh, level));
}

sp_kept_range sp_occlusion_recheck(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                                   sp_kept_range kept) {
    mesh_projection projection = projection_for(occlusion, instance);
    projection.is_recheck = true;
    uint32_t *indices = occlusion->kept.items + kept.first;
    const triangle_list list = {instance->mesh->source->vertices, indices, kept.count};
    return (sp_kept_range){kept.first, draw_list(occlusion, &projection, list, indices)};
}

void sp_occlusion_add_caster(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                             const sp_lod_level *level) {
    mesh_projection projection = projection_for(occlusion, instance);
    projection.bias = SP_CASTER_SLOPE_BIAS;
    append(occlusion, &projection, list_of(instance->mesh, level));
}

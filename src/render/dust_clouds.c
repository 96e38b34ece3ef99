#include "render/dust_clouds.h"

#include "siteplay/demolition.h"

enum { GRID_SIDE = 96, MAX_OCCLUDERS = 300 };

// In radii: the reach of a puff's lumps, and the edge of a puff where its lumps are sunken.
static const float reach = 1.3F, least_edge = 0.98F;

// The transmittance of the puffs so far, in each cell of a grid over the picture.
typedef float transmittance_grid[GRID_SIDE][GRID_SIDE];

// A puff projected on the picture, in cells of the transmittance grid.
typedef struct screen_ellipse {
    float centre[2], radius[2];
} screen_ellipse;

// The first cell along each axis, and the cell after the last.
typedef struct cell_bounds {
    int low[2], high[2];
} cell_bounds;

static const sp_vertex_attribute puff_fields[] = {
    {4, GL_FLOAT, offsetof(sp_cloud_puff, position)},
    {4, GL_FLOAT, offsetof(sp_cloud_puff, color)},
    {2, GL_FLOAT, offsetof(sp_cloud_puff, variety)},
    {4, GL_FLOAT, offsetof(sp_cloud_puff, visible)},
};

static const sp_vertex_layout puff_layout = {SP_LAYOUT(sp_cloud_puff, puff_fields),
                                             .per_instance = true};

void sp_dust_clouds_init(sp_dust_clouds *clouds) {
    sp_tiles_init(&clouds->covered);
    clouds->array = sp_vertex_array_create(&puff_layout);
}

void sp_dust_clouds_release(sp_dust_clouds *clouds) {
    sp_vertex_array_release(&clouds->array);
    sp_tiles_release(&clouds->covered);
    sp_order_release(&clouds->order);
    sp_release(&clouds->all);
    sp_release(&clouds->occluders);
    sp_release(&clouds->shown);
}

static float depth_of(const sp_cloud_puff *puff, const sp_camera *camera) {
    return (float)sp_dot(sp_vec3_widen(puff->position), camera->forward);
}

// A puff that the eye is about to enter fades away.
static void add_puff(sp_dust_clouds *clouds, const sp_camera *camera, const sp_particle *particle,
                     sp_vec3 origin) {
    const sp_vec3 centre = sp_add(origin, sp_vec3_widen(particle->position));
    sp_cloud_puff *puff = sp_push(&clouds->all);
    *puff = (sp_cloud_puff){.radius = particle->size / 2, .variety = particle->variety};
    sp_vec3_store_floats(puff->position, centre);
    memcpy(puff->color, particle->color, sizeof puff->color);
    const float depth = depth_of(puff, camera);
    puff->color[3] *= camera->plan ? 1 : CLAMP(depth / puff->radius - 0.5F, 0.0F, 1.0F);
    if (puff->color[3] > 0.004F && sp_camera_sees(camera, centre, reach * puff->radius))
        *sp_push(&clouds->order.entries) =
            (sp_draw_key){sp_key_for_depth(depth), clouds->all.count - 1};
}

static void add_cloud(sp_dust_clouds *clouds, const sp_draw_context *context,
                      const sp_fluid *cloud) {
    for (size_t i = 0; i < cloud->batch_count && cloud->visible; i++) {
        const sp_batch *batch = &cloud->batches[i];
        const sp_vec3 origin = sp_from_eye(context, batch->origin);
        for (size_t j = 0; j < batch->count; j++)
            if (batch->particles[j].size > 0)
                add_puff(clouds, &context->camera, &batch->particles[j], origin);
    }
}

static screen_ellipse ellipse_of(const sp_cloud_puff *puff, const sp_camera *camera) {
    const sp_vec3 at = sp_vec3_widen(puff->position);
    const double cells = GRID_SIDE / sp_camera_pixel(camera, depth_of(puff, camera));
    const double across = cells / camera->size.width;
    const double up = cells / camera->size.height;
    return (screen_ellipse){{(float)(GRID_SIDE / 2.0 + sp_dot(at, camera->right) * across),
                             (float)(GRID_SIDE / 2.0 + sp_dot(at, camera->up) * up)},
                            {(float)(puff->radius * across), (float)(puff->radius * up)}};
}

static float edge_of(const screen_ellipse *shape, int axis, float side) {
    return CLAMP(shape->centre[axis] + side * reach * shape->radius[axis], 0.0F, GRID_SIDE);
}

// A puff's alpha at a squared distance from its centre, in radii: no more than dust_cloud.frag's.
static float alpha_at(float square, float alpha) {
    const float softness = 0.75F - 0.53F * CLAMP((alpha - 0.25F) / 0.65F, 0.0F, 1.0F);
    const float inside = CLAMP((least_edge - sqrtf(square)) / softness, 0.0F, 1.0F);
    return 0.95F * alpha * inside * inside * (3 - 2 * inside);
}

// Dims the cells under a puff, and gives the bounds of those that were still clear.
static cell_bounds attenuate(transmittance_grid grid, const screen_ellipse *shape, float alpha) {
    cell_bounds clear = {{GRID_SIDE, GRID_SIDE}, {0, 0}};
    const float left = edge_of(shape, 0, -1);
    const float right = edge_of(shape, 0, 1);
    for (int y = (int)edge_of(shape, 1, -1); (float)y < edge_of(shape, 1, 1); y++) {
        const float up = (fabsf((float)y + 0.5F - shape->centre[1]) + 0.25F) / shape->radius[1];
        for (int x = (int)left; (float)x < right; x++) {
            if (grid[y][x] < 0.015F)
                continue;
            const float across =
                (fabsf((float)x + 0.5F - shape->centre[0]) + 0.25F) / shape->radius[0];
            clear = (cell_bounds){{MIN(clear.low[0], x), MIN(clear.low[1], y)},
                                  {MAX(clear.high[0], x + 1), y + 1}};
            grid[y][x] *= 1 - alpha_at(across * across + up * up, alpha);
        }
    }
    return clear;
}

// Cuts a puff's quad down to the clear cells, and gives the share of the picture that is left.
static float crop(sp_cloud_puff *puff, const screen_ellipse *shape, cell_bounds clear) {
    float area = 1;
    for (int axis = 0; axis < 2; axis++) {
        const float low = MAX((float)clear.low[axis], edge_of(shape, axis, -1));
        const float high = MIN((float)clear.high[axis], edge_of(shape, axis, 1));
        puff->visible[axis] = (low - shape->centre[axis]) / shape->radius[axis];
        puff->visible[2 + axis] = (high - shape->centre[axis]) / shape->radius[axis];
        area *= (high - low) / GRID_SIDE;
    }
    return area;
}

static void cull_hidden(sp_dust_clouds *clouds, const sp_camera *camera) {
    transmittance_grid grid;
    for (int i = 0; i < GRID_SIDE * GRID_SIDE; i++)
        grid[i / GRID_SIDE][i % GRID_SIDE] = 1;
    const uint32_t count = clouds->order.entries.count;
    uint32_t first = count;
    sp_reserve(&clouds->shown, count);
    for (uint32_t i = count; i-- > 0;) {
        const sp_cloud_puff *puff = &clouds->all.items[clouds->order.entries.items[i].index];
        const screen_ellipse shape = ellipse_of(puff, camera);
        const cell_bounds clear = attenuate(grid, &shape, puff->color[3]);
        if (clear.high[0] == 0)
            continue;
        clouds->shown.items[--first] = *puff;
        clouds->area += crop(&clouds->shown.items[first], &shape, clear);
    }
    clouds->shown.count = count - first;
    memmove(clouds->shown.items, clouds->shown.items + first,
            (count - first) * sizeof(sp_cloud_puff));
}

// The sum of the alphas of the puffs between `puff` and the sun, each weighted by how directly it
// blocks the ray.
static float dust_toward_sun(const sp_dust_clouds *clouds, const sp_cloud_puff *puff) {
    float sum = 0;
    const sp_vec3 sun = sp_sun_direction();
    sp_each(other, &clouds->occluders) {
        const sp_vec3 apart =
            sp_times(sp_subtract(sp_vec3_widen(other->position), sp_vec3_widen(puff->position)),
                     1 / other->radius);
        const double along = sp_dot(apart, sun);
        const double square = 1 - (sp_dot(apart, apart) - along * along) / 2;
        sum += other->color[3] * (float)(MAX(square, 0) * CLAMP(along - 0.6, 0, 1));
    }
    return sum;
}

// A cloud scatters much light onward, so sunlight dims slowly with depth and never reaches zero.
static void shade(sp_dust_clouds *clouds) {
    const float share = MIN((float)MAX_OCCLUDERS / (float)clouds->all.count, 1.0F);
    clouds->occluders.count = 0;
    sp_each(puff, &clouds->all) {
        if (puff->variety <= share && clouds->occluders.count < 2 * MAX_OCCLUDERS)
            *sp_push(&clouds->occluders) = *puff;
    }
    sp_each(puff, &clouds->shown) puff->sunlight =
        0.25F + 0.75F / (1 + 0.2F * dust_toward_sun(clouds, puff) / share);
}

static void project_shadow(sp_cloud_puff *puff, const sp_draw_context *context) {
    const sp_vec3 eye = context->camera.eye;
    const sp_vec3 centre = sp_add(eye, sp_vec3_widen(puff->position));
    const sp_terrain *terrain = context->frame->terrain;
    const double rise =
        MAX(centre.y - sp_terrain_height(terrain, centre.x, centre.z), 0) / SP_SUN_Y;
    sp_vec3 shadow = {centre.x - SP_SUN_X * rise, 0, centre.z - SP_SUN_Z * rise};
    shadow.y = sp_terrain_height(terrain, shadow.x, shadow.z);
    sp_vec3_store_floats(puff->position, sp_subtract(shadow, eye));
    puff->radius *= 1.8F;
}

void sp_dust_clouds_gather(sp_dust_clouds *clouds, const sp_draw_context *context) {
    const sp_demolitions *demolitions = context->frame->demolitions;
    clouds->all.count = clouds->shown.count = clouds->order.entries.count = 0;
    clouds->area = 0;
    for (size_t i = 0; demolitions && i < demolitions->cloud_count; i++)
        add_cloud(clouds, context, &demolitions->clouds[i]);
    if (clouds->order.entries.count == 0)
        return;
    sp_order_sort(&clouds->order);
    cull_hidden(clouds, &context->camera);
    if (clouds->shown.count == 0)
        return;
    shade(clouds);
    sp_each(puff, &clouds->occluders) project_shadow(puff, context);
    clouds->depth = depth_of(&clouds->shown.items[clouds->shown.count / 2], &context->camera);
}

static void mark_covered(sp_dust_clouds *clouds, const sp_camera *camera) {
    sp_tiles_reset(&clouds->covered, camera->size);
    sp_each(puff, &clouds->shown) {
        const double half = reach * puff->radius;
        const sp_culling_box square = {sp_vec3_widen(puff->position),
                                       {sp_times(camera->right, half), sp_times(camera->up, half)}};
        sp_tiles_mark(&clouds->covered, camera, &square, 0);
    }
    sp_each(shadow, &clouds->occluders) {
        const sp_culling_box square = {sp_vec3_widen(shadow->position),
                                       {{shadow->radius, 0, 0}, {0, 0, shadow->radius}}};
        sp_tiles_mark(&clouds->covered, camera, &square, 0);
    }
}

static void draw_quads(const sp_dust_clouds *clouds, GLuint program, sp_size size,
                       const sp_cloud_puff *quads, uint32_t count) {
    glUniform2f(glGetUniformLocation(program, "layer_size"), (float)size.width, (float)size.height);
    sp_vertex_array_stream(&clouds->array, quads, count * sizeof *quads);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

void sp_dust_clouds_draw(sp_dust_clouds *clouds, const sp_draw_context *context,
                         const sp_render_targets *targets) {
    const float scale = CLAMP(sqrtf(context->preset->cloud_budget / clouds->area), 0.125F, 1.0F);
    const sp_size size = {(int)ceilf(scale * (float)targets->size.width),
                          (int)ceilf(scale * (float)targets->size.height)};
    sp_targets_begin_layer(targets, size);
    glBlendEquation(GL_MAX); // shadows that overlap are no darker
    draw_quads(clouds, sp_programs_use(context->programs, SP_PROGRAM_CLOUD_SHADOW), size,
               clouds->occluders.items, clouds->occluders.count);
    glBlendEquation(GL_FUNC_ADD);
    draw_quads(clouds, sp_programs_use(context->programs, SP_PROGRAM_CLOUD), size,
               clouds->shown.items, clouds->shown.count);
    mark_covered(clouds, &context->camera);
    sp_targets_end_layer(targets, size, context->programs, &clouds->covered);
}

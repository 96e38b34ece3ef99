#include "render/billows.h"

#include "render/gpu.h"
#include "render/scene.h"
#include "siteplay/demolition.h"

enum { VEIL_SIDE = 48, MOST_SHADING = 300 };

// In radii: how far a puff's lumps reach, as in billow.vert, and how far it is sure to be solid.
static const float reach = 1.3F, core = 0.6F;

// How much light gets through the puffs so far, in each cell of a grid over the picture.
typedef float veil[VEIL_SIDE][VEIL_SIDE];

// A puff as the picture shows it, in cells of that grid.
typedef struct oval {
    float centre[2], radius[2];
} oval;

static const sp_attribute billow_fields[] = {
    {4, GL_FLOAT, offsetof(sp_billow, position)},
    {4, GL_FLOAT, offsetof(sp_billow, color)},
    {2, GL_FLOAT, offsetof(sp_billow, variety)},
};

static const sp_layout billow_layout = {.attributes = billow_fields,
                                        .count = SP_COUNT_OF(billow_fields),
                                        .stride = sizeof(sp_billow),
                                        .per_instance = true};

void sp_billows_init(sp_billows *billows) {
    sp_tiles_init(&billows->covered);
    glGenVertexArrays(1, &billows->vertex_array);
    glGenBuffers(1, &billows->buffer);
    glBindVertexArray(billows->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, billows->buffer);
    sp_layout_apply(&billow_layout, 0);
}

void sp_billows_release(sp_billows *billows) {
    glDeleteBuffers(1, &billows->buffer);
    glDeleteVertexArrays(1, &billows->vertex_array);
    sp_tiles_release(&billows->covered);
    sp_order_release(&billows->order);
    sp_release(&billows->all);
    sp_release(&billows->shading);
    sp_release(&billows->shown);
}

static float depth_of(const sp_billow *billow, const sp_camera *camera) {
    return (float)sp_dot(sp_vec3_widen(billow->position), camera->forward);
}

// One that the eye is about to enter fades away.
static void add_puff(sp_billows *billows, const sp_camera *camera, const sp_particle *puff,
                     sp_vec3 origin) {
    const sp_vec3 centre = sp_add(origin, sp_vec3_widen(puff->position));
    sp_billow *billow = sp_push(&billows->all);
    *billow = (sp_billow){.radius = puff->size / 2, .variety = puff->variety};
    sp_vec3_store_floats(billow->position, centre);
    memcpy(billow->color, puff->color, sizeof billow->color);
    const float depth = depth_of(billow, camera);
    billow->color[3] *= camera->plan ? 1 : CLAMP(depth / billow->radius - 0.5F, 0.0F, 1.0F);
    if (billow->color[3] > 0.004F && sp_camera_sees(camera, centre, reach * billow->radius))
        *sp_push(&billows->order.entries) =
            (sp_ranked){sp_key_for_depth(depth), billows->all.count - 1};
}

static void add_cloud(sp_billows *billows, const sp_drawing *drawing, const sp_fluid *cloud) {
    for (size_t i = 0; i < cloud->batch_count && cloud->visible; i++) {
        const sp_batch *batch = &cloud->batches[i];
        const sp_vec3 origin = sp_from_eye(drawing, batch->origin);
        for (size_t j = 0; j < batch->count; j++)
            if (batch->particles[j].size > 0)
                add_puff(billows, &drawing->camera, &batch->particles[j], origin);
    }
}

static oval oval_of(const sp_billow *billow, const sp_camera *camera) {
    const sp_vec3 at = sp_vec3_widen(billow->position);
    const double cells = VEIL_SIDE / sp_camera_pixel(camera, depth_of(billow, camera));
    const double across = cells / camera->size.width;
    const double up = cells / camera->size.height;
    return (oval){{(float)(VEIL_SIDE / 2.0 + sp_dot(at, camera->right) * across),
                   (float)(VEIL_SIDE / 2.0 + sp_dot(at, camera->up) * up)},
                  {(float)(billow->radius * across), (float)(billow->radius * up)}};
}

static float edge_of(const oval *shape, int axis, float side) {
    return CLAMP(shape->centre[axis] + side * reach * shape->radius[axis], 0.0F, VEIL_SIDE);
}

// Dims the cells that its core covers, and says whether any that it touches still let light by.
static bool draw_veil(veil clear, const oval *shape, float alpha) {
    bool shows = false;
    for (int y = (int)edge_of(shape, 1, -1); (float)y < edge_of(shape, 1, 1); y++) {
        for (int x = (int)edge_of(shape, 0, -1); (float)x < edge_of(shape, 0, 1); x++) {
            const float across =
                (fabsf((float)x + 0.5F - shape->centre[0]) + 0.5F) / shape->radius[0];
            const float up = (fabsf((float)y + 0.5F - shape->centre[1]) + 0.5F) / shape->radius[1];
            shows |= clear[y][x] > 0.02F;
            clear[y][x] *= across * across + up * up < core * core ? 1 - 0.8F * alpha : 1;
        }
    }
    return shows;
}

static void drop_hidden(sp_billows *billows, const sp_camera *camera) {
    veil clear;
    for (int i = 0; i < VEIL_SIDE * VEIL_SIDE; i++)
        clear[i / VEIL_SIDE][i % VEIL_SIDE] = 1;
    const uint32_t count = billows->order.entries.count;
    uint32_t first = count;
    sp_reserve(&billows->shown, count);
    for (uint32_t i = count; i-- > 0;) {
        const sp_billow *billow = &billows->all.items[billows->order.entries.items[i].index];
        const oval shape = oval_of(billow, camera);
        if (!draw_veil(clear, &shape, billow->color[3]))
            continue;
        billows->shown.items[--first] = *billow;
        billows->area += (edge_of(&shape, 0, 1) - edge_of(&shape, 0, -1)) *
                         (edge_of(&shape, 1, 1) - edge_of(&shape, 1, -1)) / (VEIL_SIDE * VEIL_SIDE);
    }
    billows->shown.count = count - first;
    memmove(billows->shown.items, billows->shown.items + first,
            (count - first) * sizeof(sp_billow));
}

// The sum of the alphas of the puffs between this one and the sun, each weighed by how squarely it
// is in the way.
static float dust_toward_sun(const sp_billows *billows, const sp_billow *billow) {
    float sum = 0;
    const sp_vec3 sun = sp_sun_direction();
    sp_each(other, &billows->shading) {
        const sp_vec3 apart =
            sp_times(sp_subtract(sp_vec3_widen(other->position), sp_vec3_widen(billow->position)),
                     1 / other->radius);
        const double along = sp_dot(apart, sun);
        const double square = 1 - (sp_dot(apart, apart) - along * along) / 2;
        sum += other->color[3] * (float)(MAX(square, 0) * CLAMP(along - 0.6, 0, 1));
    }
    return sum;
}

// Much light is scattered on through a cloud, so it dims slowly and never goes out.
static void shade(sp_billows *billows) {
    const float share = MIN((float)MOST_SHADING / (float)billows->all.count, 1.0F);
    billows->shading.count = 0;
    sp_each(billow, &billows->all) {
        if (billow->variety <= share && billows->shading.count < 2 * MOST_SHADING)
            *sp_push(&billows->shading) = *billow;
    }
    sp_each(billow, &billows->shown) billow->sunlight =
        0.25F + 0.75F / (1 + 0.2F * dust_toward_sun(billows, billow) / share);
}

static void lay_shadow(sp_billow *billow, const sp_drawing *drawing) {
    const sp_vec3 eye = drawing->camera.eye;
    const sp_vec3 centre = sp_add(eye, sp_vec3_widen(billow->position));
    const sp_terrain *terrain = drawing->frame->terrain;
    const double rise =
        MAX(centre.y - sp_terrain_height(terrain, centre.x, centre.z), 0) / SP_SUN_Y;
    sp_vec3 fallen = {centre.x - SP_SUN_X * rise, 0, centre.z - SP_SUN_Z * rise};
    fallen.y = sp_terrain_height(terrain, fallen.x, fallen.z);
    sp_vec3_store_floats(billow->position, sp_subtract(fallen, eye));
    billow->radius *= 1.8F;
}

void sp_billows_gather(sp_billows *billows, const sp_drawing *drawing) {
    const sp_demolitions *demolitions = drawing->frame->demolitions;
    billows->all.count = billows->shown.count = billows->order.entries.count = 0;
    billows->area = 0;
    for (size_t i = 0; demolitions && i < demolitions->cloud_count; i++)
        add_cloud(billows, drawing, &demolitions->clouds[i]);
    if (billows->order.entries.count == 0)
        return;
    sp_order_sort(&billows->order);
    drop_hidden(billows, &drawing->camera);
    if (billows->shown.count == 0)
        return;
    shade(billows);
    sp_each(billow, &billows->shading) lay_shadow(billow, drawing);
    billows->depth = depth_of(&billows->shown.items[billows->shown.count / 2], &drawing->camera);
}

static void mark_covered(sp_billows *billows, const sp_camera *camera) {
    sp_tiles_reset(&billows->covered, camera->size);
    sp_each(billow, &billows->shown) {
        const double half = reach * billow->radius;
        const sp_block square = {sp_vec3_widen(billow->position),
                                 {sp_times(camera->right, half), sp_times(camera->up, half)}};
        sp_tiles_mark(&billows->covered, camera, &square, 0);
    }
    sp_each(shadow, &billows->shading) {
        const sp_block square = {sp_vec3_widen(shadow->position),
                                 {{shadow->radius, 0, 0}, {0, 0, shadow->radius}}};
        sp_tiles_mark(&billows->covered, camera, &square, 0);
    }
}

static void draw_quads(const sp_billows *billows, GLuint program, sp_size size,
                       const sp_billow *quads, uint32_t count) {
    glUniform2f(glGetUniformLocation(program, "layer_size"), (float)size.width, (float)size.height);
    glBindVertexArray(billows->vertex_array);
    sp_buffer_stream(GL_ARRAY_BUFFER, billows->buffer, quads, count * sizeof *quads);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

void sp_billows_draw(sp_billows *billows, const sp_drawing *drawing, const sp_film *film) {
    const float scale = CLAMP(sqrtf(drawing->tier->billow_budget / billows->area), 0.125F, 1.0F);
    const sp_size size = {(int)ceilf(scale * (float)film->size.width),
                          (int)ceilf(scale * (float)film->size.height)};
    sp_film_begin_layer(film, size);
    glBlendEquation(GL_MAX); // shadows that overlap are no darker
    draw_quads(billows, sp_programs_use(drawing->programs, SP_PROGRAM_BILLOW_SHADOW), size,
               billows->shading.items, billows->shading.count);
    glBlendEquation(GL_FUNC_ADD);
    draw_quads(billows, sp_programs_use(drawing->programs, SP_PROGRAM_BILLOW), size,
               billows->shown.items, billows->shown.count);
    mark_covered(billows, &drawing->camera);
    sp_film_end_layer(film, size, drawing->programs, &billows->covered);
}

#include "render/sprites.h"

#include "siteplay/water.h"

// Setting up a quad costs about as much as filling this many pixels.
enum { PUFF_OVERHEAD = 40 };

// The camera in floats, because every particle is projected.
typedef struct float_camera {
    vec3 right, up, forward;
    float pixel_base, pixel_growth;
    float half_width, half_height; // in pixels
    float near;
    float largest_point;
    int dust_puffs;
} float_camera;

static float_camera float_camera_of(const sp_draw_context *context) {
    const sp_camera *camera = &context->camera;
    float_camera result = {.pixel_base = (float)camera->pixel_base,
                           .pixel_growth = (float)camera->pixel_growth,
                           .half_width = (float)camera->size.width / 2,
                           .half_height = (float)camera->size.height / 2,
                           .near = camera->plan ? (float)camera->near : 0.05F,
                           .largest_point = context->preset->largest_point,
                           .dust_puffs = context->preset->dust_puffs};
    sp_vec3_store_floats(result.right, camera->right);
    sp_vec3_store_floats(result.up, camera->up);
    sp_vec3_store_floats(result.forward, camera->forward);
    return result;
}

static float dot(const vec3 a, const vec3 b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The length of a particle's sprite, with the motion blur that sprite.vert adds.
static float reach_of(const sp_particle *particle, sp_look look) {
    static const float exposures[SP_LOOK_DUST + 1] = {
        [SP_LOOK_DROPLET] = 1.0F / 110, [SP_LOOK_STREAK] = 1.0F / 30, [SP_LOOK_DUST] = 1};
    if (exposures[look] == 0)
        return particle->size;
    return particle->size + exposures[look] * sqrtf(dot(particle->velocity, particle->velocity));
}

static bool is_puff(sp_look look) {
    return look == SP_LOOK_SMOKE || look == SP_LOOK_DUST;
}

static sp_program program_of(sp_look look) {
    return look == SP_LOOK_DUST ? SP_PROGRAM_DUST : SP_PROGRAM_DROPLET + look;
}

static sp_sprite packed(const sp_particle *particle, const vec3 at, sp_look look, bool point) {
    // The low bits of the variety, because the high bits choose which particles cast shadows and
    // which drops of rain or snow are drawn.
    const unsigned variety = (unsigned)(particle->variety * (1 << 22));
    return (sp_sprite){
        .position = {at[0], at[1], at[2]},
        .size = particle->size,
        .color = {sp_unorm8(particle->color[0]), sp_unorm8(particle->color[1]),
                  sp_unorm8(particle->color[2]), sp_unorm8(particle->color[3])},
        .look = (uint8_t)look,
        .variety = {(uint8_t)(variety >> 8), (uint8_t)variety},
        .program = (uint8_t)(point ? SP_PROGRAM_POINT_SPRITE : program_of(look)),
        .velocity = {particle->velocity[0], particle->velocity[1], particle->velocity[2]},
    };
}

// Gives the depth of the particle's near side, or infinity if it is out of view.
static float add_sprite(sp_sprites *sprites, const float_camera *view, sp_look look,
                        const sp_particle *particle, const vec3 origin) {
    const float *from_origin = particle->position;
    const vec3 at = {origin[0] + from_origin[0], origin[1] + from_origin[1],
                     origin[2] + from_origin[2]};
    const float depth = dot(at, view->forward);
    const float per_metre = 1 / (view->pixel_base + view->pixel_growth * depth);
    const float x = dot(at, view->right) * per_metre;
    const float y = dot(at, view->up) * per_metre;
    const float outside = MAX(fabsf(x) - view->half_width, fabsf(y) - view->half_height);
    const float reach = reach_of(particle, look) * per_metre;
    if (!(depth > view->near && outside < reach + 1 && particle->color[3] > 0))
        return INFINITY;
    // A point is dropped whole when its centre leaves the picture.
    const bool point = outside < 0 && reach <= view->largest_point && !is_puff(look);
    const bool tested = outside < 0 && sp_look_is_opaque(look);
    *sp_push(&sprites->order.entries) = (sp_draw_key){sp_key_for_depth(depth), sprites->all.count};
    *sp_push(&sprites->all) = packed(particle, at, look, point);
    *sp_push(&sprites->discs) =
        (sp_screen_disc){x + view->half_width, y + view->half_height, tested ? reach / 2 : 0};
    if (is_puff(look)) {
        sprites->puff_count++;
        sprites->puff_area += MIN(2 * reach * particle->size * per_metre + PUFF_OVERHEAD,
                                  4 * view->half_width * view->half_height);
    }
    return depth - particle->size;
}

// A hash from 0 to 1, which is the same for a grain all its life.
static float hash_variety(float variety, int draw) {
    uint32_t bits = ((uint32_t)(variety * 0x1p24F) + (uint32_t)draw * 0x632BE5ABU) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA77U;
    return (float)(bits >> 8) * 0x1p-24F;
}

sp_particle sp_dust_puff(const sp_particle *grain, int index, int count) {
    // In seconds, for the finest grain and the coarsest.
    const float longest_exposure = 0.25F, shortest_exposure = 0.04F;
    const float exposure =
        longest_exposure + (shortest_exposure - longest_exposure) * grain->variety;
    // Together the puffs have up to twice the grain's area, so that they overlap.
    const float area = (2 - 1 / (float)count) / (float)count;
    sp_particle puff = *grain;
    puff.size *= sqrtf(area);
    puff.variety = hash_variety(grain->variety, 4 * index);
    for (int i = 0; i < 3; i++) {
        const float aside = hash_variety(grain->variety, 4 * index + 1 + i) - 0.5F;
        puff.position[i] += aside * 1.4F * (grain->size - puff.size);
        puff.velocity[i] *= exposure;
    }
    puff.color[3] /= area * (float)count;
    return puff;
}

// A grain with an alpha of 1 is a stone.
static float add_dust(sp_sprites *sprites, const float_camera *view, const sp_particle *grain,
                      const vec3 origin) {
    if (grain->color[3] >= 1) {
        sp_particle stone = *grain;
        for (int i = 0; i < 3; i++)
            stone.color[i] *= 0.65F;
        return add_sprite(sprites, view, SP_LOOK_GRAIN, &stone, origin);
    }
    const float depth = dot(origin, view->forward) + dot(grain->position, view->forward);
    const bool large = grain->size > 24 * (view->pixel_base + view->pixel_growth * depth);
    const int count = large && depth > 0 ? view->dust_puffs : 1;
    for (int i = 0; i < count; i++) {
        const sp_particle puff = sp_dust_puff(grain, i, count);
        add_sprite(sprites, view, SP_LOOK_DUST, &puff, origin);
    }
    return INFINITY; // a puff has faded before it reaches the near plane
}

static void add_fluid(sp_sprites *sprites, const sp_draw_context *context, const sp_fluid *fluid) {
    const float_camera view = float_camera_of(context);
    const sp_look look = sp_look_drawn(fluid);
    float nearest = INFINITY;
    for (size_t i = 0; i < fluid->batch_count; i++) {
        const sp_batch *batch = &fluid->batches[i];
        vec3 origin;
        sp_vec3_store_floats(origin, sp_from_eye(context, batch->origin));
        for (size_t j = 0; j < batch->count; j++) {
            const sp_particle *particle = &batch->particles[j];
            const float depth = look == SP_LOOK_DUST
                                    ? add_dust(sprites, &view, particle, origin)
                                    : add_sprite(sprites, &view, look, particle, origin);
            nearest = MIN(nearest, depth);
        }
    }
    sprites->nearest = MIN(sprites->nearest, nearest);
}

typedef struct weather_tiler {
    sp_weather_particles *copies;
    const sp_terrain *terrain;
    sp_camera camera;   // always a perspective
    double plan_depth;  // above 0 in a plan: the depth where `camera` shows as much as the plan
    double tile, share; // of the particles that are drawn
} weather_tiler;

// In a plan, drops would be far too small to see, and would fall straight away from the eye. So a
// drop is stretched to look as it would in perspective.
static void flatten(sp_particle *copy, double plan_depth) {
    const float depth = -copy->position[1];
    const float stretch = (float)plan_depth / depth;
    for (int axis = 0; axis < 3; axis += 2) {
        copy->velocity[axis] =
            stretch * (copy->velocity[axis] + copy->position[axis] * copy->velocity[1] / depth);
        copy->position[axis] *= stretch;
    }
    copy->size *= stretch;
}

static bool is_underground(const weather_tiler *tiler, sp_vec3 from_eye) {
    const sp_vec3 at = sp_add(tiler->camera.eye, from_eye);
    return at.y < sp_terrain_height(tiler->terrain, at.x, at.z);
}

static void add_copy(const weather_tiler *tiler, const sp_particle *particle, sp_vec3 at) {
    const double depth = sp_dot(at, tiler->camera.forward);
    const double outward = sp_dot(at, at) / (tiler->tile * tiler->tile);
    const double closest = tiler->tile / 30;
    if (outward >= 1 || depth <= closest || !sp_camera_sees(&tiler->camera, at, closest / 2) ||
        is_underground(tiler, at))
        return;
    sp_particle *copy = sp_push(tiler->copies);
    *copy = *particle;
    sp_vec3_store_floats(copy->position, at);
    // A drop fades in at the edge of the repeats, and fades out before it fills the view.
    copy->color[3] *= (float)(MIN(2 * (1 - outward), 1) * MIN(depth / closest - 1, 1));
    if (tiler->plan_depth > 0)
        flatten(copy, tiler->plan_depth);
}

static double wrapped(double offset, double tile) {
    return offset - tile * floor(offset / tile);
}

static void add_copies(const weather_tiler *tiler, const sp_particle *particle, sp_vec3 origin) {
    const double tile = tiler->tile;
    const sp_vec3 at = sp_add(origin, sp_vec3_widen(particle->position));
    const sp_vec3 first = {wrapped(at.x, tile), wrapped(at.y, tile), wrapped(at.z, tile)};
    for (int corner = 0; corner < 8; corner++) {
        const sp_vec3 back = {corner & 1 ? tile : 0, corner & 2 ? tile : 0, corner & 4 ? tile : 0};
        add_copy(tiler, particle, sp_subtract(first, back));
    }
}

// The view is a pyramid of solid angle 4 asin(sin a sin b). Its volume within one cube's side of
// the eye is a third of that angle, in cubes.
static double cubes_in_view(const sp_camera *camera) {
    const double half_wide = atan(camera->pixel_growth * camera->size.width / 2);
    const double half_high = atan(camera->pixel_growth * camera->size.height / 2);
    return 4 * asin(sin(half_wide) * sin(half_high)) / 3;
}

void sp_weather_repeat(sp_weather_particles *copies, const sp_draw_context *context,
                       const sp_fluid *fluid) {
    weather_tiler tiler = {.copies = copies,
                           .terrain = context->frame->terrain,
                           .camera = context->camera,
                           .tile = fluid->tile};
    if (tiler.camera.plan) {
        tiler.plan_depth = tiler.camera.distance;
        tiler.camera.pixel_growth = tiler.camera.pixel_base / tiler.camera.distance;
        tiler.camera.pixel_base = 0;
    }
    tiler.share = context->preset->weather_budget /
                  (cubes_in_view(&tiler.camera) * (double)MAX(fluid->live, 1));
    copies->count = 0;
    for (size_t i = 0; i < fluid->batch_count; i++) {
        const sp_batch *batch = &fluid->batches[i];
        const sp_vec3 origin =
            sp_subtract(sp_vec3_load(batch->origin), sp_eye_from_anchor(context));
        for (size_t j = 0; j < batch->count; j++)
            if (batch->particles[j].variety < tiler.share)
                add_copies(&tiler, &batch->particles[j], origin);
    }
}

static void add_weather(sp_sprites *sprites, const sp_draw_context *context,
                        const sp_fluid *fluid) {
    const float_camera view = float_camera_of(context);
    sp_weather_repeat(&sprites->weather, context, fluid);
    sp_each(particle, &sprites->weather)
        add_sprite(sprites, &view, sp_look_drawn(fluid), particle, (vec3){0});
}

// A particle under a pixel wide is drawn faint, so only one such particle in several counts as
// covering its pixel.
static void add_coverage(sp_coverage *coverage, const sp_sprite *sprite, sp_screen_disc disc) {
    const float chance = MAX(2 * disc.radius * disc.radius * disc.radius, 1.0F / 64);
    if (sprite->color[3] == UINT8_MAX && (float)sprite->variety[1] < 256 * chance)
        sp_coverage_add(coverage, (sp_screen_disc){disc.x, disc.y, MAX(disc.radius, 0.6F)});
}

// The share of the puffs that the preset can afford, but enough to make a cloud.
static float smoke_share(const sp_sprites *sprites, const sp_draw_context *context) {
    const sp_size size = context->camera.size;
    const float affordable = context->preset->smoke_budget * (float)size.width * (float)size.height;
    return MAX(affordable / (sprites->puff_area + 1), 20 / ((float)sprites->puff_count + 1));
}

// Makes a puff dense enough to stand for 1 / `share` puffs, or gives false if the puff is dropped.
// A puff near the threshold fades, so that none pops as the share changes.
static bool thicken(sp_sprite *puff, float share) {
    const float rank = ((float)puff->variety[0] + (float)puff->variety[1] / 256) / 256;
    const float spread = MIN(share, 1 - share) / 2;
    const float weight = CLAMP(0.5F + (share - rank) / (2 * spread), 0.0F, 1.0F) / share;
    puff->color[3] = sp_unorm8(1 - powf(1 - (float)puff->color[3] / 256, weight));
    return puff->color[3] > 0;
}

static void cull_hidden(sp_sprites *sprites, const sp_draw_context *context) {
    sp_draw_key *entries = sprites->order.entries.items;
    const uint32_t count = sprites->order.entries.count;
    uint32_t first_kept = count;
    const float share = smoke_share(sprites, context);
    sp_coverage_reset(&sprites->coverage, context->camera.size);
    for (uint32_t i = count; i-- > 0;) {
        sp_sprite *sprite = &sprites->all.items[entries[i].index];
        const sp_screen_disc disc = sprites->discs.items[entries[i].index];
        const sp_screen_disc core = {disc.x, disc.y, disc.radius * context->preset->hidden_share};
        if (disc.radius > 0 && sp_coverage_hides(&sprites->coverage, core))
            continue;
        if (is_puff(sprite->look) && share < 1 && !thicken(sprite, share))
            continue;
        if (disc.radius > 0)
            add_coverage(&sprites->coverage, sprite, disc);
        entries[--first_kept] = entries[i];
    }
    sprites->order.entries.count = count - first_kept;
    memmove(entries, entries + first_kept, (count - first_kept) * sizeof *entries);
}

void sp_sprites_gather(sp_sprites *sprites, const sp_draw_context *context) {
    sprites->all.count = sprites->discs.count = sprites->order.entries.count = 0;
    sprites->nearest = INFINITY;
    sprites->puff_count = 0;
    sprites->puff_area = 0;
    for (size_t i = 0; i < context->frame->fluid_count; i++) {
        const sp_fluid *fluid = &context->frame->fluids[i];
        if (!fluid->visible || fluid->surfaced || fluid->look == SP_LOOK_MODEL)
            continue;
        (fluid->tile > 0 ? add_weather : add_fluid)(sprites, context, fluid);
    }
    if (context->frame->waters)
        add_fluid(sprites, context, &context->frame->waters->spray);
    if (sprites->all.count == 0)
        return;
    sp_order_sort(&sprites->order);
    cull_hidden(sprites, context);
}

void sp_sprites_release(sp_sprites *sprites) {
    sp_release(&sprites->all);
    sp_release(&sprites->discs);
    sp_release(&sprites->weather);
    sp_release(&sprites->coverage.bits);
    sp_order_release(&sprites->order);
}

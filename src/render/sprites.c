#include "render/sprites.h"

#include "render/dust.h"
#include "siteplay/water.h"

// Setting up a quad costs about as much as filling this many pixels.
enum { PUFF_OVERHEAD = 40 };

// The camera in floats, as this runs for every particle.
typedef struct lens {
    vec3 right, up, forward;
    float pixel_base, pixel_growth;
    float half_width, half_height; // in pixels
    float near;
    float largest_speck;
    int dust_puffs;
} lens;

static lens lens_of(const sp_drawing *drawing) {
    const sp_camera *camera = &drawing->camera;
    lens result = {.pixel_base = (float)camera->pixel_base,
                   .pixel_growth = (float)camera->pixel_growth,
                   .half_width = (float)camera->size.width / 2,
                   .half_height = (float)camera->size.height / 2,
                   .near = camera->plan ? (float)camera->near : 0.05F,
                   .largest_speck = drawing->tier->largest_speck,
                   .dust_puffs = drawing->tier->dust_puffs};
    sp_vec3_store_floats(result.right, camera->right);
    sp_vec3_store_floats(result.up, camera->up);
    sp_vec3_store_floats(result.forward, camera->forward);
    return result;
}

static float dot(const vec3 a, const vec3 b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The length of its sprite, with the exposures that sprite.vert smears it by.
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

static sp_sprite packed(const sp_particle *particle, const vec3 at, sp_look look, bool speck) {
    // Its low bits, as its high ones choose who throws shadows and who is left out of the weather.
    const unsigned variety = (unsigned)(particle->variety * (1 << 22));
    return (sp_sprite){
        .position = {at[0], at[1], at[2]},
        .size = particle->size,
        .color = {sp_byte(particle->color[0]), sp_byte(particle->color[1]),
                  sp_byte(particle->color[2]), sp_byte(particle->color[3])},
        .look = (uint8_t)look,
        .variety = {(uint8_t)(variety >> 8), (uint8_t)variety},
        .program = (uint8_t)(speck ? SP_PROGRAM_SPECK : program_of(look)),
        .velocity = {particle->velocity[0], particle->velocity[1], particle->velocity[2]},
    };
}

// Gives the depth of the particle's near side, or infinity if it is out of view.
static float add_sprite(sp_sprites *sprites, const lens *eye, sp_look look,
                        const sp_particle *particle, const vec3 origin) {
    const float *from_origin = particle->position;
    const vec3 at = {origin[0] + from_origin[0], origin[1] + from_origin[1],
                     origin[2] + from_origin[2]};
    const float depth = dot(at, eye->forward);
    const float per_metre = 1 / (eye->pixel_base + eye->pixel_growth * depth);
    const float x = dot(at, eye->right) * per_metre;
    const float y = dot(at, eye->up) * per_metre;
    const float outside = MAX(fabsf(x) - eye->half_width, fabsf(y) - eye->half_height);
    const float reach = reach_of(particle, look) * per_metre;
    if (!(depth > eye->near && outside < reach + 1 && particle->color[3] > 0))
        return INFINITY;
    // A point is dropped whole when its centre leaves the picture.
    const bool speck = outside < 0 && reach <= eye->largest_speck && !is_puff(look);
    const bool tested = outside < 0 && sp_look_is_solid(look);
    *sp_push(&sprites->order.entries) = (sp_ranked){sp_key_for_depth(depth), sprites->all.count};
    *sp_push(&sprites->all) = packed(particle, at, look, speck);
    *sp_push(&sprites->discs) =
        (sp_disc){x + eye->half_width, y + eye->half_height, tested ? reach / 2 : 0};
    if (is_puff(look)) {
        sprites->puff_count++;
        sprites->puff_area += MIN(2 * reach * particle->size * per_metre + PUFF_OVERHEAD,
                                  4 * eye->half_width * eye->half_height);
    }
    return depth - particle->size;
}

static float add_dust(sp_sprites *sprites, const lens *eye, const sp_particle *grain,
                      const vec3 origin) {
    if (grain->color[3] >= 1) {
        const sp_particle stone = sp_dust_stone(grain);
        return add_sprite(sprites, eye, SP_LOOK_GRAIN, &stone, origin);
    }
    const float depth = dot(origin, eye->forward) + dot(grain->position, eye->forward);
    const bool large = grain->size > 24 * (eye->pixel_base + eye->pixel_growth * depth);
    const int count = large && depth > 0 ? eye->dust_puffs : 1;
    for (int i = 0; i < count; i++) {
        const sp_particle puff = sp_dust_puff(grain, i, count);
        add_sprite(sprites, eye, SP_LOOK_DUST, &puff, origin);
    }
    return INFINITY; // a puff has faded before it reaches the near plane
}

static void add_fluid(sp_sprites *sprites, const sp_drawing *drawing, const sp_fluid *fluid) {
    const lens eye = lens_of(drawing);
    const sp_look look = sp_look_drawn(fluid);
    float nearest = INFINITY;
    for (size_t i = 0; i < fluid->batch_count; i++) {
        const sp_batch *batch = &fluid->batches[i];
        vec3 origin;
        sp_vec3_store_floats(origin, sp_from_eye(drawing, batch->origin));
        for (size_t j = 0; j < batch->count; j++) {
            const sp_particle *particle = &batch->particles[j];
            const float depth = look == SP_LOOK_DUST
                                    ? add_dust(sprites, &eye, particle, origin)
                                    : add_sprite(sprites, &eye, look, particle, origin);
            nearest = MIN(nearest, depth);
        }
    }
    sprites->nearest = MIN(sprites->nearest, nearest);
}

static void add_weather(sp_sprites *sprites, const sp_drawing *drawing, const sp_fluid *fluid) {
    const lens eye = lens_of(drawing);
    sp_weather_repeat(&sprites->weather, drawing, fluid);
    sp_each(particle, &sprites->weather)
        add_sprite(sprites, &eye, sp_look_drawn(fluid), particle, (vec3){0});
}

// A particle under a pixel wide is drawn faint, so only one in several is taken to cover its pixel.
static void add_cover(sp_cover *cover, const sp_sprite *sprite, sp_disc disc) {
    const float chance = MAX(2 * disc.radius * disc.radius * disc.radius, 1.0F / 64);
    if (sprite->color[3] == UINT8_MAX && (float)sprite->variety[1] < 256 * chance)
        sp_cover_add(cover, (sp_disc){disc.x, disc.y, MAX(disc.radius, 0.6F)});
}

// The share of the puffs that the tier can afford, but enough of them to make a cloud.
static float smoke_share(const sp_sprites *sprites, const sp_drawing *drawing) {
    const sp_size size = drawing->camera.size;
    const float affordable = drawing->tier->smoke_budget * (float)size.width * (float)size.height;
    return MAX(affordable / (sprites->puff_area + 1), 20 / ((float)sprites->puff_count + 1));
}

// Makes a puff stand for 1 / `share` of them, or gives false if others stand for it. One on the
// border fades, so that none pops as the share changes.
static bool thicken(sp_sprite *puff, float share) {
    const float rank = ((float)puff->variety[0] + (float)puff->variety[1] / 256) / 256;
    const float spread = MIN(share, 1 - share) / 2;
    const float weight = CLAMP(0.5F + (share - rank) / (2 * spread), 0.0F, 1.0F) / share;
    puff->color[3] = sp_byte(1 - powf(1 - (float)puff->color[3] / 256, weight));
    return puff->color[3] > 0;
}

static void drop_hidden(sp_sprites *sprites, const sp_drawing *drawing) {
    sp_ranked *entries = sprites->order.entries.items;
    const uint32_t count = sprites->order.entries.count;
    uint32_t first_kept = count;
    const float share = smoke_share(sprites, drawing);
    sp_cover_reset(&sprites->cover, drawing->camera.size);
    for (uint32_t i = count; i-- > 0;) {
        sp_sprite *sprite = &sprites->all.items[entries[i].index];
        const sp_disc disc = sprites->discs.items[entries[i].index];
        const sp_disc core = {disc.x, disc.y, disc.radius * drawing->tier->hidden_share};
        if (disc.radius > 0 && sp_cover_hides(&sprites->cover, core))
            continue;
        if (is_puff(sprite->look) && share < 1 && !thicken(sprite, share))
            continue;
        if (disc.radius > 0)
            add_cover(&sprites->cover, sprite, disc);
        entries[--first_kept] = entries[i];
    }
    sprites->order.entries.count = count - first_kept;
    memmove(entries, entries + first_kept, (count - first_kept) * sizeof *entries);
}

void sp_sprites_gather(sp_sprites *sprites, const sp_drawing *drawing) {
    sprites->all.count = sprites->discs.count = sprites->order.entries.count = 0;
    sprites->nearest = INFINITY;
    sprites->puff_count = 0;
    sprites->puff_area = 0;
    for (size_t i = 0; i < drawing->frame->fluid_count; i++) {
        const sp_fluid *fluid = &drawing->frame->fluids[i];
        if (!fluid->visible || fluid->surfaced || fluid->look == SP_LOOK_MODEL)
            continue;
        (fluid->tile > 0 ? add_weather : add_fluid)(sprites, drawing, fluid);
    }
    if (drawing->frame->waters)
        add_fluid(sprites, drawing, &drawing->frame->waters->spray);
    if (sprites->all.count == 0)
        return;
    sp_order_sort(&sprites->order);
    drop_hidden(sprites, drawing);
}

void sp_sprites_release(sp_sprites *sprites) {
    sp_release(&sprites->all);
    sp_release(&sprites->discs);
    sp_release(&sprites->weather);
    sp_release(&sprites->cover.bits);
    sp_order_release(&sprites->order);
}

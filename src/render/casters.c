#include "render/casters.h"

#include "render/scene.h"

static const sp_attribute spot_fields[] = {
    {4, GL_FLOAT, offsetof(sp_spot, centre)},
    {1, GL_FLOAT, offsetof(sp_spot, variety)},
};

static const sp_layout spot_layout = {
    .attributes = spot_fields, .count = SP_COUNT_OF(spot_fields), .stride = sizeof(sp_spot)};

void sp_casters_init(sp_casters *casters) {
    glGenBuffers(1, &casters->buffer);
    glGenVertexArrays(1, &casters->vertex_array);
}

void sp_casters_release(sp_casters *casters) {
    sp_release(&casters->spots);
    sp_release(&casters->blocks);
    glDeleteVertexArrays(1, &casters->vertex_array);
    glDeleteBuffers(1, &casters->buffer);
}

static bool casts(const sp_fluid *fluid) {
    return fluid->visible && !fluid->surfaced && fluid->tile == 0 &&
           sp_look_is_solid(sp_look_drawn(fluid));
}

// A particle's variety is fixed at birth, so the same ones are picked from picture to picture.
static void add_batch(sp_casters *casters, const sp_batch *batch, sp_vec3 origin, float share) {
    const float growth = 1 / sqrtf(share);
    for (size_t i = 0; i < batch->count; i++) {
        const sp_particle *particle = &batch->particles[i];
        if (!(particle->variety < share * particle->color[3]))
            continue;
        sp_spot *spot = sp_push(&casters->spots);
        *spot = (sp_spot){.size = particle->size * growth, .variety = particle->variety / share};
        // Set back from the sun, so that a stream is shaded by its bulk and not grain by grain.
        const sp_vec3 back = sp_times(sp_sun_direction(), -2 * spot->size);
        sp_vec3_store_floats(spot->centre,
                             sp_add(sp_add(origin, back), sp_vec3_widen(particle->position)));
    }
}

static void enclose(sp_casters *casters, uint32_t first) {
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    for (uint32_t i = first; i < casters->spots.count; i++) {
        const sp_spot *spot = &casters->spots.items[i];
        const sp_vec3 reach = {spot->size, spot->size, spot->size};
        low = sp_vec3_min(low, sp_subtract(sp_vec3_widen(spot->centre), reach));
        high = sp_vec3_max(high, sp_add(sp_vec3_widen(spot->centre), reach));
    }
    const sp_vec3 half = sp_times(sp_subtract(high, low), 0.5);
    *sp_push(&casters->blocks) =
        (sp_block){sp_add(low, half), {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
}

static void add_fluid(sp_casters *casters, const sp_drawing *drawing, const sp_fluid *fluid,
                      float share) {
    const uint32_t first = casters->spots.count;
    for (size_t i = 0; i < fluid->batch_count; i++)
        add_batch(casters, &fluid->batches[i], sp_from_eye(drawing, fluid->batches[i].origin),
                  share);
    if (casters->spots.count > first)
        enclose(casters, first);
}

static bool blocks_light(const sp_piece *piece) {
    return !piece->mesh->translucent && piece->mesh->finish != SP_FINISH_WATER &&
           piece->placement.opacity > UINT8_MAX * 2 / 3;
}

bool sp_casts_outline(const sp_piece *piece, const sp_tier *tier) {
    return blocks_light(piece) && piece->radius > 5 * tier->tolerance * piece->pixel;
}

// Its spot has about half the area that its box shows to the sun, as few things fill their box.
static void add_piece(sp_casters *casters, const sp_piece *piece) {
    const sp_block block = sp_piece_block(piece);
    const sp_vec3 *edges = block.half_edges;
    double area = 0;
    for (int i = 0; i < 3; i++)
        area += 2 * fabs(sp_dot(sp_cross(edges[i], edges[(i + 1) % 3]), sp_sun_direction()));
    const float size = MIN((float)sqrt(area), 2 * piece->radius);
    const float *at = piece->centre;
    *sp_push(&casters->spots) = (sp_spot){{at[0], at[1], at[2]}, size, 0.3F};
    *sp_push(&casters->blocks) = block;
}

static void add_particles(sp_casters *casters, const sp_drawing *drawing) {
    const sp_frame *frame = drawing->frame;
    const size_t budget = drawing->tier->particle_casters;
    size_t solid = 0;
    for (size_t i = 0; i < frame->fluid_count; i++)
        solid += casts(&frame->fluids[i]) ? frame->fluids[i].live : 0;
    for (size_t i = 0; i < frame->fluid_count && budget > 0; i++)
        if (casts(&frame->fluids[i]))
            add_fluid(casters, drawing, &frame->fluids[i],
                      (float)budget / (float)MAX(solid, budget));
}

void sp_casters_gather(sp_casters *casters, const sp_drawing *drawing, const sp_pieces *pieces) {
    casters->spots.count = casters->blocks.count = 0;
    add_particles(casters, drawing);
    for (uint32_t i = 0; i < pieces->all.count; i++) {
        const sp_piece *piece = &pieces->all.items[i];
        if (blocks_light(piece) && !sp_casts_outline(piece, drawing->tier))
            add_piece(casters, piece);
    }
    glBindVertexArray(casters->vertex_array);
    sp_buffer_stream(GL_ARRAY_BUFFER, casters->buffer, casters->spots.items,
                     casters->spots.count * sizeof(sp_spot));
    sp_layout_apply(&spot_layout, 0);
}

void sp_casters_draw(const sp_casters *casters) {
    glBindVertexArray(casters->vertex_array);
    glDrawArrays(GL_POINTS, 0, (GLsizei)casters->spots.count);
}

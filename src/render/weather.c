#include "render/weather.h"

typedef struct repeating {
    sp_particles *copies;
    const sp_terrain *terrain;
    sp_camera lens;     // always a perspective
    double plan_depth;  // above 0 in a plan: where the lens shows as much as the plan does
    double tile, share; // of the particles that are drawn
} repeating;

// Drops would be far too small to see in a plan, and fall straight away from the eye. So they are
// stretched to look as they would in perspective.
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

static bool is_underground(const repeating *work, sp_vec3 from_eye) {
    const sp_vec3 at = sp_add(work->lens.eye, from_eye);
    return at.y < sp_terrain_height(work->terrain, at.x, at.z);
}

static void add_copy(const repeating *work, const sp_particle *particle, sp_vec3 at) {
    const double depth = sp_dot(at, work->lens.forward);
    const double outward = sp_dot(at, at) / (work->tile * work->tile);
    const double closest = work->tile / 30;
    if (outward >= 1 || depth <= closest || !sp_camera_sees(&work->lens, at, closest / 2) ||
        is_underground(work, at))
        return;
    sp_particle *copy = sp_push(work->copies);
    *copy = *particle;
    sp_vec3_store_floats(copy->position, at);
    // It fades in at the edge of the repeats, and out before it fills the lens.
    copy->color[3] *= (float)(MIN(2 * (1 - outward), 1) * MIN(depth / closest - 1, 1));
    if (work->plan_depth > 0)
        flatten(copy, work->plan_depth);
}

static double wrapped(double offset, double tile) {
    return offset - tile * floor(offset / tile);
}

static void add_copies(const repeating *work, const sp_particle *particle, sp_vec3 origin) {
    const double tile = work->tile;
    const sp_vec3 at = sp_add(origin, sp_vec3_widen(particle->position));
    const sp_vec3 first = {wrapped(at.x, tile), wrapped(at.y, tile), wrapped(at.z, tile)};
    for (int corner = 0; corner < 8; corner++) {
        const sp_vec3 back = {corner & 1 ? tile : 0, corner & 2 ? tile : 0, corner & 4 ? tile : 0};
        add_copy(work, particle, sp_subtract(first, back));
    }
}

// The view is a pyramid of solid angle 4 asin(sin a sin b), and a third of that, in cubes, lies
// within one side of the eye.
static double cubes_in_view(const sp_camera *lens) {
    const double half_wide = atan(lens->pixel_growth * lens->size.width / 2);
    const double half_high = atan(lens->pixel_growth * lens->size.height / 2);
    return 4 * asin(sin(half_wide) * sin(half_high)) / 3;
}

void sp_weather_repeat(sp_particles *copies, const sp_drawing *drawing, const sp_fluid *fluid) {
    repeating work = {.copies = copies,
                      .terrain = drawing->frame->terrain,
                      .lens = drawing->camera,
                      .tile = fluid->tile};
    if (work.lens.plan) {
        work.plan_depth = work.lens.distance;
        work.lens.pixel_growth = work.lens.pixel_base / work.lens.distance;
        work.lens.pixel_base = 0;
    }
    work.share =
        drawing->tier->weather_budget / (cubes_in_view(&work.lens) * (double)MAX(fluid->live, 1));
    copies->count = 0;
    for (size_t i = 0; i < fluid->batch_count; i++) {
        const sp_batch *batch = &fluid->batches[i];
        const sp_vec3 origin =
            sp_subtract(sp_vec3_load(batch->origin), sp_eye_from_anchor(drawing));
        for (size_t j = 0; j < batch->count; j++)
            if (batch->particles[j].variety < work.share)
                add_copies(&work, &batch->particles[j], origin);
    }
}

// The surface effect: draws a fluid object as one closed surface.
#include "effects/surface/voxel_surface.h"
#include "effects/surface/voxels.h"
#include "fluid/fluids.h"
#include "siteplay/siteplay.h"

// For all the surfaces of a frame: a few seconds of one core, and under a gigabyte.
static const sp_surface_cost frame_budget = {
    .blocks = 20000, .work = 600000000, .triangles = 10000000};

// Resolutions are in voxels across a particle.
#define DEFAULT_RESOLUTION 2.5
#define MAX_RESOLUTION 8
#define MIN_RESOLUTION 0.5

#define MIN_VOXEL 1e-6

typedef struct cached_surface {
    sp_id fluid;
    sp_voxel_surface *surface;
    bool drawn; // in this frame
} cached_surface;

typedef struct surface_simulator {
    sp_simulator simulator;
    sp_mesh_workers *workers;
    SP_ARRAY(cached_surface) cached;
} surface_simulator;

static cached_surface *cached_surface_of(surface_simulator *self, sp_id fluid) {
    sp_each(cached, &self->cached) {
        if (cached->fluid == fluid)
            return cached;
    }
    *sp_push(&self->cached) = (cached_surface){fluid, sp_voxel_surface_create(), false};
    return sp_last(&self->cached);
}

static void drop_undrawn(surface_simulator *self) {
    uint32_t count = 0;
    sp_each(cached, &self->cached) {
        if (cached->drawn)
            self->cached.items[count++] = (cached_surface){cached->fluid, cached->surface, false};
        else
            sp_voxel_surface_destroy(cached->surface);
    }
    self->cached.count = count;
}

// NULL unless the fluid is a surface in this frame.
static const sp_surfacing *surfacing_of(const sp_assembly *assembly, const sp_fluid *fluid,
                                        const sp_fluid_record *record) {
    const uint32_t count = sp_count_until(&record->surfacings, assembly->time);
    if (count == 0 || !fluid->visible || fluid->live == 0 || fluid->tile > 0)
        return NULL;
    const sp_surfacing *surfacing = &record->surfacings.items[count - 1];
    const bool detailed = surfacing->with_detail && assembly->extras & SP_WITH_DETAIL;
    return fluid->look == SP_LOOK_SURFACE || detailed ? surfacing : NULL;
}

// The default voxel size follows the latest birth settings. The particles' own mean size would
// wander, and the voxels with it.
static const sp_birth *latest_birth(const sp_fluid_record *record, double time) {
    const uint32_t count = sp_count_until(&record->emitter.runs, time);
    return &record->births.items[record->emitter.runs.items[MAX(count, 1) - 1].birth];
}

static double size_of(const sp_birth *birth) {
    return (birth->size + birth->largest_size) / 2;
}

static bool is_concrete(const sp_birth *birth) {
    return birth->material &&
           (strcmp(birth->material, "CONCRETE") == 0 || strcmp(birth->material, "SHOTCRETE") == 0);
}

// With twelve bits, every vertex on a site is exactly a double, and so the same from either block.
static float round_to_12_bits(double voxel) {
    int exponent = 0;
    const double fraction = frexp(voxel, &exponent);
    return (float)ldexp(round(ldexp(fraction, 12)), exponent - 12);
}

static int voxels_or(int given, double otherwise, int least, int most) {
    return given > 0 ? given : (int)CLAMP(round(otherwise), least, most);
}

// The grid is anchored at the whole metre nearest the first birth, so the voxels are the same
// wherever the site is.
static sp_voxel_settings settings_for(const sp_surfacing *surfacing, sp_vec3 source,
                                      const sp_birth *birth, double voxel) {
    const double size = size_of(birth);
    return (sp_voxel_settings){
        .anchor = {round(source.x), round(source.y), round(source.z)},
        .voxel = round_to_12_bits(voxel),
        .neighbourhood =
            voxels_or(surfacing->neighbourhood, 0.8 * size / voxel, 1, SP_MAX_NEIGHBOURHOOD),
        .gap = voxels_or(surfacing->gap, 1.2 * size / voxel, 2, SP_MAX_GAP),
        .spheres = surfacing->spheres,
        .finish = is_concrete(birth) ? SP_FINISH_WET_CONCRETE : SP_FINISH_PLAIN};
}

// The voxel size doubles until the budget is enough, or until the particles' shape would be lost.
static bool add_surface(surface_simulator *self, const sp_assembly *assembly, const sp_fluid *fluid,
                        sp_surface_cost *budget) {
    const sp_scene *scene = assembly->scene;
    const sp_fluid_record *record = sp_record_of(scene, scene->entities.items[fluid->id]);
    const sp_surfacing *surfacing = surfacing_of(assembly, fluid, record);
    if (!surfacing)
        return false;
    const sp_vec3 source =
        sp_pose_at(scene, record->entity, SP_AT(record->emitter.runs.items[0].start)).position;
    const sp_birth *birth = latest_birth(record, assembly->time);
    const double size = size_of(birth);
    const double asked = surfacing->voxel > 0 ? surfacing->voxel : size / DEFAULT_RESOLUTION;
    cached_surface *cached = cached_surface_of(self, fluid->id);
    double voxel = fmax(fmax(asked, size / MAX_RESOLUTION), MIN_VOXEL);
    do {
        const sp_voxel_settings settings = settings_for(surfacing, source, birth, voxel);
        cached->drawn =
            sp_voxel_surface_build(cached->surface, self->workers, fluid, &settings, budget);
        voxel *= 2;
    } while (!cached->drawn && voxel <= size / MIN_RESOLUTION);
    if (cached->drawn)
        sp_voxel_surface_draw(cached->surface, fluid->id, assembly->instances);
    return cached->drawn;
}

static void build(sp_simulator *simulator, const sp_assembly *assembly) {
    surface_simulator *self = (surface_simulator *)simulator;
    if (!(assembly->extras & SP_WITH_INSTANCES && assembly->extras & SP_WITH_PARTICLES))
        return;
    sp_surface_cost budget = frame_budget;
    for (size_t i = 0; i < assembly->frame->fluid_count; i++)
        assembly->fluids[i].surfaced = add_surface(self, assembly, &assembly->fluids[i], &budget);
    drop_undrawn(self);
}

static void destroy(sp_simulator *simulator) {
    surface_simulator *self = (surface_simulator *)simulator;
    drop_undrawn(self);
    sp_release(&self->cached);
    sp_mesh_workers_destroy(self->workers);
    free(self);
}

static sp_simulator *create_simulator(sp_resources resources) {
    surface_simulator *self = sp_new_zeroed(surface_simulator, 1);
    self->simulator = (sp_simulator){.build = build, .destroy = destroy};
    self->workers = sp_mesh_workers_create(resources.jobs);
    return &self->simulator;
}

const sp_effect sp_surface_effect = {.create_simulator = create_simulator,
                                     .phase = SP_PHASE_MESHES};

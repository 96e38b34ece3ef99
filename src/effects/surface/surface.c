#include "effects/surface/surface.h"

#include "effects/surface/shell.h"
#include "effects/surface/voxels.h"
#include "fluid/fluids.h"
#include "siteplay/siteplay.h"

#include <glib.h>

// For all the surfaces of a frame: a few seconds of one core, and under a gigabyte.
static const sp_shell_cost frame_budget = {
    .blocks = 20000, .effort = 600000000, .triangles = 10000000};

// In voxels across a particle.
#define USUAL_FINENESS 2.5
#define HIGHEST_FINENESS 8
#define LOWEST_FINENESS 0.5

#define SMALLEST_VOXEL 1e-6

typedef struct kept_shell {
    sp_id fluid;
    sp_shell *shell;
    bool drawn; // in this frame
} kept_shell;

typedef struct surfaces {
    sp_simulator simulator;
    sp_workshop *workshop;
    SP_ARRAY(kept_shell) kept;
} surfaces;

static kept_shell *shell_of(surfaces *self, sp_id fluid) {
    sp_each(kept, &self->kept) {
        if (kept->fluid == fluid)
            return kept;
    }
    *sp_push(&self->kept) = (kept_shell){fluid, sp_shell_create(), false};
    return sp_last(&self->kept);
}

static void drop_undrawn(surfaces *self) {
    uint32_t count = 0;
    sp_each(kept, &self->kept) {
        if (kept->drawn)
            self->kept.items[count++] = (kept_shell){kept->fluid, kept->shell, false};
        else
            sp_shell_destroy(kept->shell);
    }
    self->kept.count = count;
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

// The defaults follow these settings. The particles' own mean size would wander, and the voxels
// too.
static const sp_birth *latest_birth(const sp_fluid_record *record, double time) {
    const uint32_t count = sp_count_until(&record->emitter.runs, time);
    return &record->births.items[record->emitter.runs.items[MAX(count, 1) - 1].birth];
}

static double size_of(const sp_birth *birth) {
    return (birth->size + birth->largest_size) / 2;
}

static bool is_concrete(const sp_birth *birth) {
    return g_strcmp0(birth->material, "CONCRETE") == 0 ||
           g_strcmp0(birth->material, "SHOTCRETE") == 0;
}

// With twelve bits, every vertex on a site is exactly a double, and so the same from either block.
static float shortened(double voxel) {
    int exponent = 0;
    const double fraction = frexp(voxel, &exponent);
    return (float)ldexp(round(ldexp(fraction, 12)), exponent - 12);
}

static int voxels_or(int given, double otherwise, int least, int most) {
    return given > 0 ? given : (int)CLAMP(round(otherwise), least, most);
}

// The voxels lie from the whole metre by the first birth, so they are the same wherever the site
// is.
static sp_shell_settings settings_for(const sp_surfacing *surfacing, sp_vec3 source,
                                      const sp_birth *birth, double voxel) {
    const double size = size_of(birth);
    return (sp_shell_settings){
        .anchor = {round(source.x), round(source.y), round(source.z)},
        .voxel = shortened(voxel),
        .neighbourhood =
            voxels_or(surfacing->neighbourhood, 0.8 * size / voxel, 1, SP_WIDEST_NEIGHBOURHOOD),
        .gap = voxels_or(surfacing->gap, 1.2 * size / voxel, 2, SP_WIDEST_GAP),
        .spheres = surfacing->spheres,
        .finish = is_concrete(birth) ? SP_FINISH_WET_CONCRETE : SP_FINISH_PLAIN};
}

// Voxels are doubled until the budget is enough, or they would no longer show the particles' shape.
static bool add_surface(surfaces *self, const sp_assembly *assembly, const sp_fluid *fluid,
                        sp_shell_cost *budget) {
    const sp_scene *scene = assembly->scene;
    const sp_fluid_record *record = sp_record_of(scene, scene->entities.items[fluid->id]);
    const sp_surfacing *surfacing = surfacing_of(assembly, fluid, record);
    if (!surfacing)
        return false;
    const sp_vec3 source =
        sp_pose_at(scene, record->entity, SP_AT(record->emitter.runs.items[0].start)).position;
    const sp_birth *birth = latest_birth(record, assembly->time);
    const double size = size_of(birth);
    const double asked = surfacing->voxel > 0 ? surfacing->voxel : size / USUAL_FINENESS;
    kept_shell *kept = shell_of(self, fluid->id);
    double voxel = fmax(fmax(asked, size / HIGHEST_FINENESS), SMALLEST_VOXEL);
    do {
        const sp_shell_settings settings = settings_for(surfacing, source, birth, voxel);
        kept->drawn = sp_shell_build(kept->shell, self->workshop, fluid, &settings, budget);
        voxel *= 2;
    } while (!kept->drawn && voxel <= size / LOWEST_FINENESS);
    if (kept->drawn)
        sp_shell_draw(kept->shell, fluid->id, assembly->instances);
    return kept->drawn;
}

static void build(sp_simulator *simulator, const sp_assembly *assembly) {
    surfaces *self = (surfaces *)simulator;
    if (!(assembly->extras & SP_WITH_INSTANCES && assembly->extras & SP_WITH_PARTICLES))
        return;
    sp_shell_cost budget = frame_budget;
    for (size_t i = 0; i < assembly->frame->fluid_count; i++)
        assembly->fluids[i].surfaced = add_surface(self, assembly, &assembly->fluids[i], &budget);
    drop_undrawn(self);
}

static void destroy(sp_simulator *simulator) {
    surfaces *self = (surfaces *)simulator;
    drop_undrawn(self);
    sp_release(&self->kept);
    sp_workshop_destroy(self->workshop);
    free(self);
}

sp_simulator *sp_surface_simulator(sp_resources resources) {
    surfaces *self = sp_new_zeroed(surfaces, 1);
    self->simulator = (sp_simulator){.build = build, .destroy = destroy};
    self->workshop = sp_workshop_create(resources.jobs);
    return &self->simulator;
}

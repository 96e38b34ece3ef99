// Times the surface around a wall of beads: extraction PARTICLES THREADS.
#include "base/instant.h"
#include "base/random.h"
#include "effects/surface/voxel_surface.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ACROSS = 4, BEAD = ACROSS * ACROSS - 4, PER_SQUARE = 48, RUNS = 3 };

#define SIZE 0.025F

static float jitter(uint64_t number, int axis) {
    return (float)(sp_hash_word(sp_hash_word(0, number), axis) % 1000) / 1000 * 0.3F;
}

// A bead's section is four particles by four, less the corners. The wall is three times as long as
// it is high, and is laid a layer at a time.
static sp_particle *wall_of(size_t count) {
    const size_t length = (size_t)sqrt((double)count * PER_SQUARE / (BEAD * ACROSS));
    static const int section[BEAD] = {1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14};
    sp_particle *particles = sp_new(sp_particle, count);
    for (size_t i = 0; i < count; i++) {
        const size_t slice = i / BEAD;
        const size_t place[3] = {slice % length,
                                 slice / length * ACROSS + section[i % BEAD] / ACROSS,
                                 section[i % BEAD] % ACROSS};
        particles[i] = (sp_particle){.size = SIZE, .color = {0.6F, 0.6F, 0.6F, 1}};
        for (int axis = 0; axis < 3; axis++)
            particles[i].position[axis] = ((float)place[axis] + jitter(i, axis)) * SIZE;
    }
    return particles;
}

static double milliseconds_for(sp_voxel_surface *surface, const sp_mesh_workers *workers,
                               sp_batch batch) {
    const sp_fluid fluid = {.batches = &batch, .batch_count = 1};
    const sp_voxel_settings settings = {.voxel = SIZE / 2.5F, .neighbourhood = 2, .gap = 3};
    sp_surface_cost budget = {INT64_MAX, INT64_MAX, INT64_MAX};
    const int64_t began = sp_wall_microseconds();
    sp_voxel_surface_build(surface, workers, &fluid, &settings, &budget);
    return (double)(sp_wall_microseconds() - began) / 1000;
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    const size_t total = strtoul(arguments[1], NULL, 10);
    SP_AUTOFREE sp_particle *particles = wall_of(total);
    sp_jobs *jobs = sp_jobs_create((int)strtol(arguments[2], NULL, 10));
    sp_mesh_workers *workers = sp_mesh_workers_create(jobs);
    double fresh = INFINITY;
    double grown = INFINITY;
    uint64_t voxels = 0;
    for (int run = 0; run < RUNS; run++) {
        sp_voxel_surface *surface = sp_voxel_surface_create();
        fresh = fmin(fresh,
                     milliseconds_for(surface, workers, (sp_batch){{0}, particles, total - BEAD}));
        grown = fmin(grown, milliseconds_for(surface, workers, (sp_batch){{0}, particles, total}));
        voxels = sp_voxel_surface_count(surface).occupied;
        sp_voxel_surface_destroy(surface);
    }
    printf("voxels %" PRIu64 " fresh_ms %.3f grown_ms %.3f\n", voxels, fresh, grown);
    sp_mesh_workers_destroy(workers);
    sp_jobs_destroy(jobs);
    return 0;
}

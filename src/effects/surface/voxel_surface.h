// The surface around one fluid's particles, kept from frame to frame in sparse blocks of voxels.
#pragma once

#include "effects/effect.h"

// The paper's three parameters, and where the voxels lie.
typedef struct sp_voxel_settings {
    double anchor[3];       // the centre of a voxel
    float voxel;            // the side of a voxel
    int neighbourhood, gap; // in voxels
    bool spheres;
    sp_finish finish;
} sp_voxel_settings;

// The resources that surfaces use, or a budget for those resources.
typedef struct sp_surface_cost {
    int64_t blocks; // with particles in them
    int64_t work;   // roughly, the number of voxel reads
    int64_t triangles;
} sp_surface_cost;

typedef struct sp_surface_counts {
    uint64_t occupied;       // voxels with a particle in them
    uint32_t blocks, meshed; // all blocks, and the blocks that the last build had to mesh
} sp_surface_counts;

// The threads and their scratch memory, which all surfaces can share.
typedef struct sp_mesh_workers sp_mesh_workers;
typedef struct sp_voxel_surface sp_voxel_surface;

sp_mesh_workers *sp_mesh_workers_create(sp_jobs *jobs);
void sp_mesh_workers_destroy(sp_mesh_workers *workers);

sp_voxel_surface *sp_voxel_surface_create(void);
void sp_voxel_surface_destroy(sp_voxel_surface *surface);

// Updates the surface, and takes its cost from `budget`. If the budget is too small, returns false
// and takes up to half, so that the total cost of failures is bounded too. Neither the result nor
// the meshes depend on earlier builds.
bool sp_voxel_surface_build(sp_voxel_surface *surface, const sp_mesh_workers *workers,
                            const sp_fluid *fluid, const sp_voxel_settings *settings,
                            sp_surface_cost *budget);

// Call these two after a build that returned true. The instances last until the next build.
void sp_voxel_surface_draw(const sp_voxel_surface *surface, sp_id object, sp_instances *instances);
sp_surface_counts sp_voxel_surface_count(const sp_voxel_surface *surface);

// The surface around one fluid's particles, kept from frame to frame in sparse blocks of voxels.
#pragma once

#include "effects/simulator.h"

// The paper's three parameters, and where the voxels lie.
typedef struct sp_shell_settings {
    double anchor[3];       // the centre of a voxel
    float voxel;            // its side
    int neighbourhood, gap; // in voxels
    bool spheres;
    sp_finish finish;
} sp_shell_settings;

// What surfaces take, or what they may.
typedef struct sp_shell_cost {
    int64_t blocks; // with particles in them
    int64_t effort; // roughly, looks at a voxel
    int64_t triangles;
} sp_shell_cost;

typedef struct sp_shell_counts {
    uint64_t held;           // voxels with a particle in them
    uint32_t blocks, meshed; // all, and those whose mesh the last build had to make
} sp_shell_counts;

// The threads, and their working memory, which all shells can share.
typedef struct sp_workshop sp_workshop;
typedef struct sp_shell sp_shell;

sp_workshop *sp_workshop_create(sp_jobs *jobs);
void sp_workshop_destroy(sp_workshop *workshop);

sp_shell *sp_shell_create(void);
void sp_shell_destroy(sp_shell *shell);

// Brings the shell up to date, and takes its cost from `budget`; or gives false, if that is too
// small, and takes up to half, so that failures too are bounded in all. Neither the answer nor the
// meshes depend on what was built before.
bool sp_shell_build(sp_shell *shell, const sp_workshop *workshop, const sp_fluid *fluid,
                    const sp_shell_settings *settings, sp_shell_cost *budget);

// These two follow a build that gave true. The instances last until the next.
void sp_shell_draw(const sp_shell *shell, sp_id object, sp_instances *instances);
sp_shell_counts sp_shell_count(const sp_shell *shell);

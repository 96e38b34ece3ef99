// The particle kernel: plain floats in, plain floats out, and no knowledge of the scene. The kernel
// is compiled once for each vector width, with the same arithmetic in every lane.
#pragma once

#include "fluid/domain.h"
#include "fluid/kernel/dispatch.h"
#include "siteplay/frame.h"

enum { SP_WIDEST = 16, SP_LARGEST_BLOCK = 1024 };

// A lane's status, as a mask.
enum { SP_DEAD = 0, SP_ALIVE = 1, SP_AWAKE = 2 };

// Memory that the thread will need next, and that the kernel has yet to prefetch.
typedef struct sp_prefetch {
    const char *next, *end;
} sp_prefetch;

// Particles of one run, from an origin near their birth. Each array is aligned, and its length is a
// multiple of SP_WIDEST. Step 0 is the step in which the first particle was born.
typedef struct sp_lanes {
    float *position[3], *velocity[3];
    int32_t *status;
    int32_t *birth_step;   // in ascending order
    float *birth_lag;      // seconds from the start of that step to the birth
    uint32_t count;        // born so far; the rest are dead
    sp_prefetch *upcoming; // the next block's lanes, or NULL
} sp_lanes;

// A particle's random numbers are hashes of this key, the particle's number and their purpose.
typedef struct sp_random_key {
    uint64_t key;
    uint32_t first; // the low half of the number of lane 0
} sp_random_key;

// An sp_domain in floats.
typedef struct sp_shape {
    sp_domain_kind kind;
    float origin[3], axes[3][3];
    float inner;
} sp_shape;

// An affine map. Row i gives output i from (x, y, z, 1).
typedef struct sp_affine {
    float rows[3][4];
} sp_affine;

// The positions and velocities of newborn particles, in their source's frame.
typedef struct sp_samples {
    float *position[3], *velocity[3];
} sp_samples;

// A source's pose, as maps of the samples.
typedef struct sp_birth_transform {
    sp_affine position;
    sp_affine velocity;  // of the sampled velocity
    sp_affine inherited; // of the sampled position
} sp_birth_transform;

// A surface or a sink through one step, as maps into its unit coordinates.
typedef struct sp_collider {
    sp_domain_kind kind;
    bool outside, container;
    float level, skin;     // along a container's c: the top of its contents, and a tolerance
    float low[3], high[3]; // the bounds of a deposit sink, through the whole step
    int32_t floor_for[2];  // -1 for a level floor, to particles in front [0] and behind [1]
    float inner;
    float margin[2]; // along a and b, by which a patch overlaps its neighbours
    sp_affine start, end;
    sp_affine motion; // from unit coordinates to the velocity there
} sp_collider;

// A place along x or z is in cell base + offset + place·cells_per_metre of a terrain's grid.
typedef struct sp_grid_axis {
    int32_t cells, base;
    float offset, cells_per_metre;
} sp_grid_axis;

// The ground, from a block's origin.
typedef struct sp_heightfield {
    const float *heights; // of the survey, above `level`; NULL where it is all level
    sp_grid_axis axes[2];
    float level;
    float skin;                     // is added to the ground's height
    const struct sp_terrain *tiled; // NULL if the ground has no tiles
    double origin[3];
    float low[2], high[3]; // around the tiles: x and z, and then x, z and y
} sp_heightfield;

// All that acts on a block through a span of identical steps.
typedef struct sp_conditions {
    float duration;    // of each step
    float damping;     // k/m
    float pull[3];     // G + (k/m)·w
    float terminal[3]; // w + G·m/k
    float down[3];     // the direction of `pull`
    float rest_speed;  // a slower bounce off a floor is the last; 0 when nothing may rest
    float rest_creep;  // the most sideways speed that such a last bounce may have
    float restitution, slip;
    float floor;
    sp_heightfield ground; // if the ground has heights, particles die below those too
    bool moving;           // some collider's `start` differs from its `end`
    const sp_collider *surfaces, *sinks;
    uint32_t surface_count, sink_count;
    uint32_t deposit_count; // deposit sinks are the last of the sinks, and have bounds
    float deposit_top;      // the top of the highest deposit sink
} sp_conditions;

// A size and an alpha for each lane.
typedef struct sp_lane_appearance {
    float *size, *alpha;
} sp_lane_appearance;

// The colour and size of particles, which depend on age and not on motion.
typedef struct sp_appearance {
    sp_shape color;
    float alpha, size, size_range;
    float growth;
    float last_color[4], change[4]; // each component's final value, and 1 if it changes
    float step_share, second_share; // a step and a second, as shares of a life
    float head_start; // seconds of step 0 before the run began; 0 until that step is over
    const sp_lane_appearance *lane_appearance; // if not NULL, replaces the sizes and alphas above
} sp_appearance;

// A request for the particles between two whole steps, by a partial step that is not kept.
typedef struct sp_particle_output {
    int32_t step;
    uint32_t first, end; // the lanes that are born and not too old
    sp_random_key draws;
    const sp_appearance *appearance; // NULL if only the count and bounds are wanted
    sp_particle *particles;          // with room for one particle more than can be shown
    uint32_t live;                   // `live`, `low` and `high` are the result
    float low[3], high[3];
} sp_particle_output;

typedef struct sp_kernel {
    // Samples lanes [first, end), and perhaps their neighbours.
    void (*sample)(const sp_shape *source, const sp_shape *velocity, sp_random_key draws,
                   uint32_t first, uint32_t end, const sp_samples *samples);
    // Starts the particles of exactly lanes [first, end).
    void (*place)(const sp_lanes *lanes, const sp_samples *samples,
                  const sp_birth_transform *transform, uint32_t first, uint32_t end);
    // Takes steps [from, to). Returns the step from which no lane changed any more.
    int32_t (*advance)(const sp_lanes *lanes, const sp_conditions *conditions, int32_t from,
                       int32_t to);
    void (*show)(const sp_lanes *lanes, const sp_conditions *conditions,
                 sp_particle_output *output);
    int lanes;
} sp_kernel;

SP_DECLARE_KERNEL(sp_kernel);

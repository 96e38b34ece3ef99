// A particle driver, such as dust's, takes over a fluid object's births and forces. Driven
// particles live in the usual blocks, and the usual kernel moves them in straight lines, past
// surfaces and into sinks. At the start of each step the driver adds particles and sets their
// velocities.
#pragma once

#include "fluid/block.h"

// A driver's step is fixed, whatever TIMESTEP says. Each block holds the births of one window
// of steps, so the most that a driver can emit is a full block in each window.
#define SP_DRIVER_STEP 0.05
enum { SP_DRIVER_WINDOW = 20 };
#define SP_DRIVER_RATE (SP_LARGEST_BLOCK / (SP_DRIVER_WINDOW * SP_DRIVER_STEP))

// Each function may read the recording only up to the time in question.
struct sp_particle_driver {
    const char *const *refused; // the statements that cannot apply, ending with NULL
    const char *reason;         // completes "cannot apply to 'name', "

    // Returns the time of the first possible birth from `time` on.
    double (*idle_until)(const sp_particle_system *system, double time);

    // Begins the block's present step. If `emitting`, may add lanes after sp_block_reserve.
    void (*begin_step)(sp_block *block, const sp_particle_system *system, bool emitting, int lanes);

    // Sets each lane's size and alpha, `elapsed` seconds into the block's present step.
    void (*set_appearance)(const sp_block *block, const sp_particle_system *system, double elapsed,
                           const sp_lane_appearance *lane_appearance, int lanes);
};

// The first whole step at or after a time.
static inline int64_t sp_step_from(const sp_particle_system *system, double time) {
    const int64_t step = sp_step_at(system, time);
    return step + (sp_step_time(system, step) < time);
}

#include "effects/deposit/fall.h"

#include "scene/drape.h"

#define STEP (1.0 / 32)   // seconds
#define MOST_DAMPING 1e20 // a second

typedef struct particle {
    sp_vec3 position, velocity;
} particle;

bool sp_falls_freely(const sp_fluid_record *fluid, double time) {
    const sp_physics *physics = sp_physics_at(fluid, time);
    return physics->targets.first == physics->targets.end &&
           physics->bounces.first == physics->bounces.end &&
           physics->sinks.first == physics->sinks.end;
}

static particle middle_particle(const sp_birth *birth, const sp_source_pose *source) {
    const sp_vec3 middle = sp_middle_of(&birth->source);
    const sp_vec3 position = sp_to_world(&source->pose, middle);
    const sp_vec3 drift = sp_subtract(sp_to_world(&source->later, middle), position);
    return (particle){position,
                      sp_add(sp_apply(&source->pose.rotation, sp_middle_of(&birth->velocity)),
                             sp_times(drift, birth->inherit / SP_VELOCITY_LEAD))};
}

// The drag is taken at the step's end, so that the step is stable for any drag.
static particle after_step(particle before, const sp_physics *physics, double damping) {
    const sp_vec3 pull = sp_add(physics->gravity, sp_times(physics->wind, damping));
    const sp_vec3 velocity =
        sp_times(sp_add(before.velocity, sp_times(pull, STEP)), 1 / (1 + damping * STEP));
    return (particle){
        sp_add(before.position, sp_times(sp_add(before.velocity, velocity), STEP / 2)), velocity};
}

// How far a point is above the height at which particles end.
static double clearance(const sp_terrain *terrain, const sp_physics *physics, sp_vec3 point) {
    return point.y - fmax(sp_terrain_height(terrain, point.x, point.z), physics->floor);
}

// Moves a particle to where it comes down, and returns the seconds that the fall takes.
static double fall(particle *self, const sp_terrain *terrain, const sp_physics *physics,
                   double mass) {
    const double damping = fmin(physics->drag / mass, MOST_DAMPING);
    double above = clearance(terrain, physics, self->position);
    double elapsed = 0;
    while (above > 0 && elapsed < SP_LONGEST_FLIGHT) {
        const particle next = after_step(*self, physics, damping);
        const double next_above = clearance(terrain, physics, next.position);
        const double share = next_above < 0 ? above / (above - next_above) : 1;
        self->position =
            sp_add(self->position, sp_times(sp_subtract(next.position, self->position), share));
        self->velocity = next.velocity;
        elapsed += share * STEP;
        above = next_above;
    }
    return elapsed;
}

// Half of the longest side of the place where particles are born.
static double radius_of(const sp_domain *source, const sp_pose *pose) {
    const double longest = fmax(fmax(sp_length(sp_stretch(source->axes.x, pose->stretch)),
                                     sp_length(sp_stretch(source->axes.y, pose->stretch))),
                                sp_length(sp_stretch(source->axes.z, pose->stretch)));
    return fmax(longest / 2, SP_SMALLEST_LANDING);
}

sp_arrival sp_free_fall(const sp_scene *scene, const sp_fluid_record *fluid, const sp_birth *birth,
                        double time) {
    const sp_arrival lost = {.time = time, .share = 1, .container = SP_NOWHERE};
    const sp_source_pose source =
        sp_source_pose_at(scene, fluid->entity, time, birth->inherit != 0);
    if (!source.pose.placed)
        return lost;
    const sp_terrain *terrain = sp_terrain_at(scene, time);
    particle middle = middle_particle(birth, &source);
    const double elapsed = fall(&middle, terrain, sp_physics_at(fluid, time), birth->mass);
    sp_vec3 point = middle.position;
    if (!isfinite(sp_length(point) + elapsed))
        return lost;
    point.y = fmax(point.y, sp_terrain_height(terrain, point.x, point.z));
    return (sp_arrival){time + elapsed,  1,
                        SP_NO_CONTAINER, point,
                        middle.velocity, radius_of(&birth->source, &source.pose)};
}

// What the recording holds of a DEMOLISH or BLAST. A spec has all that its statement saw and never
// changes, so nothing generated from a spec can go stale.
#pragma once

#include "effects/demolition/fracture/fracture.h"
#include "effects/effect.h"
#include "ground/rubble.h"
#include "scene/scene.h"

#define GRAVITY 9.81
#define UP ((sp_vec3){0, 1, 0})

typedef enum sp_collapse_mode { SP_IMPLOSION, SP_TOPPLE, SP_BLAST } sp_collapse_mode;

typedef SP_ARRAY(sp_posed_part) sp_posed_parts;

// An object that is demolished together with its parent.
typedef struct sp_attached_object {
    sp_id id, parent;
} sp_attached_object;

// The fields after `axes` are in the local frame, which is level, has the object's heading, and has
// its origin under the middle of the object.
typedef struct sp_demolition_spec {
    double start, duration;
    const sp_entity *object;
    sp_collapse_mode mode;
    uint32_t pieces, debris;
    uint64_t key;
    double dust;               // a factor
    float paint[4];            // the object's
    const sp_terrain *terrain; // as the statement found it
    const sp_terrain *bed;     // that the rubble falls on: `terrain` with any crater
    sp_rubble_pile pile;       // on the collapse's own clock, which runs under true gravity
    double span;               // the time on that clock by which all is at rest
    double laid_until;         // how much of the pile is in the ground; no player reads this
    sp_vec3 color;             // of the broken material, from 0 to 1
    sp_vec3 origin;
    sp_mat3 axes;
    sp_vec3 size;   // without any basement, except in a blast
    sp_vec3 toward; // a horizontal unit vector; for a blast possibly 0
    sp_vec3 point;  // of a blast
    double range;   // of a blast: how far the fastest rock flies
    double crater;  // of a blast in the ground: the radius, about the origin; otherwise 0
    sp_posed_parts parts;
    sp_posed_parts site_parts;             // an IFC site, which stays whole
    SP_ARRAY(sp_attached_object) attached; // each after its parent
    double cost;                           // the work to generate the collapse, in fragments
} sp_demolition_spec;

struct sp_demolition_record {
    SP_ARRAY(sp_demolition_spec *) specs;  // in time order
    SP_ARRAY(sp_demolition_spec *) active; // includes every spec that shows from now on
};

// When DESTROY or a change of class clears the rubble away, or infinity.
static inline double sp_rubble_end_time(const sp_demolition_spec *spec) {
    return fmin(spec->object->destroyed,
                sp_next_change(sp_setting_of(spec->object, SP_CLASS), spec->start));
}

// The height that sets the time scale. Even a flat model gets a height above 0.
static inline double sp_structure_height(const sp_demolition_spec *spec) {
    return MAX(spec->size.y, 0.05 * sp_length(spec->size));
}

// A blast is never slowed to fill its duration.
static inline double sp_seconds_taken(const sp_demolition_spec *spec) {
    return spec->mode == SP_BLAST ? MIN(spec->span, spec->duration) : spec->duration;
}

// The broken material's colour with a share of plaster dust.
static inline sp_vec3 sp_dusty_color(const sp_demolition_spec *spec, double dust) {
    return sp_vec3_mix(spec->color, (sp_vec3){0.79, 0.73, 0.64}, dust);
}

static inline sp_vec3 sp_world_place(const sp_demolition_spec *spec, sp_vec3 place) {
    return sp_add(spec->origin, sp_apply(&spec->axes, place));
}

// The height, in the local frame, that the ground will have under a place at a time of the
// collapse, unless something else changes the ground.
static inline double sp_landing_height(const sp_demolition_spec *spec, sp_vec3 place, double time) {
    const sp_vec3 at = sp_world_place(spec, place);
    return sp_terrain_height(spec->bed, at.x, at.z) - spec->origin.y +
           sp_rubble_depth(&spec->pile, at.x, at.z, time);
}

// The height of the ground under a place before the demolition, in the local frame.
static inline double sp_ground_under(const sp_demolition_spec *spec, sp_vec3 place) {
    const sp_vec3 at = sp_world_place(spec, place);
    return sp_terrain_height(spec->terrain, at.x, at.z) - spec->origin.y;
}

extern const sp_statement_group sp_demolition_statements;

void sp_demolition_open(sp_scene *scene, sp_world *world);
void sp_demolition_close(sp_scene *scene, sp_world *world);

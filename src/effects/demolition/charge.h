// What the recording holds of a demolition. A charge has all that its statement saw, and never
// changes, so nothing that is generated from it can go stale.
#pragma once

#include "effects/demolition/fracture/solid.h"
#include "scene/scene.h"

#define SP_FALL_GRAVITY 9.81

typedef enum sp_manner { SP_IMPLOSION, SP_TOPPLE, SP_BLAST } sp_manner;

typedef SP_ARRAY(sp_standing_part) sp_standing_parts;

// An object that came down with the one that it hung from.
typedef struct sp_rider {
    sp_id id, parent;
} sp_rider;

// All that follows `axes` is in the charge's own frame, which is level, heads as the object did,
// and starts under the middle of it.
typedef struct sp_charge {
    double start, duration;
    const sp_entity *object;
    sp_manner manner;
    uint32_t pieces, debris;
    uint64_t key;
    double dust;    // a factor
    float paint[4]; // the object's
    const sp_terrain *terrain;
    sp_vec3 origin;
    sp_mat3 axes;
    sp_vec3 size;   // without any basement, unless it is blasted
    sp_vec3 toward; // level, and 1 long; for a blast it may be 0
    sp_vec3 point;  // of a blast
    double range;   // likewise: how far the rock that is thrown hardest flies
    sp_standing_parts parts;
    sp_standing_parts land;    // an IFC site, which stays whole
    SP_ARRAY(sp_rider) riders; // each after its parent
    double load;               // the work that it takes, in fragments
} sp_charge;

struct sp_demolition_record {
    SP_ARRAY(sp_charge *) charges; // in time order
    SP_ARRAY(sp_charge *) showing; // no fewer than those that show from now on
};

// Takes in the object as it stands now, with what is attached to it. Gives their triangles.
size_t sp_charge_survey(sp_charge *charge, const sp_scene *scene);

// Sets `size` and `debris`, and moves the origin under the middle of the parts.
void sp_charge_centre(sp_charge *charge);

// Whether the object is rubble now, by a charge of its own or that of what it hangs from.
bool sp_is_demolished(const sp_scene *scene, const sp_entity *object);

// When DESTROY or a change of class clears the rubble away, or infinity.
static inline double sp_charge_cleared(const sp_charge *charge) {
    return fmin(charge->object->destroyed,
                sp_next_change(sp_setting_of(charge->object, SP_CLASS), charge->start));
}

// The height that sets the pace, which a flat model must have too.
static inline double sp_charge_height(const sp_charge *charge) {
    return MAX(charge->size.y, 0.05 * sp_length(charge->size));
}

// The height of the ground under a place.
static inline double sp_charge_ground(const sp_charge *charge, sp_vec3 place) {
    const sp_vec3 at = sp_add(charge->origin, sp_apply(&charge->axes, place));
    return sp_terrain_height(charge->terrain, at.x, at.z) - charge->origin.y;
}

void sp_charge_destroy(sp_charge *charge);

// The ground through time. Statements such as TERRAIN and EXCAVATE record reshapings. The ledger
// applies them in order among its own cuts, fills and heaps, and so derives the one ground.
#pragma once

#include "ground/editor.h"
#include "ground/rubble.h"
#include "ground/shape.h"
#include "scene/scene.h"

typedef enum sp_reshaping_kind {
    SP_NEW_GROUND,       // `terrain` replaces the ground; heaps and rubble come to lie on it
    SP_TO_SHAPE,         // the ground moves all the way to `shape`, by `edit`
    SP_COMPACTION,       // the fill within `radius` of the line from `from` to `to` is worked
    SP_CRATER,           // `volume` is cut from under `from`, as a cone of depth `radius`
    SP_RUBBLE_FALL,      // what `pile` gains from `since` to `until` is laid on the ground
    SP_RUBBLE_CLEARANCE, // what `pile` had by `until` is taken off the ground
} sp_reshaping_kind;

// A change of the ground that is outside the balance of material.
typedef struct sp_reshaping {
    double time;
    sp_reshaping_kind kind;
    const sp_terrain *terrain;
    sp_ground_shape *shape; // from sp_keep_shape
    sp_edit_kind edit;
    uint32_t cover;
    sp_vec3 from, to;
    double radius, volume;
    const sp_rubble_pile *pile;       // lasts as long as the trace
    double since, until;              // on the pile's own clock
    const sp_terrain *before, *after; // the last ground that this was applied to, and the result
} sp_reshaping;

// The ground that a ledger has derived so far. All zeros is a valid start.
typedef struct sp_ground_history {
    sp_changes terrains;
    uint32_t reshapings; // how many have been applied
} sp_ground_history;

static inline const sp_terrain *sp_latest_ground(const sp_changes *terrains) {
    return terrains->count > 0 ? sp_last(terrains)->terrain : NULL;
}

void sp_note_ground(sp_changes *terrains, double time, const sp_terrain *terrain);

// The time of the first reshaping that a history lacks, or infinity.
double sp_next_reshaping(const sp_scene *scene, const sp_ground_history *history);
void sp_apply_reshapings(const sp_scene *scene, sp_ground_history *history, double now);
void sp_rewind_ground(const sp_scene *scene, sp_ground_history *history, double time);

// The ground as statements see it now, which lasts as long as the trace. It has every reshaping so
// far, and all material that had landed or been dug before this instant, as far as that is final.
const sp_terrain *sp_ground_now(sp_scene *scene);

// Records a reshaping at the clock. Its `time`, `before` and `after` are ignored.
void sp_reshape(sp_scene *scene, sp_reshaping reshaping);

// Takes over a shape, which then lasts as long as the trace.
sp_ground_shape *sp_keep_shape(sp_scene *scene, sp_ground_shape *shape);

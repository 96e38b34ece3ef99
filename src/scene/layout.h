// Gathers what a trace's opening statements show, for a first view. It stops at a fixed count of
// statements, so a first picture need not wait for the last byte.
#pragma once

#include "scene/opening.h"
#include "scene/scene.h"

enum { SP_OPENING_STATEMENTS = 20000 };

static inline bool sp_layout_is_open(const sp_scene *scene) {
    return scene->clock.statements < SP_OPENING_STATEMENTS;
}

sp_site_layout *sp_layout_create(void);
void sp_layout_destroy(sp_site_layout *layout);

// These take in something that never moves. A box is given by its lowest and highest corners.
void sp_layout_box(sp_scene *scene, sp_vec3 low, sp_vec3 high);
void sp_layout_point(sp_scene *scene, sp_vec3 point);
void sp_layout_polyline(sp_scene *scene, const sp_polyline *line);

// Takes in the surface of a terrain, within a box.
void sp_layout_ground(sp_scene *scene, const sp_terrain *terrain, sp_vec3 low, sp_vec3 high);

// Before each statement, and after it has run and been counted. The statement's subject, which may
// be NULL, is taken in as it is at the end of the instant, and as its motions will leave it.
void sp_layout_before_statement(sp_scene *scene);
void sp_layout_after_statement(sp_scene *scene, const sp_entity *subject);

// Of the opening statements that have come so far. It lasts until the scene's lock is given up.
const sp_opening *sp_layout_opening(sp_scene *scene);

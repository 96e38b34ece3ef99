// The site's layout: boxes around what a trace's first statements show, for the first view. A fixed
// number of statements count, so the first picture need not wait for the last byte.
#pragma once

#include "scene/scene.h"
#include "scene/site_summary.h"

enum { SP_OPENING_STATEMENTS = 20000 };

static inline bool sp_layout_is_open(const sp_scene *scene) {
    return scene->clock.statements < SP_OPENING_STATEMENTS;
}

sp_site_layout *sp_layout_create(void);
void sp_layout_destroy(sp_site_layout *layout);

// These add something that never moves. A box is given by its lowest and highest corners.
void sp_layout_box(sp_scene *scene, sp_vec3 low, sp_vec3 high);
void sp_layout_point(sp_scene *scene, sp_vec3 point);
void sp_layout_polyline(sp_scene *scene, const sp_polyline *line);

// Keeps room in the first view for one more row in the card of progress.
void sp_layout_count_earthwork(sp_scene *scene);

// Adds the surface of a terrain, within a box.
void sp_layout_ground(sp_scene *scene, const sp_terrain *terrain, sp_vec3 low, sp_vec3 high);

// Call these before each statement, and after the statement has run and been counted. The subject,
// which may be NULL, is added as it is at the end of the instant, and as its motions will leave it.
void sp_layout_before_statement(sp_scene *scene);
void sp_layout_after_statement(sp_scene *scene, const sp_entity *subject);

// Sums up the first statements that have come so far. Valid until the scene's lock is released.
const sp_site_summary *sp_layout_summary(sp_scene *scene);

// The box around what a trace's opening statements lay out, for a first view. It stops at a fixed
// count of statements, so a first picture need not wait for the last byte.
#pragma once

#include "scene/scene.h"

enum { SP_OPENING_STATEMENTS = 20000 };

static inline bool sp_layout_is_open(const sp_scene *scene) {
    return scene->clock.statements < SP_OPENING_STATEMENTS;
}

void sp_layout_point(sp_scene *scene, sp_vec3 point);
void sp_layout_polyline(sp_scene *scene, const sp_polyline *line);

// Takes in where it is, and where its present motion will leave it.
void sp_layout_entity(sp_scene *scene, const sp_entity *entity);

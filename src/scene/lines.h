// QUEUE and JOIN: waiting lines that objects reach from anywhere.
#pragma once

#include "scene/scene.h"

extern const sp_statement_group sp_line_statements;

void sp_line_leave(sp_scene *scene, sp_entity *entity);

// Sends each member to its place, after one has been resumed or has new clearances.
void sp_line_review(sp_scene *scene, sp_line *line);

const sp_polyline *sp_line_shape(const sp_line *line);
sp_vec3 sp_line_head(const sp_line *line);
void sp_line_free(sp_line *line);

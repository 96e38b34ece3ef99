// Boxes around what can be seen of an object or a path.
#pragma once

#include "scene/outline.h"
#include "scene/scene.h"

// Past this many boxes, each thing adds its bounds alone, so that loading stays quick.
enum { SP_DETAILED_BOXES = 8192 };

// Adds a whole object and what is attached to it, as they are at `time` and as the motions then
// under way will take them.
void sp_sight_object(sp_site_boxes *boxes, const sp_scene *scene, const sp_entity *object,
                     double time);

// Adds each leg, with the greatest width that the path has had.
void sp_sight_path(sp_site_boxes *boxes, const sp_scene *scene, const sp_path *path);

// The camera as the trace directs it.
#pragma once

#include "scene/scene.h"

sp_direction sp_direction_at(const sp_scene *scene, double time);

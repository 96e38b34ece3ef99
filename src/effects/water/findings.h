// The findings of check --motion about water: a TRANSFER that asks a pond for more than it has.
#pragma once

#include "scene/scene.h"

// The recording must have ended.
void sp_check_pumps(sp_scene *scene);

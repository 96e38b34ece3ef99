// Where an object's label points to.
#pragma once

#include "base/vector.h"
#include "siteplay/model.h"

// In the model's frame: over the middle of what it stands on, at the top of what is above that.
// For a crane this is the top of the mast, wherever the jib is.
sp_vec3 sp_label_point_of(const sp_model *model);

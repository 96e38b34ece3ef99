// Puts a model that states its place on a map, as an IFC file may, at that place on the site's
// grid.
#pragma once

#include "assets/library.h"
#include "trace/types.h"

// If the site has a grid and the model that `file` names has a map conversion, sets the fit's turn,
// scale and offset, so that an object at the origin shows the model where it belongs. The scene's
// lock is released meanwhile.
void sp_fit_to_site(const sp_call *call, const sp_value *file, sp_fit *fit);

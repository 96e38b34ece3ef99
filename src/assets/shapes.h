// The plain shapes: 1 m each way, standing on the origin, and all paint.
#pragma once

#include "assets/draft.h"

// NULL if no shape has this name.
sp_draft *sp_shape_create(const char *name);

// A box in a colour that no real machine has.
sp_draft *sp_shape_create_placeholder(void);

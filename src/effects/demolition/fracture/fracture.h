// Breaks a solid into pieces, a cut at a time.
#pragma once

#include "effects/demolition/fracture/solid.h"

typedef struct sp_fracture sp_fracture;

// It takes over the solid. The fabric must outlast it.
sp_fracture *sp_fracture_create(sp_solid *whole, const sp_fabric *fabric, uint32_t pieces,
                                uint64_t key);
void sp_fracture_destroy(sp_fracture *fracture);

// Cuts the largest piece in two. False once there are enough, or none can be cut.
bool sp_fracture_cut(sp_fracture *fracture);

uint32_t sp_fracture_count(const sp_fracture *fracture);

// Takes a piece out, for the caller to release. There must be one.
sp_solid sp_fracture_take(sp_fracture *fracture);

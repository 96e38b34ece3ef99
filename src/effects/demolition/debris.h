// Rubble, splinters, plates and collapsed walls: many copies of a few master pieces.
#pragma once

#include "effects/demolition/charge.h"
#include "effects/demolition/rubble.h"

enum { SP_MASTERS = 12 };

typedef struct sp_masters {
    sp_shard *shards[SP_MASTERS]; // each is made on first use
} sp_masters;

// The walls that go with the debris.
static inline uint32_t sp_wall_count(const sp_charge *charge) {
    return charge->manner == SP_BLAST ? 0 : (charge->debris + 3) / 4;
}

// Adds them after the fragments, not yet released. Their colours are between those and the `dust`.
void sp_debris_add(sp_rubbles *all, sp_masters *masters, const sp_charge *charge, sp_vec3 dust);

void sp_masters_release(sp_masters *masters);

// One version of the leader's trace: reloading or replacing it makes another.
#pragma once

#include "app/network/tape.h"

typedef struct sp_edition {
    uint64_t id; // 0 for none
    char name[256];
    bool realtime; // how the leader reads it
    sp_tape *tape;
} sp_edition;

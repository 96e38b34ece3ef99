// Containers and heaps at one instant, as part of a frame.
#ifndef SITEPLAY_DEPOSIT_H
#define SITEPLAY_DEPOSIT_H

#include "siteplay/frame.h"

struct sp_deposits {
    size_t count;
};

#endif

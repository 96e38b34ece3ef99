// Demolitions at one instant, as part of a frame.
#ifndef SITEPLAY_DEMOLITION_H
#define SITEPLAY_DEMOLITION_H

#include "siteplay/frame.h"

struct sp_demolitions {
    size_t count;
};

#endif

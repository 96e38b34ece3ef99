// Water on the ground at one instant, as part of a frame.
#ifndef SITEPLAY_WATER_H
#define SITEPLAY_WATER_H

#include "siteplay/frame.h"

struct sp_waters {
    size_t count;
};

#endif

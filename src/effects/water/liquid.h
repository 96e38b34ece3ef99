// What a body of water is made of. Liquids mix in proportion to their volumes.
#pragma once

#include <math.h>

#define SP_GRAVITY 9.81
#define SP_WATER_VISCOSITY 1e-6 // m²/s

typedef struct sp_liquid {
    float density;   // kg/m³
    float viscosity; // viscosity and volatility are multiples of water's
    float volatility;
    float film_depth; // the depth that clings to the ground
    float color[3], clarity;
} sp_liquid;

typedef struct sp_liquid_volume {
    double volume;
    sp_liquid liquid; // meaningless without a volume
} sp_liquid_volume;

extern const sp_liquid sp_clean_water, sp_muddy_water;

static inline float sp_blend(float own, float other, double share) {
    return (float)(own + (other - own) * share);
}

static inline void sp_liquid_add(sp_liquid_volume *to, sp_liquid_volume more) {
    if (more.volume <= 0)
        return;
    const double share = more.volume / (to->volume + more.volume);
    sp_liquid *own = &to->liquid;
    if (to->volume == 0)
        *own = more.liquid;
    own->density = sp_blend(own->density, more.liquid.density, share);
    own->viscosity = sp_blend(own->viscosity, more.liquid.viscosity, share);
    own->volatility = sp_blend(own->volatility, more.liquid.volatility, share);
    own->film_depth = sp_blend(own->film_depth, more.liquid.film_depth, share);
    own->clarity = sp_blend(own->clarity, more.liquid.clarity, share);
    for (int i = 0; i < 3; i++)
        own->color[i] = sp_blend(own->color[i], more.liquid.color[i], share);
    to->volume += more.volume;
}

// Removes and returns a volume, or all that there is if that is less.
static inline sp_liquid_volume sp_liquid_take(sp_liquid_volume *from, double volume) {
    const sp_liquid_volume taken = {volume <= 0 ? 0 : fmin(volume, from->volume), from->liquid};
    from->volume -= taken.volume;
    return taken;
}

#include "effects/surface/surface.h"

sp_simulator *sp_surface_simulator(sp_resources resources) {
    (void)resources;
    return NULL;
}

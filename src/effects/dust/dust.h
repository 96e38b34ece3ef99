// The dust that vehicles raise, after Chen, Wegman and Wang. The equations' numbers are theirs, and
// docs/dust.md gives each as it is used here.
#pragma once

#include "fluid/driver.h"

// What DUST and SETDUST keep in an sp_birth's `driver_params`. A weight of 0 is left to the
// vehicle's size.
enum { SP_DUST_MODEL, SP_DUST_WEIGHT, SP_DUST_AMOUNT };

extern const sp_particle_driver sp_dust_driver;

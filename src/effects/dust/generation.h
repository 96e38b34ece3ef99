// How much dust a vehicle raises: Eqs. 1 to 3.
#pragma once

#include "ground/ground.h"

// Mat, of Eq. 1.
double sp_dustiness(const sp_soil *soil);

// S_car of Eq. 2, from tonnes and metres. S_car is about a truck's height, and serves as a length.
double sp_bulk(double weight, double height, double width);

// N of Eq. 3, in grains a second. `rain` is in millimetres an hour.
double sp_dust_rate(double speed, double bulk, const sp_soil *soil, double rain);

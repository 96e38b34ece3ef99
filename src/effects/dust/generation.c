#include "effects/dust/generation.h"

#define ALPHA_GRAIN 0.8 // weighs the grain size in millimetres
#define ALPHA_MOISTURE 0.2
#define LEAST_BINDING 0.03 // Eq. 1 would divide by zero for a dry powder

#define BETA_WEIGHT 0.02
#define BETA_HEIGHT 0.49
#define BETA_WIDTH 0.49

#define GAMMA_SOIL 0.25
#define GAMMA_VEHICLE 0.75
#define GRAINS 3.0 // grains simulated for each metre, at unit factors

double sp_dustiness(const sp_soil *soil) {
    const double binding = ALPHA_GRAIN * soil->grain * 1000 + ALPHA_MOISTURE * soil->moisture;
    return soil->density / 1000 / fmax(binding, LEAST_BINDING);
}

double sp_bulk(double weight, double height, double width) {
    return BETA_WEIGHT * weight + BETA_HEIGHT * height + BETA_WIDTH * width;
}

// As printed, the vehicle's term would raise dust from mud, so moisture scales the whole.
double sp_dust_rate(double speed, double bulk, const sp_soil *soil, double rain) {
    const double dryness = (1 - soil->moisture) * (1 - soil->moisture);
    const double environment = 1 + soil->humidity + rain;
    return GRAINS * dryness * speed * (GAMMA_SOIL * sp_dustiness(soil) + GAMMA_VEHICLE * bulk) /
           environment;
}

#include "app/network/skew.h"

void sp_skew_add(sp_skew *skew, double asked, double answered, double heard) {
    if (heard >= asked)
        skew->samples[skew->count++ % SP_SKEW_SAMPLES] =
            (sp_skew_estimate){answered - (asked + heard) / 2, (heard - asked) / 2};
}

sp_skew_estimate sp_skew_best(const sp_skew *skew) {
    sp_skew_estimate best = skew->samples[0];
    for (unsigned i = 1; i < skew->count && i < SP_SKEW_SAMPLES; i++)
        if (skew->samples[i].delay < best.delay)
            best = skew->samples[i];
    return best;
}

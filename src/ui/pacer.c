#include "ui/pacer.h"

#include "base/macros.h"

#include <math.h>

// Each resolution has about 0.63 of the pixels of the one before.
static const sp_reduction levels[SP_PACER_LEVELS] = {
    {0, false}, {0.2F, false}, {0.37F, false}, {0.5F, false}, {0.5F, true}};

static const double usual_period = 1.0 / 60, longest_period = 1.0 / 22;
// In periods. Between the two, the level stays as it is.
static const double fast = 1.1, slow = 1.6;
static const double judging_time = 0.3, resting_time = 0.25;
static const double first_patience = 2, trial_time = 120;
enum { MOST_FAILURES = 3 };

// Of any three pictures, one may have had to compile a shader.
enum { FEWEST_SAMPLES = 3 };

sp_pacer sp_pacer_create(bool enabled) {
    return (sp_pacer){
        .deepest = enabled ? SP_PACER_LEVELS - 1 : 0, .changed = -INFINITY, .period = usual_period};
}

sp_reduction sp_pacer_begin(sp_pacer *pacer, bool more_follow, double now) {
    const bool moving = more_follow || now < pacer->changed + resting_time;
    pacer->shown = moving ? pacer->level : 0;
    pacer->timing = pacer->deepest > 0;
    pacer->began = pacer->changed = now;
    return levels[pacer->shown];
}

void sp_pacer_stop(sp_pacer *pacer) {
    pacer->timing = false;
    pacer->changed = -INFINITY;
}

bool sp_pacer_begin_still(sp_pacer *pacer, double now) {
    if (pacer->shown == 0 || now < pacer->changed + resting_time)
        return false;
    pacer->shown = 0;
    return true;
}

static double pixels_at(int level) {
    return (1.0 - levels[level].shrink) * (1.0 - levels[level].shrink);
}

// Goes straight to the first level that could be fast enough, if pixels were the only cost.
static void lower(sp_pacer *pacer, double taken) {
    const double each_pixel = taken / pixels_at(pacer->level);
    if (pacer->level == 0)
        pacer->unreduced = taken;
    int *failures = &pacer->tries[pacer->level].failures;
    *failures =
        CLAMP(*failures + (pacer->tries[pacer->level].trial > 0 ? 1 : -1), 0, MOST_FAILURES);
    do
        pacer->level++;
    while (pacer->level < pacer->deepest &&
           each_pixel * pixels_at(pacer->level) > slow * pacer->period);
}

// Some screens show only 30 pictures a second. Then the deepest level is no faster than level 0.
static bool waits_for_screen(const sp_pacer *pacer, double taken) {
    return taken < longest_period && fabs(taken - pacer->unreduced) < 0.05 * taken;
}

static void judge(sp_pacer *pacer, double taken, double watched) {
    for (int level = pacer->level; level < SP_PACER_LEVELS; level++)
        pacer->tries[level].trial -= watched;
    pacer->period = CLAMP(taken, usual_period, pacer->period);
    pacer->spare = taken < fast * pacer->period ? pacer->spare + watched : 0;
    if (taken > slow * pacer->period && pacer->level < pacer->deepest) {
        lower(pacer, taken);
    } else if (taken > slow * pacer->period && waits_for_screen(pacer, taken)) {
        pacer->period = taken;
        pacer->level = 0;
    } else if (pacer->level > 0 &&
               pacer->spare >= first_patience * pow(4, pacer->tries[pacer->level - 1].failures)) {
        pacer->level--;
        pacer->spare = 0;
        pacer->tries[pacer->level].trial = trial_time;
    }
}

static void insert_sample(sp_pacer *pacer, double taken) {
    int place = pacer->sample_count++;
    for (; place > 0 && pacer->samples[place - 1] > taken; place--)
        pacer->samples[place] = pacer->samples[place - 1];
    pacer->samples[place] = taken;
    pacer->sampled += taken;
}

void sp_pacer_end(sp_pacer *pacer, double now) {
    if (!pacer->timing)
        return;
    pacer->timing = false;
    pacer->changed = now;
    if (pacer->shown != pacer->level)
        return;
    insert_sample(pacer, now - pacer->began);
    const int count = pacer->sample_count;
    if (count < SP_PACER_SAMPLES && (count < FEWEST_SAMPLES || pacer->sampled < judging_time))
        return;
    const double median = pacer->samples[(count - 1) / 2];
    judge(pacer, median, count * fmax(median, pacer->period));
    pacer->sample_count = 0;
    pacer->sampled = 0;
}

double sp_pacer_wait(const sp_pacer *pacer, double now) {
    if (pacer->timing)
        return 0;
    return pacer->shown > 0 ? fmax(pacer->changed + resting_time - now, 0) : INFINITY;
}

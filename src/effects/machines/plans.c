#include "effects/machines/plans.h"

#include "base/map.h"
#include "base/random.h"
#include "effects/effect.h"

enum { MOST_PLANS = 1024 }; // the table then starts afresh

struct sp_kept_plan {
    uint64_t key; // the hash of `inputs`
    sp_plan_inputs inputs;
    sp_cycle_step *steps;
    uint32_t count;
    double end;
};

static uint64_t hash_of(const sp_plan_inputs *inputs) {
    return sp_hash_bytes(0, inputs, sizeof *inputs);
}

bool sp_recall_plan(const sp_scene *scene, const sp_plan_inputs *inputs, sp_work_cycle *cycle) {
    const uint64_t hash = hash_of(inputs);
    const struct sp_kept_plan *kept = hmgetp_null(scene->effects->machines->plans, hash);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): to the bit
    if (!kept || memcmp(&kept->inputs, inputs, sizeof *inputs) != 0)
        return false;
    sp_reserve(&cycle->steps, kept->count);
    memcpy(cycle->steps.items, kept->steps, kept->count * sizeof *kept->steps);
    cycle->steps.count = kept->count;
    cycle->end = kept->end;
    return true;
}

void sp_keep_plan(const sp_scene *scene, const sp_plan_inputs *inputs, const sp_work_cycle *cycle) {
    sp_machines_record *record = scene->effects->machines;
    struct sp_kept_plan plan = {hash_of(inputs), *inputs, NULL, cycle->steps.count, cycle->end};
    if (hmlen(record->plans) >= MOST_PLANS || hmgeti(record->plans, plan.key) >= 0)
        sp_release_plans(record);
    plan.steps = sp_duplicate(cycle->steps.items, plan.count * sizeof *plan.steps);
    hmputs(record->plans, plan);
}

void sp_release_plans(sp_machines_record *record) {
    for (ptrdiff_t i = 0; i < hmlen(record->plans); i++)
        free(record->plans[i].steps);
    hmfree(record->plans);
}

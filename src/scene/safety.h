// CLEARANCE and KEEPOUT, and what else the recording keeps for clash/, which finds the clashes.
#pragma once

#include "scene/scene.h"

extern const sp_statement_group sp_safety_statements;

static inline bool sp_rule_holds(const sp_safety_rule *rule, double time) {
    return rule->during.from <= time && time < rule->during.to;
}

// Whether an object is rubble at a time. A change of class gives it a model again.
static inline bool sp_is_demolished(const sp_entity *object, double time) {
    const sp_change *fall = sp_change_at(sp_setting_of(object, SP_DEMOLISHED), time);
    const sp_change *swap = fall ? sp_change_at(sp_setting_of(object, SP_CLASS), time) : NULL;
    return fall && !(swap && swap->time > fall->time);
}

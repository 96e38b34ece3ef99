#include "scene/safety.h"

#include "scene/references.h"

// A rule replaces the last one about the same things.
static void add_rule(sp_scene *scene, uint32_t class, sp_safety_rule rule) {
    sp_safety_rules *rules = &scene->classes.items[class].safety_rules;
    rule.during = (sp_interval){scene->clock.now, INFINITY};
    sp_each(earlier, rules) {
        if (earlier->under == rule.under && earlier->other_class == rule.other_class)
            earlier->during.to = fmin(earlier->during.to, rule.during.from);
    }
    *sp_push(rules) = rule;
    scene->has_safety_rules = true;
}

static void require_clearance(sp_call *call) {
    const uint32_t first = call->args[0].index;
    const uint32_t second = call->args[1].index;
    add_rule(call->scene, MAX(first, second),
             (sp_safety_rule){.other_class = MIN(first, second),
                              .names_other_first = first < second,
                              .distance = call->args[2].number});
}

static void keep_out(sp_call *call) {
    add_rule(call->scene, call->args[0].index,
             (sp_safety_rule){.under = sp_entity_of(call->scene, &call->args[1]),
                              .distance = call->args[2].number});
}

// clang-format off
static const sp_statement rows[] = {
    {"CLEARANCE", require_clearance, 0,
     "From now on, a finding whenever two such objects come nearer than this, between their surfaces, with their "
     "parts and what is attached to them. At 0 they may touch, but not pass through each other.",
     {SP_VALUE("classA", sp_class_name), SP_VALUE("classB", sp_class_name),
      SP_VALUE("distance", sp_length_or_zero)}},
    {"KEEPOUT", keep_out, 0,
     "From now on, a finding whenever such an object is within the radius, in plan, of a load that hangs from obj.",
     {SP_VALUE("class", sp_class_name), SP_NAMED("UNDER", "obj", sp_object_or_part),
      SP_VALUE("radius", sp_length_or_zero)}},
};
// clang-format on

const sp_statement_group sp_safety_statements = SP_GROUP("Clashes", rows);

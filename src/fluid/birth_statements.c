// Fluid objects, and the settings that a particle takes at birth.
#include "fluid/limits.h"
#include "scene/references.h"

#include <float.h>

static void create(sp_call *call) {
    if (sp_claim_name(call, &call->args[0], "an object", call->scene->entity_names))
        sp_fluid_add(call->scene, call->args[0].text);
}

static void set_rate(sp_call *call) {
    sp_fluid_record *fluid = sp_subject_fluid(call);
    if (sp_fluid_accepts(call) &&
        sp_allow_stream(call, &call->args[1], fluid, call->args[1].number, fluid->birth.life))
        sp_fluid_emit(call->scene, fluid, call->args[1].number, &fluid->birth);
}

static void burst(sp_call *call) {
    if (sp_fluid_accepts(call) && sp_allow_burst(call, &call->args[1], sp_subject_fluid(call)))
        sp_fluid_burst(call->scene, sp_subject_fluid(call), (uint64_t)call->args[1].number);
}

static void apply_birth(const sp_call *call, const sp_birth *birth) {
    sp_fluid_record *fluid = sp_subject_fluid(call);
    if (sp_fluid_accepts(call) && sp_allow_birth(call, &call->args[1], fluid, birth))
        sp_fluid_emit(call->scene, fluid, fluid->rate, birth);
}

// Defines the handler of a statement that sets one member of sp_birth.
#define DEFINE_SETTER(member, value)                                                               \
    static void set_##member(sp_call *call) {                                                      \
        sp_birth birth = sp_subject_fluid(call)->birth;                                            \
        birth.member = (value);                                                                    \
        apply_birth(call, &birth);                                                                 \
    }

DEFINE_SETTER(source, sp_domain_of(&call->args[1]))
DEFINE_SETTER(velocity, sp_domain_of(&call->args[1]))
DEFINE_SETTER(inherit, call->args[1].number)
DEFINE_SETTER(mass, call->args[1].number)
DEFINE_SETTER(life, call->args[1].number)

static void apply_color(const sp_call *call, sp_domain color) {
    const sp_vec3 clamped =
        sp_vec3_min(sp_vec3_max(color.origin, (sp_vec3){0}), (sp_vec3){1, 1, 1});
    if (!sp_vec3_equal(clamped, color.origin)) {
        sp_reject(call, &call->args[1], SP_CODE_OUT_OF_RANGE,
                  "expected a colour with parts from 0 to 1, not (%g,%g,%g)", color.origin.x,
                  color.origin.y, color.origin.z);
        return;
    }
    sp_birth birth = sp_subject_fluid(call)->birth;
    birth.color = color;
    birth.alpha = sp_number_or(&call->args[2], 1);
    apply_birth(call, &birth);
}

static void set_colors(sp_call *call) {
    apply_color(call, sp_domain_of(&call->args[1]));
}

static void set_color(sp_call *call) {
    apply_color(call, sp_point_domain(call->args[1].vector));
}

static void set_size(sp_call *call) {
    sp_birth birth = sp_subject_fluid(call)->birth;
    birth.size = call->args[1].number;
    birth.largest_size = sp_number_or(&call->args[2], birth.size);
    if (birth.largest_size < birth.size)
        sp_reject(call, &call->args[2], SP_CODE_OUT_OF_RANGE,
                  "expected a largest size no smaller than the first, not '%.*s'",
                  SP_QUOTE(call->tokens[call->args[2].token].text));
    else
        apply_birth(call, &birth);
}

static void set_aging(sp_call *call) {
    enum { SIZE = 1, COLOR, ALPHA };
    const sp_value *args = call->args;
    sp_birth birth = sp_subject_fluid(call)->birth;
    birth.aging = (sp_aging){.growth = sp_number_or(&args[SIZE], 1),
                             .recolors = args[COLOR].given,
                             .fades = args[ALPHA].given,
                             .color = args[COLOR].given ? args[COLOR].vector : (sp_vec3){0},
                             .alpha = sp_number_or(&args[ALPHA], 0)};
    apply_birth(call, &birth);
}

static const sp_type rate = {"a rate", sp_read_number, 0, DBL_MAX, "of 0 or more", NULL};
static const sp_type factor = {"a number", sp_read_number, -1000, 1000, "from -1000 to 1000", NULL};

#define F SP_VALUE("f", sp_fluid_object)
#define DOMAIN SP_VALUE("domain", sp_domain_type)
#define ALPHA SP_MAYBE("alpha", sp_fraction)

// clang-format off
static const sp_statement rows[] = {
    {"FUZZYOBJECT", create, 0,
     "An object that owns a particle system. Births due while it is unplaced are dropped.",
     {SP_VALUE("name", sp_name)}},
    {"SETRATE", set_rate, 0, "Particles a second, whatever the time unit. Default 0.",
     {F, SP_VALUE("n", rate)}},
    {"BURST", burst, 0, "n particles now.", {F, SP_VALUE("n", sp_count)}},
    {"SETSOURCE", set_source, 0, "Where particles are born, in the object's frame. Default (0,0,0).",
     {F, DOMAIN}},
    {"SETVELOCITY", set_velocity, 0,
     "Their velocity in lengths a second, turned with the object. Default (0,0,0).", {F, DOMAIN}},
    {"SETINHERIT", set_inherit, 0, "The share of the source's own velocity added. Default 0.",
     {F, SP_VALUE("share", factor)}},
    {"SETCOLOR", set_colors, 0, "Their colours, as a domain in RGB space.",
     {F, SP_VALUE("domain", sp_color_domain_type), ALPHA}},
    {"SETCOLOR", set_color, 0, "One colour for all. Default grey, with alpha 1.",
     {F, SP_VALUE("c", sp_color), ALPHA}},
    {"SETSIZE", set_size, 0, "Their diameter, or the range of it. Default 0.05.",
     {F, SP_VALUE("d", sp_positive_length), SP_MAYBE("dmax", sp_positive_length)}},
    {"SETMASS", set_mass, 0, "Their mass. Default 1.", {F, SP_VALUE("kg", sp_positive)}},
    {"SETLIFE", set_life, 0, "They die on reaching this age. Default 5s.",
     {F, SP_VALUE("duration", sp_duration)}},
    {"SETAGING", set_aging, 0, "What they have turned into, steadily, by the end of their life.",
     {F, SP_OPTION("SIZE", "factor", sp_not_negative), SP_OPTION("COLOR", "c", sp_color),
      SP_OPTION("ALPHA", "a", sp_fraction)}},
};
// clang-format on

const sp_statement_group sp_birth_statements = SP_GROUP("Fluid objects: at birth", rows);

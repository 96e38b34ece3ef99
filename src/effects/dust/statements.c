#include "effects/dust/dust.h"
#include "effects/effect.h"
#include "fluid/limits.h"
#include "scene/drive.h"
#include "scene/references.h"
#include "trace/colors.h"

#define LIFE 12.0

// `options` are MODEL, WEIGHT and AMOUNT, in the order of sp_birth's `driver_params`.
static double take_options(sp_birth *birth, const sp_value *options) {
    if (options[SP_DUST_MODEL].given)
        birth->driver_params[SP_DUST_MODEL] = options[SP_DUST_MODEL].choice;
    for (int i = SP_DUST_WEIGHT; i <= SP_DUST_AMOUNT; i++)
        birth->driver_params[i] = sp_number_or(&options[i], birth->driver_params[i]);
    return birth->driver_params[SP_DUST_AMOUNT] > 0 ? SP_DRIVER_RATE : 0;
}

static void create(sp_call *call) {
    enum { NAME, VEHICLE, OPTIONS };
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    sp_entity *vehicle = sp_entity_of(scene, &args[VEHICLE]);
    if (vehicle->kind != SP_SOLID) {
        sp_reject(call, &args[VEHICLE], SP_CODE_WRONG_OBJECT,
                  "expected a vehicle, not the fluid object '%s'", vehicle->name);
        return;
    }
    // The size is left at 0, so that the vehicle and the soil decide the size.
    sp_birth birth = {.color = sp_line_domain(sp_color_of(0xB7A78F), sp_color_of(0xE2D7C2)),
                      .alpha = 1,
                      .mass = 1,
                      .life = LIFE,
                      .aging = {.growth = 6.5, .fades = true},
                      .driver_params[SP_DUST_AMOUNT] = 1};
    const double rate = take_options(&birth, &args[OPTIONS]);
    if (!sp_claim_name(call, &args[NAME], "an object", scene->entity_names) ||
        !sp_allow_new_stream(call, &args[NAME], rate, LIFE))
        return;
    sp_fluid_record *dust = sp_fluid_add(scene, args[NAME].text);
    dust->driver = &sp_dust_driver;
    sp_drive_place(scene, scene->entities.items[dust->entity->id], vehicle, (sp_vec3){0}, 0);
    sp_change_now(&dust->looks, scene->clock.now)->number = SP_LOOK_DUST;
    sp_fluid_emit(scene, dust, rate, &birth);
}

static void set_dust(sp_call *call) {
    sp_fluid_record *dust = sp_subject_fluid(call);
    if (dust->driver != &sp_dust_driver) {
        sp_reject(call, &call->args[0], SP_CODE_WRONG_OBJECT, "'%s' is not dust; DUST makes some",
                  dust->entity->name);
        return;
    }
    sp_birth birth = dust->birth;
    const double rate = take_options(&birth, &call->args[1]);
    if (sp_allow_stream(call, &call->args[0], dust, rate, birth.life))
        sp_fluid_emit(call->scene, dust, rate, &birth);
}

static const sp_type model = {.description = "FORCES|STAGES", .read = sp_read_choice};

#define OPTIONS                                                                                    \
    SP_OPTION("MODEL", "FORCES|STAGES", model), SP_OPTION("WEIGHT", "tonnes", sp_positive),        \
        SP_OPTION("AMOUNT", "factor", sp_not_negative)

// clang-format off
static const sp_statement rows[] = {
    {"DUST", create, 0,
     "A fluid object: the dust that this vehicle raises, by its speed and size and the SOIL. "
     "Defaults: FORCES, a weight that suits its size, and 1.",
     {SP_VALUE("name", sp_name), SP_VALUE("vehicle", sp_whole_object), OPTIONS}},
    {"SETDUST", set_dust, 0, "Changes these for the dust raised from now on. AMOUNT 0 stops it.",
     {SP_VALUE("f", sp_fluid_object), OPTIONS}},
};
// clang-format on

static const sp_statement_group statements = SP_GROUP("Dust", rows);

// Dust needs no simulator: the particles' own simulation calls sp_dust_driver.
const sp_effect sp_dust_effect = {.statements = &statements};

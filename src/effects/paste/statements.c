#include "base/random.h"
#include "effects/paste/paste.h"
#include "effects/paste/record.h"
#include "fluid/driver.h"
#include "fluid/limits.h"
#include "scene/references.h"

// clang-format off
static const sp_rheology presets[] = {
    {.stiffness = 20000, .elastic_reach = 1, .viscosity = 25, .viscous_reach = 2,   .setting_time = 2},
    {.stiffness = 40000, .elastic_reach = 1, .viscosity = 30, .viscous_reach = 1.1, .setting_time = 2},
    {.stiffness = 20000, .elastic_reach = 1, .viscosity = 5,  .viscous_reach = 1.5, .setting_time = 12},
};
// clang-format on

enum { FLUID, PRESET, K, KS, Z, ZS, SET, SEED };

static sp_rheology amended(sp_rheology rheology, const sp_value *args) {
    if (args[PRESET].given)
        rheology = presets[args[PRESET].choice];
    rheology.stiffness = sp_number_or(&args[K], rheology.stiffness);
    rheology.elastic_reach = sp_number_or(&args[KS], rheology.elastic_reach);
    rheology.viscosity = sp_number_or(&args[Z], rheology.viscosity);
    rheology.viscous_reach = sp_number_or(&args[ZS], rheology.viscous_reach);
    rheology.setting_time = sp_number_or(&args[SET], rheology.setting_time);
    rheology.own_stiffness |= args[K].given;
    rheology.own_viscosity |= args[Z].given;
    rheology.own_setting_time |= args[SET].given;
    return rheology;
}

static bool turn_to_paste(const sp_call *call, sp_fluid_record *fluid) {
    if (fluid->driver || fluid->tile > 0) {
        sp_reject(call, &call->args[FLUID], SP_CODE_WRONG_OBJECT, "cannot apply to '%s', %s",
                  fluid->entity->name, fluid->driver ? fluid->driver->reason : "which is weather");
        return false;
    }
    sp_paste_record *record = call->scene->effects->paste;
    sp_birth birth = fluid->birth;
    birth.paste = record->pastes.count + 1;
    if (!sp_allow_birth(call, &call->args[FLUID], fluid, &birth))
        return false;
    *sp_push(&record->pastes) = (sp_rheology_track){0};
    sp_fluid_emit(call->scene, fluid, fluid->rate, &birth);
    return true;
}

static void paste(sp_call *call) {
    sp_fluid_record *fluid = sp_subject_fluid(call);
    if (fluid->birth.paste == 0 && !turn_to_paste(call, fluid))
        return;
    sp_rheology_track *track = &call->scene->effects->paste->pastes.items[fluid->birth.paste - 1];
    const sp_value *seed = &call->args[SEED];
    sp_rheology rheology = amended(track->count > 0 ? *sp_last(track) : presets[0], call->args);
    rheology.key = track->count > 0 ? sp_last(track)->key : fluid->key;
    if (seed->given)
        rheology.key = sp_hash_word(call->scene->clock.seed, (uint64_t)seed->number);
    rheology.time = call->scene->clock.now;
    if (track->count > 0 && sp_last(track)->time == rheology.time)
        track->count--;
    *sp_push(track) = rheology;
}

// clang-format off
static const sp_type preset = {.description = "PASTE|GRANULAR|RUNNY", .read = sp_read_choice};
static const sp_type stiffness = {"a stiffness", sp_read_number, 100, 1e6, "from 100 to 1000000", NULL};
static const sp_type viscosity = {"a viscosity", sp_read_number, 0, 250, "from 0 to 250", NULL};
static const sp_type setting_time = {"a duration", sp_read_time, 0, 20, "from 0 to 20s", NULL};
static const sp_type elastic_reach = {"a number of diameters", sp_read_number, 0.5, 2, "from 0.5 to 2", NULL};
static const sp_type viscous_reach = {"a number of diameters", sp_read_number, 0, 3, "from 0 to 3", NULL};

static const sp_statement rows[] = {
    {"PASTE", paste, 0,
     "Particles born from now on push each other apart within KS diameters and drag on each other "
     "within ZS. They sleep once still, or on any support once SET has passed. Defaults: K 20000, "
     "KS 1, Z 25, ZS 2 and SET 2s; options left out stay, unless a PRESET is given. Pastes with one "
     "SEED take the same random draws.",
     {SP_VALUE("f", sp_fluid_object), SP_OPTION("PRESET", "PASTE|GRANULAR|RUNNY", preset),
      SP_OPTION("K", "k", stiffness), SP_OPTION("KS", "t", elastic_reach),
      SP_OPTION("Z", "z", viscosity), SP_OPTION("ZS", "t", viscous_reach),
      SP_OPTION("SET", "duration", setting_time), SP_OPTION("SEED", "n", sp_count)}},
};
// clang-format on

const sp_statement_group sp_paste_statements = SP_GROUP("Paste", rows);

// The statements that shape the ground and say what it is made of.
#include "ground/ground.h"
#include "trace/types.h"

// Of several changes at one instant, only the last is kept.
static void set_soil(sp_call *call) {
    enum { DENSITY, MOISTURE, GRAIN, POROSITY, PERMEABILITY, HUMIDITY };
    const sp_value *args = call->args;
    sp_ground *ground = call->scene->ground;
    const double now = call->scene->clock.now;
    const sp_soil old = *sp_last(&ground->soils);
    *(old.time == now ? sp_last(&ground->soils) : sp_push(&ground->soils)) =
        (sp_soil){.time = now,
                  .density = sp_number_or(&args[DENSITY], old.density),
                  .moisture = sp_number_or(&args[MOISTURE], old.moisture),
                  .grain = sp_number_or(&args[GRAIN], old.grain),
                  .porosity = sp_number_or(&args[POROSITY], old.porosity),
                  .permeability = sp_number_or(&args[PERMEABILITY], old.permeability),
                  .humidity = sp_number_or(&args[HUMIDITY], old.humidity)};
}

// clang-format off
static const sp_statement rows[] = {
    {"SOIL", set_soil, 0,
     "What the ground is made of from now on, and the humidity of the air. Options left out stay. "
     "Defaults: 1600 kg/m³, 0.05, 0.0001 m, 0.35, 0.00001 m/s and 0.4.",
     {SP_OPTION("DENSITY", "d", sp_positive), SP_OPTION("MOISTURE", "m", sp_share),
      SP_OPTION("GRAIN", "s", sp_positive_length), SP_OPTION("POROSITY", "p", sp_share),
      SP_OPTION("PERMEABILITY", "mPerSecond", sp_not_negative),
      SP_OPTION("HUMIDITY", "h", sp_share)}},
};
// clang-format on

const sp_statement_group sp_ground_statements = SP_GROUP("Ground", rows);

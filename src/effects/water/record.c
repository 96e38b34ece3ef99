#include "effects/water/record.h"

#include "fluid/fluids.h"
#include "ground/ground.h"
#include "scene/references.h"

#define DRY_AIR_EVAPORATION (0.35 * SP_MM_AN_HOUR)
#define FILM_DRYING_FACTOR 4.0 // a film on warm ground dries this much faster than a pond
#define LONGEST_DRYING 86400.0 // a stain that does not evaporate is worn away
#define USUAL_DENSITY 500.0    // of timber
#define USUAL_ABSORB_TIME 60.0 // seconds
#define MILLIMETRE 1e-3

const sp_liquid sp_clean_water = {1000, 1, 1, 0.001F, {0.13F, 0.27F, 0.29F}, 0.9F};
const sp_liquid sp_muddy_water = {1000, 1, 1, 0.001F, {0.36F, 0.32F, 0.20F}, 0.35F};
static const float usual_sea_color[3] = {0.05F, 0.27F, 0.38F};

const sp_liquid *sp_liquid_at(const sp_scene *scene, sp_id fluid, double time) {
    const uint32_t number =
        fluid == SP_NO_ID ? UINT32_MAX : scene->entities.items[fluid]->details->fluid;
    if (number >= scene->effects->water->liquids.count)
        return &sp_clean_water;
    const sp_liquids *liquids = &scene->effects->water->liquids.items[number];
    const uint32_t count = sp_count_until(liquids, time);
    return count > 0 ? &liquids->items[count - 1].liquid : &sp_clean_water;
}

sp_sea sp_sea_at(const sp_scene *scene, double time) {
    const sp_change *change = sp_change_at(&scene->effects->water->sea_colors, time);
    const float *color = change ? change->color : usual_sea_color;
    return (sp_sea){sp_sea_level_at(scene, time), {color[0], color[1], color[2]}};
}

double sp_evaporation_at(const sp_scene *scene, double time) {
    const double given = sp_number_at(&scene->effects->water->evaporation, time, NAN);
    return isnan(given) ? DRY_AIR_EVAPORATION * (1 - sp_soil_at(scene, time).humidity) : given;
}

double sp_drying_rate(const sp_liquid *liquid, double evaporation) {
    return FILM_DRYING_FACTOR * evaporation * liquid->volatility;
}

double sp_drying_time(const sp_liquid *liquid, double evaporation) {
    const double rate = sp_drying_rate(liquid, evaporation);
    return rate * LONGEST_DRYING > liquid->film_depth ? liquid->film_depth / rate : LONGEST_DRYING;
}

// Returns false if the call is rejected.
static bool record_property(const sp_call *call, sp_property_change change) {
    sp_scene *scene = call->scene;
    const sp_entity *object = sp_object_of(scene, &call->args[0]);
    change.time = scene->clock.now;
    change.object = object->id;
    if (object->kind != SP_SOLID)
        sp_reject(call, &call->args[0], SP_CODE_WRONG_OBJECT,
                  "expected a solid object, not the fluid object '%s'", object->name);
    else
        *sp_push(&scene->effects->water->changes) = change;
    return object->kind == SP_SOLID;
}

// At sea, the pose of a floating object depends on the bed.
static void let_vessels_see_ground(sp_scene *scene) {
    scene->drapes |= scene->sea_levels.count > 0 && scene->effects->water->changes.count > 0;
}

static void set_floating(sp_call *call) {
    enum { OBJECT, DENSITY, OFF };
    sp_scene *scene = call->scene;
    const double density = sp_number_or(&call->args[DENSITY], USUAL_DENSITY);
    const sp_property_change change = {.property = SP_FLOATS,
                                       .amount = call->args[OFF].given ? 0 : density,
                                       .by_model = !call->args[DENSITY].given};
    if (!record_property(call, change))
        return;
    sp_change *buoyancy = sp_set(scene, sp_object_of(scene, &call->args[OBJECT]), SP_BUOYANCY);
    buoyancy->number = change.amount;
    buoyancy->slope = change.by_model;
    let_vessels_see_ground(scene);
}

static void set_absorbent(sp_call *call) {
    record_property(
        call, (sp_property_change){.property = SP_ABSORBS,
                                   .amount = call->args[1].number,
                                   .duration = sp_number_or(&call->args[2], USUAL_ABSORB_TIME)});
}

static void set_obstacle(sp_call *call) {
    record_property(call,
                    (sp_property_change){.property = SP_OBSTRUCTS, .amount = !call->args[1].given});
}

// In the order of the choices in `kind`, after WATER.
static const sp_liquid other_liquids[] = {
    {880, 250, 0, 0.002F, {0.06F, 0.045F, 0.02F}, 0.01F},
    {840, 4, 0.02F, 0.001F, {0.42F, 0.33F, 0.08F}, 0.3F},
    {790, 1.5F, 5, 0.0005F, {0.35F, 0.42F, 0.45F}, 3},
    {1100, 30, 1, 0.003F, {0.54F, 0.49F, 0.36F}, 0.01F},
};

static void set_liquid(sp_call *call) {
    enum { FLUID, KIND, DENSITY, VISCOSITY, VOLATILITY, FILM, COLOR };
    const sp_value *args = call->args;
    sp_scene *scene = call->scene;
    const sp_entity *fluid = sp_object_of(scene, &args[FLUID]);
    sp_liquid liquid = !args[KIND].given        ? *sp_liquid_at(scene, fluid->id, scene->clock.now)
                       : args[KIND].choice == 0 ? sp_clean_water
                                                : other_liquids[args[KIND].choice - 1];
    liquid.density = (float)sp_number_or(&args[DENSITY], liquid.density);
    liquid.viscosity = (float)sp_number_or(&args[VISCOSITY], liquid.viscosity);
    liquid.volatility = (float)sp_number_or(&args[VOLATILITY], liquid.volatility);
    if (args[FILM].given)
        liquid.film_depth = (float)(args[FILM].number * MILLIMETRE);
    if (args[COLOR].given)
        sp_vec3_store_floats(liquid.color, args[COLOR].vector);
    while (scene->effects->water->liquids.count <= fluid->details->fluid)
        *sp_push(&scene->effects->water->liquids) = (sp_liquids){0};
    *sp_push(&scene->effects->water->liquids.items[fluid->details->fluid]) =
        (sp_liquid_change){scene->clock.now, liquid};
}

static void set_evaporation(sp_call *call) {
    sp_change_now(&call->scene->effects->water->evaporation, call->scene->clock.now)->number =
        sp_number_or(&call->args[0], NAN) * SP_MM_AN_HOUR;
}

static void record_sea_level(sp_scene *scene, double level) {
    sp_change_now(&scene->sea_levels, scene->clock.now)->number = level;
    let_vessels_see_ground(scene);
}

static void set_sea(sp_call *call) {
    sp_scene *scene = call->scene;
    record_sea_level(scene, call->args[0].number);
    if (call->args[1].given)
        sp_vec3_store_floats(
            sp_change_now(&scene->effects->water->sea_colors, scene->clock.now)->color,
            call->args[1].vector);
}

static void remove_sea(sp_call *call) {
    record_sea_level(call->scene, -INFINITY);
}

static const sp_type kind = {.description = "WATER|OIL|DIESEL|ALCOHOL|MUD", .read = sp_read_choice};
static const sp_type density = {"a density", sp_read_number, 1, 1e5, "from 1 to 100000", NULL};
static const sp_type viscosity = {"a factor", sp_read_number,         0.01,
                                  1e6,        "from 0.01 to 1000000", NULL};
static const sp_type volatility = {"a factor", sp_read_number, 0, 1000, "from 0 to 1000", NULL};
static const sp_type film = {"a depth", sp_read_number, 0.001, 100, "from 0.001 to 100", NULL};
static const sp_type intensity = {"a rate", sp_read_number, 0, 2000, "from 0 to 2000", NULL};

#define OBJECT SP_VALUE("obj", sp_whole_object)

// clang-format off
static const sp_statement rows[] = {
    {"SEA", remove_sea, 0, "Takes the sea away.", {SP_WORD("NONE")}},
    {"SEA", set_sea, 0,
     "Open water wherever the ground is lower, to the horizon. A later SEA changes the level, as a "
     "tide does, and keeps the COLOR.",
     {SP_VALUE("level", sp_signed_length), SP_OPTION("COLOR", "c", sp_color)}},
    {"FLOAT", set_floating, 0,
     "It floats or sinks in water, drifts with it, and rests on the ground where there is none. "
     "DENSITY is its empty mass over the volume of its bounds; the default is 500 kg/m³, or what puts a "
     "vessel at its waterline. What its containers hold adds to its mass.",
     {OBJECT, SP_OPTION("DENSITY", "d", density), SP_FLAG("OFF")}},
    {"ABSORB", set_absorbent, 0,
     "It soaks up this much of the water that it meets, and gains that mass until it dries. Under "
     "water that takes d (default 60s).",
     {OBJECT, SP_VALUE("volume", sp_volume), SP_MAYBE("d", sp_duration)}},
    {"OBSTACLE", set_obstacle, 0, "Streams split and pass round it while it stands still.",
     {OBJECT, SP_FLAG("OFF")}},
    {"LIQUID", set_liquid, 0,
     "What it leaves on the ground under DEPOSIT f WATER. VISCOSITY and VOLATILITY are multiples of "
     "water's, and FILM is what clings. Options left out stay.",
     {SP_VALUE("f", sp_fluid_object), SP_MAYBE("kind", kind), SP_OPTION("DENSITY", "d", density),
      SP_OPTION("VISCOSITY", "v", viscosity), SP_OPTION("VOLATILITY", "v", volatility),
      SP_OPTION("FILM", "mm", film), SP_OPTION("COLOR", "c", sp_color)}},
    {"EVAPORATION", set_evaporation, 0,
     "How fast open water dries; wet ground dries four times as fast. Left out, it follows the "
     "humidity as at the start: 0.21 at 0.4.",
     {SP_MAYBE("mmPerHour", intensity)}},
};
// clang-format on

const sp_statement_group sp_water_statements = SP_GROUP("Water", rows);

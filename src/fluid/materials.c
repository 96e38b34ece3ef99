// Materials and weather: sets of the ordinary settings.
#include "fluid/limits.h"
#include "scene/drive.h"
#include "scene/references.h"
#include "trace/colors.h"

typedef struct material_preset {
    const char *keyword;
    sp_look look;
    uint32_t dark, light;
    double alpha, size, largest_size, mass;
    double damping; // k/m, a second
    double restitution, friction;
} material_preset;

// clang-format off
static const material_preset materials[] = {
    //            look             dark      light     alpha size   to     kg     k/m   kr    kf
    {"WATER",     SP_LOOK_DROPLET, 0x8FC1E3, 0xEAF5FC, 0.7,  0.025, 0.06,  0.01,  0.4,  0.25, 0.1},
    {"CONCRETE",  SP_LOOK_BLOB,    0x77787A, 0x9C9C98, 1,    0.08,  0.15,  2,     0.05, 0.03, 0.35},
    {"SHOTCRETE", SP_LOOK_BLOB,    0x808182, 0xA9A8A3, 1,    0.025, 0.06,  0.05,  0.3,  0.02, 0.95},
    {"DIRT",      SP_LOOK_GRAIN,   0x54391F, 0x8C6840, 1,    0.05,  0.16,  0.5,   0.15, 0.1,  0.6},
    {"SAND",      SP_LOOK_GRAIN,   0xBF9F68, 0xE6D0A0, 1,    0.012, 0.03,  0.005, 0.6,  0.2,  0.45},
    {"SLURRY",    SP_LOOK_BLOB,    0x8A7C5C, 0x958768, 1,    0.06,  0.09,   0.3,   0.15, 0.05, 0.08},
    {"RAIN",      SP_LOOK_STREAK,  0xB4C3D1, 0xDEE7EE, 0.5,  0.002, 0.004, 0.001, 4,    0.1,  0.5},
    {"SNOW",      SP_LOOK_FLAKE,   0xF0F4F8, 0xFFFFFF, 0.95, 0.015, 0.03,  0.001, 1,    0,    1},
};
// clang-format on

static const material_preset *material_of(const char *keyword) {
    const material_preset *found = materials;
    while (strcmp(found->keyword, keyword) != 0)
        found++;
    return found;
}

void sp_fluid_set_material(sp_scene *scene, sp_fluid_record *fluid, const char *keyword) {
    const material_preset *preset = material_of(keyword);
    sp_birth birth = fluid->birth;
    birth.color = sp_line_domain(sp_color_of(preset->dark), sp_color_of(preset->light));
    birth.alpha = preset->alpha;
    birth.size = preset->size;
    birth.largest_size = preset->largest_size;
    birth.mass = preset->mass;
    birth.material = preset->keyword;
    sp_fluid_emit(scene, fluid, fluid->rate, &birth);
    sp_physics *physics = sp_new_physics(scene, fluid);
    physics->drag = preset->damping * preset->mass;
    physics->restitution = preset->restitution;
    physics->friction = preset->friction;
    sp_change_now(&fluid->looks, scene->clock.now)->number = preset->look;
}

static void set_material(sp_call *call) {
    if (sp_fluid_accepts(call))
        sp_fluid_set_material(call->scene, sp_subject_fluid(call), call->row->keyword);
}

// Weather is simulated in one cube, which the picture repeats about the camera.
typedef struct weather_preset {
    const char *name;
    double fall, flutter; // metres a second
    double life;
    double rate; // for each millimetre an hour
} weather_preset;

#define TILE 16.0

static sp_fluid_record *start_weather(const sp_call *call, const weather_preset *kind) {
    sp_scene *scene = call->scene;
    sp_fluid_record *fluid = sp_fluid_add(scene, sp_slice_of(kind->name));
    fluid->tile = TILE;
    sp_drive_place(scene, scene->entities.items[fluid->entity->id], NULL, (sp_vec3){0}, 0);
    // A particle starts high enough to stay above the ground all its life.
    const double base = (kind->fall + kind->flutter) * kind->life;
    const double flutter = kind->flutter;
    sp_birth birth = fluid->birth;
    birth.source = sp_box_domain((sp_vec3){0, base, 0}, (sp_vec3){TILE, base + TILE, TILE});
    birth.velocity = sp_box_domain((sp_vec3){-flutter, -kind->fall - flutter / 2, -flutter},
                                   (sp_vec3){flutter, -kind->fall + flutter / 2, flutter});
    birth.life = kind->life;
    sp_fluid_emit(scene, fluid, 0, &birth);
    sp_fluid_set_material(scene, fluid, call->row->keyword);
    sp_new_physics(scene, fluid)->gravity.y =
        -kind->fall * material_of(call->row->keyword)->damping;
    return fluid;
}

static void set_weather(const sp_call *call, const weather_preset *kind, sp_changes *intensity) {
    sp_scene *scene = call->scene;
    const sp_entity *entity = sp_scene_find(scene, sp_slice_of(kind->name));
    if (entity && (entity->kind != SP_FLUID || sp_record_of(scene, entity)->tile == 0)) {
        sp_reject(call, NULL, SP_CODE_NAME_IN_USE, "the name '%s' is already in use by an object",
                  kind->name);
        return;
    }
    sp_fluid_record *fluid = entity ? sp_record_of(scene, entity) : start_weather(call, kind);
    const sp_value *amount = &call->args[0];
    const double rate = amount->number * kind->rate;
    if (!sp_allow_stream(call, amount, fluid, rate, fluid->birth.life))
        return;
    sp_fluid_emit(scene, fluid, rate, &fluid->birth);
    sp_change_now(intensity, scene->clock.now)->number = amount->number;
}

static void set_rain(sp_call *call) {
    set_weather(call, &(weather_preset){"Rain", 7.5, 0.4, 1.5, 800}, &call->scene->fluids->rain);
}

static void set_snow(sp_call *call) {
    set_weather(call, &(weather_preset){"Snow", 1.1, 0.6, 5, 800}, &call->scene->fluids->snow);
}

static const sp_type intensity = {"an intensity", sp_read_number, 0, 2000, "from 0 to 2000", NULL};

#define F SP_VALUE("f", sp_fluid_object)

// clang-format off
static const sp_statement rows[] = {
    {"WATER", set_material, 0, "Glinting drops that splash and run.", {F}},
    {"CONCRETE", set_material, 0, "Heavy wet lumps that hardly bounce.", {F}},
    {"SHOTCRETE", set_material, 0, "A fine wet spray that stops where it hits.", {F}},
    {"DIRT", set_material, 0, "Brown clods that tumble and stop.", {F}},
    {"SAND", set_material, 0, "Fine pale grains that drift in wind.", {F}},
    {"SLURRY", set_material, 0, "Smooth mud that spreads.", {F}},
    {"RAIN", set_rain, 0, "Rain over whatever is in view, from the fluid object Rain.",
     {SP_VALUE("mmPerHour", intensity)}},
    {"SNOW", set_snow, 0, "Snow likewise, from Snow.", {SP_VALUE("mmPerHour", intensity)}},
};
// clang-format on

const sp_statement_group sp_material_statements = SP_GROUP("Materials and weather", rows);

#include "effects/deposit/stuff.h"

#include "trace/colors.h"

// clang-format off
const sp_material sp_materials[] = {
    //            finish                  colour    repose  density
    {"WATER",     SP_FINISH_WATER,        0x3F6F86, 2,      1000},
    {"CONCRETE",  SP_FINISH_WET_CONCRETE, 0x898A89, 15,     2400},
    {"SHOTCRETE", SP_FINISH_WET_CONCRETE, 0x949492, 40,     2200},
    {"DIRT",      SP_FINISH_EARTH,        0x70502F, 37,     0},
    {"SAND",      SP_FINISH_SAND,         0xD2B784, 33,     0},
    {"SLURRY",    SP_FINISH_PLAIN,        0x85754F, 3,      1100},
};
// clang-format on

#define USUAL_REPOSE 35.0

static double tangent(double degrees) {
    const sp_sine_cosine angle = sp_sincos(degrees);
    return angle.sine / angle.cosine;
}

const sp_material *sp_material_named(const char *keyword) {
    for (size_t i = 0; i < SP_COUNT_OF(sp_materials); i++)
        if (keyword && strcmp(sp_materials[i].keyword, keyword) == 0)
            return &sp_materials[i];
    return NULL;
}

sp_stuff sp_stuff_of(const sp_material *material) {
    const sp_material *like = material ? material : sp_materials;
    sp_stuff stuff = {.material = material,
                      .fate = !material              ? SP_VANISHES
                              : like == sp_materials ? SP_POOLS
                                                     : SP_HEAPS,
                      .finish = like->finish,
                      .slope = tangent(like->repose)};
    sp_vec3_store_floats(stuff.color, sp_color_of(like->color));
    return stuff;
}

static sp_vec3 middle_of(const sp_domain *domain) {
    sp_vec3 unit = {0};
    switch (domain->kind) {
    case SP_LINE: unit = (sp_vec3){0.5, 0, 0}; break;
    case SP_TRIANGLE: unit = (sp_vec3){1.0 / 3, 1.0 / 3, 0}; break;
    case SP_RECTANGLE: unit = (sp_vec3){0.5, 0.5, 0}; break;
    case SP_BOX: unit = (sp_vec3){0.5, 0.5, 0.5}; break;
    case SP_CYLINDER: unit.z = 0.5; break;
    case SP_CONE: unit.z = 0.75; break;
    default: break;
    }
    return sp_add(domain->origin, sp_apply(&domain->axes, unit));
}

// A body of water has not the colour of its drops.
sp_stuff sp_stuff_born(const sp_birth *birth, sp_fate fate, double repose) {
    const sp_material *material = sp_material_named(birth->material);
    sp_stuff stuff = sp_stuff_of(!material && fate == SP_POOLS ? sp_materials : material);
    if (stuff.material != sp_materials)
        sp_vec3_store_floats(stuff.color, middle_of(&birth->color));
    if (!stuff.material)
        stuff.finish = fate == SP_HEAPS ? SP_FINISH_EARTH : SP_FINISH_WET_CONCRETE;
    if (fate != SP_VANISHES)
        stuff.fate = fate;
    if (repose > 0 || !material)
        stuff.slope = tangent(repose > 0 ? repose : USUAL_REPOSE);
    return stuff;
}

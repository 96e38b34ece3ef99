#include "effects/deposit/material.h"

#include "trace/colors.h"

// clang-format off
const sp_material_type sp_material_types[] = {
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

const sp_material_type *sp_material_type_named(const char *keyword) {
    for (size_t i = 0; i < SP_COUNT_OF(sp_material_types); i++)
        if (keyword && strcmp(sp_material_types[i].keyword, keyword) == 0)
            return &sp_material_types[i];
    return NULL;
}

sp_deposit_material sp_material_of_type(const sp_material_type *type) {
    const sp_material_type *defaults = type ? type : sp_material_types;
    sp_deposit_material material = {.type = type,
                                    .mode = !type                           ? SP_VANISHES
                                            : defaults == sp_material_types ? SP_POOLS
                                                                            : SP_HEAPS,
                                    .finish = defaults->finish,
                                    .slope = tangent(defaults->repose)};
    sp_vec3_store_floats(material.color, sp_color_of(defaults->color));
    return material;
}

sp_vec3 sp_middle_of(const sp_domain *domain) {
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

// A body of water does not take the colour of its drops.
sp_deposit_material sp_emitted_material(const sp_birth *birth, sp_deposit_mode mode,
                                        double repose) {
    const sp_material_type *type = sp_material_type_named(birth->material);
    sp_deposit_material material =
        sp_material_of_type(!type && mode == SP_POOLS ? sp_material_types : type);
    if (material.type != sp_material_types)
        sp_vec3_store_floats(material.color, sp_middle_of(&birth->color));
    if (!material.type)
        material.finish = mode == SP_HEAPS ? SP_FINISH_EARTH : SP_FINISH_WET_CONCRETE;
    if (mode != SP_VANISHES)
        material.mode = mode;
    if (repose > 0 || !type)
        material.slope = tangent(repose > 0 ? repose : USUAL_REPOSE);
    return material;
}

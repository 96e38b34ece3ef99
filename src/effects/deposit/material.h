// The properties of material that has landed.
#pragma once

#include "fluid/fluids.h"

#define SP_MATERIAL_WORDS "WATER|CONCRETE|SHOTCRETE|DIRT|SAND|SLURRY"

typedef struct sp_material_type {
    const char *keyword;
    sp_finish finish;
    uint32_t color;
    double repose;  // degrees
    double density; // kg/m³ of a liquid; 0 for a material in which nothing floats
} sp_material_type;

// In the order of SP_MATERIAL_WORDS.
extern const sp_material_type sp_material_types[];

// What becomes of material that reaches the ground.
typedef enum sp_deposit_mode { SP_VANISHES, SP_HEAPS, SP_POOLS } sp_deposit_mode;

typedef struct sp_deposit_material {
    const sp_material_type *type; // NULL if no type has been named
    sp_deposit_mode mode;
    sp_finish finish;
    float color[3];
    double slope; // the tangent of the angle of repose
} sp_deposit_material;

static inline bool sp_is_loose(sp_finish finish) {
    return finish == SP_FINISH_EARTH || finish == SP_FINISH_SAND;
}

// A type's default properties. NULL gives unnamed water.
sp_deposit_material sp_material_of_type(const sp_material_type *type);

// The material that particles with these settings carry. A `repose` of 0 means the type's own.
sp_deposit_material sp_emitted_material(const sp_birth *birth, sp_deposit_mode mode, double repose);

// The type with this keyword. NULL for a NULL keyword, and for weather.
const sp_material_type *sp_material_type_named(const char *keyword);

// The mean of the points that are drawn from a domain.
sp_vec3 sp_middle_of(const sp_domain *domain);

// What a material is like once it has landed.
#pragma once

#include "fluid/fluids.h"

#define SP_MATERIAL_WORDS "WATER|CONCRETE|SHOTCRETE|DIRT|SAND|SLURRY"

typedef struct sp_material {
    const char *keyword;
    sp_finish finish;
    uint32_t color;
    double repose;  // degrees
    double density; // kg/m³ of a liquid; 0 for what nothing floats in
} sp_material;

// In the order of SP_MATERIAL_WORDS.
extern const sp_material sp_materials[];

// What becomes of material that reaches the ground.
typedef enum sp_fate { SP_VANISHES, SP_HEAPS, SP_POOLS } sp_fate;

typedef struct sp_stuff {
    const sp_material *material; // NULL if none has been named
    sp_fate fate;
    sp_finish finish;
    float color[3];
    double slope; // the tangent of its angle of repose
} sp_stuff;

static inline bool sp_is_loose(sp_finish finish) {
    return finish == SP_FINISH_EARTH || finish == SP_FINISH_SAND;
}

// As it comes when no fluid object says more. With NULL, it is water that has no name.
sp_stuff sp_stuff_of(const sp_material *material);

// What particles with these settings carry. A `repose` of 0 is the material's own.
sp_stuff sp_stuff_born(const sp_birth *birth, sp_fate fate, double repose);

// NULL for NULL, and for weather.
const sp_material *sp_material_named(const char *keyword);

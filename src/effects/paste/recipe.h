// The recording of pastes: what each is like through time.
#pragma once

#include "fluid/fluids.h"

// What holds from `time` on. K and Z are per unit mass, and the thresholds are in diameters.
typedef struct sp_recipe {
    double time;
    double stiffness, elastic_reach; // K and Ks
    double viscosity, viscous_reach; // Z and Zs
    double setting_time;
    uint64_t key; // of its random stream
    // What the trace gave is not fitted to the size.
    bool own_stiffness, own_viscosity, own_setting_time;
} sp_recipe;

// Its number is one less than the `paste` of its fluid object's births.
typedef SP_ARRAY(sp_recipe) sp_recipes;

struct sp_paste_record {
    SP_ARRAY(sp_recipes) pastes;
};

static inline const sp_recipes *sp_recipes_of(const sp_scene *scene, const sp_fluid_record *fluid) {
    return &scene->paste->pastes.items[fluid->birth.paste - 1];
}

// Before the first, the first.
static inline const sp_recipe *sp_recipe_at(const sp_recipes *recipes, double time) {
    return &recipes->items[MAX(sp_count_until(recipes, time), 1) - 1];
}

// The recording of pastes: each paste's rheology through time.
#pragma once

#include "effects/effect.h"
#include "fluid/fluids.h"

// What holds from `time` on. K and Z are per unit mass, and the reaches are in diameters.
typedef struct sp_rheology {
    double time;
    double stiffness, elastic_reach; // K and Ks
    double viscosity, viscous_reach; // Z and Zs
    double setting_time;
    uint64_t key; // of the paste's random stream
    // A value that the trace gave is not scaled for the particles' size.
    bool own_stiffness, own_viscosity, own_setting_time;
} sp_rheology;

// A paste's index in the record is one less than the `paste` of its fluid object's births.
typedef SP_ARRAY(sp_rheology) sp_rheology_track;

struct sp_paste_record {
    SP_ARRAY(sp_rheology_track) pastes;
};

static inline const sp_rheology_track *sp_rheology_track_of(const sp_scene *scene,
                                                            const sp_fluid_record *fluid) {
    return &scene->effects->paste->pastes.items[fluid->birth.paste - 1];
}

// The first rheology also applies before its own time.
static inline const sp_rheology *sp_rheology_at(const sp_rheology_track *track, double time) {
    return &track->items[MAX(sp_count_until(track, time), 1) - 1];
}

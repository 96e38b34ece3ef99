// The dust cloud: fog, jets, and the puffs of collisions. Each puff is a closed form of its age and
// of the wind.
#pragma once

#include "effects/demolition/collisions.h"

// A puff's times are seconds from the start of the demolition. Its places are in the local frame.
typedef struct sp_puff {
    double born, life;
    double half_time; // the age at which half of `travel` is covered
    sp_vec3 start, travel;
    double first_size, last_size;
    double eddy_share; // the eddy's radius, as a share of the puff's size
    double alpha, variety;
} sp_puff;

// How far the air has moved by a time, and the air's velocity from then on.
typedef struct sp_wind_drift {
    double time;
    sp_vec3 offset, velocity;
} sp_wind_drift;

typedef struct sp_cloud {
    const sp_demolition_spec *spec;
    sp_vec3 color;
    SP_ARRAY(sp_puff) puffs;
    SP_ARRAY(sp_wind_drift) drifts;
    SP_ARRAY(sp_particle) particles;
    sp_batch batch;
} sp_cloud;

// No dust of the demolition is left after this time.
double sp_cloud_end_time(const sp_demolition_spec *spec);

// `stretch` turns the times of the fragments and of their collisions into seconds.
void sp_cloud_build(sp_cloud *cloud, const sp_rubble_piece *fragments, uint32_t count,
                    const sp_collisions *collisions, double stretch);

// The dust at a time of the recording. The result lasts until the next call.
sp_fluid sp_cloud_at(sp_cloud *cloud, const sp_scene *scene, double time);

void sp_cloud_release(sp_cloud *cloud);

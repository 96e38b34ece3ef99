// The fog, and the puffs of collisions. Each puff is a closed form of its age and of the wind.
#pragma once

#include "effects/demolition/collisions.h"

// Its times are seconds from the charge, and its places are in the charge's frame.
typedef struct sp_puff {
    double born, life;
    double pace; // it has gone half its way at this age
    sp_vec3 start, travel;
    double first_size, last_size;
    double roll; // the radius of its eddy, as a share of its size
    double alpha, variety;
} sp_puff;

// How far the air has moved by a time, and how fast it goes on.
typedef struct sp_drift {
    double time;
    sp_vec3 offset, velocity;
} sp_drift;

typedef struct sp_cloud {
    const sp_charge *charge;
    sp_vec3 color;
    SP_ARRAY(sp_puff) puffs;
    SP_ARRAY(sp_drift) drifts;
    SP_ARRAY(sp_particle) particles;
    sp_batch batch;
} sp_cloud;

// No dust of this charge is left after this time.
double sp_cloud_gone(const sp_charge *charge);

// `stretch` turns the times of the fragments and of their collisions into seconds.
void sp_cloud_raise(sp_cloud *cloud, const sp_rubble *fragments, uint32_t count,
                    const sp_collisions *collisions, double stretch);

// The dust at a time of the recording. It lasts until the next call.
sp_fluid sp_cloud_at(sp_cloud *cloud, const sp_scene *scene, double time);

void sp_cloud_release(sp_cloud *cloud);

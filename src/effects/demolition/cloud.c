#include "effects/demolition/cloud.h"

#include "fluid/fluids.h"

// The longest life of a puff, as a multiple of the cloud's time scale.
#define MAX_LIFE 25.0

enum { FOG_PUFFS = 700, LOBES = 15, MAX_COLLISION_PUFFS = 300 };

// A topple is strewn more thinly than an implosion, and blasted rock has less air in it.
static double length_scale_of(const sp_demolition_spec *spec) {
    const sp_vec3 size = spec->size;
    const double mean = (size.x + size.z + MIN(size.y, 2.5 * (size.x + size.z))) / 3;
    return spec->mode == SP_BLAST ? 0.75 * mean : mean;
}

// A fall in slow motion has a slow cloud.
static double time_scale_of(const sp_demolition_spec *spec) {
    return MAX(sqrt(length_scale_of(spec) / GRAVITY), spec->duration / 16);
}

double sp_cloud_end_time(const sp_demolition_spec *spec) {
    const bool raised = spec->duration > 0 && spec->dust > 0;
    return spec->start + (raised ? spec->duration + MAX_LIFE * time_scale_of(spec) : 0);
}

// The direction in which air is driven out: off the heap, or to the sides of a fallen shaft.
static sp_vec3 outflow_direction(const sp_demolition_spec *spec, sp_vec3 place,
                                 sp_random_stream *rng) {
    sp_vec3 direction = sp_horizontal(place);
    if (spec->mode == SP_TOPPLE)
        direction =
            sp_subtract(direction, sp_times(spec->toward, 0.95 * sp_dot(direction, spec->toward)));
    return sp_normalize(sp_add(sp_normalize(direction), sp_times(sp_uniform_heading(rng), 0.6)));
}

// Most of the fog surges out along the ground, and the rest rises over the pile. Puffs that start
// in the same direction share random numbers, which gives the cloud its lobes.
static sp_puff fog_puff(const sp_demolition_spec *spec, const sp_rubble_piece *fragment,
                        sp_random_stream *rng) {
    const double scale = length_scale_of(spec);
    const double time_scale = time_scale_of(spec);
    const bool rises = sp_uniform(rng, 0, 1) < 0.25;
    sp_puff puff = {.born = fragment->landed, .start = fragment->touchdown.position, .alpha = 0.9};
    const sp_vec3 direction = outflow_direction(spec, puff.start, rng);
    const int sector = (int)((sp_heading_of(direction) + 180) / 360 * (rises ? LOBES / 3 : LOBES));
    const int ring = (int)(sp_length_xz(puff.start) / scale);
    sp_random_stream lobe =
        sp_random_for(spec->key, (uint64_t)(ring * LOBES + sector) << 9 | rises << 8);
    const double strength = sp_uniform(&lobe, 0.6, 1.1);
    const double lift = sp_uniform(&lobe, 0, 1);
    const double advance = sp_uniform(rng, 0, 1);
    // The lowest storeys have little weight above them to drive their air out.
    const double extent =
        scale * (0.5 + 0.5 * sp_saturate(2.5 * fragment->home.y / sp_structure_height(spec)));
    const double reach = strength * (rises ? 0.7 * advance : 0.3 + 1.7 * sqrt(advance));
    const double rise =
        rises ? 0.15 + (0.5 + 0.9 * lift) * advance : 0.5 * lift * lift * sp_uniform(rng, 0, 1);
    puff.travel = sp_times(sp_add(sp_times(direction, reach), sp_times(UP, rise)), extent);
    puff.half_time = time_scale * (rises ? sp_uniform(rng, 2, 2.8) : sp_uniform(rng, 1.5, 2));
    puff.life = time_scale * MAX_LIFE * sp_uniform(rng, 0.3, 1);
    puff.first_size = 0.08 * scale;
    puff.last_size = extent * sp_uniform(rng, 0.25, 0.6);
    puff.eddy_share = rises ? 0.1 : 0.3;
    return puff;
}

// The explosive charges throw jets of dust. A blast's jets go up, and outrun the rock.
static sp_puff jet_puff(const sp_demolition_spec *spec, const sp_rubble_piece *fragment,
                        sp_random_stream *rng) {
    const bool blasted = spec->mode == SP_BLAST;
    const double scale = length_scale_of(spec);
    sp_puff puff = {.born = fragment->released, .start = fragment->start.position, .alpha = 0.85};
    const sp_vec3 direction =
        sp_normalize(sp_add(sp_normalize(fragment->velocity), sp_times(UP, blasted ? 2 : 0.15)));
    const double strength = sp_uniform(rng, 0, 1);
    puff.travel =
        sp_times(direction,
                 0.1 * scale + (blasted ? 0.6 * spec->range * strength : 0.35 * scale) * strength);
    puff.half_time = 0.3 * time_scale_of(spec);
    puff.life = time_scale_of(spec) * sp_uniform(rng, 4, 9);
    puff.first_size = 0.04 * scale;
    puff.last_size = scale * sp_uniform(rng, 0.12, 0.24) * (blasted ? 1.6 : 1);
    return puff;
}

static sp_puff collision_puff(const sp_demolition_spec *spec, const sp_collision *collision,
                              sp_random_stream *rng) {
    const double size =
        CLAMP(3 * collision->radius, 0.1 * length_scale_of(spec), 0.25 * length_scale_of(spec));
    sp_puff puff = {.born = collision->time, .start = collision->position, .alpha = 0.55};
    puff.travel =
        sp_times(sp_add(outflow_direction(spec, puff.start, rng), sp_times(UP, 0.3)), 0.7 * size);
    puff.half_time = 0.4 * time_scale_of(spec);
    puff.life = time_scale_of(spec) * sp_uniform(rng, 1.5, 3.5);
    puff.first_size = 0.3 * size;
    puff.last_size = size * sp_uniform(rng, 1, 1.6);
    return puff;
}

static void add_puff(sp_cloud *cloud, sp_puff puff, double stretch, sp_random_stream *rng) {
    puff.born *= stretch;
    puff.variety = sp_uniform(rng, 0, 0.9999);
    puff.alpha *= MIN(1, 0.3 + 0.7 * cloud->spec->dust);
    *sp_push(&cloud->puffs) = puff;
}

void sp_cloud_build(sp_cloud *cloud, const sp_rubble_piece *fragments, uint32_t count,
                    const sp_collisions *collisions, double stretch) {
    const sp_demolition_spec *spec = cloud->spec;
    if (sp_cloud_end_time(spec) == spec->start)
        return;
    double last = 0;
    for (uint32_t i = 0; i < count; i++)
        last = MAX(last, fragments[i].rested);
    for (uint64_t i = 0; (double)i < FOG_PUFFS * spec->dust; i++) {
        sp_random_stream rng = sp_random_for(spec->key, i << 8 | 'f');
        const sp_rubble_piece *fragment = &fragments[(uint32_t)sp_uniform(&rng, 0, count)];
        if (fragment->in_ground)
            continue;
        add_puff(cloud, fog_puff(spec, fragment, &rng), stretch, &rng);
        if (spec->mode == SP_BLAST ? i % 3 == 0 : fragment->released < 0.06 * last)
            add_puff(cloud, jet_puff(spec, fragment, &rng), stretch, &rng);
    }
    const double share = MAX_COLLISION_PUFFS * MIN(spec->dust, 1) / MAX(collisions->count, 1);
    sp_each(collision, collisions) {
        sp_random_stream rng = sp_random_for(collision->key, 'c');
        if (sp_uniform(&rng, 0, 1) < share)
            add_puff(cloud, collision_puff(spec, collision, &rng), stretch, &rng);
    }
}

static sp_vec3 drift_by(const sp_cloud *cloud, double time) {
    const sp_wind_drift *drift = &cloud->drifts.items[sp_count_until(&cloud->drifts, time) - 1];
    return sp_add(drift->offset, sp_times(drift->velocity, time - drift->time));
}

// In slow motion the wind is slowed with the cloud.
static void integrate_wind(sp_cloud *cloud, const sp_fluids *fluids, double time) {
    const sp_demolition_spec *spec = cloud->spec;
    const double slowed = sqrt(length_scale_of(spec) / GRAVITY) / time_scale_of(spec);
    cloud->drifts.count = 0;
    uint32_t next = sp_count_until(&fluids->winds, spec->start);
    for (double from = spec->start; from <= time; next++) {
        const double since = from - spec->start;
        const sp_vec3 wind = sp_apply_inverse(&spec->axes, sp_wind_at(fluids, from));
        const sp_wind_drift drift = {since, since > 0 ? drift_by(cloud, since) : (sp_vec3){0},
                                     sp_times(wind, slowed)};
        *sp_push(&cloud->drifts) = drift;
        from = next < fluids->winds.count ? fluids->winds.items[next].time : INFINITY;
    }
}

// A puff slows as it travels, and the wind takes over. Its eddy turns forward over the top like a
// wheel, so the front of the cloud rolls. Low puffs are in the cloud's shade.
static sp_particle particle_of(const sp_cloud *cloud, const sp_puff *puff, double since) {
    const sp_demolition_spec *spec = cloud->spec;
    const double age = since - puff->born;
    const double travelled = age / (age + puff->half_time);
    const double aged = age / puff->life;
    const double size =
        sp_mix(puff->first_size, puff->last_size, travelled * (2 - travelled)) * (1 + 0.7 * aged);
    const sp_sine_cosine eddy = sp_sincos(360 * puff->variety + 620 * travelled);
    const sp_vec3 swirl = sp_add(sp_times(sp_normalize(sp_horizontal(puff->travel)), eddy.sine),
                                 sp_times(UP, 1 + eddy.cosine));
    const sp_vec3 wind = sp_subtract(drift_by(cloud, since), drift_by(cloud, puff->born));
    sp_vec3 place = sp_add(
        sp_add(puff->start, sp_times(puff->travel, travelled)),
        sp_add(sp_times(swirl, puff->eddy_share * size * travelled), sp_times(wind, travelled)));
    // The puff sinks off the pile as it rolls, and follows the ground.
    const double base = sp_ground_under(spec, puff->start);
    const double descent = puff->eddy_share > 0.2 ? travelled * (puff->start.y - base) : 0;
    const double above = MAX(place.y - base - descent, 0.22 * size);
    place.y = MAX(sp_ground_under(spec, place) + above,
                  sp_landing_height(spec, place, spec->span) + 0.1 * size);

    const double light = 0.76 + 0.24 * sp_saturate(above / (0.4 * length_scale_of(spec)) + aged);
    const double left = 1 - sp_ease(aged);
    sp_particle particle = {.size = (float)size, .variety = (float)puff->variety};
    sp_vec3_store_floats(particle.position, sp_apply(&spec->axes, place));
    sp_vec3_store_floats(particle.color, sp_times(cloud->color, light));
    particle.color[3] = (float)(puff->alpha * sp_saturate(12 * travelled) * left * left * left);
    return particle;
}

sp_fluid sp_cloud_at(sp_cloud *cloud, const sp_scene *scene, double time) {
    const sp_demolition_spec *spec = cloud->spec;
    const double since = time - spec->start;
    const double cleared = sp_rubble_end_time(spec) - spec->start;
    sp_fluid fluid = {.id = spec->object->id, .name = spec->object->name, .look = SP_LOOK_SMOKE};
    if (time >= sp_cloud_end_time(spec))
        return fluid;
    integrate_wind(cloud, scene->fluids, time);
    cloud->particles.count = 0;
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    sp_each(puff, &cloud->puffs) {
        if (since <= puff->born || since >= puff->born + puff->life || puff->born >= cleared)
            continue;
        *sp_push(&cloud->particles) = particle_of(cloud, puff, since);
        low = sp_vec3_min(low, sp_vec3_of_floats(sp_last(&cloud->particles)->position));
        high = sp_vec3_max(high, sp_vec3_of_floats(sp_last(&cloud->particles)->position));
    }
    cloud->batch = (sp_batch){.particles = cloud->particles.items, .count = cloud->particles.count};
    sp_vec3_store(cloud->batch.origin, spec->origin);
    sp_vec3_store(fluid.low, sp_add(spec->origin, low));
    sp_vec3_store(fluid.high, sp_add(spec->origin, high));
    fluid.live = cloud->particles.count;
    fluid.batches = &cloud->batch;
    fluid.batch_count = 1;
    return fluid;
}

void sp_cloud_release(sp_cloud *cloud) {
    sp_release(&cloud->puffs);
    sp_release(&cloud->drifts);
    sp_release(&cloud->particles);
}

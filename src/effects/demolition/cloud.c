#include "effects/demolition/cloud.h"

#include "fluid/fluids.h"

// The longest life of a puff, in paces.
#define LONGEST_LIFE 25.0

enum { FOG_PUFFS = 700, LOBES = 15, MOST_COLLISION_PUFFS = 300 };

static const sp_vec3 up = {0, 1, 0};

// The length that sizes the cloud. What topples is strewn more thinly than what implodes, and
// rock has less air in it.
static double scale_of(const sp_charge *charge) {
    const sp_vec3 size = charge->size;
    const double mean = (size.x + size.z + MIN(size.y, 2.5 * (size.x + size.z))) / 3;
    return charge->manner == SP_BLAST ? 0.75 * mean : mean;
}

// The time that paces it. A fall in slow motion has a slow cloud.
static double pace_of(const sp_charge *charge) {
    return MAX(sqrt(scale_of(charge) / SP_FALL_GRAVITY), charge->duration / 16);
}

double sp_cloud_gone(const sp_charge *charge) {
    const bool raised = charge->duration > 0 && charge->dust > 0;
    return charge->start + (raised ? charge->duration + LONGEST_LIFE * pace_of(charge) : 0);
}

// The way that the air is driven out at a place: off the heap, or to the sides of a fallen shaft.
static sp_vec3 way_out(const sp_charge *charge, sp_vec3 place, sp_dice *dice) {
    sp_vec3 way = sp_level(place);
    if (charge->manner == SP_TOPPLE)
        way = sp_subtract(way, sp_times(charge->toward, 0.95 * sp_dot(way, charge->toward)));
    return sp_unit(sp_add(sp_unit(way), sp_times(sp_roll_level_direction(dice), 0.6)));
}

// Most of the fog surges out along the ground, and the rest boils up over the pile. Puffs that set
// out the same way keep together, which gives the cloud its lobes.
static sp_puff fog_from(const sp_charge *charge, const sp_rubble *fragment, sp_dice *dice) {
    const double scale = scale_of(charge);
    const double pace = pace_of(charge);
    const bool rises = sp_roll(dice, 0, 1) < 0.25;
    sp_puff puff = {.born = fragment->landed, .start = fragment->touchdown.position, .alpha = 0.9};
    const sp_vec3 way = way_out(charge, puff.start, dice);
    const int sector = (int)((sp_heading_of(way) + 180) / 360 * (rises ? LOBES / 3 : LOBES));
    const int stretch = (int)(sp_level_length(puff.start) / scale);
    sp_dice lobe = sp_dice_for(charge->key, (uint64_t)(stretch * LOBES + sector) << 9 | rises << 8);
    const double strength = sp_roll(&lobe, 0.6, 1.1);
    const double lift = sp_roll(&lobe, 0, 1);
    const double lead = sp_roll(dice, 0, 1);
    // The first storeys have little above them yet to drive their air out.
    const double drive =
        scale * (0.5 + 0.5 * sp_saturate(2.5 * fragment->home.y / sp_charge_height(charge)));
    const double reach = strength * (rises ? 0.7 * lead : 0.3 + 1.7 * sqrt(lead));
    const double rise =
        rises ? 0.15 + (0.5 + 0.9 * lift) * lead : 0.5 * lift * lift * sp_roll(dice, 0, 1);
    puff.travel = sp_times(sp_add(sp_times(way, reach), sp_times(up, rise)), drive);
    puff.pace = pace * (rises ? sp_roll(dice, 2, 2.8) : sp_roll(dice, 1.5, 2));
    puff.life = pace * LONGEST_LIFE * sp_roll(dice, 0.3, 1);
    puff.first_size = 0.08 * scale;
    puff.last_size = drive * sp_roll(dice, 0.25, 0.6);
    puff.roll = rises ? 0.1 : 0.3;
    return puff;
}

// The charges themselves throw jets of dust. A blast's go up, and outrun its rock.
static sp_puff jet_from(const sp_charge *charge, const sp_rubble *fragment, sp_dice *dice) {
    const bool blasted = charge->manner == SP_BLAST;
    const double scale = scale_of(charge);
    sp_puff puff = {.born = fragment->released, .start = fragment->start.position, .alpha = 0.85};
    const sp_vec3 way =
        sp_unit(sp_add(sp_unit(fragment->velocity), sp_times(up, blasted ? 2 : 0.15)));
    const double vigour = sp_roll(dice, 0, 1);
    puff.travel = sp_times(
        way, 0.1 * scale + (blasted ? 0.6 * charge->range * vigour : 0.35 * scale) * vigour);
    puff.pace = 0.3 * pace_of(charge);
    puff.life = pace_of(charge) * sp_roll(dice, 4, 9);
    puff.first_size = 0.04 * scale;
    puff.last_size = scale * sp_roll(dice, 0.12, 0.24) * (blasted ? 1.6 : 1);
    return puff;
}

static sp_puff puff_from(const sp_charge *charge, const sp_collision *collision, sp_dice *dice) {
    const double size =
        CLAMP(3 * collision->radius, 0.1 * scale_of(charge), 0.25 * scale_of(charge));
    sp_puff puff = {.born = collision->time, .start = collision->position, .alpha = 0.55};
    puff.travel =
        sp_times(sp_add(way_out(charge, puff.start, dice), sp_times(up, 0.3)), 0.7 * size);
    puff.pace = 0.4 * pace_of(charge);
    puff.life = pace_of(charge) * sp_roll(dice, 1.5, 3.5);
    puff.first_size = 0.3 * size;
    puff.last_size = size * sp_roll(dice, 1, 1.6);
    return puff;
}

static void add(sp_cloud *cloud, sp_puff puff, double stretch, sp_dice *dice) {
    puff.born *= stretch;
    puff.variety = sp_roll(dice, 0, 0.9999);
    puff.alpha *= MIN(1, 0.3 + 0.7 * cloud->charge->dust);
    *sp_push(&cloud->puffs) = puff;
}

void sp_cloud_raise(sp_cloud *cloud, const sp_rubble *fragments, uint32_t count,
                    const sp_collisions *collisions, double stretch) {
    const sp_charge *charge = cloud->charge;
    if (sp_cloud_gone(charge) == charge->start)
        return;
    double last = 0;
    for (uint32_t i = 0; i < count; i++)
        last = MAX(last, fragments[i].rested);
    for (uint64_t i = 0; (double)i < FOG_PUFFS * charge->dust; i++) {
        sp_dice dice = sp_dice_for(charge->key, i << 8 | 'f');
        const sp_rubble *fragment = &fragments[(uint32_t)sp_roll(&dice, 0, count)];
        if (fragment->founded)
            continue;
        add(cloud, fog_from(charge, fragment, &dice), stretch, &dice);
        if (charge->manner == SP_BLAST ? i % 3 == 0 : fragment->released < 0.06 * last)
            add(cloud, jet_from(charge, fragment, &dice), stretch, &dice);
    }
    const double share = MOST_COLLISION_PUFFS * MIN(charge->dust, 1) / MAX(collisions->count, 1);
    sp_each(collision, collisions) {
        sp_dice dice = sp_dice_for(collision->key, 'c');
        if (sp_roll(&dice, 0, 1) < share)
            add(cloud, puff_from(charge, collision, &dice), stretch, &dice);
    }
}

static sp_vec3 drift_by(const sp_cloud *cloud, double time) {
    const sp_drift *drift = &cloud->drifts.items[sp_count_until(&cloud->drifts, time) - 1];
    return sp_add(drift->offset, sp_times(drift->velocity, time - drift->time));
}

// In slow motion the wind is slowed with the cloud.
static void follow_wind(sp_cloud *cloud, const sp_fluids *fluids, double time) {
    const sp_charge *charge = cloud->charge;
    const double slowed = sqrt(scale_of(charge) / SP_FALL_GRAVITY) / pace_of(charge);
    cloud->drifts.count = 0;
    uint32_t next = sp_count_until(&fluids->winds, charge->start);
    for (double from = charge->start; from <= time; next++) {
        const double since = from - charge->start;
        const sp_vec3 wind = sp_unapply(&charge->axes, sp_wind_at(fluids, from));
        const sp_drift drift = {since, since > 0 ? drift_by(cloud, since) : (sp_vec3){0},
                                sp_times(wind, slowed)};
        *sp_push(&cloud->drifts) = drift;
        from = next < fluids->winds.count ? fluids->winds.items[next].time : INFINITY;
    }
}

// It slows as it goes, and the wind takes it over. Its eddy turns forward over the top, as a wheel
// would, so the front of the cloud rolls. Those low in the cloud are in its shade.
static sp_particle particle_of(const sp_cloud *cloud, const sp_puff *puff, double since) {
    const sp_charge *charge = cloud->charge;
    const double age = since - puff->born;
    const double gone = age / (age + puff->pace);
    const double spent = age / puff->life;
    const double size =
        sp_mix(puff->first_size, puff->last_size, gone * (2 - gone)) * (1 + 0.7 * spent);
    const sp_sine_cosine eddy = sp_sincos(360 * puff->variety + 620 * gone);
    const sp_vec3 swirl =
        sp_add(sp_times(sp_unit(sp_level(puff->travel)), eddy.sine), sp_times(up, 1 + eddy.cosine));
    const sp_vec3 wind = sp_subtract(drift_by(cloud, since), drift_by(cloud, puff->born));
    sp_vec3 place = sp_add(sp_add(puff->start, sp_times(puff->travel, gone)),
                           sp_add(sp_times(swirl, puff->roll * size * gone), sp_times(wind, gone)));
    // It sinks off the pile as it rolls, and follows the ground.
    const double base = sp_charge_ground(charge, puff->start);
    const double sunk = puff->roll > 0.2 ? gone * (puff->start.y - base) : 0;
    const double above = MAX(place.y - base - sunk, 0.22 * size);
    place.y = sp_charge_ground(charge, place) + above;

    const double light = 0.76 + 0.24 * sp_saturate(above / (0.4 * scale_of(charge)) + spent);
    const double left = 1 - sp_ease(spent);
    sp_particle particle = {.size = (float)size, .variety = (float)puff->variety};
    sp_vec3_store_floats(particle.position, sp_apply(&charge->axes, place));
    sp_vec3_store_floats(particle.color, sp_times(cloud->color, light));
    particle.color[3] = (float)(puff->alpha * sp_saturate(12 * gone) * left * left * left);
    return particle;
}

sp_fluid sp_cloud_at(sp_cloud *cloud, const sp_scene *scene, double time) {
    const sp_charge *charge = cloud->charge;
    const double since = time - charge->start;
    const double cleared = sp_charge_cleared(charge) - charge->start;
    sp_fluid fluid = {
        .id = charge->object->id, .name = charge->object->name, .look = SP_LOOK_SMOKE};
    if (time >= sp_cloud_gone(charge))
        return fluid;
    follow_wind(cloud, scene->fluids, time);
    cloud->particles.count = 0;
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    sp_each(puff, &cloud->puffs) {
        if (since <= puff->born || since >= puff->born + puff->life || puff->born >= cleared)
            continue;
        *sp_push(&cloud->particles) = particle_of(cloud, puff, since);
        low = sp_vec3_min(low, sp_floats_to_vec3(sp_last(&cloud->particles)->position));
        high = sp_vec3_max(high, sp_floats_to_vec3(sp_last(&cloud->particles)->position));
    }
    cloud->batch = (sp_batch){.particles = cloud->particles.items, .count = cloud->particles.count};
    sp_vec3_store(cloud->batch.origin, charge->origin);
    sp_vec3_store(fluid.low, sp_add(charge->origin, low));
    sp_vec3_store(fluid.high, sp_add(charge->origin, high));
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

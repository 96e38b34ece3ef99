#include "effects/demolition/wreck.h"
#include "base/instant.h"

static const sp_vec3 plaster = {0.79, 0.73, 0.64};

sp_wreck *sp_wreck_create(const sp_charge *charge, sp_masters *masters) {
    sp_wreck *wreck = sp_new_zeroed(sp_wreck, 1);
    wreck->charge = wreck->pile.charge = wreck->cloud.charge = charge;
    wreck->masters = masters;
    wreck->digest = sp_hash_number(sp_hash_word(charge->key, charge->object->id), charge->start);
    return wreck;
}

static void drop_scaffolding(sp_wreck *wreck) {
    sp_dispose(&wreck->fracture, sp_fracture_destroy);
    sp_solid_release(&wreck->whole);
    sp_fabric_release(&wreck->fabric);
    sp_collision_search_release(&wreck->search);
}

void sp_wreck_destroy(sp_wreck *wreck) {
    drop_scaffolding(wreck);
    for (uint32_t i = 0; i < wreck->fragments; i++)
        sp_shard_destroy((sp_shard *)wreck->rubble.items[i].shard);
    sp_release(&wreck->rubble);
    sp_release(&wreck->collisions);
    sp_pile_release(&wreck->pile);
    sp_cloud_release(&wreck->cloud);
    free(wreck);
}

// Each stage takes its step number `done`, and gives the share of it that is then done.

static double gather(sp_wreck *wreck) {
    const sp_charge *charge = wreck->charge;
    if (wreck->done < charge->parts.count) {
        sp_solid_add_part(&wreck->whole, &wreck->fabric, &charge->parts.items[wreck->done]);
        return (double)wreck->done / charge->parts.count;
    }
    sp_fall_plan(&wreck->fall, charge, &wreck->whole);
    wreck->fracture =
        sp_fracture_create(&wreck->whole, &wreck->fabric, charge->pieces, charge->key);
    return 1;
}

static double cut(sp_wreck *wreck) {
    return sp_fracture_cut(wreck->fracture)
               ? sp_fracture_count(wreck->fracture) / (wreck->charge->pieces + 1.0)
               : 1;
}

// Each fragment is first dropped on bare ground, which shows where the pile must be.
static double shape(sp_wreck *wreck) {
    const uint32_t left = sp_fracture_count(wreck->fracture);
    if (left == 0)
        return 1;
    sp_solid piece = sp_fracture_take(wreck->fracture);
    const sp_shard *shard =
        sp_shard_create(&piece, &wreck->fabric, sp_hash_word(wreck->digest, wreck->done));
    sp_solid_release(&piece);
    sp_rubble *fragment = sp_push(&wreck->rubble);
    *fragment = (sp_rubble){.shard = shard,
                            .key = sp_hash_word(wreck->charge->key, wreck->done),
                            .home = shard->centre,
                            .scale = 1};
    wreck->fragments++;
    wreck->volume += shard->volume;
    sp_fall_release(&wreck->fall, fragment);
    sp_rubble_land(fragment, &wreck->pile);
    return (double)wreck->done / (wreck->done + left);
}

static sp_vec3 mean_color(const sp_wreck *wreck) {
    sp_vec3 sum = {0};
    for (uint32_t i = 0; i < wreck->fragments; i++)
        sum = sp_add(sum, wreck->rubble.items[i].shard->color);
    return sp_times(sum, 1.0 / wreck->fragments);
}

static double heap(sp_wreck *wreck) {
    if (wreck->fragments == 0)
        return 1;
    const sp_vec3 color = mean_color(wreck);
    wreck->pile.color = sp_vec3_mix(color, plaster, 0.5);
    wreck->cloud.color = sp_vec3_mix(color, plaster, 0.7);
    sp_pile_raise(&wreck->pile, wreck->rubble.items, wreck->fragments);
    sp_debris_add(&wreck->rubble, wreck->masters, wreck->charge, wreck->pile.color);
    wreck->end = wreck->pile.grown;
    return 1;
}

static double drop(sp_wreck *wreck) {
    if (wreck->done == wreck->rubble.count) {
        wreck->search = (sp_collision_search){wreck->rubble.items, wreck->fragments, &wreck->fall,
                                              &wreck->pile, .end = wreck->pile.grown};
        return 1;
    }
    sp_rubble *piece = &wreck->rubble.items[wreck->done];
    if (piece->kind != SP_FRAGMENT)
        sp_fall_release(&wreck->fall, piece);
    sp_rubble_land(piece, &wreck->pile);
    sp_rubble_settle(piece, &wreck->pile);
    wreck->end = MAX(wreck->end, piece->rested);
    return (double)wreck->done / wreck->rubble.count;
}

static double collide(sp_wreck *wreck) {
    return sp_collision_search_step(&wreck->search, &wreck->collisions)
               ? (double)wreck->done / SP_COLLISION_ROUNDS
               : 1;
}

// A blast is never slowed to fill its time.
static double seconds_taken(const sp_wreck *wreck) {
    const sp_charge *charge = wreck->charge;
    return charge->manner == SP_BLAST ? MIN(wreck->end, charge->duration) : charge->duration;
}

static double highest_point(const sp_wreck *wreck, double time) {
    double top = wreck->fragments > 0 ? -INFINITY : 0;
    for (uint32_t i = 0; i < wreck->fragments; i++) {
        const sp_rubble *fragment = &wreck->rubble.items[i];
        const sp_stance stance = sp_rubble_stance(fragment, &wreck->fall, &wreck->pile, time);
        const sp_vec3 up = sp_unapply(&stance.turn, (sp_vec3){0, 1, 0});
        if (stance.position.y + fragment->shard->radius > top)
            top = fmax(top, stance.position.y + sp_shard_reach(fragment->shard, up));
    }
    return top;
}

static uint64_t hash_vector(uint64_t hash, sp_vec3 v) {
    return sp_hash_number(sp_hash_number(sp_hash_number(hash, v.x), v.y), v.z);
}

static double finish(sp_wreck *wreck) {
    drop_scaffolding(wreck);
    if (wreck->end > 0)
        sp_cloud_raise(&wreck->cloud, wreck->rubble.items, wreck->fragments, &wreck->collisions,
                       seconds_taken(wreck) / wreck->end);
    wreck->final_top = highest_point(wreck, wreck->end);
    uint64_t hash = hash_vector(wreck->digest, wreck->charge->origin);
    sp_each(piece, &wreck->rubble) {
        hash = hash_vector(hash_vector(hash, piece->home), piece->velocity);
        hash = hash_vector(hash_vector(hash, piece->rest.position), piece->rest.turn.x);
        hash = sp_hash_number(sp_hash_number(hash, piece->rested), piece->shard->area);
    }
    wreck->digest = hash_vector(hash_vector(hash, wreck->pile.color), wreck->charge->axes.x);
    return 1;
}

double sp_wreck_generate(sp_wreck *wreck, int64_t deadline) {
    static const struct {
        double (*step)(sp_wreck *wreck);
        double from, to; // its share of the whole
    } stages[] = {{gather, 0, 0.05},  {cut, 0.05, 0.55},     {shape, 0.55, 0.8}, {heap, 0.8, 0.82},
                  {drop, 0.82, 0.88}, {collide, 0.88, 0.99}, {finish, 0.99, 1}};
    while (wreck->stage < (int)SP_COUNT_OF(stages)) {
        const double share = stages[wreck->stage].step(wreck);
        const double overall = sp_mix(stages[wreck->stage].from, stages[wreck->stage].to, share);
        wreck->done = share < 1 ? wreck->done + 1 : 0;
        wreck->stage += share >= 1;
        if (sp_wall_microseconds() > deadline)
            return overall;
    }
    return 1;
}

double sp_wreck_time(const sp_wreck *wreck, double time) {
    const double since = sp_instant(time - wreck->charge->start);
    const double taken = seconds_taken(wreck);
    return since >= sp_instant(taken) ? wreck->end : wreck->end * (since / taken);
}

double sp_wreck_top(const sp_wreck *wreck, double time) {
    return time < wreck->end ? highest_point(wreck, time) : wreck->final_top;
}

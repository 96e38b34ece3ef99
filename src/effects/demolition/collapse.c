#include "effects/demolition/collapse.h"

#include "base/instant.h"

static const sp_vec3 plaster = {0.79, 0.73, 0.64};

sp_collapse *sp_collapse_create(const sp_demolition_spec *spec, sp_debris_shapes *prototypes) {
    sp_collapse *collapse = sp_new_zeroed(sp_collapse, 1);
    collapse->spec = collapse->pile.spec = collapse->cloud.spec = spec;
    collapse->prototypes = prototypes;
    collapse->digest = sp_hash_number(sp_hash_word(spec->key, spec->object->id), spec->start);
    return collapse;
}

static void release_scratch(sp_collapse *collapse) {
    sp_dispose(&collapse->fracture, sp_fracture_destroy);
    sp_solid_release(&collapse->whole);
    sp_source_model_release(&collapse->model);
    sp_dispose(&collapse->search.spheres, free);
}

void sp_collapse_destroy(sp_collapse *collapse) {
    release_scratch(collapse);
    for (uint32_t i = 0; i < collapse->fragments; i++)
        sp_piece_shape_destroy((sp_piece_shape *)collapse->rubble.items[i].shape);
    sp_release(&collapse->rubble);
    sp_release(&collapse->collisions);
    sp_pile_release(&collapse->pile);
    sp_cloud_release(&collapse->cloud);
    free(collapse);
}

// Each stage function takes step number `done`, and returns the share of its stage that is done.

static double gather_parts(sp_collapse *collapse) {
    const sp_demolition_spec *spec = collapse->spec;
    if (collapse->done < spec->parts.count) {
        sp_solid_add_part(&collapse->whole, &collapse->model, &spec->parts.items[collapse->done]);
        return (double)collapse->done / spec->parts.count;
    }
    sp_fall_plan(&collapse->fall, spec, &collapse->whole);
    collapse->fracture =
        sp_fracture_create(&collapse->whole, &collapse->model, spec->pieces, spec->key);
    return 1;
}

static double cut_pieces(sp_collapse *collapse) {
    return sp_fracture_cut(collapse->fracture)
               ? sp_fracture_count(collapse->fracture) / (collapse->spec->pieces + 1.0)
               : 1;
}

// Each fragment is first dropped on bare ground, which shows where the pile must be.
static double shape_fragments(sp_collapse *collapse) {
    const uint32_t left = sp_fracture_count(collapse->fracture);
    if (left == 0)
        return 1;
    sp_solid piece = sp_fracture_take(collapse->fracture);
    const sp_piece_shape *shape = sp_piece_shape_create(
        &piece, &collapse->model, sp_hash_word(collapse->digest, collapse->done));
    sp_solid_release(&piece);
    sp_rubble_piece *fragment = sp_push(&collapse->rubble);
    *fragment = (sp_rubble_piece){.shape = shape,
                                  .key = sp_hash_word(collapse->spec->key, collapse->done),
                                  .home = shape->centre,
                                  .scale = 1};
    collapse->fragments++;
    collapse->volume += shape->volume;
    sp_fall_release(&collapse->fall, fragment);
    sp_rubble_land(fragment, &collapse->pile);
    return (double)collapse->done / (collapse->done + left);
}

static sp_vec3 mean_color(const sp_collapse *collapse) {
    sp_vec3 sum = {0};
    for (uint32_t i = 0; i < collapse->fragments; i++)
        sum = sp_add(sum, collapse->rubble.items[i].shape->color);
    return sp_times(sum, 1.0 / collapse->fragments);
}

static double build_pile(sp_collapse *collapse) {
    if (collapse->fragments == 0)
        return 1;
    const sp_vec3 color = mean_color(collapse);
    collapse->pile.color = sp_vec3_mix(color, plaster, 0.5);
    collapse->cloud.color = sp_vec3_mix(color, plaster, 0.7);
    sp_pile_build(&collapse->pile, collapse->rubble.items, collapse->fragments);
    sp_debris_add(&collapse->rubble, collapse->prototypes, collapse->spec, collapse->pile.color);
    collapse->end = collapse->pile.growth_end;
    return 1;
}

static double land_pieces(sp_collapse *collapse) {
    if (collapse->done == collapse->rubble.count) {
        collapse->search =
            (sp_collision_search){collapse->rubble.items, collapse->fragments, &collapse->fall,
                                  &collapse->pile, .end = collapse->pile.growth_end};
        return 1;
    }
    sp_rubble_piece *piece = &collapse->rubble.items[collapse->done];
    if (piece->kind != SP_FRAGMENT)
        sp_fall_release(&collapse->fall, piece);
    sp_rubble_land(piece, &collapse->pile);
    sp_rubble_settle(piece, &collapse->pile);
    collapse->end = MAX(collapse->end, piece->rested);
    return (double)collapse->done / collapse->rubble.count;
}

static double find_collisions(sp_collapse *collapse) {
    return sp_collision_search_step(&collapse->search, &collapse->collisions)
               ? (double)collapse->done / SP_COLLISION_ROUNDS
               : 1;
}

// A blast is never slowed to fill its time.
static double seconds_taken(const sp_collapse *collapse) {
    const sp_demolition_spec *spec = collapse->spec;
    return spec->mode == SP_BLAST ? MIN(collapse->end, spec->duration) : spec->duration;
}

static double highest_point(const sp_collapse *collapse, double time) {
    double top = collapse->fragments > 0 ? -INFINITY : 0;
    for (uint32_t i = 0; i < collapse->fragments; i++) {
        const sp_rubble_piece *fragment = &collapse->rubble.items[i];
        const sp_piece_pose pose = sp_rubble_pose(fragment, &collapse->fall, &collapse->pile, time);
        const sp_vec3 up = sp_apply_inverse(&pose.rotation, UP);
        if (pose.position.y + fragment->shape->radius > top)
            top = fmax(top, pose.position.y + sp_piece_shape_support(fragment->shape, up));
    }
    return top;
}

static uint64_t hash_vector(uint64_t hash, sp_vec3 v) {
    return sp_hash_number(sp_hash_number(sp_hash_number(hash, v.x), v.y), v.z);
}

static double finish(sp_collapse *collapse) {
    release_scratch(collapse);
    if (collapse->end > 0)
        sp_cloud_build(&collapse->cloud, collapse->rubble.items, collapse->fragments,
                       &collapse->collisions, seconds_taken(collapse) / collapse->end);
    collapse->final_top = highest_point(collapse, collapse->end);
    uint64_t hash = hash_vector(collapse->digest, collapse->spec->origin);
    sp_each(piece, &collapse->rubble) {
        hash = hash_vector(hash_vector(hash, piece->home), piece->velocity);
        hash = hash_vector(hash_vector(hash, piece->rest.position), piece->rest.rotation.x);
        hash = sp_hash_number(sp_hash_number(hash, piece->rested), piece->shape->area);
    }
    collapse->digest = hash_vector(hash_vector(hash, collapse->pile.color), collapse->spec->axes.x);
    return 1;
}

double sp_collapse_generate(sp_collapse *collapse, int64_t deadline) {
    static const struct {
        double (*step)(sp_collapse *collapse);
        double from, to; // the stage's span of the whole generation
    } stages[] = {{gather_parts, 0, 0.05}, {cut_pieces, 0.05, 0.55},  {shape_fragments, 0.55, 0.8},
                  {build_pile, 0.8, 0.82}, {land_pieces, 0.82, 0.88}, {find_collisions, 0.88, 0.99},
                  {finish, 0.99, 1}};
    while (collapse->stage < (int)SP_COUNT_OF(stages)) {
        const double share = stages[collapse->stage].step(collapse);
        const double overall =
            sp_mix(stages[collapse->stage].from, stages[collapse->stage].to, share);
        collapse->done = share < 1 ? collapse->done + 1 : 0;
        collapse->stage += share >= 1;
        if (sp_wall_microseconds() > deadline)
            return overall;
    }
    return 1;
}

double sp_collapse_time(const sp_collapse *collapse, double time) {
    const double since = sp_instant(time - collapse->spec->start);
    const double taken = seconds_taken(collapse);
    return since >= sp_instant(taken) ? collapse->end : collapse->end * (since / taken);
}

double sp_collapse_top(const sp_collapse *collapse, double time) {
    return time < collapse->end ? highest_point(collapse, time) : collapse->final_top;
}

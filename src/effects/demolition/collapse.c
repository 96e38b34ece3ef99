#include "effects/demolition/collapse.h"

#include "base/instant.h"
#include "effects/demolition/clearing.h"
#include "scene/drape.h"

sp_collapse *sp_collapse_create(const sp_demolition_spec *spec, sp_debris_shapes *prototypes) {
    sp_collapse *collapse = sp_new_zeroed(sp_collapse, 1);
    collapse->spec = collapse->cloud.spec = spec;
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
    sp_fall_plan(&collapse->fall, spec);
    collapse->fracture =
        sp_fracture_create(&collapse->whole, &collapse->model, spec->pieces, spec->key);
    return 1;
}

static double cut_pieces(sp_collapse *collapse) {
    return sp_fracture_cut(collapse->fracture)
               ? sp_fracture_count(collapse->fracture) / (collapse->spec->pieces + 1.0)
               : 1;
}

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
    return (double)collapse->done / (collapse->done + left);
}

static double add_debris(sp_collapse *collapse) {
    const sp_demolition_spec *spec = collapse->spec;
    if (collapse->fragments == 0)
        return 1;
    collapse->cloud.color = sp_dusty_color(spec, 0.7);
    sp_debris_add(&collapse->rubble, collapse->prototypes, spec, sp_dusty_color(spec, 0.5));
    collapse->end = spec->span;
    return 1;
}

static double land_pieces(sp_collapse *collapse) {
    if (collapse->done == collapse->rubble.count) {
        collapse->search = (sp_collision_search){collapse->rubble.items, collapse->fragments,
                                                 &collapse->fall, .end = collapse->end};
        return 1;
    }
    sp_rubble_piece *piece = &collapse->rubble.items[collapse->done];
    sp_fall_release(&collapse->fall, piece);
    sp_rubble_land(piece, collapse->spec);
    sp_rubble_settle(piece, collapse->spec);
    return (double)collapse->done / collapse->rubble.count;
}

static double find_collisions(sp_collapse *collapse) {
    return sp_collision_search_step(&collapse->search, &collapse->collisions)
               ? (double)collapse->done / SP_COLLISION_ROUNDS
               : 1;
}

// With no fragment left, this is the ground.
static double highest_point(const sp_collapse *collapse, const sp_terrain *ground, double time) {
    double top = -INFINITY;
    for (uint32_t i = 0; i < collapse->fragments; i++) {
        const sp_rubble_piece *fragment = &collapse->rubble.items[i];
        const sp_piece_pose pose = sp_rubble_pose(fragment, &collapse->fall, time);
        const sp_vec3 up = sp_apply_inverse(&pose.rotation, UP);
        const double centre = pose.position.y + fragment->shift;
        if (fragment->left > 0 && centre + fragment->shape->radius > top)
            top = fmax(top, centre + fragment->left * sp_piece_shape_support(fragment->shape, up));
    }
    const sp_vec3 origin = collapse->spec->origin;
    return top > -INFINITY ? top : sp_terrain_height(ground, origin.x, origin.z) - origin.y;
}

static uint64_t hash_vector(uint64_t hash, sp_vec3 v) {
    return sp_hash_number(sp_hash_number(sp_hash_number(hash, v.x), v.y), v.z);
}

static double finish(sp_collapse *collapse) {
    release_scratch(collapse);
    if (collapse->end > 0)
        sp_cloud_build(&collapse->cloud, collapse->rubble.items, collapse->fragments,
                       &collapse->collisions, sp_seconds_taken(collapse->spec) / collapse->end);
    sp_find_supports(collapse->spec, &collapse->rubble);
    uint64_t hash = hash_vector(collapse->digest, collapse->spec->origin);
    sp_each(piece, &collapse->rubble) {
        hash = hash_vector(hash_vector(hash, piece->home), piece->velocity);
        hash = hash_vector(hash_vector(hash, piece->rest.position), piece->rest.rotation.x);
        hash = sp_hash_number(sp_hash_number(hash, piece->rested), piece->shape->area);
    }
    collapse->digest =
        hash_vector(hash_vector(hash, collapse->spec->color), collapse->spec->axes.x);
    return 1;
}

double sp_collapse_generate(sp_collapse *collapse, int64_t deadline) {
    static const struct {
        double (*step)(sp_collapse *collapse);
        double from, to; // the stage's span of the whole generation
    } stages[] = {{gather_parts, 0, 0.05}, {cut_pieces, 0.05, 0.55},  {shape_fragments, 0.55, 0.8},
                  {add_debris, 0.8, 0.82}, {land_pieces, 0.82, 0.88}, {find_collisions, 0.88, 0.99},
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
    const double taken = sp_seconds_taken(collapse->spec);
    return since >= sp_instant(taken) ? collapse->end : collapse->end * (since / taken);
}

void sp_collapse_follow_ground(sp_collapse *collapse, const sp_scene *scene, double time) {
    const sp_demolition_spec *spec = collapse->spec;
    const sp_demolition_record *record = scene->effects->demolition;
    const sp_terrain *ground = sp_terrain_at(scene, time);
    const double own_time = sp_collapse_time(collapse, time);
    uint32_t started = 0;
    while (started < record->specs.count && record->specs.items[started]->start <= time)
        started++;
    const uint64_t followed = SP_HASH_VALUES(ground ? ground->digest : 0, own_time, started);
    if (followed == collapse->followed)
        return;
    collapse->followed = followed;
    sp_lower_pieces(spec, &collapse->rubble, ground, own_time);
    for (uint32_t i = started; record->specs.items[--i] != spec;)
        sp_keep_cleared(spec, &collapse->rubble, record->specs.items[i]);
    collapse->top = highest_point(collapse, ground, own_time);
}

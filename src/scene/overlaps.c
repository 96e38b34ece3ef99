// check --motion: finds standing objects that overlap. Each is looked at once, a moment after it
// comes to rest, against those already standing in the cells around it.
#include "scene/clock.h"
#include "scene/drive.h"
#include "scene/motion_checker.h"

#include <glib.h>

// Only the middles count, as bounds are loose and neighbours may touch.
#define CORE 0.7
// A worker in a building or a truck under a crane is no error: sizes must be within this ratio.
#define COMPARABLE 4.0
// Scenery often overlaps on purpose. Two that have never travelled must be this alike.
#define ALIKE 1.25

typedef struct arrival {
    sp_event event;
    sp_entity *entity;
} arrival;

static sp_vec3 sizes_of(sp_vec3 v) {
    return (sp_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

// The body's bounds where the model has a body, so that a boom over a truck does not count.
static sp_footprint footprint_of(const sp_model *model, const sp_pose *pose) {
    const sp_part *body = &model->parts[0];
    sp_vec3 low = sp_vec3_load(model->low);
    sp_vec3 high = sp_vec3_load(model->high);
    if (body->mesh_count > 0) {
        low = (sp_vec3){body->low[0], body->low[1], body->low[2]};
        high = (sp_vec3){body->high[0], body->high[1], body->high[2]};
    }
    const sp_vec3 half = sp_stretch(sp_times(sp_subtract(high, low), CORE / 2), pose->scale);
    const sp_mat3 lean = sp_rotation((sp_angles){0, pose->angles.pitch, pose->angles.roll});
    const sp_mat3 spread = {sizes_of(lean.x), sizes_of(lean.y), sizes_of(lean.z)};
    return (sp_footprint){sp_to_world(pose, sp_vec3_mix(low, high, 0.5)),
                          sp_apply(&spread, sizes_of(half)), sp_sincos(pose->angles.heading)};
}

static double radius_of(const sp_footprint *box) {
    return sp_level_length(box->half);
}

// Whether one of `a`'s own level axes separates the two.
static bool is_clear_of(const sp_footprint *a, const sp_footprint *b) {
    const sp_vec3 apart = sp_subtract(b->centre, a->centre);
    const double ahead = apart.x * a->heading.cosine - apart.z * a->heading.sine;
    const double aside = apart.x * a->heading.sine + apart.z * a->heading.cosine;
    const double along =
        fabs(a->heading.cosine * b->heading.cosine + a->heading.sine * b->heading.sine);
    const double across =
        fabs(a->heading.sine * b->heading.cosine - a->heading.cosine * b->heading.sine);
    return fabs(ahead) >= a->half.x + b->half.x * along + b->half.z * across ||
           fabs(aside) >= a->half.z + b->half.x * across + b->half.z * along;
}

static bool within_ratio(double a, double b, double ratio) {
    return a <= b * ratio && b <= a * ratio;
}

static bool overlap(const sp_watch *first, const sp_watch *second) {
    const sp_footprint *a = &first->footprint;
    const sp_footprint *b = &second->footprint;
    const bool alike = within_ratio(a->half.x, b->half.x, ALIKE) &&
                       within_ratio(a->half.y, b->half.y, ALIKE) &&
                       within_ratio(a->half.z, b->half.z, ALIKE);
    const bool comparable = within_ratio(radius_of(a), radius_of(b), COMPARABLE) &&
                            within_ratio(a->half.y, b->half.y, COMPARABLE);
    return (first->travelled || second->travelled ? comparable : alike) &&
           fabs(a->centre.y - b->centre.y) < a->half.y + b->half.y && !is_clear_of(a, b) &&
           !is_clear_of(b, a);
}

// Each tier of sizes, a factor of 4 apart, has its own grid, coarse enough for the tier above.
static int tier_of(const sp_footprint *box) {
    return (int)ceil(log2(radius_of(box)) / 2);
}

static gint64 cell_of(const sp_footprint *box, int tier, int right, int down) {
    const double side = ldexp(5, 2 * tier);
    const double column = fmod(floor(box->centre.x / side) + right, 0x1p26);
    const double row = fmod(floor(box->centre.z / side) + down, 0x1p26);
    return ((gint64)tier * (1 << 27) + (gint64)column) * 134217689 + (gint64)row;
}

static const sp_entity *find_overlap(const sp_motion_checker *motion_checker,
                                     const sp_watch *watch) {
    for (int i = 0; i < 27; i++) {
        const sp_footprint *box = &watch->footprint;
        const gint64 cell = cell_of(box, tier_of(box) + i / 9 - 1, i / 3 % 3 - 1, i % 3 - 1);
        const GPtrArray *standing = g_hash_table_lookup(motion_checker->cells, &cell);
        for (guint j = 0; standing && j < standing->len; j++) {
            const sp_entity *other = standing->pdata[j];
            if (overlap(watch, other->live->watch))
                return other;
        }
    }
    return NULL;
}

static void start_standing(sp_motion_checker *motion_checker, sp_entity *entity) {
    sp_watch *watch = entity->live->watch;
    watch->standing = true;
    watch->cell = cell_of(&watch->footprint, tier_of(&watch->footprint), 0, 0);
    GPtrArray *standing = g_hash_table_lookup(motion_checker->cells, &watch->cell);
    if (!standing) {
        standing = g_ptr_array_new();
        g_hash_table_insert(motion_checker->cells, sp_duplicate(&watch->cell, sizeof watch->cell),
                            standing);
    }
    watch->index = standing->len;
    g_ptr_array_add(standing, entity);
}

void sp_stop_standing(sp_scene *scene, sp_entity *entity) {
    sp_watch *watch = sp_watch_of(entity);
    if (watch->arrival)
        sp_event_queue_cancel(&scene->event_queue, watch->arrival);
    watch->arrival = NULL;
    if (!watch->standing)
        return;
    watch->standing = false;
    GPtrArray *standing = g_hash_table_lookup(scene->motion_checker->cells, &watch->cell);
    const sp_entity *last = standing->pdata[standing->len - 1];
    last->live->watch->index = watch->index;
    g_ptr_array_remove_index_fast(standing, watch->index);
    if (standing->len == 0)
        g_hash_table_remove(scene->motion_checker->cells, &watch->cell);
}

static bool keep_arrival(sp_scene *scene, sp_event *event) {
    sp_entity *entity = ((arrival *)event)->entity;
    sp_watch *watch = entity->live->watch;
    watch->arrival = NULL;
    const sp_pose pose = sp_pose_now(scene, entity);
    watch->footprint = footprint_of(sp_class_at(scene, entity, scene->clock.now)->model, &pose);
    if (!pose.placed || pose.hidden || radius_of(&watch->footprint) < 1e-3)
        return false;
    const sp_entity *other = find_overlap(scene->motion_checker, watch);
    if (other && !sp_pose_now(scene, other).hidden)
        sp_report_finding(scene, &watch->place, entity, SP_CODE_OVERLAP,
                          "'%s' and '%s' (line %u) overlap where they stand", entity->name,
                          other->name, other->live->watch->place.line);
    start_standing(scene->motion_checker, entity);
    return false;
}

void sp_watch_position(sp_scene *scene, sp_entity *entity) {
    sp_stop_standing(scene, entity);
    sp_watch *watch = entity->live->watch;
    const sp_segment *travel = sp_last(&entity->tracks[SP_POSITION]);
    if (entity->kind != SP_SOLID || entity->live->parent || !watch->place.file ||
        travel->flags & SP_FOLLOWS)
        return;
    arrival *next = sp_new_zeroed(arrival, 1);
    next->event.time = sp_instant(travel->end + fmin(sp_time_rounding(scene), 1));
    next->event.run = keep_arrival;
    next->entity = entity;
    watch->arrival = &next->event;
    sp_event_queue_add(&scene->event_queue, watch->arrival);
}

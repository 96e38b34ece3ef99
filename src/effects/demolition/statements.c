// DEMOLISH and BLAST record a spec, and shape the ground. Each player generates the collapse from
// the spec.
#include "effects/demolition/cloud.h"
#include "effects/demolition/mound.h"
#include "effects/demolition/piling.h"
#include "fluid/fluids.h"
#include "ground/reshaping.h"
#include "scene/clock.h"
#include "scene/drive.h"
#include "scene/references.h"

#define DEFAULT_PIECES 600
#define MAX_DEBRIS 10000
#define MAX_SIZE 1e5
#define MIN_SIZE 1e-6

// The cost of all that shows at once is limited, and counted in fragments. A demolition's pile and
// cloud cost BASE_COST, and its model costs 1 for every TRIANGLES_PER_FRAGMENT.
#define MAX_COST 60000
#define BASE_COST 100
#define TRIANGLES_PER_FRAGMENT 100.0

static void destroy_spec(sp_demolition_spec *spec) {
    sp_release(&spec->parts);
    sp_release(&spec->site_parts);
    sp_release(&spec->attached);
    free(spec->pile.samples);
    free(spec);
}

void sp_demolition_open(sp_scene *scene, sp_world *world) {
    (void)world;
    scene->effects->demolition = sp_new_zeroed(sp_demolition_record, 1);
}

void sp_demolition_close(sp_scene *scene, sp_world *world) {
    (void)world;
    sp_each(spec, &scene->effects->demolition->specs) {
        destroy_spec(*spec);
    }
    sp_release(&scene->effects->demolition->specs);
    sp_release(&scene->effects->demolition->active);
    sp_dispose(&scene->effects->demolition, free);
}

static bool is_included(const sp_demolition_spec *spec, const sp_entity *object) {
    if (object == spec->object)
        return true;
    const sp_entity *parent = object->live->parent;
    if (!parent || !is_included(spec, sp_whole_object_of(parent)))
        return false;
    sp_each(child, &spec->attached) {
        if (child->id == object->id)
            return parent->id == child->parent;
    }
    return false;
}

// Whether the object is rubble now, by its own demolition or that of an object above it.
static bool is_demolished(const sp_scene *scene, const sp_entity *object) {
    sp_each(spec, &scene->effects->demolition->active) {
        if (scene->clock.now < sp_rubble_end_time(*spec) && is_included(*spec, object))
            return true;
    }
    return false;
}

// A part's pose and appearance, which its children inherit.
typedef struct part_state {
    sp_pose pose;
    const float *paint;
    double opacity;
} part_state;

static const float *paint_of(const sp_entity *entity, double now, const float *otherwise) {
    const sp_change *color = entity ? sp_change_at(sp_setting_of(entity, SP_COLOR), now) : NULL;
    return color && color->color[3] > 0 ? color->color : otherwise;
}

static double opacity_of(const sp_entity *entity, double now) {
    const sp_segment *fade = entity ? sp_segment_at(sp_track_of(entity, SP_OPACITY), now) : NULL;
    return fade ? sp_segment_value(fade, now) : 1;
}

static size_t add_part(sp_demolition_spec *spec, const sp_part *part, const part_state *at) {
    if (part->mesh_count == 0 || at->pose.hidden || at->opacity <= 0)
        return 0;
    const sp_mat3 *own = &spec->axes;
    const sp_mat3 axes = sp_axes_of(&at->pose);
    sp_posed_parts *list =
        strncmp(part->name, "IfcSite", strlen("IfcSite")) == 0 ? &spec->site_parts : &spec->parts;
    sp_posed_part *posed = sp_push(list);
    *posed = (sp_posed_part){
        .part = part,
        .position = sp_apply_inverse(own, sp_subtract(at->pose.position, spec->origin)),
        .axes = {sp_apply_inverse(own, axes.x), sp_apply_inverse(own, axes.y),
                 sp_apply_inverse(own, axes.z)},
        .opacity = (float)at->opacity};
    memcpy(posed->paint, at->paint, sizeof posed->paint);
    size_t triangles = 0;
    for (size_t i = 0; i < part->mesh_count; i++)
        triangles += part->meshes[i].index_count / 3;
    return triangles;
}

// The demolished object's own OPACITY and HIDE are left out, as they go on applying to its rubble.
static size_t add_model(sp_demolition_spec *spec, const sp_scene *scene, const sp_entity *object) {
    const double now = scene->clock.now;
    const sp_class *class = sp_class_at(scene, object, now);
    const sp_model *model = class->model;

    SP_AUTOFREE part_state *states = sp_new(part_state, model->part_count);
    states[0] =
        (part_state){sp_pose_at(scene, object, SP_AT(now)), paint_of(object, now, class->paint),
                     object == spec->object ? 1 : opacity_of(object, now)};
    states[0].pose.hidden = false;
    size_t triangles = add_part(spec, &model->parts[0], &states[0]);
    for (size_t i = 1; i < model->part_count; i++) {
        const part_state *above = &states[model->parts[i].parent];
        const sp_entity *named = sp_part_record(object, model->parts[i].name);
        states[i] = (part_state){
            sp_part_pose(scene, model, (int)i, &states[0].pose, &above->pose, named, SP_AT(now)),
            paint_of(named, now, above->paint), above->opacity * opacity_of(named, now)};
        triangles += add_part(spec, &model->parts[i], &states[i]);
    }
    return triangles;
}

static size_t add_attached(sp_demolition_spec *spec, const sp_scene *scene,
                           const sp_entity *parent) {
    size_t triangles = 0;
    for (const sp_entity *child = parent->live->first_child; child;
         child = child->live->next_sibling) {
        if (child->kind != SP_SOLID || is_demolished(scene, child) ||
            sp_number_at(sp_setting_of(child, SP_HIDDEN), scene->clock.now, 0) != 0)
            continue;
        *sp_push(&spec->attached) = (sp_attached_object){child->id, parent->id};
        triangles += add_model(spec, scene, child);
        triangles += add_attached(spec, scene, child);
    }
    for (uint32_t i = 0; parent->details && i < parent->details->parts.count; i++)
        triangles += add_attached(spec, scene, parent->details->parts.items[i]);
    return triangles;
}

// Records the object as it stands now, with its attached objects. Returns their triangle count.
static size_t capture_object(sp_demolition_spec *spec, const sp_scene *scene) {
    const double now = scene->clock.now;
    const sp_entity *object = spec->object;
    const sp_pose pose = sp_pose_at(scene, object, SP_AT(now));
    spec->origin = pose.position;
    spec->axes = sp_rotation((sp_angles){.heading = pose.angles.heading});
    memcpy(spec->paint, paint_of(object, now, sp_class_at(scene, object, now)->paint),
           sizeof spec->paint);
    const size_t triangles = add_model(spec, scene, object);
    return triangles + add_attached(spec, scene, object);
}

// Sets `size` and `debris`, and moves the origin under the middle of the parts.
static void centre_origin(sp_demolition_spec *spec) {
    if (spec->parts.count == 0)
        return;
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    sp_each(posed, &spec->parts) {
        const float *ends[2] = {posed->part->low, posed->part->high};
        for (int i = 0; i < 8; i++) {
            const sp_vec3 own = {ends[i & 1][0], ends[i >> 1 & 1][1], ends[i >> 2][2]};
            const sp_vec3 corner = sp_add(posed->position, sp_apply(&posed->axes, own));
            low = sp_vec3_min(low, corner);
            high = sp_vec3_max(high, corner);
        }
    }
    spec->size = sp_subtract(high, low);
    // The paper's Eq. 8.
    spec->debris =
        (uint32_t)fmin((spec->size.x + spec->size.y + spec->size.z) / 1.6 + 0.5, MAX_DEBRIS);
    sp_vec3 foot = {(low.x + high.x) / 2, low.y, (low.z + high.z) / 2};
    if (spec->mode != SP_BLAST)
        foot.y = fmax(low.y, fmin(sp_ground_under(spec, foot), high.y - 0.05 * spec->size.y));
    spec->size.y = high.y - foot.y;
    spec->origin = sp_add(spec->origin, sp_apply(&spec->axes, foot));
    sp_each(posed, &spec->parts) {
        posed->position = sp_subtract(posed->position, foot);
    }
    sp_each(posed, &spec->site_parts) {
        posed->position = sp_subtract(posed->position, foot);
    }
}

// Both statements begin their options with these.
enum { SUBJECT, PIECES = 2, DUST, FIRST_SPECIFIC };

static sp_demolition_spec *new_spec(const sp_call *call, sp_collapse_mode mode) {
    const sp_scene *scene = call->scene;
    sp_demolition_spec *spec = sp_new(sp_demolition_spec, 1);
    *spec =
        (sp_demolition_spec){.start = scene->clock.now,
                             .object = scene->current.subject,
                             .mode = mode,
                             .pieces = (uint32_t)sp_number_or(&call->args[PIECES], DEFAULT_PIECES),
                             .dust = sp_number_or(&call->args[DUST], 1),
                             .terrain = sp_ground_now(call->scene),
                             .axes = SP_IDENTITY};
    return spec;
}

static double active_cost(sp_scene *scene) {
    sp_demolition_record *record = scene->effects->demolition;
    double cost = 0;
    uint32_t kept = 0;
    sp_each(spec, &record->active) {
        if (scene->clock.now < fmax(sp_rubble_end_time(*spec), sp_cloud_end_time(*spec))) {
            cost += (*spec)->cost;
            record->active.items[kept++] = *spec;
        }
    }
    record->active.count = kept;
    return cost;
}

// Measures the spec. If the spec is past a limit, rejects the call and destroys the spec.
static bool check_limits(const sp_call *call, sp_demolition_spec *spec, size_t triangles) {
    centre_origin(spec);
    const double size = sp_length(spec->size);
    if (size < MIN_SIZE)
        spec->parts.count = 0;
    spec->cost =
        BASE_COST + spec->pieces + spec->debris + (double)triangles / TRIANGLES_PER_FRAGMENT;
    if (!(size <= MAX_SIZE))
        sp_reject(call, &call->args[SUBJECT], SP_CODE_LIMIT,
                  "'%.*s' is past the limit of %g km across", SP_QUOTE(call->args[SUBJECT].text),
                  MAX_SIZE / 1000);
    else if (active_cost(call->scene) + spec->cost > MAX_COST)
        sp_reject(call, &call->args[SUBJECT], SP_CODE_LIMIT,
                  "this would pass the limit of %d fragments at once; ask for fewer PIECES, or "
                  "DESTROY old rubble",
                  MAX_COST);
    else
        return true;
    destroy_spec(spec);
    return false;
}

static void record_spec(sp_scene *scene, sp_demolition_spec *spec) {
    sp_clock *clock = &scene->clock;
    spec->key = sp_hash_text(sp_hash_word(clock->seed, 'D'), spec->object->name);
    spec->bed = sp_ground_now(scene);
    sp_design_mound(spec);
    sp_record_pile(scene, spec);
    *sp_push(&scene->effects->demolition->specs) = spec;
    *sp_push(&scene->effects->demolition->active) = spec;
    sp_set(scene, scene->entities.items[spec->object->id], SP_DEMOLISHED);
    clock->started |= spec->duration > 0;
    clock->end = fmax(clock->end, sp_clock_after(scene, spec->duration));
    sp_clock_note_busy(clock, sp_clock_after(scene, spec->duration));
}

// A spec for the call's subject, or NULL if the call was rejected.
static sp_demolition_spec *spec_for_subject(const sp_call *call, sp_collapse_mode mode) {
    const sp_scene *scene = call->scene;
    const sp_entity *object = scene->current.subject;
    const char *fault = object->kind != SP_SOLID       ? "is a fluid object, and has no model"
                        : is_demolished(scene, object) ? "has already been demolished"
                        : !sp_pose_at(scene, object, SP_AT(scene->clock.now)).placed
                            ? "has not been placed"
                            : NULL;
    if (fault) {
        sp_reject(call, &call->args[SUBJECT], SP_CODE_WRONG_OBJECT, "'%s' %s", object->name, fault);
        return NULL;
    }
    sp_demolition_spec *spec = new_spec(call, mode);
    return check_limits(call, spec, capture_object(spec, scene)) ? spec : NULL;
}

static void set_direction(sp_demolition_spec *spec, const sp_value *heading) {
    if (heading->given)
        spec->toward =
            sp_apply_inverse(&spec->axes, sp_rotation((sp_angles){.heading = heading->number}).x);
}

static void demolish(sp_call *call) {
    enum { DURATION = 1, IMPLODE = FIRST_SPECIFIC, TOPPLE };
    const sp_value *args = call->args;
    if (args[IMPLODE].given && args[TOPPLE].given) {
        sp_reject(call, &args[TOPPLE], SP_CODE_BAD_ARGUMENT,
                  "expected IMPLODE or TOPPLE, not both");
        return;
    }
    sp_demolition_spec *spec =
        spec_for_subject(call, args[TOPPLE].given ? SP_TOPPLE : SP_IMPLOSION);
    if (!spec)
        return;
    set_direction(spec, &args[TOPPLE]);
    spec->duration = args[DURATION].number;
    record_spec(call->scene, spec);
}

enum { POINT = 1, THROW = FIRST_SPECIFIC, TOWARD, VOLUME };

static void record_blast(const sp_call *call, sp_demolition_spec *spec, sp_vec3 point) {
    set_direction(spec, &call->args[TOWARD]);
    spec->point = sp_apply_inverse(&spec->axes, sp_subtract(point, spec->origin));
    spec->range = sp_number_or(&call->args[THROW], 2.5 * sp_structure_height(spec));
    spec->duration = sp_blast_duration(spec);
    record_spec(call->scene, spec);
}

static void blast_object(sp_call *call) {
    sp_demolition_spec *spec = spec_for_subject(call, SP_BLAST);
    if (spec)
        record_blast(call, spec, call->args[POINT].vector);
}

// The rock of a crater is a cone, as deep as its radius, below the point. The statement has no
// object to break, so it makes a fluid object to carry the name.
static void blast_ground(sp_call *call) {
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    if (!sp_claim_name(call, &args[SUBJECT], "an object", scene->entity_names))
        return;
    const sp_model *cone =
        sp_library_model(scene->library, NULL, "cone", &(sp_fit){.scale = 1}, NULL);
    // The cone has 24 sides, so its volume is 4·sin 15°·r³.
    const double volume = sp_number_or(&args[VOLUME], 100);
    const double depth = sp_cube_root(volume / (4 * sp_sincos(15).sine));
    sp_demolition_spec *spec = new_spec(call, SP_BLAST);
    spec->origin = args[POINT].vector;
    *sp_push(&spec->parts) =
        (sp_posed_part){.part = cone->parts,
                        .axes = {{2 * depth, 0, 0}, {0, -depth, 0}, {0, 0, 2 * depth}},
                        .paint = {0.56F, 0.53F, 0.48F, 1},
                        .opacity = 1};
    if (!check_limits(call, spec, 0))
        return;
    spec->object = sp_fluid_add(scene, args[SUBJECT].text)->entity;
    sp_drive_place(scene, scene->entities.items[spec->object->id], NULL, args[POINT].vector, 0);
    if (spec->parts.count > 0)
        sp_reshape(scene, (sp_reshaping){.kind = SP_CRATER,
                                         .from = args[POINT].vector,
                                         .radius = depth,
                                         .volume = volume});
    spec->crater = depth;
    record_blast(call, spec, spec->origin);
}

static const sp_type pieces = {
    "a whole number", sp_read_whole_number, 1, 20000, "from 1 to the limit of 20000", NULL};
static const sp_type dust = {"a factor", sp_read_number, 0, 4, "from 0 to 4", NULL};
static const sp_type range = {"a distance", sp_read_length, 0, 1e4, "up to the limit of 10 km",
                              NULL};

#define OPTIONS SP_OPTION("PIECES", "n", pieces), SP_OPTION("DUST", "factor", dust)
#define BLAST_OPTIONS                                                                              \
    OPTIONS, SP_OPTION("THROW", "distance", range), SP_OPTION("TOWARD", "heading", sp_angle)

// clang-format off
static const sp_statement rows[] = {
    {"DEMOLISH", demolish, 0,
     "Brings it down over d, with what is attached to it, and leaves the rubble. It implodes, or "
     "topples toward a heading. Defaults: PIECES 600, DUST 1.",
     {SP_VALUE("obj", sp_whole_object), SP_VALUE("d", sp_duration), OPTIONS, SP_FLAG("IMPLODE"),
      SP_OPTION("TOPPLE", "heading", sp_angle)}},
    {"BLAST", blast_ground, 0,
     "Throws rock out of a crater under p, and names the muck pile. Defaults: 100 m³, thrown "
     "2.5 times the crater's depth, all round.",
     {SP_VALUE("name", sp_name), SP_NAMED("AT", "p", sp_point), BLAST_OPTIONS,
      SP_OPTION("VOLUME", "v", sp_volume)}},
    {"BLAST", blast_object, 0,
     "Shatters it, and throws it away from a charge at p. Default: 2.5 times its height.",
     {SP_VALUE("obj", sp_whole_object), SP_NAMED("FROM", "p", sp_point), BLAST_OPTIONS}},
};
// clang-format on

const sp_statement_group sp_demolition_statements = SP_GROUP("Demolition", rows);

// CLASS, and the settings that a class gives its objects.
#include "scene/map_conversion.h"
#include "scene/pose.h"
#include "scene/references.h"
#include "scene/statements.h"

void sp_warn_of_file(const sp_call *call, const sp_value *argument, sp_text_list *warnings) {
    for (uint32_t i = 0; i < warnings->count; i++)
        sp_warn(call, argument, SP_CODE_BAD_FILE, "%s", warnings->items[i]);
    sp_text_list_release(warnings);
}

sp_fit sp_fit_of(const sp_value *size, const sp_value *scale, const sp_value *up,
                 const sp_value *turn) {
    sp_fit fit = {.z_up = up->given && up->choice == 1,
                  .turn = sp_number_or(turn, 0),
                  .scale = sp_number_or(scale, 1)};
    if (size->given)
        sp_vec3_store(fit.size, size->vector);
    return fit;
}

static const double low_share = 0.05; // of a model's height: what is below this is the base

typedef struct vertex_bounds {
    sp_vec3 low, high;
} vertex_bounds;

static const vertex_bounds empty_bounds = {{INFINITY, INFINITY, INFINITY},
                                           {-INFINITY, -INFINITY, -INFINITY}};

static void enclose(vertex_bounds *box, sp_vec3 point) {
    *box = (vertex_bounds){sp_vec3_min(box->low, point), sp_vec3_max(box->high, point)};
}

static sp_vec3 place_of(const sp_part *part, const sp_vertex *vertex) {
    const float *at = vertex->position;
    return sp_add(sp_vec3_load(part->pivot), (sp_vec3){at[0], at[1], at[2]});
}

static void widen_base(vertex_bounds *base, const sp_part *part, double base_top) {
    for (const sp_mesh *mesh = part->meshes; mesh < part->meshes + part->mesh_count; mesh++)
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            const sp_vec3 place = place_of(part, &mesh->vertices[i]);
            if (place.y <= base_top)
                enclose(base, place);
        }
}

static double top_over(const vertex_bounds *base, const sp_part *part, const sp_mesh *mesh) {
    double top = -INFINITY;
    for (size_t i = 0; i + 2 < mesh->index_count; i += 3) {
        vertex_bounds triangle = empty_bounds;
        for (size_t corner = i; corner < i + 3; corner++)
            enclose(&triangle, place_of(part, &mesh->vertices[mesh->indices[corner]]));
        if (triangle.high.y > top && triangle.low.x <= base->high.x &&
            triangle.high.x >= base->low.x && triangle.low.z <= base->high.z &&
            triangle.high.z >= base->low.z)
            top = triangle.high.y;
    }
    return top;
}

typedef SP_ARRAY(const sp_part *) part_list;

// The parts that have meshes, but for a crane's luffing boom, which rises from low down and yet is
// neither its base nor its body. Release the list.
static part_list body_of(const sp_model *model) {
    const bool is_crane = sp_find_node(model, sp_slice_of("hook")) > 0;
    part_list body = {0};
    for (const sp_part *part = model->parts; part < model->parts + model->part_count; part++)
        if (part->mesh_count > 0 && !(is_crane && part->joint.kind == SP_JOINT_VERT))
            *sp_push(&body) = part;
    return body;
}

// Where a label points to, in the model's frame: over the middle of the base, at the top of what is
// above the base. For a crane this is the top of the mast, wherever the jib is.
static sp_vec3 label_point_of(const sp_model *model, const part_list *body) {
    vertex_bounds base = empty_bounds;
    sp_each(part, body) {
        widen_base(&base, *part, sp_mix(model->low[1], model->high[1], low_share));
    }
    if (base.low.x > base.high.x) // the model has no meshes, or is flat
        return sp_vec3_mix(sp_vec3_load(model->low), sp_vec3_load(model->high), 0.5);
    sp_vec3 point = sp_vec3_mix(base.low, base.high, 0.5);
    sp_each(part, body) {
        for (size_t i = 0; i < (*part)->mesh_count; i++)
            point.y = fmax(point.y, top_over(&base, *part, &(*part)->meshes[i]));
    }
    return point;
}

static sp_wheelbase wheelbase_of(const sp_model *model, const part_list *body) {
    const double base_top = sp_mix(model->low[1], model->high[1], low_share);
    sp_wheelbase contact = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (uint32_t i = 0; i < body->count; i++) {
        const sp_part *part = body->items[i];
        if (part->pivot[1] + part->low[1] > base_top)
            continue;
        const bool wheel = part->wheel_radius > 0; // a wheel touches only under its axle
        contact.rear = fmin(contact.rear, part->pivot[0] + (wheel ? 0 : part->low[0]));
        contact.front = fmax(contact.front, part->pivot[0] + (wheel ? 0 : part->high[0]));
        contact.left = fmin(contact.left, part->pivot[2] + part->low[2]);
        contact.right = fmax(contact.right, part->pivot[2] + part->high[2]);
    }
    return contact.rear <= contact.front ? contact : (sp_wheelbase){0};
}

enum { NAME, MODEL, SIZE, SCALE, UP, TURN, COLOR };

// The lock is released while a file loads. Frames are built meanwhile, and never use the library.
static const sp_model *load_model(const sp_call *call) {
    const sp_value *args = call->args;
    sp_fit fit = sp_fit_of(&args[SIZE], &args[SCALE], &args[UP], &args[TURN]);
    if (!args[SIZE].given && !args[SCALE].given && !args[TURN].given)
        sp_fit_to_site(call, &args[MODEL], &fit);
    sp_scene *scene = call->scene;
    const char *file = sp_intern(scene, args[MODEL].text);
    sp_text_list warnings = {0};
    sp_lock_release(&scene->lock);
    const sp_model *model =
        sp_library_model(scene->library, sp_call_folder(call), file, &fit, &warnings);
    sp_lock_acquire(&scene->lock);
    char *doubt = args[SIZE].given || args[SCALE].given ? NULL : sp_doubt_units(file, model);
    if (doubt)
        *sp_push(&warnings) = doubt;
    sp_warn_of_file(call, &args[MODEL], &warnings);
    return model;
}

sp_class *sp_add_class(sp_scene *scene, const char *name, const sp_model *model) {
    part_list body = body_of(model);
    sp_class *class = sp_push(&scene->classes);
    *class = (sp_class){.name = name,
                        .model = model,
                        .placeholder = sp_library_is_placeholder(scene->library, model),
                        .wheelbase = wheelbase_of(model, &body),
                        .label_point = label_point_of(model, &body),
                        .max_speed = INFINITY};
    sp_release(&body);
    for (const sp_part *part = model->parts; part < model->parts + model->part_count; part++) {
        class->is_vehicle |= part->wheel_radius > 0 || part->joint.kind != SP_JOINT_NONE;
        class->has_odometer |= part->wheel_radius > 0 || part->linkage.kind >= SP_LINKAGE_STEER;
    }
    return class;
}

static void define_class(sp_call *call) {
    sp_scene *scene = call->scene;
    if (!sp_claim_name(call, &call->args[NAME], "a class", scene->class_names))
        return;
    const sp_model *model = load_model(call);
    sp_class *class = sp_add_class(scene, sp_keep_text(scene, call->args[NAME].text), model);
    if (call->args[COLOR].given) {
        sp_vec3_store_floats(class->paint, call->args[COLOR].vector);
        class->paint[3] = 1;
    }
    sp_names_add(scene->class_names, class->name, scene->classes.count - 1);
}

// The arguments of SET CLASS name WORD value, and likewise of SET OBJECT.
enum { TARGET, SETTING };

static sp_class *class_to_set(const sp_call *call) {
    return &call->scene->classes.items[call->args[TARGET].index];
}

static void set_class_guide_point(sp_call *call) {
    sp_change_now(&class_to_set(call)->guide_point, call->scene->clock.now)->number =
        call->args[SETTING].number;
}

static void set_min_pixels(sp_call *call) {
    sp_change_now(&class_to_set(call)->min_pixels, call->scene->clock.now)->number =
        call->args[SETTING].number;
}

static void set_max_speed(sp_call *call) {
    class_to_set(call)->max_speed = call->args[SETTING].number;
}

static void set_class_clearance(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_class *class = class_to_set(call);
    *(call->args[SETTING].word == 0 ? &class->fore : &class->aft) = call->args[SETTING].number;
    sp_indices alive = {0};
    sp_lifetimes_at(&scene->lifetimes, scene->clock.now, &alive);
    sp_each(id, &alive) {
        if (sp_class_at(scene, scene->entities.items[*id], scene->clock.now) == class)
            sp_update_queues(scene, scene->entities.items[*id]);
    }
    sp_release(&alive);
}

static void set_object_guide_point(sp_call *call) {
    sp_set(call->scene, sp_object_of(call->scene, &call->args[TARGET]), SP_GUIDE_POINT)->number =
        call->args[SETTING].number;
}

static void set_object_clearance(sp_call *call) {
    sp_entity *object = sp_object_of(call->scene, &call->args[TARGET]);
    sp_live *live = object->live;
    *(call->args[SETTING].word == 0 ? &live->fore : &live->aft) = call->args[SETTING].number;
    sp_update_queues(call->scene, object);
}

// Another model might make the crane's own support a part of its load.
static bool has_slung_part(const sp_scene *scene, const sp_entity *object) {
    sp_each(part, &object->details->parts) {
        if (sp_hook_of_slung(scene, *part, scene->clock.now))
            return true;
    }
    return false;
}

static void swap_class(sp_call *call) {
    sp_entity *object = sp_object_of(call->scene, &call->args[TARGET]);
    if (object->kind == SP_FLUID) {
        sp_reject(call, &call->args[TARGET], SP_CODE_WRONG_OBJECT,
                  "the fluid object '%s' has no class; SETLOOK says how it is drawn", object->name);
        return;
    }
    if (object->details && has_slung_part(call->scene, object)) {
        sp_reject(call, &call->args[TARGET], SP_CODE_WRONG_OBJECT,
                  "a part of '%s' hangs from a crane; change the class once that has landed",
                  object->name);
        return;
    }
    sp_set(call->scene, object, SP_CLASS)->number = call->args[SETTING].index;
    if (call->scene->model_ended)
        call->scene->model_ended(call->scene, object);
    sp_update_queues(call->scene, object);
}

const sp_type sp_up_axis = {.description = "Y|Z", .read = sp_read_choice};

#define OF_CLASS SP_NAMED("CLASS", "name", sp_class_name)
#define OF_OBJECT SP_NAMED("OBJECT", "name", sp_whole_object)
#define CLEARANCE SP_NAMED("FORECLEARANCE|AFTCLEARANCE", "c", sp_length_or_zero)

// clang-format off
static const sp_statement rows[] = {
    {"CLASS", define_class, 0,
     "A kind of object. The model is a file, a bundled model, or box, cylinder, cone, sphere or empty.",
     {SP_VALUE("name", sp_name), SP_VALUE("model", sp_file), SP_OPTION("SIZE", "v", sp_extents),
      SP_OPTION("SCALE", "s", sp_positive), SP_OPTION("UP", "axis", sp_up_axis),
      SP_OPTION("TURN", "deg", sp_angle), SP_OPTION("COLOR", "c", sp_color)}},
    {"SET", set_class_guide_point, 0,
     "Rear guide point: on a path the body lies from the point r back along it, and swings through corners.",
     {OF_CLASS, SP_NAMED("RGP", "r", sp_length_or_zero)}},
    {"SET", set_class_clearance, 0, "Room kept ahead or behind in a queue. Default 0.",
     {OF_CLASS, CLEARANCE}},
    {"SET", set_min_pixels, 0, "Never drawn smaller than this. Vehicles have a least size by default; 0 removes it.",
     {OF_CLASS, SP_NAMED("MINPIXELS", "n", sp_not_negative)}},
    {"SET", set_max_speed, 0, "The speed above which check --motion warns, in lengths a time unit.",
     {OF_CLASS, SP_NAMED("MAXSPEED", "v", sp_speed)}},
    {"SET", set_object_guide_point, 0, "One object's own rear guide point.",
     {OF_OBJECT, SP_NAMED("RGP", "r", sp_length_or_zero)}},
    {"SET", set_object_clearance, 0, "One object's own clearance.",
     {OF_OBJECT, CLEARANCE}},
    {"SET", swap_class, 0, "Swaps an object's model.",
     {OF_OBJECT, SP_NAMED("CLASS", "class", sp_class_name)}},
};
// clang-format on

const sp_statement_group sp_class_statements = SP_GROUP("Classes", rows);

// CLASS, and the settings that a class gives its objects.
#include "scene/drape.h"
#include "scene/label_point.h"
#include "scene/references.h"
#include "scene/statements.h"
#include "scene/traffic.h"

#include <glib.h>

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

enum { NAME, MODEL, SIZE, SCALE, UP, TURN, COLOR };

// Frames go on being built while a big file loads: they never touch the library.
static const sp_model *load_model(const sp_call *call) {
    const sp_value *args = call->args;
    const sp_fit fit = sp_fit_of(&args[SIZE], &args[SCALE], &args[UP], &args[TURN]);
    sp_scene *scene = call->scene;
    const char *file = sp_intern(scene, args[MODEL].text);
    sp_text_list warnings = {0};
    sp_lock_give(&scene->lock);
    const sp_model *model =
        sp_library_model(scene->library, sp_call_folder(call), file, &fit, &warnings);
    sp_lock_take(&scene->lock);
    char *doubt = args[SIZE].given || args[SCALE].given ? NULL : sp_doubt_units(file, model);
    if (doubt)
        *sp_push(&warnings) = doubt;
    sp_warn_of_file(call, &args[MODEL], &warnings);
    return model;
}

static void define_class(sp_call *call) {
    sp_scene *scene = call->scene;
    if (!sp_claim_name(call, &call->args[NAME], "a class", scene->class_names))
        return;
    sp_class class = {.name = sp_keep(scene, call->args[NAME].text),
                      .model = load_model(call),
                      .max_speed = INFINITY};
    class.placeholder = sp_library_is_placeholder(scene->library, class.model);
    class.wheelbase = sp_wheelbase_of(class.model);
    class.label_point = sp_label_point_of(class.model);
    for (size_t i = 0; i < class.model->part_count; i++)
        class.has_wheels |= class.model->parts[i].wheel_radius > 0;
    if (call->args[COLOR].given) {
        sp_vec3_store_floats(class.paint, call->args[COLOR].vector);
        class.paint[3] = 1;
    }
    sp_names_add(scene->class_names, class.name, scene->classes.count);
    *sp_push(&scene->classes) = class;
}

void sp_review_place(sp_scene *scene, sp_entity *entity) {
    if (entity->live->queue)
        sp_queue_review(scene, entity);
    if (entity->live->line)
        sp_line_review(scene, entity->live->line);
}

// In SET CLASS name WORD value, and likewise SET OBJECT.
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
    sp_numbers alive = {0};
    sp_lifetimes_at(&scene->lifetimes, scene->clock.now, &alive);
    sp_each(id, &alive) {
        if (sp_class_at(scene, scene->entities.items[*id], scene->clock.now) == class)
            sp_review_place(scene, scene->entities.items[*id]);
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
    sp_review_place(call->scene, object);
}

static void swap_class(sp_call *call) {
    sp_entity *object = sp_object_of(call->scene, &call->args[TARGET]);
    if (object->kind == SP_FLUID) {
        sp_reject(call, &call->args[TARGET], SP_CODE_WRONG_OBJECT,
                  "the fluid object '%s' has no class; SETLOOK says how it is drawn", object->name);
        return;
    }
    sp_set(call->scene, object, SP_CLASS)->number = call->args[SETTING].index;
    sp_review_place(call->scene, object);
}

const sp_type sp_up_axis = {.description = "Y|Z", .read = sp_read_choice};

#define OF_CLASS SP_NAMED("CLASS", "name", sp_class_name)
#define OF_OBJECT SP_NAMED("OBJECT", "name", sp_whole_object)
#define CLEARANCE SP_NAMED("FORECLEARANCE|AFTCLEARANCE", "c", sp_span)

// clang-format off
static const sp_statement rows[] = {
    {"CLASS", define_class, 0,
     "A kind of object. The model is a file, a bundled model, or box, cylinder, cone, sphere or empty.",
     {SP_VALUE("name", sp_name), SP_VALUE("model", sp_file), SP_OPTION("SIZE", "v", sp_extents),
      SP_OPTION("SCALE", "s", sp_positive), SP_OPTION("UP", "axis", sp_up_axis),
      SP_OPTION("TURN", "deg", sp_angle), SP_OPTION("COLOR", "c", sp_color)}},
    {"SET", set_class_guide_point, 0,
     "Rear guide point: on a path the body lies from the point r back along it, and swings through corners.",
     {OF_CLASS, SP_NAMED("RGP", "r", sp_span)}},
    {"SET", set_class_clearance, 0, "Room kept ahead or behind in a queue. Default 0.",
     {OF_CLASS, CLEARANCE}},
    {"SET", set_min_pixels, 0, "Never drawn smaller than this, so that a truck shows on a mine.",
     {OF_CLASS, SP_NAMED("MINPIXELS", "n", sp_not_negative)}},
    {"SET", set_max_speed, 0, "The speed above which check --motion warns, in lengths a time unit.",
     {OF_CLASS, SP_NAMED("MAXSPEED", "v", sp_speed)}},
    {"SET", set_object_guide_point, 0, "One object's own rear guide point.",
     {OF_OBJECT, SP_NAMED("RGP", "r", sp_span)}},
    {"SET", set_object_clearance, 0, "One object's own clearance.",
     {OF_OBJECT, CLEARANCE}},
    {"SET", swap_class, 0, "Swaps an object's model.",
     {OF_OBJECT, SP_NAMED("CLASS", "class", sp_class_name)}},
};
// clang-format on

const sp_statement_group sp_class_statements = SP_GROUP("Classes", rows);

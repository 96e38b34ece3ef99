// DEMOLISH and BLAST only record a charge. Each player generates what comes of it.
#include "effects/demolition/cloud.h"
#include "effects/demolition/demolition.h"
#include "effects/demolition/fall.h"
#include "fluid/fluids.h"
#include "scene/clock.h"
#include "scene/drape.h"
#include "scene/drive.h"
#include "scene/references.h"

#include <glib.h>

#define USUAL_PIECES 600
#define LARGEST_SIZE 1e5
#define SMALLEST_SIZE 1e-6

// The limit on all that shows at once is in fragments. The pile and the cloud of one demolition
// cost as much as a hundred, and so do this many triangles of its model.
#define MOST_LOAD 60000
#define BASE_LOAD 100
#define TRIANGLES_PER_FRAGMENT 100.0

void sp_demolition_open(sp_scene *scene) {
    scene->demolition = sp_new_zeroed(sp_demolition_record, 1);
}

void sp_demolition_close(sp_scene *scene) {
    sp_each(charge, &scene->demolition->charges) {
        sp_charge_destroy(*charge);
    }
    sp_release(&scene->demolition->charges);
    sp_release(&scene->demolition->showing);
    sp_dispose(&scene->demolition, free);
}

// Both statements begin their options with these.
enum { SUBJECT, PIECES = 2, DUST, FIRST_OWN };

static sp_charge *new_charge(const sp_call *call, sp_manner manner) {
    const sp_scene *scene = call->scene;
    sp_charge *charge = sp_new(sp_charge, 1);
    *charge = (sp_charge){.start = scene->clock.now,
                          .object = scene->current.subject,
                          .manner = manner,
                          .pieces = (uint32_t)sp_number_or(&call->args[PIECES], USUAL_PIECES),
                          .dust = sp_number_or(&call->args[DUST], 1),
                          .terrain = sp_terrain_at(scene, scene->clock.now),
                          .axes = SP_IDENTITY};
    return charge;
}

static double load_now(sp_scene *scene) {
    sp_demolition_record *record = scene->demolition;
    double load = 0;
    uint32_t kept = 0;
    sp_each(charge, &record->showing) {
        if (scene->clock.now < fmax(sp_charge_cleared(*charge), sp_cloud_gone(*charge))) {
            load += (*charge)->load;
            record->showing.items[kept++] = *charge;
        }
    }
    record->showing.count = kept;
    return load;
}

// Measures it. If it is past a limit, rejects the call and destroys the charge.
static bool admit(const sp_call *call, sp_charge *charge, size_t triangles) {
    sp_charge_centre(charge);
    const double size = sp_length(charge->size);
    if (size < SMALLEST_SIZE)
        charge->parts.count = 0;
    charge->load =
        BASE_LOAD + charge->pieces + charge->debris + (double)triangles / TRIANGLES_PER_FRAGMENT;
    if (!(size <= LARGEST_SIZE))
        sp_reject(call, &call->args[SUBJECT], SP_CODE_LIMIT,
                  "'%.*s' is past the limit of %g km across", SP_QUOTE(call->args[SUBJECT].text),
                  LARGEST_SIZE / 1000);
    else if (load_now(call->scene) + charge->load > MOST_LOAD)
        sp_reject(call, &call->args[SUBJECT], SP_CODE_LIMIT,
                  "this would pass the limit of %d fragments at once; ask for fewer PIECES, or "
                  "DESTROY old rubble",
                  MOST_LOAD);
    else
        return true;
    sp_charge_destroy(charge);
    return false;
}

static void fire(sp_scene *scene, sp_charge *charge) {
    sp_clock *clock = &scene->clock;
    charge->key = sp_hash_text(sp_hash_word(clock->seed, 'D'), charge->object->name);
    *sp_push(&scene->demolition->charges) = charge;
    *sp_push(&scene->demolition->showing) = charge;
    clock->started |= charge->duration > 0;
    clock->end = fmax(clock->end, sp_clock_after(scene, charge->duration));
    sp_clock_note_busy(clock, sp_clock_after(scene, charge->duration));
}

// A charge on the call's subject, or NULL once the call is rejected.
static sp_charge *charge_subject(const sp_call *call, sp_manner manner) {
    const sp_scene *scene = call->scene;
    const sp_entity *object = scene->current.subject;
    const char *fault = object->kind != SP_SOLID          ? "is a fluid object, and has no model"
                        : sp_is_demolished(scene, object) ? "has already been demolished"
                        : !sp_pose_at(scene, object, SP_AT(scene->clock.now)).placed
                            ? "has not been placed"
                            : NULL;
    if (fault) {
        sp_reject(call, &call->args[SUBJECT], SP_CODE_WRONG_OBJECT, "'%s' %s", object->name, fault);
        return NULL;
    }
    sp_charge *charge = new_charge(call, manner);
    return admit(call, charge, sp_charge_survey(charge, scene)) ? charge : NULL;
}

static void aim(sp_charge *charge, const sp_value *heading) {
    if (heading->given)
        charge->toward =
            sp_unapply(&charge->axes, sp_rotation((sp_angles){.heading = heading->number}).x);
}

static void demolish(sp_call *call) {
    enum { DURATION = 1, IMPLODE = FIRST_OWN, TOPPLE };
    const sp_value *args = call->args;
    if (args[IMPLODE].given && args[TOPPLE].given) {
        sp_reject(call, &args[TOPPLE], SP_CODE_BAD_ARGUMENT,
                  "expected IMPLODE or TOPPLE, not both");
        return;
    }
    sp_charge *charge = charge_subject(call, args[TOPPLE].given ? SP_TOPPLE : SP_IMPLOSION);
    if (!charge)
        return;
    aim(charge, &args[TOPPLE]);
    charge->duration = args[DURATION].number;
    fire(call->scene, charge);
}

enum { POINT = 1, THROW = FIRST_OWN, TOWARD, VOLUME };

static void fire_blast(const sp_call *call, sp_charge *charge, sp_vec3 point) {
    aim(charge, &call->args[TOWARD]);
    charge->point = sp_unapply(&charge->axes, sp_subtract(point, charge->origin));
    charge->range = sp_number_or(&call->args[THROW], 2.5 * sp_charge_height(charge));
    charge->duration = sp_blast_duration(charge);
    fire(call->scene, charge);
}

static void blast_object(sp_call *call) {
    sp_charge *charge = charge_subject(call, SP_BLAST);
    if (charge)
        fire_blast(call, charge, call->args[POINT].vector);
}

// The rock of a crater is a cone, as deep as its radius, that hangs from the point. The statement
// has no model to break, so it makes a fluid object to bear the name.
static void blast_ground(sp_call *call) {

    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    if (!sp_claim_name(call, &args[SUBJECT], "an object", scene->entity_names))
        return;
    const sp_model *cone =
        sp_library_model(scene->library, NULL, "cone", &(sp_fit){.scale = 1}, NULL);
    // It has 24 sides, so its volume is 4·sin 15°·r³.
    const double depth =
        sp_side_of_cube(sp_number_or(&args[VOLUME], 100) / (4 * sp_sincos(15).sine));
    sp_charge *charge = new_charge(call, SP_BLAST);
    charge->origin = args[POINT].vector;

    *sp_push(&charge->parts) =
        (sp_standing_part){.part = cone->parts,
                           .axes = {{2 * depth, 0, 0}, {0, -depth, 0}, {0, 0, 2 * depth}},
                           .paint = {0.56F, 0.53F, 0.48F, 1},
                           .opacity = 1};
    if (!admit(call, charge, 0))
        return;
    charge->object = sp_fluid_add(scene, args[SUBJECT].text)->entity;
    sp_drive_place(scene, scene->entities.items[charge->object->id], NULL, args[POINT].vector, 0);
    fire_blast(call, charge, charge->origin);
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
     "Throws rock out of the ground under p, and names the muck pile. Defaults: 100 m³, thrown "
     "2.5 times the crater's depth, all round.",
     {SP_VALUE("name", sp_name), SP_NAMED("AT", "p", sp_point), BLAST_OPTIONS,
      SP_OPTION("VOLUME", "v", sp_volume)}},
    {"BLAST", blast_object, 0,
     "Shatters it, and throws it away from a charge at p. Default: 2.5 times its height.",
     {SP_VALUE("obj", sp_whole_object), SP_NAMED("FROM", "p", sp_point), BLAST_OPTIONS}},
};
// clang-format on

const sp_statement_group sp_demolition_statements = SP_GROUP("Demolition", rows);

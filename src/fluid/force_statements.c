// The settings that reach every particle of a fluid object, however old.
#include "fluid/fluids.h"
#include "scene/references.h"

static sp_physics *new_physics(const sp_call *call) {
    return sp_new_physics(call->scene, sp_subject_fluid(call));
}

static void set_gravity(sp_call *call) {
    new_physics(call)->gravity = call->args[1].vector;
}

static void set_drag(sp_call *call) {
    if (sp_fluid_accepts(call))
        new_physics(call)->drag = call->args[1].number;
}

static void set_restitution(sp_call *call) {
    new_physics(call)->restitution = call->args[1].number;
}

static void set_friction(sp_call *call) {
    new_physics(call)->friction = call->args[1].number;
}

static void set_wind(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_fluids *fluids = scene->fluids;
    *sp_push(&fluids->winds) = (sp_wind){scene->clock.now, call->args[0].vector};
    sp_indices living = {0};
    sp_lifetimes_at(&fluids->lifetimes, scene->clock.now, &living);
    sp_each(number, &living) {
        sp_new_physics(scene, fluids->records.items[*number])->wind = call->args[0].vector;
    }
    sp_release(&living);
}

static void set_floor(sp_call *call) {
    sp_physics *physics = new_physics(call);
    physics->floor = call->args[1].number;
    physics->ground_sink = false;
}

static void set_floor_by_name(sp_call *call) {
    sp_physics *physics = new_physics(call);
    physics->floor = -INFINITY;
    physics->ground_sink = call->args[1].word == 0;
}

enum { SHAPE = 1, CARRIER };
enum { MOST_OBSTACLES = 10000 }; // every particle is tested against each obstacle, at every step

static void add_obstacle(const sp_call *call, sp_domain domain, sp_role role) {
    sp_fluid_record *fluid = sp_subject_fluid(call);
    const bool bounce = role == SP_BOUNCE;
    const sp_index_range active =
        bounce ? sp_last(&fluid->physics)->bounces : sp_last(&fluid->physics)->sinks;
    if (active.end - active.first >= MOST_OBSTACLES) {
        sp_reject(call, NULL, SP_CODE_LIMIT, "this is past the limit of %d %s for one fluid object",
                  MOST_OBSTACLES, bounce ? "surfaces" : "sinks");
        return;
    }
    const sp_value *carrier = &call->args[CARRIER];
    sp_obstacles *list = bounce ? &fluid->bounces : &fluid->sinks;
    *sp_push(list) = (sp_obstacle){
        domain, role, carrier->given ? sp_entity_of(call->scene, carrier)->id : SP_NO_ID};
    sp_physics *physics = new_physics(call);
    (bounce ? &physics->bounces : &physics->sinks)->end = list->count;
}

static void add_bounce(sp_call *call) {
    const sp_domain domain = sp_domain_of(&call->args[SHAPE]);
    if (!sp_is_flat(domain.kind) || !sp_domain_has_extent(&domain))
        sp_reject(
            call, &call->args[SHAPE], SP_CODE_BAD_ARGUMENT,
            "expected a PLANE, or a RECTANGLE, DISC or TRIANGLE with an area, not this '%.*s'",
            SP_QUOTE(call->tokens[call->args[SHAPE].token].text));
    else
        add_obstacle(call, domain, SP_BOUNCE);
}

static void add_sink(sp_call *call) {
    const sp_domain domain = sp_domain_of(&call->args[SHAPE]);
    const sp_role role = call->args[SHAPE].word == 0 ? SP_SINK_INSIDE : SP_SINK_OUTSIDE;
    const bool patch = sp_is_flat(domain.kind) && domain.kind != SP_PLANE;
    if (!sp_domain_has_extent(&domain) || (patch && role == SP_SINK_OUTSIDE))
        sp_reject(call, &call->args[SHAPE], SP_CODE_BAD_ARGUMENT,
                  "expected a PLANE or a domain with a volume%s, not this '%.*s'",
                  role == SP_SINK_INSIDE ? " or an area" : "",
                  SP_QUOTE(call->tokens[call->args[SHAPE].token].text));
    else
        add_obstacle(call, domain, role);
}

static void clear_bounces(sp_call *call) {
    sp_index_range *bounces = &new_physics(call)->bounces;
    bounces->first = bounces->end;
}

static void clear_sinks(sp_call *call) {
    sp_index_range *sinks = &new_physics(call)->sinks;
    sinks->first = sinks->end;
}

static sp_surfacing *new_surfacing(const sp_call *call) {
    sp_surfacing *surfacing = sp_push(&sp_subject_fluid(call)->surfacings);
    *surfacing = (sp_surfacing){.time = call->scene->clock.now};
    return surfacing;
}

// A new look also ends a surface that stood in for the last look at high quality.
static sp_change *new_look(const sp_call *call) {
    if (sp_subject_fluid(call)->surfacings.count > 0)
        new_surfacing(call);
    return sp_change_now(&sp_subject_fluid(call)->looks, call->scene->clock.now);
}

static void set_look(sp_call *call) {
    new_look(call)->number = SP_LOOK_DROPLET + call->args[1].word;
}

static void set_model_look(sp_call *call) {
    sp_change *look = new_look(call);
    look->number = SP_LOOK_MODEL;
    look->slope = call->args[1].index;
}

enum { VOXEL = 2, NEIGHBOURHOOD, GAP, SPHERES, QUALITY };

static void set_surface_look(sp_call *call) {
    const bool with_detail = call->args[QUALITY].given && call->args[QUALITY].choice == 1;
    if (!with_detail)
        new_look(call)->number = SP_LOOK_SURFACE;
    sp_surfacing *surfacing = new_surfacing(call);
    surfacing->voxel = sp_number_or(&call->args[VOXEL], 0);
    surfacing->neighbourhood = (int)sp_number_or(&call->args[NEIGHBOURHOOD], 0);
    surfacing->gap = (int)sp_number_or(&call->args[GAP], 0);
    surfacing->spheres = call->args[SPHERES].given;
    surfacing->with_detail = with_detail;
}

static const sp_type neighbourhood = {
    "a whole number of voxels", sp_read_whole_number, 1, 4, "from 1 to 4", NULL};
static const sp_type gap = {
    "a whole number of voxels", sp_read_whole_number, 1, 6, "from 1 to 6", NULL};
static const sp_type quality = {.description = "ANY|HIGH", .read = sp_read_choice};

#define F SP_VALUE("f", sp_fluid_object)
#define ON SP_OPTION("ON", "obj", sp_object_or_part)

// clang-format off
static const sp_statement rows[] = {
    {"SETGRAVITY", set_gravity, 0, "The acceleration G. Default (0,-9.81,0).",
     {F, SP_VALUE("v", sp_point)}},
    {"SETDRAG", set_drag, 0, "The drag k, in kg/s. Default 0.", {F, SP_VALUE("k", sp_not_negative)}},
    {"WIND", set_wind, 0, "The air's velocity, for every fluid. It acts through drag.",
     {SP_VALUE("v", sp_point)}},
    {"SETSINK", set_floor, 0, "Particles die below this height.",
     {F, SP_VALUE("elevation", sp_signed_length)}},
    {"SETSINK", set_floor_by_name, 0, "They die below the ground, or at no height (the default).",
     {F, SP_WORD("GROUND|NONE")}},
    {"ADDSINK", add_sink, 0,
     "They die there. A plane's inside is its normal's side, and a flat patch takes those that cross it.",
     {F, SP_NAMED("INSIDE|OUTSIDE", "domain", sp_domain_type), ON}},
    {"ADDBOUNCE", add_bounce, 0, "They bounce off a plane, rectangle, disc or triangle, from either side.",
     {F, SP_VALUE("domain", sp_domain_type), ON}},
    {"CLEARSINKS", clear_sinks, 0, "Removes the sinks added.", {F}},
    {"CLEARBOUNCES", clear_bounces, 0, "Removes the surfaces added.", {F}},
    {"SETRESTITUTION", set_restitution, 0, "The share of the normal speed that a bounce keeps. Default 0.3.",
     {F, SP_VALUE("kr", sp_fraction)}},
    {"SETFRICTION", set_friction, 0, "The share of the sliding speed that a bounce takes. Default 0.2.",
     {F, SP_VALUE("kf", sp_fraction)}},
    {"SETLOOK", set_look, 0, "How a particle is drawn. Default GRAIN.",
     {F, SP_WORD("DROPLET|BLOB|GRAIN|SMOKE|FLAKE|STREAK")}},
    {"SETLOOK", set_model_look, 0, "Draws each as a class's model.",
     {F, SP_NAMED("MODEL", "class", sp_class_name)}},
    {"SETLOOK", set_surface_look, 0,
     "Draws them as one closed surface, or as its voxels. With QUALITY HIGH, lower qualities keep the look that it had.",
     {F, SP_WORD("SURFACE"), SP_OPTION("VOXEL", "size", sp_positive_length),
      SP_OPTION("NEIGHBOURHOOD", "n", neighbourhood), SP_OPTION("GAP", "n", gap), SP_FLAG("SPHERES"),
      SP_OPTION("QUALITY", "q", quality)}},
};
// clang-format on

const sp_statement_group sp_force_statements = SP_GROUP("Fluid objects: always", rows);

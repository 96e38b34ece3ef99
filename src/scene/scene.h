// The recording. Its times count seconds from the start of the trace, whatever the trace's own
// clock read then, so epoch times cost no precision.
#pragma once

#include "assets/library.h"
#include "base/arena.h"
#include "base/lifetimes.h"
#include "base/lock.h"
#include "scene/curves.h"
#include "scene/entity.h"
#include "scene/event_queue.h"
#include "scene/polyline.h"
#include "trace/statement.h"

typedef struct sp_fluids sp_fluids;
typedef struct sp_ground sp_ground;
typedef struct sp_motion_checker sp_motion_checker;
typedef struct sp_site_layout sp_site_layout;

// The extent of a model's contact with the ground, along the model's x and z.
typedef struct sp_wheelbase {
    double rear, front, left, right;
} sp_wheelbase;

typedef struct sp_interval {
    double from, to;
} sp_interval;

// A CLEARANCE from the objects of `other_class`, or a KEEPOUT from the loads `under` an entity.
typedef struct sp_safety_rule {
    sp_interval during;
    double distance;
    const sp_entity *under; // NULL for a CLEARANCE
    uint32_t other_class;
    bool names_other_first;
} sp_safety_rule;

typedef SP_ARRAY(sp_safety_rule) sp_safety_rules;

typedef struct sp_class {
    const char *name;
    const sp_model *model;
    bool placeholder;
    bool is_vehicle;   // it has wheels, or a machine's joints
    bool has_odometer; // some part moves with the distance travelled
    float paint[4];
    sp_wheelbase wheelbase;
    sp_vec3 label_point; // in the model's frame
    sp_changes guide_point, min_pixels, draped;
    double fore, aft, max_speed;
    sp_safety_rules safety_rules; // in time order; of two classes, the later holds their CLEARANCE
} sp_class;

typedef struct sp_path {
    const char *name;
    sp_polyline line;
    sp_changes width, color, offset, draped;
    sp_queue *queues[2]; // by direction; made on first use
} sp_path;

// The view that CAMERA and FOLLOW ask for, from `start` on.
typedef struct sp_camera_move {
    double start, end;
    sp_leg eye, target;
    bool has_view;
    sp_id follow;
} sp_camera_move;

typedef struct sp_dated_plan {
    double time;
    sp_plan plan;
} sp_dated_plan;

typedef struct sp_state_kind {
    double first_used;
    const char *name;
    sp_changes color;
} sp_state_kind;

typedef struct sp_story {
    SP_ARRAY(sp_series) stats; // the `text` of each change is the stat's unit
    SP_ARRAY(sp_state_kind) states;
    sp_names *stat_names, *state_names, *view_names;
    sp_indices stated; // the objects that have had a STATE
    sp_changes captions, marks;
    SP_ARRAY(sp_changes) node_queues; // how many wait at each node
    SP_ARRAY(sp_dated_plan) plans;
    SP_ARRAY(sp_viewpoint) viewpoints;
    SP_ARRAY(sp_camera_move) camera;
} sp_story;

// How many statements had run by the end of an instant.
typedef struct sp_instant_count {
    double time;
    uint64_t statements;
} sp_instant_count;

typedef struct sp_clock {
    bool started, finished;
    bool cut_off;     // by END NOW: the world stays as it is at `now`
    bool has_flowed;  // a flow or a transfer has been started
    bool ahead;       // `now` has been run on past the last TIME
    bool overtaken;   // while `ahead`, a statement came for a time already passed
    double start;     // the start of the recording, on the trace's own clock
    double now;       // the recording is complete before this time
    double end;       // the end of the animation, once `finished`
    double last_work; // the time of the last statement
    double timestep;
    uint64_t seed;
    bool has_epoch;
    double epoch;
    sp_changes view_ratio;
    uint64_t statements;
    SP_ARRAY(sp_instant_count) moments;
    SP_ARRAY(sp_interval) busy; // when there is something to see; disjoint and in order
    int flows;                  // while above 0, the last busy interval has no end
} sp_clock;

// A statement's text, kept for an inspector.
typedef struct sp_kept_source {
    const char *file, *text;
    uint32_t line, column;
} sp_kept_source;

// The ground that poses, particles and water read while the world is derived.
typedef struct sp_ground_view {
    const sp_changes *terrains;
    const sp_changes *changes; // the times at which the ground is known to change
    // The ground of the frame that is being posed, with what is being dug or tipped at that moment.
    const sp_terrain *present;
    double present_time; // NAN while no frame is being posed
} sp_ground_view;

// The grid to which files are projected; see scene/crs.h. Each text is NULL until there is one.
typedef struct sp_site_grid {
    const char *crs;
    bool is_local;                // the grid is metres about the first point of `set_by`
    const char *set_by;           // the first file that was placed by its CRS
    const char *file_without_crs; // the last file that had none
} sp_site_grid;

// The statement being run.
typedef struct sp_current {
    const sp_call *call;   // NULL for an event that is not a statement
    sp_entity *subject;    // the entity that the first argument names, or NULL
    uint32_t source;       // see sp_current_source; 0 until a motion needs the text
    bool allows_cut_short; // the motion checker is not to report a motion as cut short
    bool allows_jump;      // nor to report a jump
} sp_current;

struct sp_scene {
    sp_lock lock; // held while reading text, and while building a frame
    sp_parser *parser;
    sp_library *library;
    sp_arena arena;
    SP_ARRAY(sp_track) spare_tracks; // empty tracks that reuse the memory of destroyed objects
    sp_names *interned;              // texts in `arena`
    sp_string scratch;
    sp_clock clock;
    sp_event_queue event_queue;
    sp_current current;

    SP_ARRAY(sp_entity *) entities; // by id
    sp_lifetimes lifetimes;         // by id
    SP_ARRAY(sp_class) classes;
    SP_ARRAY(sp_path *) paths;
    uint32_t lane_count; // how many of the paths are of waiting lines, roads and stations
    sp_indices roads;    // the paths that have had a width
    SP_ARRAY(sp_line *) lines;
    SP_ARRAY(sp_leg) legs;
    sp_curve_table curves;
    sp_names *entity_names, *class_names, *path_names, *line_names;
    uint64_t object_count;
    sp_story story;
    sp_site_grid grid;

    sp_site_layout *layout;
    bool keeps_source;
    SP_ARRAY(sp_kept_source) sources;
    sp_motion_checker *motion_checker;        // NULL unless motion is being checked
    const struct sp_finding_figures *finding; // while a finding is being reported; otherwise NULL
    bool has_safety_rules;

    sp_ground *ground;
    sp_changes terrains;               // the ground as statements have seen it
    const sp_ground_view *ground_view; // while the world is derived; NULL while statements run
    const sp_terrain *(*see_ground)(sp_scene *scene); // brings `terrains` up to the clock
    bool drapes; // false until a DRAPE, or a FLOAT and a SEA, so that poses can skip the ground
    sp_changes sea_levels; // minus infinity for no sea

    // The fluid objects' own records, which the scene tells when one of them is destroyed.
    sp_fluids *fluids;
    void (*fluid_destroyed)(sp_scene *scene, const sp_entity *entity);

    struct sp_effect_records *effects; // see effects/effect.h
    // Ends the containers on an entity. The deposit effect supplies it.
    void (*entity_destroyed)(sp_scene *scene, const sp_entity *entity);
    // The stations effect supplies these. A statement other than GO and SERVE takes an entity from
    // where it is; and an entity has been paused, resumed, stopped or resized.
    void (*entity_called_away)(sp_scene *scene, sp_entity *entity);
    void (*entity_updated)(sp_scene *scene, sp_entity *entity);
    // Clears an object's rubble, after DESTROY or a change of class. NULL until a demolition.
    void (*model_ended)(sp_scene *scene, const sp_entity *entity);
};

// `folders` is where models are looked for, and ends with NULL.
sp_scene *sp_scene_create(const char *const *folders);
void sp_scene_destroy(sp_scene *scene);

// Copies that last as long as the scene. Equal texts share one from sp_intern.
static inline const char *sp_keep_text(sp_scene *scene, sp_slice text) {
    return sp_arena_copy_text(&scene->arena, text);
}

static inline const char *sp_intern(sp_scene *scene, sp_slice text) {
    return sp_names_intern(scene->interned, &scene->arena, text);
}

// Adds an entity that exists from now on. Statements find its name only after sp_name_entity.
sp_entity *sp_scene_add(sp_scene *scene, const char *name, sp_entity_kind kind);
void sp_name_entity(sp_scene *scene, const sp_entity *entity);

// Ends an entity's life now, and packs its tracks, which will never grow again.
void sp_scene_retire(sp_scene *scene, sp_entity *entity);

// The part of an object with this name, added if no statement has named it yet.
sp_entity *sp_scene_part(sp_scene *scene, sp_entity *owner, sp_slice name);

// The object that has this name now, or NULL.
sp_entity *sp_scene_find(const sp_scene *scene, sp_slice name);

// An object's class at a time; NULL for a fluid object or a part.
static inline const sp_class *sp_class_at(const sp_scene *scene, const sp_entity *entity,
                                          double time) {
    if (entity->kind != SP_SOLID)
        return NULL;
    const sp_change *swap = sp_change_at(sp_setting_of(entity, SP_CLASS), time);
    return &scene->classes.items[swap ? (uint32_t)swap->number : entity->first_class];
}

// Starts a new value of one of an entity's settings.
static inline sp_change *sp_set(const sp_scene *scene, sp_entity *entity, sp_setting setting) {
    return sp_change_now(&sp_details_of(entity)->settings[setting], scene->clock.now);
}

// The number of the current statement's kept text, or 0 if none is kept.
uint32_t sp_current_source(sp_scene *scene);

// A load on a crane's hook: slinging it, turning it and letting it go.
#pragma once

#include "effects/machines/cycle.h"

enum { SP_MOST_SLINGS = 4 };

// The actions of a lift's steps.
enum { SP_SLING_LOAD = 1, SP_TURN_LOAD, SP_LET_LOAD_GO };

// Shares of a lift's duration, at which each stage ends.
#define SP_FETCHED 0.25
#define SP_SLUNG_BY 0.32
#define SP_HOISTED 0.48
#define SP_SWUNG 0.76
#define SP_LOWERED 0.92
#define SP_LET_GO 0.97

// One LIFT or ERECT. Offsets are in metres along the load's own axes.
typedef struct sp_lift {
    sp_entity *load, *hook;
    sp_vec3 offset;                     // from the hook to the load's origin
    sp_vec3 sling_ends[SP_MOST_SLINGS]; // from the load's origin
    int sling_count;
    sp_vec3 landing; // of an object's origin, in the world
    double heading;  // of an object, as it lands
    const char *keyword;
    sp_location place;
    sp_remainder paused_position, paused_heading;
} sp_lift;

typedef struct sp_dated_lift {
    double time; // at which the load was slung
    sp_lift *lift;
} sp_dated_lift;

// All that has been slung from one hook.
typedef struct sp_hook_log {
    const sp_entity *hook;
    SP_ARRAY(sp_dated_lift) lifts;
} sp_hook_log;

// The lift whose load hangs from a hook at a time, or NULL.
const sp_lift *sp_lift_at(const sp_scene *scene, const sp_hook_log *log, double time);

// Leaves where it is any load but `kept` that is slung from a hook.
void sp_clear_hook(sp_scene *scene, const sp_entity *hook, const sp_entity *kept);

// The `act` of a lift's cycle.
void sp_handle_load(sp_scene *scene, sp_entity *crane, const sp_work_cycle *cycle,
                    const sp_cycle_step *step);

// Stops or continues the motions that a lift has given its load.
void sp_set_lift_paused(sp_scene *scene, sp_lift *lift, bool paused);

void sp_release_hook_logs(struct sp_machines_record *record);

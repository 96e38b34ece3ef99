// Writes motions into the recording. Each starts now, and takes over its channel.
#pragma once

#include "scene/pose.h"

// How a motion gets there.
typedef struct sp_timing {
    double duration;
    uint32_t flags; // SP_EASED, or none
} sp_timing;

#define SP_OVER(duration) ((sp_timing){(duration), 0})

static inline sp_local sp_local_now(const sp_scene *scene, const sp_entity *entity) {
    return sp_local_at(scene, entity, SP_AT(scene->clock.now));
}

static inline sp_pose sp_pose_now(const sp_scene *scene, const sp_entity *entity) {
    return sp_pose_at(scene, entity, SP_AT(scene->clock.now));
}

// The value of SP_HEADING, SP_PITCH, SP_ROLL or SP_OPACITY now.
double sp_number_now(const sp_scene *scene, const sp_entity *entity, sp_channel channel);

// These go from the present value.
void sp_drive_number(sp_scene *scene, sp_entity *entity, sp_channel channel, double to,
                     sp_timing timing);
void sp_drive_scale(sp_scene *scene, sp_entity *entity, sp_vec3 to, sp_timing timing);
void sp_drive_position(sp_scene *scene, sp_entity *entity, sp_vec3 to, sp_timing timing);

// Turns the heading the short way.
void sp_drive_heading(sp_scene *scene, sp_entity *entity, double heading, sp_timing timing);

// Sets all three angles at once, as part of a change of frame.
void sp_drive_angles(sp_scene *scene, sp_entity *entity, sp_angles angles);

// Puts it at an offset from a parent, or in the world if that is NULL. `flags` may have SP_JUMPS
// and SP_UNPLACED.
void sp_drive_place(sp_scene *scene, sp_entity *entity, sp_entity *parent, sp_vec3 offset,
                    uint32_t flags);

// Sends it along a path; the segment needs only `from`, `to`, `way` and `flags`. With a `blend`
// above 0 it eases in for that long from where it stood.
void sp_drive_path(sp_scene *scene, sp_entity *entity, sp_segment segment, double duration,
                   double blend);

// Leaves any parent, keeping its orientation in the world. Its position must be driven next.
void sp_drive_unhook(sp_scene *scene, sp_entity *entity);

// Carries on with a channel's motion, from `from` now to `to` after a duration. Unlike a new
// motion, this keeps the entity on its path and in its queue.
void sp_retime(sp_scene *scene, sp_entity *entity, sp_channel channel, double from, double to,
               double duration);

// Carries on along its path at a fixed distance ahead of a leader on that path; below 0 is behind.
void sp_drive_behind(sp_scene *scene, sp_entity *entity, const sp_entity *leader, double offset);

// Puts an entity that has glided to a waiting line's lane on that lane's path, where it stands.
void sp_drive_onto_lane(sp_scene *scene, sp_entity *entity, uint32_t path, double distance);

// Takes it out of any queue or waiting line, and off its parent's list.
void sp_let_go(sp_scene *scene, sp_entity *entity);

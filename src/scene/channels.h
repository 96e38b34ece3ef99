// Writes motions into an entity's channels. A motion starts now, and takes over its channel.
// Nothing here affects a queue; statements change a position through drive.h, which does.
#pragma once

#include "scene/pose.h"

typedef struct sp_timing {
    double duration;
    uint32_t flags; // SP_EASED, SP_CONTINUES, or none
} sp_timing;

#define SP_OVER(duration) ((sp_timing){(duration), 0})

// The value of SP_HEADING, SP_PITCH, SP_ROLL or SP_OPACITY now.
double sp_number_now(const sp_scene *scene, const sp_entity *entity, sp_channel channel);

// These motions start from the channel's present value.
void sp_drive_number(sp_scene *scene, sp_entity *entity, sp_channel channel, double to,
                     sp_timing timing);
void sp_drive_scale(sp_scene *scene, sp_entity *entity, sp_vec3 to, sp_timing timing);

// Turns the heading the short way.
void sp_drive_heading(sp_scene *scene, sp_entity *entity, double heading, sp_timing timing);

// Sets all three angles at once, as part of a change of frame.
void sp_drive_angles(sp_scene *scene, sp_entity *entity, sp_angles angles);

// Moves an entity in a straight line, in its parent's frame.
void sp_record_leg(sp_scene *scene, sp_entity *entity, sp_leg leg, sp_timing timing);

// Hangs an entity that has no parent from a hook, until its next motion; see SP_SLUNG.
void sp_record_slung(sp_scene *scene, sp_entity *entity, const sp_entity *hook, sp_leg offsets,
                     sp_timing timing);

// Eases an entity from where it `stood` into the motion that it has just begun.
void sp_ease_in(sp_scene *scene, sp_entity *entity, const sp_local *stood, double duration);

// Sends an entity along a path; the segment needs only `from`, `to`, `way` and `flags`. With a
// `blend` above 0, the entity eases in for that long from where it stood.
void sp_record_path(sp_scene *scene, sp_entity *entity, sp_segment segment, double duration,
                    double blend);

// Detaches an entity from any parent or slings, and keeps its pose in the world.
void sp_drive_detach(sp_scene *scene, sp_entity *entity);

// Continues a channel's motion, from `from` now to `to` after a duration. Unlike a new motion, this
// keeps the entity on its path and in its queue.
void sp_retime(sp_scene *scene, sp_entity *entity, sp_channel channel, double from, double to,
               double duration);

// Keeps an entity at a fixed distance ahead of a leader on the same path; below 0 is behind.
void sp_drive_behind(sp_scene *scene, sp_entity *entity, const sp_entity *leader, double offset);

// Puts an entity that has glided to a waiting line's lane on that lane's path, where it stands.
void sp_drive_onto_lane(sp_scene *scene, sp_entity *entity, uint32_t path, double distance);

// Moves an entity to the list of children of `parent`, which may be NULL.
void sp_set_parent(sp_entity *entity, sp_entity *parent);

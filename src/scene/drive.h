// The motions that give an entity a new position, and so take it out of any queue, waiting line or
// station.
#pragma once

#include "scene/channels.h"

void sp_leave_queues(sp_scene *scene, sp_entity *entity);
void sp_drive_position(sp_scene *scene, sp_entity *entity, sp_vec3 to, sp_timing timing);

// Likewise, but draped, and the entity stays on the ground until its next motion. An entity that
// was off the ground eases down to the ground, or up.
void sp_drive_on_ground(sp_scene *scene, sp_entity *entity, sp_vec3 to, double duration);

// Puts an entity at an offset from a parent, or in the world if `parent` is NULL. `flags` may have
// SP_JUMPS and SP_UNPLACED.
void sp_drive_place(sp_scene *scene, sp_entity *entity, sp_entity *parent, sp_vec3 offset,
                    uint32_t flags);

// As sp_record_path, after detaching the entity.
void sp_drive_path(sp_scene *scene, sp_entity *entity, sp_segment segment, double duration,
                   double blend);

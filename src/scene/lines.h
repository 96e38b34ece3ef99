// QUEUE and JOIN: waiting lines that objects reach from anywhere.
#pragma once

#include "scene/traffic.h"

typedef struct sp_line_member {
    sp_entity *entity;
    double speed;
    double back; // the distance from the line's head back to `place`
    sp_vec3 place, sent_to;
} sp_line_member;

// The front rows glide from place to place. Behind them each lane is a queue that closes up along
// the line, and whose first member moves to the front rows when they have room.
struct sp_line {
    sp_polyline shape;
    uint32_t abreast;
    double spacing;
    SP_ARRAY(sp_line_member) members; // of the front rows
    SP_ARRAY(sp_queue *) lanes;       // none until the front rows are first full
    double last_ticket;
};

extern const sp_statement_group sp_line_statements;

void sp_line_leave(sp_scene *scene, sp_entity *entity);

// Updates an entity's queue or waiting line, if any, after a pause, a resume or new clearances.
void sp_update_queues(sp_scene *scene, sp_entity *entity);

// Sorts mesh instances, and draws all that share a mesh and a level of detail in one call.
#pragma once

#include "render/draw_order.h"
#include "render/instances.h"

typedef struct sp_mesh_draw {
    const sp_mesh_instance *instance;
    int level;
    sp_program program;
} sp_mesh_draw;

// The instances of one pass. All zeros, with a generated `buffer`, is an empty queue.
typedef struct sp_mesh_queue {
    SP_ARRAY(sp_mesh_draw) queued;
    sp_draw_order order;
    SP_ARRAY(sp_instance_data) instance_data; // in drawing order
    GLuint buffer;
    uint32_t drawn;
} sp_mesh_queue;

void sp_mesh_queue_release(sp_mesh_queue *queue);

// Queues an instance for the shadow map, simplified by no more than `error` metres.
void sp_mesh_queue_add_caster(sp_mesh_queue *queue, const sp_mesh_instance *instance, double error);

// Draws the queued instances, and empties the queue.
void sp_mesh_queue_flush(sp_mesh_queue *queue, const sp_draw_context *context);

void sp_mesh_queue_draw_opaque(sp_mesh_queue *queue, const sp_draw_context *context,
                               const sp_mesh_instances *instances);

// Queues the translucent instances, farthest first, to be drawn between slices of sprites.
void sp_mesh_queue_add_translucent(sp_mesh_queue *queue, const sp_draw_context *context,
                                   const sp_mesh_instances *instances);

// Draws the remaining translucent instances that are at least `depth` away. The queue is emptied
// after the last instance.
void sp_mesh_queue_draw_translucent(sp_mesh_queue *queue, const sp_draw_context *context,
                                    float depth);

// Sorts mesh instances, and draws all that share a mesh and a level of detail in one call.
#pragma once

#include "render/draw_order.h"
#include "render/occlusion.h"

typedef struct sp_mesh_draw {
    const sp_mesh_instance *instance;
    int level;
    sp_program program;
    uint32_t first_kept,
        kept; // if `kept` is above 0, only these indices of the occlusion are drawn
} sp_mesh_draw;

// The instances of one pass.
typedef struct sp_mesh_queue {
    SP_ARRAY(sp_mesh_draw) queued;
    sp_draw_order order;
    SP_ARRAY(sp_instance_data) instance_data; // in drawing order
    sp_occlusion occlusion;
    GLuint buffer, kept_buffer; // for `instance_data`, and for the occlusion's indices
    uint32_t drawn;
} sp_mesh_queue;

void sp_mesh_queue_init(sp_mesh_queue *queue);
void sp_mesh_queue_release(sp_mesh_queue *queue);

// Queues an instance for the shadow map, simplified by no more than `error` metres.
void sp_mesh_queue_add_caster(sp_mesh_queue *queue, const sp_mesh_instance *instance, double error);

// Draws the queued casters, and empties the queue. The map is what `sun` sees from `middle`.
void sp_mesh_queue_draw_casters(sp_mesh_queue *queue, const sp_draw_context *context,
                                const sp_camera *sun, sp_vec3 middle);

void sp_mesh_queue_draw_opaque(sp_mesh_queue *queue, const sp_draw_context *context,
                               const sp_mesh_instances *instances);

// Queues the translucent instances, farthest first, to be drawn between slices of sprites.
void sp_mesh_queue_add_translucent(sp_mesh_queue *queue, const sp_draw_context *context,
                                   const sp_mesh_instances *instances);

// Draws the remaining translucent instances that are at least `depth` away. The queue is emptied
// after the last instance.
void sp_mesh_queue_draw_translucent(sp_mesh_queue *queue, const sp_draw_context *context,
                                    float depth);

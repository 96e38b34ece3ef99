// Sorts mesh instances, and draws all that share a mesh and a level of detail in one call.
#pragma once

#include "render/silhouettes.h"

typedef struct sp_mesh_draw {
    const sp_mesh_instance *instance;
    int level;
    sp_program program;
    bool is_culled; // so only the occlusion's `kept` triangles are drawn
    sp_kept_range kept;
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

// Takes from the queue the casters that the processor can draw, and draws them. Calls no GL.
void sp_mesh_queue_draw_silhouettes(sp_mesh_queue *queue, sp_silhouettes *map);

// Queues the opaque instances that show, and culls their triangles if the preset `uses_processor`.
// Calls no GL.
void sp_mesh_queue_add_opaque(sp_mesh_queue *queue, const sp_draw_context *context,
                              const sp_mesh_instances *instances);

// Follows that, and culls the triangles that later ones have hidden, with the context's threads.
void sp_mesh_queue_finish_culling(sp_mesh_queue *queue, const sp_draw_context *context);

// Draws the queued casters or opaque instances, and empties the queue.
void sp_mesh_queue_draw(sp_mesh_queue *queue, const sp_draw_context *context);

// Queues the translucent instances, farthest first, to be drawn between slices of sprites.
void sp_mesh_queue_add_translucent(sp_mesh_queue *queue, const sp_draw_context *context,
                                   const sp_mesh_instances *instances);

// Draws the remaining translucent instances that are at least `depth` away. The queue is emptied
// after the last instance.
void sp_mesh_queue_draw_translucent(sp_mesh_queue *queue, const sp_draw_context *context,
                                    float depth);

// Draws pieces, as many to a call as share a mesh and a level of detail.
#pragma once

#include "render/order.h"
#include "render/pieces.h"

typedef struct sp_queued {
    const sp_piece *piece;
    int level;
    sp_program program;
} sp_queued;

// The pieces of one pass. All zeros, with a buffer, is an empty one.
typedef struct sp_mesh_queue {
    SP_ARRAY(sp_queued) queued;
    sp_order order;
    SP_ARRAY(sp_placement) placements; // in drawing order
    GLuint buffer;
    uint32_t drawn;
} sp_mesh_queue;

void sp_mesh_queue_init(sp_mesh_queue *queue);
void sp_mesh_queue_release(sp_mesh_queue *queue);

// Queues a piece for the shadow map, simplified by no more than `error` metres.
void sp_mesh_queue_add_caster(sp_mesh_queue *queue, const sp_piece *piece, double error);

// Draws those into the bound shadow map with the program in use, and empties the queue.
void sp_mesh_queue_draw_casters(sp_mesh_queue *queue);

void sp_meshes_draw_opaque(sp_mesh_queue *queue, const sp_drawing *drawing,
                           const sp_pieces *pieces);

// Queues what can be seen through, farthest first, to be drawn between layers of particles.
void sp_meshes_queue_translucent(sp_mesh_queue *queue, const sp_drawing *drawing,
                                 const sp_pieces *pieces);

// Draws what is left of those as far forward as `depth`, and empties the queue after the last.
void sp_meshes_draw_translucent(sp_mesh_queue *queue, const sp_drawing *drawing, float depth);

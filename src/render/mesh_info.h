// A mesh's bounds, soundness and faces.
#pragma once

#include "base/vector.h"
#include "siteplay/model.h"

typedef struct sp_mesh_info {
    float centre[3], half_size[3], radius;
    bool closed;      // so its back faces are never seen
    bool bad_normals; // many normals are missing, or point against their faces
    bool cut_out;     // its texture makes holes in it, so it is not closed
} sp_mesh_info;

sp_mesh_info sp_mesh_info_of(const sp_mesh *mesh);

static inline sp_vec3 sp_vec3_widen(const float v[3]) {
    return (sp_vec3){v[0], v[1], v[2]};
}

static inline sp_vec3 sp_vertex_position(const sp_mesh *mesh, uint32_t vertex) {
    return sp_vec3_widen(mesh->vertices[vertex].position);
}

// A triangle's normal, with a length of twice its area.
static inline sp_vec3 sp_face_vector(const sp_mesh *mesh, const uint32_t corners[3]) {
    const sp_vec3 first = sp_vertex_position(mesh, corners[0]);
    return sp_cross(sp_subtract(sp_vertex_position(mesh, corners[1]), first),
                    sp_subtract(sp_vertex_position(mesh, corners[2]), first));
}

#include "render/mesh_info.h"

static void measure(sp_mesh_info *info, const sp_mesh *mesh) {
    sp_vec3 low = sp_vertex_position(mesh, 0);
    sp_vec3 high = low;
    for (uint32_t i = 1; i < mesh->vertex_count; i++) {
        low = sp_vec3_min(low, sp_vertex_position(mesh, i));
        high = sp_vec3_max(high, sp_vertex_position(mesh, i));
    }
    const sp_vec3 centre = sp_vec3_mix(low, high, 0.5);
    sp_vec3_store_floats(info->centre, centre);
    sp_vec3_store_floats(info->half_size, sp_subtract(high, centre));
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        info->radius = fmaxf(info->radius, (float)sp_distance(centre, sp_vertex_position(mesh, i)));
}

// Over a closed surface, the normals sum to zero and the integral of n·xᵀ is the volume times the
// identity. The first test alone would pass a pipe with open ends, or a box with two sides inside
// out.
static bool is_closed(const sp_mesh *mesh, const sp_mesh_info *info) {
    sp_vec3 sum = {0};
    sp_mat3 flux = {0};
    double area = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const sp_vec3 face = sp_face_vector(mesh, &mesh->indices[i]);
        sp_vec3 middle = sp_times(sp_vec3_widen(info->centre), -3);
        for (size_t corner = i; corner < i + 3; corner++)
            middle = sp_add(middle, sp_vertex_position(mesh, mesh->indices[corner]));
        sum = sp_add(sum, face);
        area += sp_length(face);
        flux = (sp_mat3){sp_add(flux.x, sp_times(face, middle.x)),
                         sp_add(flux.y, sp_times(face, middle.y)),
                         sp_add(flux.z, sp_times(face, middle.z))};
    }
    const double volume = (flux.x.x + flux.y.y + flux.z.z) / 3;
    const double uneven = sp_distance(flux.x, (sp_vec3){volume, 0, 0}) +
                          sp_distance(flux.y, (sp_vec3){0, volume, 0}) +
                          sp_distance(flux.z, (sp_vec3){0, 0, volume});
    return sp_length(sum) < 1e-4 * area && uneven <= 0.1 * volume + 1e-6 * area * info->radius;
}

static bool has_bad_normals(const sp_mesh *mesh) {
    double bad = 0;
    double all = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const sp_vec3 face = sp_face_vector(mesh, &mesh->indices[i]);
        const sp_vec3 normal = sp_vec3_widen(mesh->vertices[mesh->indices[i]].normal);
        all += sp_length(face);
        bad += sp_dot(face, normal) > 0 ? 0 : sp_length(face);
    }
    return bad > all / 10;
}

sp_mesh_info sp_mesh_info_of(const sp_mesh *mesh) {
    sp_mesh_info info = {.bad_normals = has_bad_normals(mesh)};
    measure(&info, mesh);
    for (size_t i = 0; mesh->texture && i < mesh->vertex_count; i++)
        info.cut_out |= (mesh->vertices[i].sampling & SP_CUT_OUT) != 0;
    info.closed = !info.cut_out && is_closed(mesh, &info);
    return info;
}

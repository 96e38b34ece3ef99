// Turns one primitive of a glTF mesh into a surface, in its rest pose.
#include "importer/gltf/draco.h"
#include "importer/gltf/gltf.h"

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

typedef struct primitive_reader {
    sp_gltf *gltf;
    sp_json primitive;
    sp_json packing;      // the primitive's Draco extension, or NULL
    sp_draco_mesh *draco; // what that extension holds
    sp_json weights;
    size_t count; // of vertices, once the positions are read
    char **error;
} primitive_reader;

static bool read_stored(const primitive_reader *in, const char *name, size_t least_width,
                        sp_gltf_values *values) {
    sp_json index = sp_json_member(sp_json_member(in->primitive, "attributes"), name);
    sp_json id = sp_json_member(sp_json_member(in->packing, "attributes"), name);
    if (!id)
        return sp_gltf_read_accessor(in->gltf, index, least_width, values, in->error);
    values->numbers = sp_draco_attribute(in->draco, (uint32_t)sp_json_as_size(id, 0),
                                         &values->count, &values->width);
    if (!values->numbers || values->width < least_width)
        return sp_fail(in->error, "its Draco data lacks the %s", name);
    sp_gltf_normalize(sp_gltf_entry(in->gltf, "accessors", index), values);
    return true;
}

static bool add_morph_targets(const primitive_reader *in, const char *name,
                              const sp_gltf_values *values) {
    sp_json targets = sp_json_member(in->primitive, "targets");
    for (size_t target = 0; target < sp_json_length(targets); target++) {
        const double weight = sp_json_as_number(sp_json_item(in->weights, target), 0);
        sp_json index = weight != 0 ? sp_json_member(sp_json_item(targets, target), name) : NULL;
        g_auto(sp_gltf_values) changes = {0};
        if (!sp_gltf_read_accessor(in->gltf, index, 1, &changes, in->error))
            return false;
        for (size_t i = 0; values->numbers && i < MIN(values->count, changes.count); i++)
            for (size_t j = 0; j < MIN(values->width, changes.width); j++)
                values->numbers[i * values->width + j] +=
                    weight * changes.numbers[i * changes.width + j];
    }
    return true;
}

// An attribute that the primitive does not have gives no numbers.
static bool read_attribute(const primitive_reader *in, const char *name, size_t least_width,
                           sp_gltf_values *values) {
    if (!read_stored(in, name, least_width, values))
        return false;
    if (values->numbers && values->count < in->count)
        return sp_fail(in->error, "its %s has too few values", name);
    return add_morph_targets(in, name, values);
}

static const double *element(const sp_gltf_values *values, size_t index) {
    return values->numbers ? values->numbers + index * values->width : NULL;
}

static bool read_vertices(primitive_reader *in, sp_imported_surface *surface) {
    g_auto(sp_gltf_values) points = {0};
    g_auto(sp_gltf_values) normals = {0};
    if (!read_attribute(in, "POSITION", 3, &points))
        return false;
    in->count = points.count;
    if (!read_attribute(in, "NORMAL", 3, &normals))
        return false;
    for (size_t i = 0; points.numbers && i < points.count; i++) {
        sp_vertex vertex = {0};
        if (normals.numbers)
            sp_vec3_store_floats(vertex.normal, sp_vec3_load(element(&normals, i)));
        *sp_push(&surface->mesh.vertices) = vertex;
        *sp_push(&surface->points) = sp_vec3_load(element(&points, i));
        if (!isfinite(sp_length(*sp_last(&surface->points))))
            return sp_fail(in->error, "it has coordinates that are not finite");
    }
    return true;
}

static bool apply_material(const primitive_reader *in, sp_raw_mesh *mesh) {
    const sp_imported_material material = *sp_gltf_material(in->gltf, in->primitive);
    SP_AUTOFREE char *uv_name = sp_format("TEXCOORD_%u", material.uv_set);
    g_auto(sp_gltf_values) uvs = {0};
    g_auto(sp_gltf_values) colors = {0};
    if ((material.texture && !read_attribute(in, uv_name, 2, &uvs)) ||
        !read_attribute(in, "COLOR_0", 3, &colors))
        return false;
    mesh->texture = material.texture;
    mesh->translucent = material.texture_has_transparency;
    sp_vertex plain = {0};
    sp_bake_material(&material, NULL, &plain);
    for (uint32_t i = 0; i < mesh->vertices.count; i++) {
        sp_vertex vertex = plain;
        const double *own = element(&colors, i);
        if (own)
            sp_bake_material(&material,
                             &(struct aiColor4D){(float)own[0], (float)own[1], (float)own[2],
                                                 colors.width > 3 ? (float)own[3] : 1},
                             &vertex);
        if (uvs.numbers)
            sp_map_uv(&material, element(&uvs, i)[0], element(&uvs, i)[1], &vertex);
        memcpy(vertex.normal, mesh->vertices.items[i].normal, sizeof vertex.normal);
        mesh->vertices.items[i] = vertex;
        mesh->translucent |= vertex.color[3] < UINT8_MAX;
    }
    return true;
}

static void add_share(sp_node_transform *sum, const sp_node_transform *joint, double weight) {
    *sum = (sp_node_transform){{sp_add(sum->axes.x, sp_times(joint->axes.x, weight)),
                                sp_add(sum->axes.y, sp_times(joint->axes.y, weight)),
                                sp_add(sum->axes.z, sp_times(joint->axes.z, weight))},
                               sp_add(sum->origin, sp_times(joint->origin, weight))};
}

// A vertex's joints, each times its weight, and the sum of those weights.
typedef struct joint_blend {
    sp_node_transform sum;
    double weight;
} joint_blend;

// Adds one set of four joints to each vertex's blend. False if there is no such set, or on failure.
static bool blend_joints(const primitive_reader *in, const sp_gltf_pose *pose, int set,
                         joint_blend *blends) {
    SP_AUTOFREE char *joints_name = sp_format("JOINTS_%d", set);
    SP_AUTOFREE char *weights_name = sp_format("WEIGHTS_%d", set);
    g_auto(sp_gltf_values) joints = {0};
    g_auto(sp_gltf_values) weights = {0};
    if (!read_attribute(in, joints_name, 4, &joints) ||
        !read_attribute(in, weights_name, 4, &weights) || !joints.numbers || !weights.numbers)
        return false;
    for (size_t i = 0; i < 4 * in->count; i++) {
        const double joint = element(&joints, i / 4)[i % 4];
        const double weight = element(&weights, i / 4)[i % 4];
        if (weight == 0)
            continue;
        if (!(joint >= 0 && joint < pose->joints.count))
            return sp_fail(in->error, "it uses a joint that its skin does not have");
        add_share(&blends[i / 4].sum, &pose->joints.items[(size_t)joint], weight);
        blends[i / 4].weight += weight;
    }
    return true;
}

static bool apply_skin(const primitive_reader *in, const sp_gltf_pose *pose,
                       sp_imported_surface *surface) {
    if (pose->joints.count == 0)
        return true;
    SP_AUTOFREE joint_blend *blends = sp_new_zeroed(joint_blend, in->count);
    for (int set = 0; blend_joints(in, pose, set, blends);)
        set++;
    for (uint32_t i = 0; i < surface->points.count; i++) {
        if (blends[i].weight == 0)
            continue;
        const sp_mat3 normal_axes = sp_normal_matrix(&blends[i].sum.axes);
        float *normal = surface->mesh.vertices.items[i].normal;
        sp_vec3 *point = &surface->points.items[i];
        sp_vec3_store_floats(normal, sp_apply(&normal_axes, sp_vec3_of_floats(normal)));
        *point = sp_times(sp_transform_point(&blends[i].sum, *point), 1 / blends[i].weight);
    }
    return !*in->error;
}

// Which of the listed vertices is a corner of a triangle.
static size_t corner_of(size_t mode, size_t triangle, size_t corner) {
    if (mode == TRIANGLE_STRIP)
        return triangle + (triangle % 2 && corner > 0 ? 3 - corner : corner);
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return 3 * triangle + corner;
}

static bool read_triangles(const primitive_reader *in, size_t mode, sp_raw_mesh *mesh) {
    g_auto(sp_gltf_values) listed = {.count = in->count, .width = 1};
    if (in->draco)
        listed.numbers = sp_draco_indices(in->draco, &listed.count);
    else if (!sp_gltf_read_accessor(in->gltf, sp_json_member(in->primitive, "indices"), 1, &listed,
                                    in->error))
        return false;
    const size_t triangles = mode == TRIANGLES ? listed.count / 3 : MAX(listed.count, 2) - 2;
    for (size_t i = 0; i < 3 * triangles; i++) {
        const size_t place = corner_of(mode, i / 3, i % 3);
        const double index = listed.numbers ? *element(&listed, place) : (double)place;
        if (!(index >= 0 && index < mesh->vertices.count))
            return sp_fail(in->error, "it has an index out of range");
        *sp_push(&mesh->indices) = (uint32_t)index;
    }
    return true;
}

static bool unpack_draco(primitive_reader *in) {
    in->packing = sp_gltf_extension(in->primitive, "KHR_draco_mesh_compression");
    if (!in->packing)
        return true;
    GBytes *view = sp_gltf_view(in->gltf, sp_json_member(in->packing, "bufferView"), in->error);
    in->draco = view ? sp_draco_decode(g_bytes_get_data(view, NULL), g_bytes_get_size(view)) : NULL;
    return in->draco || sp_fail(in->error, "its Draco data cannot be decoded");
}

bool sp_gltf_read_primitive(sp_gltf *gltf, sp_json primitive, const sp_gltf_pose *pose,
                            sp_imported_surface *surface, char **error) {
    const size_t mode = sp_json_size(primitive, "mode", TRIANGLES);
    if (mode < TRIANGLES || mode > TRIANGLE_FAN)
        return sp_fail(error, SP_NOT_A_SURFACE);
    primitive_reader in = {gltf, primitive, .weights = pose->weights, .error = error};
    const bool read = unpack_draco(&in) && read_vertices(&in, surface) &&
                      apply_material(&in, &surface->mesh) && apply_skin(&in, pose, surface) &&
                      read_triangles(&in, in.draco ? TRIANGLES : mode, &surface->mesh);
    sp_dispose(&in.draco, sp_draco_destroy);
    if (read && !sp_json_member(sp_json_member(primitive, "attributes"), "NORMAL"))
        sp_imported_surface_add_normals(surface);
    return read;
}

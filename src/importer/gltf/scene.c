// Flattens a glTF scene into parts.
#include "importer/gltf/gltf.h"

typedef struct surface_list {
    SP_ARRAY(sp_imported_surface) all;
    double reach; // how far their points are from the origin
} surface_list;

typedef struct gltf_walk {
    sp_gltf *gltf;
    sp_model_builder builder;
    GHashTable *parents;  // of each node that has one
    GHashTable *open;     // the nodes that lead to the one being read
    GHashTable *surfaces; // a surface_list for each mesh read, or for each node that deforms one
    double reach;         // the farthest that a float of the file stands for, in metres
} gltf_walk;

static const sp_node_transform unmoved = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static sp_node_transform from_columns(const double m[16]) {
    return (sp_node_transform){{sp_vec3_load(m), sp_vec3_load(m + 4), sp_vec3_load(m + 8)},
                               sp_vec3_load(m + 12)};
}

// The rotation is a quaternion, of any length.
static sp_node_transform from_steps(const double translation[3], const double rotation[4],
                                    const double scale[3]) {
    const double x = rotation[0];
    const double y = rotation[1];
    const double z = rotation[2];
    const double w = rotation[3];
    const double k = 2 / fmax(x * x + y * y + z * z + w * w, 1e-30);
    const sp_mat3 turn = {{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)},
                          {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)},
                          {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)}};
    return (sp_node_transform){
        {sp_times(turn.x, scale[0]), sp_times(turn.y, scale[1]), sp_times(turn.z, scale[2])},
        sp_vec3_load(translation)};
}

static sp_node_transform own_transform(sp_json node) {
    double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    sp_json_numbers(node, "matrix", matrix, 16);
    sp_json_numbers(node, "translation", translation, 3);
    sp_json_numbers(node, "rotation", rotation, 4);
    sp_json_numbers(node, "scale", scale, 3);
    return sp_json_member(node, "matrix") ? from_columns(matrix)
                                          : from_steps(translation, rotation, scale);
}

// The count of steps is bounded, as a damaged file's parents may form a loop.
static sp_node_transform world_transform(const gltf_walk *in, sp_json node) {
    sp_node_transform whole = unmoved;
    for (guint steps = 0; node && steps <= g_hash_table_size(in->parents); steps++) {
        const sp_node_transform own = own_transform(node);
        whole = sp_chain_transforms(&own, &whole);
        node = g_hash_table_lookup(in->parents, node);
    }
    return whole;
}

static void warn_left_out(const gltf_walk *in, sp_json node, const char *error) {
    sp_json mesh = sp_gltf_entry(in->gltf, "meshes", sp_json_member(node, "mesh"));
    const char *name = sp_json_text(*sp_json_text(node, "name") ? node : mesh, "name");
    sp_import_warn(in->gltf->context, "shape", *name ? name : "unnamed", error, "it is left out");
}

static bool read_skin(const gltf_walk *in, sp_json skin, sp_gltf_pose *pose, char **error) {
    sp_json joints = sp_json_member(skin, "joints");
    g_auto(sp_gltf_values) binds = {0};
    if (!sp_gltf_read_accessor(in->gltf, sp_json_member(skin, "inverseBindMatrices"), 16, &binds,
                               error))
        return false;
    for (size_t i = 0; i < sp_json_length(joints); i++) {
        const sp_node_transform joint =
            world_transform(in, sp_gltf_entry(in->gltf, "nodes", sp_json_item(joints, i)));
        const sp_node_transform bind =
            i < binds.count ? from_columns(binds.numbers + 16 * i) : unmoved;
        *sp_push(&pose->joints) = sp_chain_transforms(&joint, &bind);
    }
    return true;
}

static void destroy_surfaces(surface_list *surfaces) {
    sp_each(surface, &surfaces->all) {
        sp_imported_surface_release(surface);
    }
    sp_release(&surfaces->all);
    free(surfaces);
}

static surface_list *read_surfaces(const gltf_walk *in, sp_json node, sp_json mesh,
                                   const sp_gltf_pose *pose) {
    surface_list *surfaces = sp_new_zeroed(surface_list, 1);
    sp_json primitives = sp_json_member(mesh, "primitives");
    for (size_t i = 0; i < sp_json_length(primitives); i++) {
        SP_AUTOFREE char *error = NULL;
        sp_imported_surface surface = {0};
        if (!sp_gltf_read_primitive(in->gltf, sp_json_item(primitives, i), pose, &surface,
                                    &error)) {
            warn_left_out(in, node, error);
            sp_imported_surface_release(&surface);
        }
        *sp_push(&surfaces->all) = surface;
        for (uint32_t j = 0; pose->joints.count == 0 && j < surface.points.count; j++)
            surfaces->reach = fmax(surfaces->reach, sp_length(surface.points.items[j]));
    }
    return surfaces;
}

static const double *instance_value(const sp_gltf_values *values, size_t index,
                                    const double *otherwise) {
    return index < values->count ? values->numbers + index * values->width : otherwise;
}

static bool add_instances(gltf_walk *in, sp_json node, const surface_list *surfaces, int part,
                          const sp_node_transform *place, char **error) {
    sp_json lists =
        sp_json_member(sp_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    g_auto(sp_gltf_values) moves = {0};
    g_auto(sp_gltf_values) turns = {0};
    g_auto(sp_gltf_values) scales = {0};
    if (!sp_gltf_read_accessor(in->gltf, sp_json_member(lists, "TRANSLATION"), 3, &moves, error) ||
        !sp_gltf_read_accessor(in->gltf, sp_json_member(lists, "ROTATION"), 4, &turns, error) ||
        !sp_gltf_read_accessor(in->gltf, sp_json_member(lists, "SCALE"), 3, &scales, error))
        return false;
    const size_t count = MAX(MAX(moves.count, turns.count), MAX(scales.count, 1));
    for (size_t i = 0; i < count; i++) {
        const sp_node_transform own = from_steps(instance_value(&moves, i, (double[]){0, 0, 0}),
                                                 instance_value(&turns, i, (double[]){0, 0, 0, 1}),
                                                 instance_value(&scales, i, (double[]){1, 1, 1}));
        const sp_node_transform whole = sp_chain_transforms(place, &own);
        in->reach = fmax(in->reach, surfaces->reach * sp_length(whole.axes.x));
        sp_each(surface, &surfaces->all) {
            sp_model_builder_add(&in->builder, part, surface, &whole);
        }
    }
    return true;
}

// A skinned mesh is placed by its joints alone, and not by its node.
static void add_mesh(gltf_walk *in, sp_json node, int part, const sp_node_transform *place) {
    sp_json mesh = sp_gltf_entry(in->gltf, "meshes", sp_json_member(node, "mesh"));
    sp_json skin = sp_gltf_entry(in->gltf, "skins", sp_json_member(node, "skin"));
    sp_json weights = sp_json_member(node, "weights");
    sp_gltf_pose pose = {.weights = weights ? weights : sp_json_member(mesh, "weights")};
    sp_json key = skin || weights ? node : mesh;
    SP_AUTOFREE char *error = NULL;
    if (!mesh)
        sp_fail(&error, "the file has no such mesh");
    else if (!g_hash_table_contains(in->surfaces, key) && read_skin(in, skin, &pose, &error))
        g_hash_table_insert(in->surfaces, (gpointer)key, read_surfaces(in, node, mesh, &pose));
    if (error || !add_instances(in, node, g_hash_table_lookup(in->surfaces, key), part,
                                skin ? &unmoved : place, &error))
        warn_left_out(in, node, error);
    sp_release(&pose.joints);
}

static void add_node(gltf_walk *in, sp_json node, int part, const sp_node_transform *parent) {
    if (!node || !g_hash_table_add(in->open, (gpointer)node)) {
        warn_left_out(in, node, node ? "its node contains itself" : "the file has no such node");
        return;
    }
    const sp_node_transform own = own_transform(node);
    const sp_node_transform place = sp_chain_transforms(parent, &own);
    const char *name = sp_json_text(node, "name");
    sp_json joint = sp_json_member(sp_json_member(node, "extras"), "joint");
    if (*name)
        part = sp_raw_model_add_part(in->builder.model, name, part, place.origin);
    if (*name && json_object_is_type(joint, json_type_string))
        sp_import_joint(in->gltf->context, sp_json_as_text(joint),
                        &in->builder.model->parts.items[part]);
    if (sp_json_member(node, "mesh"))
        add_mesh(in, node, part, &place);
    sp_json children = sp_json_member(node, "children");
    for (size_t i = 0; i < sp_json_length(children); i++)
        add_node(in, sp_gltf_entry(in->gltf, "nodes", sp_json_item(children, i)), part, &place);
    g_hash_table_remove(in->open, node);
}

static GHashTable *find_parents(const sp_gltf *gltf) {
    GHashTable *parents = g_hash_table_new(NULL, NULL);
    sp_json nodes = sp_json_member(gltf->root, "nodes");
    for (size_t i = 0; i < sp_json_length(nodes); i++) {
        sp_json children = sp_json_member(sp_json_item(nodes, i), "children");
        for (size_t j = 0; j < sp_json_length(children); j++)
            g_hash_table_insert(parents,
                                (gpointer)sp_gltf_entry(gltf, "nodes", sp_json_item(children, j)),
                                (gpointer)sp_json_item(nodes, i));
    }
    return parents;
}

// A file with no scene is a library of nodes, and all of them are shown.
static void add_roots(gltf_walk *in) {
    sp_json root = in->gltf->root;
    sp_json scene = sp_json_item(sp_json_member(root, "scenes"), sp_json_size(root, "scene", 0));
    sp_json nodes = sp_json_member(scene ? scene : root, "nodes");
    for (size_t i = 0; i < sp_json_length(nodes); i++) {
        sp_json item = sp_json_item(nodes, i);
        if (scene || !g_hash_table_contains(in->parents, item))
            add_node(in, scene ? sp_gltf_entry(in->gltf, "nodes", item) : item, 0, &unmoved);
    }
}

static void warn_of_extensions(const sp_gltf *gltf) {
    static const char *const known[] = {"EXT_mesh_gpu_instancing",
                                        "EXT_meshopt_compression",
                                        "EXT_texture_webp",
                                        "KHR_draco_mesh_compression",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_transmission",
                                        "KHR_materials_unlit",
                                        "KHR_mesh_quantization",
                                        "KHR_texture_transform",
                                        NULL};
    sp_json required = sp_json_member(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < sp_json_length(required); i++) {
        const char *name = sp_json_as_text(sp_json_item(required, i));
        if (!g_strv_contains(known, name))
            sp_import_warn(gltf->context, "extension", name, "siteplay does not read it",
                           "what depends on it is left out, or may be drawn wrongly");
    }
}

void sp_gltf_read_scene(sp_gltf *gltf) {
    g_autoptr(GHashTable) parents = find_parents(gltf);
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) surfaces =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)destroy_surfaces);
    gltf_walk in = {gltf, {.model = sp_raw_model_create()}, parents, open, surfaces, 0};
    warn_of_extensions(gltf);
    add_roots(&in);
    sp_raw_model *model = gltf->context->result.model = sp_model_builder_finish(&in.builder);
    sp_import_warn_if_rounded(gltf->context, in.reach, sp_model_size(model, &(double){0}));
}

void sp_read_gltf(sp_import_context *context) {
    g_autoptr(GBytes) contents = sp_model_file_contents(context->path);
    sp_gltf gltf;
    if (!contents) {
        sp_fail(&context->result.error, "it cannot be read");
        return;
    }
    const bool opened = sp_gltf_open(&gltf, context, contents, &context->result.error);
    // Version 1 keeps its nodes in an object, and may not state a version.
    if (json_object_is_type(sp_json_member(gltf.root, "nodes"), json_type_object))
        sp_read_with_assimp(context);
    else if (opened)
        sp_gltf_read_scene(&gltf);
    sp_gltf_close(&gltf);
}

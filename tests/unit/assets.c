#include "app/picture.h"
#include "support/shelf.h"

#include <sys/stat.h>

// The triangle (0,0,0) (1,0,0) (0,1,0), which faces +Z, once for each of three materials.
static const char gltf_tail[] =
    "'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]},"
    "          {'primitives':[{'attributes':{'POSITION':0},'material':1}]},"
    "          {'primitives':[{'attributes':{'POSITION':0},'material':2}]}],"
    "'materials':[{'name':'Paint.001'},"
    "  {'name':'steel','pbrMetallicRoughness':{'baseColorFactor':[0.5,0.2140,0,0.3],"
    "                                          'roughnessFactor':0.2}},"
    "  {'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.4]}}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
    "'bufferViews':[{'buffer':0,'byteLength':36}],"
    "'buffers':[{'byteLength':36,'uri':'data:application/octet-stream;base64,"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]}";

static const sp_model *load_nodes(const shelf *at, const char *nodes, const sp_fit *fit) {
    g_autofree char *text = g_strdup_printf("{'nodes':[%s],%s", nodes, gltf_tail);
    shelve(at, "nodes.gltf", g_strdelimit(text, "'", '"'));
    const sp_model *model = take(at, "nodes.gltf", fit);
    assert_int_equal(at->warnings->count, 0);
    return model;
}

TEST(shapes_are_closed_metre_solids_on_the_origin) {
    const char *names[] = {"box", "cylinder", "cone", "sphere"};
    const double volumes[] = {1, G_PI / 4, G_PI / 12, G_PI / 6};
    for (int i = 0; i < 4; i++) {
        const sp_model *model = take(*state, names[i], &as_is);
        assert_near3(model->low, -0.5, 0, -0.5, 0);
        assert_near3(model->high, 0.5, 1, 0.5, 0);
        assert_near(enclosed_volume(model->parts[0].meshes), volumes[i], 0.03 * volumes[i]);
        assert_int_equal(model->parts[0].meshes[0].vertices[0].paint, 255);
    }
    assert_int_equal(take(*state, "empty", &as_is)->parts[0].mesh_count, 0);
}

TEST(one_request_gives_one_model) {
    const sp_fit doubled = {.scale = 2};
    assert_ptr_equal(take(*state, "box", &doubled), take(*state, "box", &doubled));
    assert_ptr_not_equal(take(*state, "box", &doubled), take(*state, "box", &as_is));
}

TEST(size_stretches_normals_with_the_surface) {
    const sp_model *cone = take(*state, "cone", &(sp_fit){.size = {8, 1, 8}, .scale = 0.5});
    assert_near3(cone->high, 2, 0.5, 2, 1e-12);
    assert_near(enclosed_volume(cone->parts[0].meshes), G_PI * 4 * 0.5 / 3, 0.05);
}

TEST(up_comes_before_turn_and_both_move_pivots) {
    const sp_model *model = load_nodes(*state, "{'name':'arm','mesh':0,'translation':[1,2,3]}",
                                       &(sp_fit){.z_up = true, .turn = 90, .scale = 2});
    // Z up makes it (1,3,-2), and a quarter turn takes +X to -Z.
    assert_near3(model->parts[1].pivot, -4, 6, -2, 0);
    assert_near3(model->parts[1].meshes[0].vertices[0].normal, 0, 1, 0, 1e-6);
}

TEST(named_nodes_become_level_parts_and_others_merge) {
    const sp_model *model =
        load_nodes(*state,
                   "{'children':[1],'translation':[0,1,0]},"
                   "{'name':'boom','mesh':0,'children':[2,3],'translation':[2,0,0],'scale':[3,3,3],"
                   " 'rotation':[0,0,0.70710678,0.70710678]},"
                   "{'mesh':1,'translation':[0,0,1]},"
                   "{'name':'boom','translation':[1,0,0]}",
                   &as_is);
    assert_int_equal(model->part_count, 3);
    const sp_part *boom = &model->parts[1];
    assert_string_equal(boom->name, "boom");
    assert_near3(boom->pivot, 2, 1, 0, 1e-6);
    assert_near3(boom->low, -3, 0, 0, 1e-5);
    assert_near3(boom->high, 0, 3, 3, 1e-5);
    assert_int_equal(boom->mesh_count, 1);
    assert_int_equal(boom->meshes[0].index_count, 6);
    assert_string_equal(model->parts[2].name, "boom.2");
    assert_int_equal(model->parts[2].parent, 1);
    assert_near3(model->parts[2].pivot, 2, 4, 0, 1e-5);
    assert_near3(model->low, -1, 1, 0, 1e-5);
}

TEST(a_numbered_name_never_takes_that_of_another_node) {
    const sp_model *model = load_nodes(
        *state, "{'name':'a','mesh':0,'children':[1,2]},{'name':'a'},{'name':'a.2'}", &as_is);
    assert_string_equal(model->parts[2].name, "a.3");
    assert_string_equal(model->parts[3].name, "a.2");
}

TEST(a_mirrored_node_keeps_its_winding) {
    const sp_mesh *mesh = load_nodes(*state, "{'mesh':0,'scale':[-1,1,1]}", &as_is)->parts->meshes;
    assert_near3(mesh->vertices[0].normal, 0, 0, 1, 1e-6);
    assert_near(enclosed_volume(mesh), 0, 0);
}

TEST(materials_are_baked_into_vertices) {
    const sp_part *root =
        load_nodes(*state, "{'mesh':0,'children':[1,2]},{'mesh':1},{'mesh':2}", &as_is)->parts;
    assert_int_equal(root->mesh_count, 2);
    const sp_vertex *steel = &root->meshes[0].vertices[3];
    assert_int_equal(root->meshes[0].vertices[0].paint, 255);
    assert_int_equal(steel->paint, 0);
    assert_memory_equal(steel->color, ((uint8_t[]){188, 127, 0, 255}), 4);
    assert_int_equal(steel->roughness, 51);
    assert_int_equal(steel->metallic, 255);
    assert_true(!root->meshes[0].translucent && root->meshes[1].translucent);
    assert_int_equal(root->meshes[1].vertices[0].color[3], 102);
}

TEST(only_a_wheel_on_its_axle_rolls) {
    const sp_model *model =
        load_nodes(*state,
                   "{'children':[1,3]},{'name':'wheel-front','children':[2]},"
                   "{'mesh':0,'translation':[-0.5,-0.5,0]},{'name':'wheelhouse','mesh':0}",
                   &(sp_fit){.scale = 3});
    assert_near(model->parts[1].wheel_radius, 1.5, 1e-6);
    assert_near(model->parts[2].wheel_radius, 0, 0);
}

static const sp_mesh *load_textured(const shelf *at) {
    shelve(at, "sign.obj",
           "mtllib sign.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
           "usemtl face\nf 1/1 2/2 3/3\n");
    shelve(at, "sign.mtl", "newmtl face\nmap_Kd C:\\Users\\Ana\\FACE.PNG\n");
    return take(at, "Sign.OBJ", &as_is)->parts[0].meshes;
}

TEST(a_texture_is_found_beside_its_model) {
    const shelf *at = *state;
    g_autofree char *path = g_build_filename(at->folder, "face.png", NULL);
    assert_true(sp_picture_save(&(sp_picture){{1, 2}, (uint8_t[]){9, 8, 7, 1, 2, 3}}, path, NULL));
    const sp_mesh *mesh = load_textured(at);
    assert_int_equal(at->warnings->count, 0);
    assert_memory_equal(mesh->texture->pixels, ((uint8_t[]){9, 8, 7, 255, 1, 2, 3, 255}), 8);
    assert_near(mesh->vertices[2].uv[1], 0, 0);
    assert_int_equal(mesh->vertices[0].paint, 255);
    assert_ptr_equal(sp_library_image(at->library, NULL, "face.png", at->warnings), mesh->texture);
}

TEST(a_missing_texture_costs_a_warning) {
    const shelf *at = *state;
    assert_non_null(load_textured(at)->texture);
    assert_int_equal(at->warnings->count, 1);
    assert_non_null(strstr(at->warnings->items[0], "FACE.PNG"));
}

TEST(what_cannot_be_loaded_gets_a_placeholder) {
    const shelf *at = *state;
    shelve(at, "empty.glb", "");
    shelve(at, "damaged.glb", "glTF, but not really");
    shelve(at, "lines.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n");
    g_autofree char *fifo = g_build_filename(at->folder, "fifo.obj", NULL);
    assert_int_equal(mkfifo(fifo, 0600), 0);
    const char *names[] = {"absent.glb", "empty.glb", "damaged.glb", "lines.obj", "fifo.obj", "."};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_true(sp_library_is_placeholder(at->library, take(at, names[i], &as_is)));
        assert_true(sp_library_image(at->library, NULL, names[i], at->warnings)->width > 0);
        assert_int_equal(at->warnings->count, 2 * (i + 1));
        assert_non_null(strstr(at->warnings->items[2 * i], names[i]));
    }
    assert_false(sp_library_is_placeholder(at->library, take(at, "box", &as_is)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_SHELF(shapes_are_closed_metre_solids_on_the_origin),
        ON_SHELF(one_request_gives_one_model),
        ON_SHELF(size_stretches_normals_with_the_surface),
        ON_SHELF(up_comes_before_turn_and_both_move_pivots),
        ON_SHELF(named_nodes_become_level_parts_and_others_merge),
        ON_SHELF(a_numbered_name_never_takes_that_of_another_node),
        ON_SHELF(a_mirrored_node_keeps_its_winding),
        ON_SHELF(materials_are_baked_into_vertices),
        ON_SHELF(only_a_wheel_on_its_axle_rolls),
        ON_SHELF(a_texture_is_found_beside_its_model),
        ON_SHELF(a_missing_texture_costs_a_warning),
        ON_SHELF(what_cannot_be_loaded_gets_a_placeholder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

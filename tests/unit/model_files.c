// Model files as people have them.
#include "assets/files.h"
#include "assets/serialized_model.h"
#include "support/shelf.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
#define GREY_IMAGE "P5 2 1 255 az"

static const sp_mesh *first_mesh(const sp_model *model) {
    const sp_part *part = model->parts;
    while (part->mesh_count == 0)
        part++;
    return part->meshes;
}

static const sp_model *take_quietly(const shelf *at, const char *name, const sp_fit *fit) {
    const sp_model *model = take(at, name, fit);
    if (at->warnings->count > 0)
        fail_msg("%s", (const char *)at->warnings->items[0]);
    return model;
}

TEST(a_file_comes_before_a_bundled_model_unless_it_is_no_model) {
    shelve(*state, "worker", "mtllib none.mtl\n" TRIANGLE "usemtl a\nf 1 2 3\n");
    shelve(*state, "none.mtl", "newmtl a\n");
    shelve(*state, "cone", "#!/bin/sh\necho 'TIME 0;'\n");
    shelve(*state, "box/notes", "A folder.");
    assert_near3(take_quietly(*state, "worker", &as_is)->high, 1, 2, 0, 0);
    assert_near3(take_quietly(*state, "cone", &as_is)->high, 0.5, 1, 0.5, 0);
    assert_near3(take_quietly(*state, "box", &as_is)->high, 0.5, 1, 0.5, 0);
}

TEST(files_are_found_by_the_ends_of_windows_paths) {
    shelve(*state, "Planta/GRÚA.OBJ",
           "\xEF\xBB\xBFmtllib D:\\Obra\\Mis Materiales.MTL\r\n" TRIANGLE
           "usemtl a\r\nf 1/1 2/2 3/3\r\n");
    shelve(*state, "Planta/mis materiales.mtl",
           "newmtl a\nmap_Kd D:\\Obra\\Maps\\Hormig\xF3n.PGM\n");
    shelve(*state, "Planta/maps/hormigo\xCC\x81n.pgm", GREY_IMAGE);
    const sp_mesh *mesh = first_mesh(take_quietly(*state, "planta\\grúa.obj", &as_is));
    assert_memory_equal(mesh->texture->pixels, "aaa\xFFzzz\xFF", 8);
}

TEST(a_name_beyond_ascii_is_matched_only_within_the_allowed_folders) {
    const shelf *at = *state;
    shelve(at, "in/GRU\xCC\x81\x41.pgm", GREY_IMAGE);
    shelve(at, "ÑANDÚ.pgm", GREY_IMAGE);
    g_autofree char *inside = g_build_filename(at->folder, "in", NULL);
    g_auto(GStrv) allowed = sp_allowed_folders((const char *[]){inside, NULL});
    g_autofree char *within = sp_file_find(allowed, inside, "grúa.pgm");
    g_autofree char *beyond = sp_file_find(NULL, inside, "../ñandú.pgm");
    assert_true(within && beyond);
    assert_null(sp_file_find(allowed, inside, "../ñandú.pgm"));
    assert_null(sp_file_find(allowed, inside, "grüa.pgm"));
}

TEST(missing_materials_cost_a_warning) {
    shelve(*state, "a.obj", "mtllib lost.mtl\n" TRIANGLE "usemtl a\nf 1 2 3\n");
    assert_near3(take(*state, "a.obj", &as_is)->high, 1, 2, 0, 0);
    assert_warning(*state, 0, "the materials 'lost.mtl' of 'a.obj'");
}

TEST(an_image_too_big_to_hold_is_refused) {
    const shelf *at = *state;
    shelve(at, "plan.pgm", "P5 20000 20000 255 a");
    sp_library_image(at->library, NULL, "plan.pgm", at->warnings);
    assert_warning(at, 0, "the limit is 150 million");
}

TEST(vertex_colours_stand_alone_and_zero_normals_are_mended) {
    shelve(*state, "scan.obj",
           "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 1\nvn 0 0 1\nvn 0 0 0\nf 1//1 2//2 3//2\n");
    const sp_mesh *mesh = first_mesh(take_quietly(*state, "scan.obj", &as_is));
    assert_memory_equal(mesh->vertices[0].color, "\xFF\0\0\xFF", 4);
    assert_near3(mesh->vertices[1].normal, 0, 0, 1, 0);
}

// A triangle 2000 mm along +Z.
#define DAE(axis)                                                                                  \
    "<COLLADA version='1.4.1'><asset><unit meter='0.001'/><up_axis>" axis "</up_axis></asset>"     \
    "<library_geometries><geometry id='g'><mesh><source id='p'>"                                   \
    "<float_array id='f' count='9'>\n 0 0 0 1000 0 0 0 0 2000</float_array><technique_common>"     \
    "<accessor source='#f' count='3' stride='3'><param name='X' type='float'/>"                    \
    "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common>"   \
    "</source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"                \
    "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p>"           \
    "</triangles></mesh></geometry></library_geometries><library_visual_scenes>"                   \
    "<visual_scene id='s'><node name='n'><instance_geometry url='#g'/></node></visual_scene>"      \
    "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>"

// The same triangle, in a file with these axes, each 0, 1 or 2.
#define FBX_SETTING(name, value) "P: \"" name "\", \"int\", \"Integer\", \"\"," #value "\n"
#define FBX(up, up_sign, front, right)                                                             \
    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"                       \
    "GlobalSettings: {\nProperties70: {\n" FBX_SETTING("UpAxis", up)                               \
        FBX_SETTING("UpAxisSign", up_sign) FBX_SETTING("FrontAxis", front) FBX_SETTING(            \
            "CoordAxis",                                                                           \
            right) "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",0.1\n}\n}\n"              \
                   "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\n"                         \
                   "Vertices: *9 {\na: 0,0,0,1000,0,0,0,0,2000\n}\nPolygonVertexIndex: *3 {\na: "  \
                   "0,1,-3\n}\n"                                                                   \
                   "Layer: 0 {\n}\n}\nModel: 2, \"Model::n\", \"Mesh\" {\n}\n}\n"                  \
                   "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n"

TEST(a_file_that_states_its_axis_and_unit_is_converted_once) {
    const sp_fit z_up = {.z_up = true, .scale = 1};
    shelve(*state, "z.dae", DAE("Z_UP"));
    shelve(*state, "y.dae", DAE("Y_UP"));
    shelve(*state, "z.fbx", FBX(2, 1, 1, 0));
    assert_near3(take_quietly(*state, "z.dae", &as_is)->high, 1, 2, 0, 1e-6);
    assert_near3(take_quietly(*state, "z.dae", &z_up)->high, 1, 2, 0, 1e-6);
    assert_near3(take_quietly(*state, "z.fbx", &as_is)->high, 1, 2, 0, 1e-6);
    assert_near3(take_quietly(*state, "z.fbx", &z_up)->high, 1, 2, 0, 1e-6);
    assert_near3(take_quietly(*state, "y.dae", &as_is)->high, 1, 0, 2, 1e-6);
    assert_near3(take_quietly(*state, "y.dae", &z_up)->high, 1, 2, 0, 1e-6);
}

TEST(an_fbx_file_is_turned_by_its_up_axis_alone) {
    shelve(*state, "x.fbx", FBX(0, 1, 1, 2));
    shelve(*state, "y.fbx", FBX(1, 1, 0, 2));
    shelve(*state, "down.fbx", FBX(2, -1, 1, 0));
    shelve(*state, "frontless.fbx", FBX(2, 1, 2, 0));
    assert_near3(take_quietly(*state, "x.fbx", &as_is)->high, 0, 1, 2, 1e-6);
    assert_near3(take_quietly(*state, "y.fbx", &as_is)->high, 1, 0, 2, 1e-6);
    assert_near3(take_quietly(*state, "down.fbx", &as_is)->low, 0, -2, 0, 1e-6);
    assert_near3(take_quietly(*state, "frontless.fbx", &as_is)->high, 1, 2, 0, 1e-6);
}

// Its corners are at (0,0,0), (1,0,0) and (0,1,0), and their texture coordinates are their x and y.
TEST(a_gltf_texture_is_scaled_then_turned_then_offset) {
    char gltf[] =
        "{'asset':{'version':'2.0'},'extensionsUsed':['KHR_texture_transform'],'scene':0,"
        "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':"
        "  {'KHR_texture_transform':{'offset':[0.1,0.2],'rotation':0.5,'scale':[2,3]}}}}}],"
        "'textures':[{'source':0}],'images':[{'uri':'my%20image.pgm'}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "             {'bufferView':0,'componentType':5126,'count':3,'type':'VEC2'}],"
        "'bufferViews':[{'buffer':0,'byteLength':36,'byteStride':12}],"
        "'buffers':[{'byteLength':36,'uri':'data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]}";
    shelve(*state, "a.gltf", g_strdelimit(gltf, "'", '"'));
    shelve(*state, "my image.pgm", GREY_IMAGE);
    const sp_mesh *mesh = first_mesh(take_quietly(*state, "a.gltf", &as_is));
    for (const sp_vertex *corner = mesh->vertices; corner < mesh->vertices + 3; corner++) {
        const double u = 2 * corner->position[0];
        const double v = 3 * corner->position[1];
        assert_near(corner->uv[0], 0.1 + u * cos(0.5) + v * sin(0.5), 1e-5);
        assert_near(corner->uv[1], 0.2 - u * sin(0.5) + v * cos(0.5), 1e-5);
    }
}

// A textured box, with a warning and a file.
static sp_slice serialized_box(sp_image_cache *images) {
    sp_import_result result = {.model = sp_shape_create("box")};
    result.model->parts.items->meshes.items->texture =
        sp_image_cache_copy(images, &(sp_image){2, 1, (const uint8_t *)"abcdefgh"});
    *sp_push(&result.warnings) = sp_copy_text("a warning");
    *sp_push(&result.files) = sp_copy_text("a file");
    char *bytes = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    assert_true(sp_serialize_model(stream, &result));
    fclose(stream);
    sp_import_result_release(&result);
    return (sp_slice){bytes, length};
}

TEST(a_serialized_model_is_read_back_whole_or_not_at_all) {
    sp_image_cache *images = sp_image_cache_create();
    const sp_slice whole = serialized_box(images);
    sp_import_result result = {0};
    for (size_t length = 0; length < whole.length; length++) {
        g_autofree char *cut = g_memdup2(whole.text, length);
        const bool is_ours = sp_deserialize_model((sp_slice){cut, length}, images, &result);
        assert_true(!result.model && (!is_ours || result.error));
        sp_import_result_release(&result);
    }
    assert_true(sp_deserialize_model(whole, images, &result));
    const sp_raw_mesh *mesh = result.model->parts.items->meshes.items;
    assert_int_equal(mesh->indices.count, 36);
    assert_memory_equal(mesh->texture->pixels, "abcdefgh", 8);
    assert_string_equal(*result.warnings.items, "a warning");
    assert_string_equal(*result.files.items, "a file");
    sp_import_result_release(&result);
    free((char *)whole.text);
    sp_image_cache_destroy(images);
}

TEST(a_spoilt_serialized_model_never_gives_an_index_out_of_range) {
    sp_image_cache *images = sp_image_cache_create();
    const sp_slice sound = serialized_box(images);
    int refused = 0;
    for (size_t i = 0; i < 2 * sound.length; i++) {
        g_autofree uint8_t *bytes = g_memdup2(sound.text, sound.length);
        bytes[i / 2] ^= i % 2 ? 0x7F : 0xFF;
        sp_import_result result = {0};
        sp_deserialize_model((sp_slice){(char *)bytes, sound.length}, images, &result);
        refused += !result.model;
        const sp_raw_mesh *mesh = result.model ? result.model->parts.items->meshes.items : NULL;
        for (uint32_t j = 0; mesh && j < mesh->indices.count; j++)
            assert_true(mesh->indices.items[j] < mesh->vertices.count);
        sp_each(warning, &result.warnings) {
            assert_true(g_utf8_validate(*warning, -1, NULL));
        }
        sp_import_result_release(&result);
    }
    assert_true(refused >= 2 * 36 * 4);
    free((char *)sound.text);
    sp_image_cache_destroy(images);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_SHELF(a_file_comes_before_a_bundled_model_unless_it_is_no_model),
        ON_SHELF(files_are_found_by_the_ends_of_windows_paths),
        ON_SHELF(a_name_beyond_ascii_is_matched_only_within_the_allowed_folders),
        ON_SHELF(missing_materials_cost_a_warning),
        ON_SHELF(an_image_too_big_to_hold_is_refused),
        ON_SHELF(vertex_colours_stand_alone_and_zero_normals_are_mended),
        ON_SHELF(a_file_that_states_its_axis_and_unit_is_converted_once),
        ON_SHELF(an_fbx_file_is_turned_by_its_up_axis_alone),
        ON_SHELF(a_gltf_texture_is_scaled_then_turned_then_offset),
        cmocka_unit_test(a_serialized_model_is_read_back_whole_or_not_at_all),
        cmocka_unit_test(a_spoilt_serialized_model_never_gives_an_index_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/shelf.h"

#define VRML "#VRML V2.0 utf8\n"
#define BOX "Shape { geometry Box {} }"
#define TEXTURED(texture)                                                                          \
    "Shape { appearance Appearance { material Material { diffuseColor 1 0 0 } texture " texture    \
    " } geometry Box {} }"

static const sp_model *take_text(const shelf *at, const char *text) {
    shelve(at, "model.WRL", text);
    return take(at, "model.wrl", &as_is);
}

TEST(named_nodes_are_parts_that_turn_about_their_centres) {
    const sp_model *model = take_text(
        *state, VRML "PROTO Hook [] { Transform { translation 0 -1 0 children " BOX " } }"
                     "DEF Grúa Transform { translation 0 10 0 center 1 0 0 scale 2 2 2 children ["
                     "  DEF hook Hook {} USE hook ] }");
    assert_int_equal(model->part_count, 4);
    assert_string_equal(model->parts[1].name, "Grúa");
    assert_near3(model->parts[1].pivot, 1, 10, 0, 0);
    assert_string_equal(model->parts[2].name, "hook");
    assert_int_equal(model->parts[2].parent, 1);
    assert_near3(model->parts[2].pivot, -1, 8, 0, 0);
    assert_near3(model->parts[2].high, 2, 2, 2, 0);
    assert_string_equal(model->parts[3].name, "hook.2");
}

TEST(a_mirrored_solid_still_faces_outward) {
    const sp_mesh *box =
        take_text(*state, VRML "Transform { scale -1 2 3 children " BOX " }")->parts->meshes;
    assert_near(enclosed_volume(box), 48, 1e-5);
    assert_int_equal(box->vertex_count, 24);
}

// A square of side 2 with a notch of area 1.5, one metre along +Z, listed clockwise from there.
TEST(a_concave_clockwise_face_keeps_its_area_and_its_side) {
    const sp_model *model =
        take_text(*state, VRML
                  "Shape { geometry IndexedFaceSet { convex FALSE ccw FALSE coordIndex [0 4 3 2 1]"
                  "  coord Coordinate { point [0 0 1, 2 0 1, 2 2 1, 1 0.5 1, 0 2 1] } } }");
    assert_near(enclosed_volume(model->parts->meshes), 2.5 / 3, 1e-6);
}

TEST(materials_give_colour_clearness_and_paint) {
    const sp_part *root =
        take_text(*state, VRML "Shape { geometry Box {} appearance Appearance {"
                               "  material DEF PaintRed Material { diffuseColor 1 0 0.2 } } }"
                               "Shape { geometry Box {} appearance Appearance {"
                               "  material Material { transparency 0.6 } } }")
            ->parts;
    assert_memory_equal(root->meshes[0].vertices->color, ((uint8_t[]){255, 0, 51, 255}), 4);
    assert_memory_equal(root->meshes[1].vertices->color, ((uint8_t[]){204, 204, 204, 102}), 4);
    assert_true(root->meshes[0].vertices->paint && !root->meshes[1].vertices->paint);
    assert_true(root->meshes[1].translucent);
}

TEST(a_grey_texture_shades_the_colour_and_another_replaces_it) {
    const shelf *at = *state;
    shelve(at, "parts/skin.ppm", "P6 1 1 255 abc");
    shelve(at, "parts/cab.wrl", VRML TEXTURED("ImageTexture { url [\"lost.png\" \"Skin.ppm\"] }"));
    const sp_part *root =
        take_text(
            at, VRML TEXTURED(
                    "PixelTexture { image 1 2 1 0x10 0x20 }") "Inline { url \"Parts\\\\Cab.wrl\" }")
            ->parts;
    assert_int_equal(at->warnings->count, 0);
    assert_memory_equal(root->meshes[0].texture->pixels, "\x20\x20\x20\xFF\x10\x10\x10\xFF", 8);
    assert_memory_equal(root->meshes[0].vertices->color, "\xFF\0\0", 3);
    assert_memory_equal(root->meshes[1].texture->pixels, "abc\xFF", 4);
    assert_memory_equal(root->meshes[1].vertices->color, "\xFF\xFF\xFF", 3);
}

TEST(the_finest_level_and_the_chosen_choice_are_kept) {
    const sp_model *model = take_text(
        *state, "\xEF\xBB\xBF" VRML "LOD { center 99 0 0 range 5 level [" BOX " Group {} ] }"
                "Switch { whichChoice -1 choice Shape { geometry Box { size 9 9 9 } } }");
    assert_near3(model->high, 1, 1, 1, 0);
}

TEST(a_bad_inline_is_left_out_with_a_warning) {
    shelve(*state, "cut.wrl", VRML "\nShape { geometry Box { size 1 2 }");
    const sp_model *model =
        take_text(*state, VRML BOX "Inline { url \"cut.wrl\" } Inline { url \"model.wrl\" }"
                                   "Inline { url \"http://site.invalid/a.wrl\" }");
    assert_int_equal(model->parts->meshes->index_count, 36);
    assert_warning(*state, 0, "'cut.wrl' of 'model.WRL': it is damaged (line 3: ");
    assert_warning(*state, 1, "it includes itself");
    assert_warning(*state, 2, "nothing is fetched from the network");
}

TEST(a_mesh_may_use_only_what_it_lists) {
#define FACE "IndexedFaceSet { coord Coordinate { point [0 0 0, 1 0 0, 1 1 0] } coordIndex "
#define GRID "ElevationGrid { xDimension 2 zDimension 2 height "
    enum { SOUND = 3 };
    const char *meshes[] = {FACE "[0 1 2 -1] color Color { color 1 0 0 } colorPerVertex FALSE",
                            FACE "[0 1 2] normal Normal { vector 0 0 1 } normalIndex [0 0 0]",
                            GRID "[0 0 0 1] color Color { color 1 0 0 } colorPerVertex FALSE",
                            FACE "[0 1 3]",
                            FACE "[0 1 -5 2]",
                            FACE "[0 1 2] color Color { color 1 0 0 }",
                            FACE "[0 1 2] normal Normal { vector 0 0 1 } normalIndex [0 0]",
                            GRID "[0 0 0]"};
    const shelf *at = *state;
    for (unsigned i = 0; i < G_N_ELEMENTS(meshes); i++) {
        g_autofree char *name = g_strdup_printf("%u.wrl", i);
        g_autofree char *text = g_strconcat(VRML "Shape { geometry ", meshes[i], " } }", NULL);
        shelve(at, name, text);
        assert_int_equal(sp_library_is_placeholder(at->library, take(at, name, &as_is)),
                         i >= SOUND);
        if (i >= SOUND)
            assert_warning(at, i - SOUND, "than it lists");
    }
}

TEST(a_confined_model_reaches_nothing_outside) {
    shelf *at = *state;
    shelve(at, "outside.wrl",
           VRML "PROTO Big [] { Shape { geometry Sphere { radius 9 } } } Big {}");
    shelve(at, "outside.ppm", "P6 1 1 255 abc");
    shelve(at, "in/a.wrl",
           VRML
           "Inline { url \"../outside.wrl\" }" TEXTURED("ImageTexture { url \"../outside.ppm\" }"));
    shelve(at, "in/b.wrl", VRML "EXTERNPROTO Big [] \"../outside.wrl\" Big {}");
    shelve(at, "in/c.wrl", VRML "File { name \"../outside.wrl\" }");
    assert_near(take(at, "in/a.wrl", &as_is)->high[0], 9, 0.2);
    assert_near(take(at, "in/b.wrl", &as_is)->high[0], 9, 0.2);
    assert_int_equal(at->warnings->count, 0);

    g_autofree char *inside = g_build_filename(at->folder, "in", NULL);
    sp_library_destroy(at->library);
    at->library = sp_library_create((const char *[]){inside, NULL});
    sp_library_confine(at->library);
    assert_near(take(at, "a.wrl", &as_is)->high[0], 1, 0);
    assert_warning(at, 0,
                   "'../outside.wrl' of 'a.wrl': it is not beside the model and in a --models");
    assert_warning(at, 1, "the texture '../outside.ppm'");
    assert_true(sp_library_is_placeholder(at->library, take(at, "b.wrl", &as_is)));
    assert_true(sp_library_is_placeholder(at->library, take(at, "c.wrl", &as_is)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_SHELF(named_nodes_are_parts_that_turn_about_their_centres),
        ON_SHELF(a_mirrored_solid_still_faces_outward),
        ON_SHELF(a_concave_clockwise_face_keeps_its_area_and_its_side),
        ON_SHELF(materials_give_colour_clearness_and_paint),
        ON_SHELF(a_grey_texture_shades_the_colour_and_another_replaces_it),
        ON_SHELF(the_finest_level_and_the_chosen_choice_are_kept),
        ON_SHELF(a_bad_inline_is_left_out_with_a_warning),
        ON_SHELF(a_mesh_may_use_only_what_it_lists),
        ON_SHELF(a_confined_model_reaches_nothing_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

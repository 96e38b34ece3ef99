// Parts named by a pattern or by an IFC GlobalId, judged from the instances that a frame draws.
#include "scene/part_patterns.h"
#include "support/replay.h"
#include "support/shelf.h"

#define BEAM_ID "2O2Fr$t4X7Zf8NOew3FLOH"
#define OTHER_ID "2O2Fr$t4X7Zf8NOew3FL_h"

static const char *const elements[] = {"IfcBeam_A_" BEAM_ID, "IfcBeam_B_" OTHER_ID,
                                       "IfcColumn_A_0000000000000000000001",
                                       "IfcColumn_B_0000000000000000000002", "odd*one"};

// A VRML file, since a VRML name may hold any of these characters. The storey carries the rest.
static replay *house_with(const shelf *at, const char *statements) {
    g_autoptr(GString) model = g_string_new("#VRML V2.0 utf8\nDEF Storey Group { children [\n");
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        g_string_append_printf(model, "DEF %s Shape { geometry Box {} }\n", elements[i]);
    shelve(at, "house.wrl", g_string_append(model, "] }")->str);
    g_autofree char *text = g_strconcat(
        "CLASS House house.wrl; CREATE H House; PLACE H AT (0,0,0);\n", statements, NULL);
    return replay_with((sp_trace_options){.folder = at->folder}, text);
}

static const sp_instance *drawn(const sp_frame *frame, const char *name) {
    for (size_t i = 0; i < frame->instance_count; i++)
        if (strcmp(frame->instances[i].part->name, name) == 0)
            return &frame->instances[i];
    return NULL;
}

// `tenths` has a character for each element: its opacity in tenths, '#' for 1 or '-' for hidden.
static void assert_seen(replay *run, double time, const char *tenths) {
    char seen[G_N_ELEMENTS(elements) + 1] = "";
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++) {
        const sp_instance *instance = drawn(frame_at(run, time), elements[i]);
        seen[i] = "0123456789#-"[instance ? lroundf(10 * instance->opacity) : 11];
    }
    assert_string_equal(seen, tenths);
}

TEST(a_star_stands_for_any_text) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        char pattern[7] = "";
        char name[8] = "";
        for (int i = 0, length = g_rand_int_range(dice, 0, 7); i < length; i++)
            pattern[i] = "ab*"[g_rand_int_range(dice, 0, 3)];
        for (int i = 0, length = g_rand_int_range(dice, 0, 8); i < length; i++)
            name[i] = "ab"[g_rand_int_range(dice, 0, 2)];
        assert_int_equal(sp_pattern_matches(sp_slice_of(pattern), sp_slice_of(name)),
                         g_pattern_match_simple(pattern, name));
    }
}

TEST(the_later_of_a_pattern_and_a_name_wins) {
    g_autoptr(replay) run = house_with(*state, "TIME 1; HIDE H:*; TIME 2; SHOW H:" BEAM_ID ";"
                                               "TIME 3; SHOW H:*_B_*; TIME 4; HIDE H:IfcBeam*;"
                                               "TIME 5; HIDE H:Storey; TIME 6; SHOW H:*;"
                                               "TIME 7; HIDE H:Sto*;");
    assert_int_equal(run->diagnostics.count, 0);
    const char *const seen[] = {"#####", "-----", "#----", "##-#-",
                                "---#-", "-----", "#####", "-----"};
    for (int time = 7; time >= 1; time--)
        assert_seen(run, time, seen[time]);
    assert_int_equal(frame_at(run, 1)->object_count, 1);
}

TEST(each_match_fades_from_its_own_opacity_and_only_once) {
    g_autoptr(replay) run =
        house_with(*state, "TIME 0; OPACITY H:* 0.2; TIME 1;"
                           "OPACITY H:IfcBeam* 0.6; TIME 2; OPACITY H:*_A_* 1 4;"
                           "TIME 3; LABEL H:" BEAM_ID " named; TIME 9;");
    assert_seen(run, 0, "22222");
    assert_seen(run, 1, "66222");
    assert_seen(run, 4, "86622");
    assert_seen(run, 6, "#6#22");
}

TEST(a_pattern_fades_nested_parts_alike) {
    g_autoptr(replay) run = replay_of("CLASS E excavator; CREATE E E; PLACE E AT (0,0,0);"
                                      "OPACITY E:b* 0.5; COLOR E:s* red; COLOR E:bu* blue;");
    const sp_frame *frame = frame_at(run, 0);
    assert_near(drawn(frame, "cab")->opacity, 1, 0);
    assert_near(drawn(frame, "bucket")->opacity, 0.5, 0);
    assert_near(drawn(frame, "boom")->paint[3], 0, 0);
    assert_near3(drawn(frame, "stick")->paint, 1, 0, 0, 0);
    assert_near3(drawn(frame, "bucket")->paint, 0, 0, 1, 0);
}

TEST(a_global_id_is_the_same_part_as_the_full_name) {
    g_autoptr(replay) run =
        house_with(*state, "DEFINE Raise d { SLIDE H:" BEAM_ID " (0,$d,0) $d; }\n"
                           "TIME 0; Raise 2; AFTER 4 HIDE H:" BEAM_ID ";"
                           "TIME 1; PAUSE H:IfcBeam_A_" BEAM_ID "; HIDE H:odd*one; TIME 9;");
    assert_int_equal(run->diagnostics.count, 0);
    assert_near(object_at(run, 9, "H:IfcBeam_A_" BEAM_ID)->position[1], 1, 1e-9);
    assert_seen(run, 9, "####-");
}

TEST(a_name_that_fits_nothing_is_an_error) {
    const char *const cases[][2] = {
        {"HIDE H:ifcbeam*;", "no part of 'H' matches 'ifcbeam*'"},
        {"SLIDE H:IfcBeam* (0,1,0) 1;", "only HIDE, SHOW, COLOR and OPACITY"},
        {"HIDE H:2o2Fr$t4X7Zf8NOew3FLOH;", "did you mean '" BEAM_ID "'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = house_with(*state, cases[i][0]);
        assert_one_diagnostic(run, SP_CODE_UNKNOWN_NAME, 2, cases[i][1]);
        assert_seen(run, 0, "#####");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_star_stands_for_any_text),
        ON_SHELF(the_later_of_a_pattern_and_a_name_wins),
        ON_SHELF(each_match_fades_from_its_own_opacity_and_only_once),
        cmocka_unit_test(a_pattern_fades_nested_parts_alike),
        ON_SHELF(a_global_id_is_the_same_part_as_the_full_name),
        ON_SHELF(a_name_that_fits_nothing_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

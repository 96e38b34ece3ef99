// The home and plan views, checked against the vertices and road edges that frames really hold.
#include "engine/inspect.h"
#include "support/replay.h"
#include "ui/auto_camera.h"
#include "ui/overlay.h"

#define CLASSES "CLASS Truck dump-truck; CLASS Crane tower-crane; CLASS Box box SIZE (8,5,6);\n"
#define SURVEY "PATH P (500000,0,-4000000) (500090,0,-4000020); SET PATH P WIDTH 8;\n"
#define LOOP                                                                                       \
    "PATH P (0,0,0) (55,0,-4) (70,0,8) (45,0,24) (-50,0,20) (-36,0,0) SMOOTH;"                     \
    "SET PATH P WIDTH 9; CREATE T Truck; PLACE T ON P;\n"

static const sp_size usual = {1280, 720};

typedef struct span {
    double left, top, right, bottom;
} span;

static void take_in(span *seen, const sp_view *view, sp_size size, sp_vec3 point) {
    double x = 0;
    double y = 0;
    assert_true(sp_view_project(view, size, point, &x, &y));
    *seen = (span){fmin(seen->left, x), fmin(seen->top, y), fmax(seen->right, x),
                   fmax(seen->bottom, y)};
}

static void take_in_mesh(span *seen, const sp_view *view, sp_size size, const sp_instance *instance,
                         const sp_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        double at[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = instance->position[axis];
            for (int along = 0; along < 3; along++)
                at[axis] += mesh->vertices[i].position[along] * instance->axes[along][axis];
        }
        take_in(seen, view, size, sp_vec3_load(at));
    }
}

static span span_of(const sp_frame *frame, const sp_view *view, sp_size size) {
    span seen = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const sp_instance *each = frame->instances;
         each < frame->instances + frame->instance_count; each++)
        for (size_t i = 0; i < each->part->mesh_count; i++)
            take_in_mesh(&seen, view, size, each, &each->part->meshes[i]);
    for (const sp_road *road = frame->roads; road < frame->roads + frame->road_count; road++)
        for (size_t i = 0; i < 4 * (road->point_count - 1); i++) {
            const sp_vec3 from = sp_vec3_load(road->points[i / 4]);
            const sp_vec3 to = sp_vec3_load(road->points[i / 4 + 1]);
            const sp_vec3 side = sp_normalize((sp_vec3){from.z - to.z, 0, to.x - from.x});
            take_in(&seen, view, size,
                    sp_add(i & 1 ? from : to, sp_times(side, road->width * (i & 2 ? 0.5 : -0.5))));
        }
    return seen;
}

static sp_view view_of(replay *run, const char *name, sp_size size) {
    return sp_auto_camera_view(run->trace, frame_at(run, 9), &(sp_framing){.view = name}, size);
}

// The greater of the shares of a clearing's width and height that the site reaches out to.
static double share_of(span seen, sp_safe_area room, sp_size size) {
    const double across = 2 * fmax(size.width / 2.0 - seen.left, seen.right - size.width / 2.0);
    const double up = 2 * fmax(size.height / 2.0 - seen.top, seen.bottom - size.height / 2.0);
    return room.height > 0 ? fmax(across / room.width, up / room.height) : INFINITY;
}

// `slack` allows for the corners of a part's bounds that the part does not fill.
static void assert_framed(const char *text, double slack) {
    static const sp_size sizes[] = {{1280, 720}, {720, 1280}, {3840, 1080}, {320, 180}};
    g_autoptr(replay) run = replay_of(text);
    const sp_site_summary opening = sp_trace_site_summary(run->trace);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
        const sp_size size = sizes[i / 2];
        const sp_view view = view_of(run, i % 2 ? "plan" : "home", size);
        const span seen = span_of(frame_at(run, 9), &view, size);
        const sp_safe_areas rooms = sp_safe_areas_of(&opening, size);
        const double share =
            fmin(share_of(seen, rooms.between, size), share_of(seen, rooms.below, size));
        assert_near(share, 1.005 - slack, slack);
        assert_near((seen.left + seen.right) / size.width, 1, slack);
        assert_near((seen.top + seen.bottom) / size.height, 1, slack);
    }
}

TEST(the_site_is_centred_and_fills_the_clear_part_of_the_picture) {
    assert_framed(CLASSES "CREATE B Box; PLACE B AT (3,0,4); TIME 9;", 0.01);
    assert_framed(CLASSES "CREATE C Crane; PLACE C AT (0,0,0); TIME 9;", 0.06);
    assert_framed(CLASSES LOOP "TIME 9;", 0.01);
    assert_framed(CLASSES LOOP "STATE T idle; STAT Loads 1; CAPTION \"Hauling\"; TIME 9;", 0.01);
    assert_framed("PATH P (0,0,0) (9000,40,300) (20000,0,0); SET PATH P WIDTH 9; TIME 9;", 0.01);
}

TEST(scattered_towers_are_all_in_the_picture) {
    g_autoptr(GRand) random = g_rand_new_with_seed(13);
    for (int site = 0; site < 20; site++) {
        g_autoptr(GString) text = g_string_new(CLASSES);
        for (int i = 0; i < 3 + 5 * site; i++)
            g_string_append_printf(
                text, "CREATE B%d Box; PLACE B%d AT (%d,%d,%d); ROTATE B%d HOR %d 0;\n", i, i,
                g_rand_int_range(random, 0, 40 + 30 * site), g_rand_int_range(random, 0, 50),
                g_rand_int_range(random, 0, 200), i, g_rand_int_range(random, 0, 90));
        assert_framed(g_string_append(text, "TIME 9;")->str, 0.01);
    }
}

// What each covers in the window or in a still, whichever is more.
TEST(the_site_is_clear_of_the_bars_the_cards_and_the_caption) {
    static const char *const stories[] = {"", "STAT Loads 1;", "CAPTION \"Hauling\";",
                                          "STATE T a; STATE T b; STATE T c; STATE T d;"};
    static const span covered[] = {
        {0, 634, 1280, 720}, {1046, 0, 1280, 116}, {400, 585, 880, 720}, {0, 0, 234, 208}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(stories); i++) {
        g_autofree char *text = g_strconcat(CLASSES LOOP, stories[i / 2], "TIME 9;", NULL);
        g_autoptr(replay) run = replay_of(text);
        const sp_view view = view_of(run, i % 2 ? "plan" : "home", usual);
        const span seen = span_of(frame_at(run, 9), &view, usual);
        const span card = covered[i / 2];
        assert_true(seen.top > 38 + 27); // the toolbar and a label
        assert_true(seen.right < card.left || seen.left > card.right || seen.bottom < card.top ||
                    seen.top > card.bottom);
    }
}

TEST(what_is_never_seen_or_is_parked_far_away_is_left_out) {
    static const char *const extras[] = {
        "PLACE T AT (0,0,0); PLACE T ON P;",
        "PLACE T AT (900,0,0); MOVE T P 5;",
        "PLACE T AT (0,0,0); TIME 2; PLACE T ON P;",
        "PLACE T AT (0,0,0); CREATE L Box; ATTACH L T (9,0,0); TIME 2; DESTROY L; PLACE T ON P;",
        "PLACE T AT (0,0,0); SLIDE T (500040,0,-4000010) 1;",
        "PLACE T AT (700,0,0); HIDE T;",
        "PLACE T AT (700,0,0); DESTROY T;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(extras); i++) {
        g_autofree char *text =
            g_strconcat(CLASSES SURVEY "TIME 0; CREATE T Truck;", extras[i], "TIME 9;", NULL);
        assert_framed(text, 0.1); // a truck that travels is at one end only
    }
}

TEST(the_anchor_is_on_the_site) {
    g_autoptr(replay) run = replay_of(CLASSES "CREATE T Truck; PLACE T AT (0,0,0); TIME 0; TIME 1;"
                                              "PLACE T AT (500000,0,-4000000);");
    assert_near(sp_distance(sp_trace_site_summary(run->trace).anchor, (sp_vec3){5e5, 0, -4e6}), 0,
                10);
}

TEST(the_origin_counts_when_it_is_part_of_the_site) {
    assert_framed(CLASSES "CREATE C Crane; PLACE C AT (0,0,0); CREATE B Box;"
                          "PLACE B AT (400,0,0); TIME 9;",
                  0.06);
    g_autoptr(replay) run =
        replay_of(CLASSES "CREATE B Box; PLACE B AT (0,0,0); SLIDE B (3000,0,0) 5;");
    assert_near(sp_trace_progress(run->trace).low[0], -4, 1e-6);
    assert_near(sp_trace_progress(run->trace).high[0], 3004, 1e-6);
}

TEST(a_pit_is_framed_by_its_rim_and_its_floor) {
    g_autoptr(replay) run = replay_of("PATH P (0,-30,0) (200,-30,0); SET PATH P WIDTH 20;"
                                      "TERRAIN FROMPATHS LEVEL 0; TIME 9;");
    const sp_terrain *terrain = frame_at(run, 9)->terrain;
    const sp_outline site = sp_trace_site_summary(run->trace).outline;
    for (const sp_vec3 *point = site.points; point < site.points + site.count; point++)
        assert_near(point->y, sp_terrain_height(terrain, point->x, point->z), 0.5);
    assert_true(site.low.y <= -30 && site.high.y > -0.5 && site.high.x > 230);
}

TEST(a_load_counts_once_its_carrier_is_shown) {
    assert_framed(CLASSES "TIME 0; CREATE A Box; CREATE B Box; ATTACH B A (40,0,0); TIME 1;"
                          "PLACE A AT (5,0,5); TIME 9;",
                  0.01);
}

TEST(a_jib_stays_in_the_picture_while_it_slews) {
    g_autoptr(replay) run = replay_of(
        CLASSES "TIME 0; CREATE C Crane; PLACE C AT (0,0,0); ROTATE C HOR 360 9; TIME 9;");
    const sp_view view = view_of(run, "home", usual);
    for (int i = 0; i < 36; i++) {
        const span seen = span_of(frame_at(run, i / 4.0), &view, usual);
        assert_true(seen.left > 0 && seen.right < usual.width && seen.top > 38);
    }
}

TEST(the_view_depends_on_the_opening_text_and_not_on_how_it_came) {
    for (int moves = 50; moves < 20000; moves *= 300) {
        g_autoptr(GString) text = g_string_new(CLASSES SURVEY "CREATE T Truck;\n");
        for (int i = 0; i < moves; i++)
            g_string_append_printf(text, "TIME %d; PLACE T AT (0,0,9); PLACE T AT (%d,0,-4e6);\n",
                                   i, 500000 + i);
        g_autoptr(replay) whole = replay_of(text->str);
        g_autoptr(replay) piped = replay_open((sp_trace_options){0});
        for (size_t at = 0, piece = text->len / 40; at < text->len; at += piece) {
            sp_trace_feed(piped->trace, text->str + at, MIN(piece, text->len - at));
            sp_trace_site_summary(piped->trace);
        }
        sp_trace_finish(piped->trace);
        const sp_view views[] = {view_of(whole, NULL, usual), view_of(piped, NULL, usual)};
        assert_true(sp_vec3_equal(views[0].eye, views[1].eye));
        assert_near(sp_trace_progress(piped->trace).high[0], 500000 + CLAMP(moves, 90, 6665), 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_site_is_centred_and_fills_the_clear_part_of_the_picture),
        cmocka_unit_test(scattered_towers_are_all_in_the_picture),
        cmocka_unit_test(the_site_is_clear_of_the_bars_the_cards_and_the_caption),
        cmocka_unit_test(what_is_never_seen_or_is_parked_far_away_is_left_out),
        cmocka_unit_test(the_anchor_is_on_the_site),
        cmocka_unit_test(the_origin_counts_when_it_is_part_of_the_site),
        cmocka_unit_test(a_pit_is_framed_by_its_rim_and_its_floor),
        cmocka_unit_test(a_load_counts_once_its_carrier_is_shown),
        cmocka_unit_test(a_jib_stays_in_the_picture_while_it_slews),
        cmocka_unit_test(the_view_depends_on_the_opening_text_and_not_on_how_it_came),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

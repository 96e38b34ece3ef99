// Badges, signs and small vehicles on a large site, through the real overlay.
#include "render/mesh_info.h"
#include "siteplay/stations.h"
#include "support/replay.h"
#include "support/studio.h"
#include "ui/auto_camera.h"
#include "ui/axis.h"
#include "ui/names.h"

#include <string.h>

enum { TRUCKS = 71, FRAMES = 450 };

static const sp_size picture = {1280, 720};
static const double frame_seconds = 240 / 30.0;

static sp_canvas *canvas; // made on first use in each test

static sp_label_rects labels_of(replay *run, const sp_frame *frame, sp_view view) {
    const sp_render_params params = {.view = view, .size = picture, .selected = SP_NO_ID};
    sp_label_rects placed;
    canvas = canvas ? canvas : sp_canvas_create();
    do {
        sp_canvas_begin(canvas, picture, 1, &(sp_controls){0});
        sp_overlay_draw(
            canvas, &(sp_overlay){run->trace, frame, &params, SP_OVERLAY_LABELS, canvas->bounds},
            &placed);
    } while (!sp_canvas_end(canvas));
    return placed;
}

static sp_point seen_at(sp_view view, sp_vec3 point) {
    double x = 0;
    double y = 0;
    assert_true(sp_view_project(&view, picture, point, &x, &y));
    return (sp_point){(float)x, (float)y};
}

static sp_view from_afar(double distance) {
    return sp_look_at((sp_vec3){0, 0.6 * distance, 0.8 * distance}, (sp_vec3){0});
}

// One shovel that loads a truck every 2 minutes, and a round trip of 40 minutes: 51 trucks wait.
static replay *mine(double length, int trucks) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "CLASS Truck dump-truck; CLASS Ex excavator; SET CLASS Truck FORECLEARANCE 3;"
                    "PATH Loop (0,0,0) (%g,0,0) (%g,0,20) (0,0,20); QUEUE Line (-12,0,0) (-40,0,9);"
                    "TIME 0; CREATE S Ex; PLACE S AT (0,0,-9); LABEL S Shovel; STATE S digging;",
                    length, length);
    for (int i = 0; i < trucks; i++)
        g_string_append_printf(text,
                               "CREATE T%d Truck; LABEL T%d T%d; STATE T%d waiting;"
                               "JOIN T%d Line 0;",
                               i, i, i, i, i);
    const int away = MIN(20, trucks - 5);
    for (int load = 0; load < 70; load++) {
        const int leaving = load % trucks;
        const int back = (load - away) % trucks;
        g_string_append_printf(text, "TIME %d; STATE T%d hauling; MOVE T%d Loop %d;", 120 * load,
                               leaving, leaving, 120 * away);
        if (load >= away)
            g_string_append_printf(text, "STATE T%d waiting; JOIN T%d Line;", back, back);
    }
    return replay_of(text->str);
}

static int index_of(const sp_label_rects *placed, sp_id object, const char *node) {
    for (size_t i = 0; i < placed->count; i++)
        if (placed->subjects[i].object == object && g_strcmp0(placed->subjects[i].node, node) == 0)
            return (int)i;
    return -1;
}

TEST(a_queue_on_a_mine_has_one_badge_with_its_count) {
    g_autoptr(replay) run = mine(5000, TRUCKS);
    const sp_label_rects placed = labels_of(run, frame_at(run, 3660), from_afar(12000));
    assert_int_equal(placed.count, 2);
    assert_int_equal(placed.subjects[index_of(&placed, SP_NO_ID, NULL)].count, 51);
    assert_true(index_of(&placed, object_at(run, 3660, "S")->id, NULL) >= 0);
}

typedef struct steadiness {
    int badges; // summed over the frames
    int blinks; // a badge came or went
    int leaps;  // a badge moved by half its height or more, against its object or the picture
} steadiness;

static sp_point offset_of(const sp_label_rects *placed, size_t i, const sp_frame *frame,
                          sp_view view) {
    const sp_object *object = sp_frame_object(frame, placed->subjects[i].object);
    const sp_point anchor = object ? seen_at(view, sp_vec3_load(object->position)) : (sp_point){0};
    return (sp_point){sp_middle(placed->rects[i]).x - anchor.x,
                      sp_bottom(placed->rects[i]) - anchor.y};
}

// An hour at 240 times real time.
static steadiness steadiness_of(replay *run, sp_view view) {
    steadiness found = {0};
    sp_label_rects last = {0};
    sp_point offsets[2][SP_MOST_LABELS] = {0};
    for (int number = 0; number < FRAMES; number++) {
        const sp_frame *frame = frame_at(run, 3000 + number * frame_seconds);
        const sp_label_rects placed = labels_of(run, frame, view);
        int kept = 0;
        for (size_t i = 0; i < placed.count; i++) {
            const sp_point now = offsets[number % 2][i] = offset_of(&placed, i, frame, view);
            const int before = index_of(&last, placed.subjects[i].object, placed.subjects[i].node);
            const sp_point was = before >= 0 ? offsets[1 - number % 2][before] : now;
            kept += before >= 0;
            found.leaps += hypotf(now.x - was.x, now.y - was.y) >= 10;
        }
        found.badges += (int)placed.count;
        found.blinks += number > 0 ? (int)(placed.count + last.count) - 2 * kept : 0;
        last = placed;
    }
    print_message("%d badges, %d blinks, %d leaps\n", found.badges, found.blinks, found.leaps);
    return found;
}

TEST(on_a_busy_mine_no_badge_leaps_or_blinks_at_240_times_real_time) {
    g_autoptr(replay) run = mine(5000, TRUCKS);
    const steadiness found = steadiness_of(run, from_afar(12000));
    assert_int_equal(found.badges, 2 * FRAMES);
    assert_int_equal(found.blinks + found.leaps, 0);
}

// The same mine, on stations.
TEST(a_sign_alone_counts_a_stations_queue_and_never_leaps) {
    g_autoptr(GString) text = g_string_new(
        "CLASS Truck haul-truck; NODE Pit (0,0,0); NODE Dump (5000,0,0); ROAD Pit Dump;"
        "STATION Pit LOAD; STATION Dump TIP; TIME 0;");
    for (int i = 0; i < TRUCKS; i++)
        g_string_append_printf(text, "CREATE T%d Truck; GO T%d Pit 0;", i, i);
    for (int load = 0; load < 70; load++)
        g_string_append_printf(text,
                               "TIME %d; SERVE T%d Pit 120; AFTER 120 GO T%d Dump 1100;"
                               "AFTER 1220 SERVE T%d Dump 80; AFTER 1300 GO T%d Pit 1100;",
                               120 * load, load, load, load, load);
    g_autoptr(replay) run = replay_of(text->str);
    const sp_label_rects placed = labels_of(run, frame_at(run, 3660), from_afar(12000));
    assert_string_equal(placed.subjects[0].node, "Pit");
    assert_int_equal(placed.subjects[0].count, 51);
    const steadiness found = steadiness_of(run, from_afar(12000));
    assert_int_equal(found.badges, 2 * FRAMES);
    assert_int_equal(found.blinks + found.leaps, 0);
}

TEST(the_badges_of_a_few_trucks_that_pass_each_other_keep_their_places) {
    g_autoptr(replay) run = mine(2000, 10);
    const steadiness found = steadiness_of(run, from_afar(4000));
    assert_true(found.badges > 4 * FRAMES);
    assert_int_equal(found.leaps, 0);
}

TEST(badges_are_the_same_whatever_frames_came_before) {
    g_autoptr(replay) played = mine(2000, 10);
    g_autoptr(replay) sought = mine(2000, 10);
    const sp_view view = from_afar(4000);
    for (int time = 4000; time > 3000; time -= 100)
        labels_of(played, frame_at(played, time), view);
    const sp_label_rects one = labels_of(played, frame_at(played, 3000), view);
    const sp_label_rects other = labels_of(sought, frame_at(sought, 3000), view);
    assert_int_equal(one.count, other.count);
    assert_memory_equal(one.rects, other.rects, one.count * sizeof(sp_rect));
}

static void assert_clear_of(const sp_label_rects *placed, const sp_frame *frame, sp_view view) {
    for (const sp_instance *at = frame->instances; at < frame->instances + frame->instance_count;
         at++)
        for (const sp_mesh *mesh = at->part->meshes; mesh < at->part->meshes + at->part->mesh_count;
             mesh++)
            for (size_t i = 0; i < mesh->vertex_count; i += 7) {
                sp_vec3 point = sp_vec3_load(at->position);
                for (int axis = 0; axis < 3; axis++)
                    point = sp_add(point, sp_times(sp_vec3_widen(at->axes[axis]),
                                                   mesh->vertices[i].position[axis]));
                assert_false(sp_contains(placed->rects[0], seen_at(view, point)));
            }
}

TEST(a_badge_covers_neither_its_object_nor_its_crowd_from_any_side) {
    static const char *const sites[] = {
        "CLASS K excavator; CREATE A K; PLACE A AT (0,0,0); STATE A busy; ROTATE A HOR 360 12;",
        "CLASS K dump-truck; QUEUE Q (0,0,0) (-9,0,0); CREATE A K; CREATE B K; CREATE C K;"
        "JOIN A Q 0; JOIN B Q 0; JOIN C Q 0; STATE A waiting; STATE B waiting; STATE C waiting;"};
    for (size_t site = 0; site < SP_COUNT_OF(sites); site++) {
        g_autoptr(replay) run = replay_of(sites[site]);
        for (int i = 0; i < 24; i++) {
            sp_view view =
                sp_look_at((sp_vec3){190 * cos(i), 5 + 12 * i, 190 * sin(i)}, (sp_vec3){0});
            view.plan = i % 4 == 3;
            const sp_frame *frame = frame_at(run, i / 2.0);
            const sp_label_rects placed = labels_of(run, frame, view);
            assert_int_equal(placed.count, 1);
            assert_clear_of(&placed, frame, view);
        }
    }
}

TEST(ten_thousand_objects_make_one_badge_for_each_state) {
    g_autoptr(GString) text = g_string_new("CLASS K box;");
    for (int i = 0; i < 10000; i++)
        g_string_append_printf(text, "CREATE B%d K; PLACE B%d AT (%d,0,%d); STATE B%d %s;", i, i,
                               i % 100 * 2 - 100, i / 100 * 2 - 100, i, i % 2 ? "idle" : "busy");
    g_autoptr(replay) run = replay_of(text->str);
    const sp_label_rects placed = labels_of(run, frame_at(run, 0), from_afar(1000));
    assert_int_equal(placed.count, 2);
    assert_int_equal(placed.subjects[0].count, 5000);
    assert_int_equal(placed.subjects[1].count, 5000);
    const sp_view filled = sp_look_at((sp_vec3){0, 200, 20}, (sp_vec3){0});
    const sp_label_rects near = labels_of(run, frame_at(run, 0), filled);
    assert_true(near.count >= 2 && near.subjects[0].count > 1000 && near.subjects[1].count > 1000);
}

static sp_node station(const char *name, double x, size_t waiting) {
    return (sp_node){.name = name,
                     .placed = true,
                     .position = {x, 0, 0},
                     .sign = {x, 0, 0},
                     .kind = SP_STATION_LOAD,
                     .servers = 1,
                     .waiting = waiting};
}

static sp_label_rects signs_of(const sp_node *nodes, size_t count) {
    g_autoptr(replay) run = replay_of("");
    const sp_frame frame = {.nodes = nodes, .node_count = count, .caption = ""};
    return labels_of(run, &frame, from_afar(12000));
}

TEST(a_sign_grows_with_its_queue_and_stays_where_it_is) {
    static const size_t queues[] = {0, 2, 23};
    sp_rect last = {0};
    for (size_t i = 0; i < SP_COUNT_OF(queues); i++) {
        const sp_node node = station("Pit", 0, queues[i]);
        const sp_rect rect = signs_of(&node, 1).rects[0];
        assert_true(rect.width > last.width && rect.height > last.height);
        assert_near(sp_middle(rect).x, 640, 1);
        assert_true(i == 0 || sp_bottom(rect) == sp_bottom(last));
        last = rect;
    }
}

TEST(the_longest_queue_has_a_sign_however_many_nodes_crowd_it) {
    sp_node nodes[300];
    for (size_t i = 0; i < SP_COUNT_OF(nodes); i++)
        nodes[i] = station(i == 250 ? "Worst" : "Other", (double)i, i == 250 ? 51 : i % 5);
    const sp_label_rects placed = signs_of(nodes, SP_COUNT_OF(nodes));
    assert_string_equal(placed.subjects[0].node, "Worst");
    assert_int_equal(placed.subjects[0].count, 51);
    for (size_t i = 0; i < placed.count; i++)
        for (size_t j = 0; j < i; j++)
            assert_false(sp_overlap(placed.rects[i], placed.rects[j]));
}

static int red_pixels(studio *set, const char *statements, double distance) {
    SP_AUTOFREE char *text = g_strconcat("STATECOLOR stuck red;", statements, NULL);
    g_autoptr(replay) run = replay_of(text);
    studio_reset(set, from_afar(distance).eye, (sp_vec3){0});
    set->frame = *frame_at(run, 1);
    const photo shot = studio_shoot(set);
    return count_red(&shot);
}

static void a_far_vehicle_shows_in_its_states_colour_and_a_near_one_in_its_own(void **state) {
    const char *truck =
        "CLASS K dump-truck COLOR blue; CREATE A K; PLACE A AT (0,0,0); STATE A stuck;";
    SP_AUTOFREE char *true_size = g_strconcat(truck, "SET CLASS K MINPIXELS 0;", NULL);
    assert_true(red_pixels(*state, truck, 12000) > 0);
    assert_int_equal(red_pixels(*state, truck, 40), 0);
    assert_int_equal(red_pixels(*state, true_size, 12000), 0);
}

TEST(vehicles_and_machines_are_magnified_and_scenery_is_not) {
    g_autoptr(replay) run = replay_of(
        "CLASS T dump-truck; CLASS E mining-shovel; CLASS B box; TIME 0; CREATE T T; CREATE E E;"
        "CREATE Cart B; CREATE Wall B; PLACE T AT (0,0,0); PLACE E AT (20,0,0);"
        "PLACE Cart AT (40,0,0); PLACE Wall AT (60,0,0); STATE Cart busy; STATE Wall curing;"
        "SLIDE Cart (0,0,9) 2; TIME 5;");
    const sp_frame *frame = frame_at(run, 4);
    assert_int_equal(frame->magnifier_count, 3);
    for (size_t i = 0; i < frame->magnifier_count; i++)
        assert_string_not_equal(sp_frame_object(frame, frame->magnifiers[i].object)->name, "Wall");
}

TEST(a_long_name_keeps_both_its_ends) {
    g_autoptr(replay) run = replay_of("");
    labels_of(run, frame_at(run, 0), from_afar(10));
    const char *name = "NorthPitMine-LoadSite-Grúa-Shovel-12";
    for (int width = 70; width < 400; width += 9) {
        SP_AUTOFREE char *text = sp_shortened_name(canvas, SP_FACE_SMALL, (float)width, name);
        assert_true(g_utf8_validate(text, -1, NULL));
        assert_true(g_str_has_prefix(text, "Nor") && g_str_has_suffix(text, "-12"));
        assert_true(sp_text_width(canvas, SP_FACE_SMALL, text) <= width + 1);
        assert_true((strcmp(text, name) == 0) != (strstr(text, "…") != NULL));
    }
}

TEST(a_value_axis_has_round_ticks_that_span_the_values_and_zero) {
    const sp_value_axis hauled = sp_value_axis_for(120, 15660, 0, 4);
    assert_true(hauled.step == 5000 && hauled.first == 0 && hauled.last == 4);
    assert_string_equal(sp_value_axis_label(hauled, 3).text, "15k");
    assert_near(sp_value_axis_for(0, 1, 1, 6).step, 1, 0); // no half a truck
    for (int power = -320; power <= 310; power += 7)
        for (int intervals = 0; intervals < 7; intervals++) {
            const double size = pow(10, power);
            const sp_value_axis axis = sp_value_axis_for(-0.3 * size, 0.77 * size, 0, intervals);
            assert_in_range(axis.last - axis.first, 1, MAX(intervals, 2));
            assert_true(abs(power) >= 300 || (axis.first * axis.step <= -0.2999 * size &&
                                              axis.last * axis.step >= 0.7699 * size));
        }
}

static int close_canvas(SP_UNUSED void **state) {
    sp_dispose(&canvas, sp_canvas_destroy);
    return 0;
}

#define WITH_CANVAS(test) cmocka_unit_test_teardown(test, close_canvas)

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(a_far_vehicle_shows_in_its_states_colour_and_a_near_one_in_its_own),
        cmocka_unit_test(vehicles_and_machines_are_magnified_and_scenery_is_not),
        cmocka_unit_test(a_value_axis_has_round_ticks_that_span_the_values_and_zero),
        WITH_CANVAS(a_queue_on_a_mine_has_one_badge_with_its_count),
        WITH_CANVAS(on_a_busy_mine_no_badge_leaps_or_blinks_at_240_times_real_time),
        WITH_CANVAS(a_sign_alone_counts_a_stations_queue_and_never_leaps),
        WITH_CANVAS(the_badges_of_a_few_trucks_that_pass_each_other_keep_their_places),
        WITH_CANVAS(badges_are_the_same_whatever_frames_came_before),
        WITH_CANVAS(a_badge_covers_neither_its_object_nor_its_crowd_from_any_side),
        WITH_CANVAS(ten_thousand_objects_make_one_badge_for_each_state),
        WITH_CANVAS(a_sign_grows_with_its_queue_and_stays_where_it_is),
        WITH_CANVAS(the_longest_queue_has_a_sign_however_many_nodes_crowd_it),
        WITH_CANVAS(a_long_name_keeps_both_its_ends),
    };
    return studio_run_at(SP_QUALITY_LOW, tests, SP_COUNT_OF(tests));
}

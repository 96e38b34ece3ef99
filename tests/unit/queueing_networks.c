// Seeded queueing networks, simulated here and played as roads and stations.
#include "engine/trace_state.h"
#include "scene/pose.h"
#include "siteplay/deposit.h"
#include "siteplay/stations.h"
#include "support/replay.h"

enum { MOST_NODES = 8, MOST_CUSTOMERS = 40, LOOKS = 12 };

#define MINUTE 60.0
#define RUN_LENGTH 45.0 // minutes

typedef struct model_node {
    const char *kind; // NULL for a node with no station
    int servers, busy, served, begun;
    double waited, worked;
    GQueue line;
} model_node;

typedef enum next_step { ARRIVES, IS_DONE, LEAVES, NOTHING } next_step;

typedef struct customer {
    int number, node;
    next_step step;
    double due, since;
    bool has_load;
} customer;

typedef struct network {
    GRand *dice;
    GString *text;
    bool rounds; // the trace has two decimals, though the model does not
    int node_count, customer_count;
    model_node nodes[MOST_NODES];
    customer customers[MOST_CUSTOMERS];
    double now, loaded;
} network;

static int roll(network *model, int sides) {
    return g_rand_int_range(model->dice, 0, sides);
}

// Mostly exponential, and sometimes a whole minute or no time, so that events tie.
static double duration(network *model, double mean) {
    const double drawn = 0.4 - mean * log(1 - g_rand_double(model->dice));
    const int kind = roll(model, 12);
    return kind == 0 ? 0 : kind < 3 ? 1 : model->rounds ? drawn : round(100 * drawn) / 100;
}

static void write_road(network *model, int from, int to, bool one_way) {
    g_string_append_printf(model->text, "ROAD N%d N%d%s", from, to, one_way ? " ONEWAY" : "");
    if (roll(model, 2))
        g_string_append_printf(model->text, " LENGTH %d", 30 + roll(model, 900));
    g_string_append(model->text, ";\n");
}

static void write_node(network *model, int number, bool on_foot) {
    static const char *const kinds[] = {"",
                                        NULL,
                                        "LOAD",
                                        "LOAD CLASS Shovel",
                                        "TIP",
                                        "TIP HEAP",
                                        "LOAD CLASS Loader",
                                        "LOAD FROM Cut",
                                        "LOAD FROM Trench",
                                        "TIP INTO Fill"};
    model_node *node = &model->nodes[number];
    *node = (model_node){.kind = kinds[roll(model, on_foot ? 2 : G_N_ELEMENTS(kinds))],
                         .servers = 1 + roll(model, 3)};
    g_string_append_printf(model->text, "NODE N%d", number);
    if (roll(model, 3) == 0)
        g_string_append_printf(model->text, " (%d,0,%d)", roll(model, 600), roll(model, 600));
    g_string_append(model->text, ";\n");
    if (node->kind)
        g_string_append_printf(model->text, "STATION N%d %s SERVERS %d;\n", number, node->kind,
                               node->servers);
}

// A one-way ring with chords, a tree, a full matrix, or no roads.
static void write_site(network *model, bool on_foot) {
    const int shape = roll(model, 4);
    for (int i = 0; i < model->node_count; i++)
        write_node(model, i, on_foot);
    for (int i = 0; i < model->node_count; i++) {
        if (shape == 0)
            write_road(model, i, (i + 1) % model->node_count, true);
        for (int j = 0; j < i && shape == 2; j++)
            write_road(model, j, i, false);
        if (i > 0 && (shape == 1 || (shape == 0 && roll(model, 3) == 0)))
            write_road(model, roll(model, i), i, false);
    }
}

// A truck that nothing has loaded is not sent to tip.
static int destination(network *model, const customer *one) {
    for (int tries = 0; tries < 50; tries++) {
        const int node = roll(model, model->node_count);
        if (one->has_load || !g_str_has_prefix(model->nodes[node].kind ?: "", "TIP"))
            return node;
    }
    return -1;
}

static void send(network *model, customer *one, double trip) {
    const int node = destination(model, one);
    one->step = node < 0 ? NOTHING : ARRIVES;
    one->node = node;
    one->due = model->now + trip;
    if (node >= 0)
        g_string_append_printf(model->text, "GO C%d N%d %.2f;\n", one->number, node, trip);
}

// Any who waits may be next.
static void serve_line(network *model, int number) {
    model_node *node = &model->nodes[number];
    for (; node->busy < node->servers && node->line.length > 0; node->busy++, node->begun++) {
        customer *one = g_queue_pop_nth(&node->line, (guint)roll(model, (int)node->line.length));
        const double service = duration(model, 2);
        const bool loads = g_str_has_prefix(node->kind, "LOAD");
        g_string_append_printf(model->text, "SERVE C%d N%d %.2f%s;\n", one->number, number, service,
                               loads ? " VOLUME 3" : "");
        node->waited += model->now - one->since;
        node->worked += fmin(service, RUN_LENGTH - model->now);
        one->has_load |= loads;
        one->step = IS_DONE;
        one->due = model->now + service;
    }
}

static void take_step(network *model, customer *one) {
    const int number = one->node;
    model_node *node = &model->nodes[number];
    if (one->step == LEAVES) {
        send(model, one, duration(model, 1.5));
        return;
    }
    if (one->step == ARRIVES && node->kind) {
        one->step = NOTHING;
        one->since = model->now;
        g_queue_push_tail(&node->line, one);
    } else {
        node->busy -= one->step == IS_DONE;
        node->served += one->step == IS_DONE;
        model->loaded += one->step == IS_DONE && g_str_has_prefix(node->kind, "LOAD") ? 3 : 0;
        one->step = LEAVES;
        one->due = model->now + (roll(model, 3) == 0 ? duration(model, 4) : 0);
    }
    if (node->kind)
        serve_line(model, number);
}

static customer *next_due(network *model) {
    customer *first = NULL;
    for (customer *one = model->customers; one < model->customers + model->customer_count; one++)
        if (one->step != NOTHING && one->due < RUN_LENGTH + 1e-9 &&
            (!first || one->due < first->due))
            first = one;
    return first;
}

static void simulate(network *model, guint32 seed) {
    static const char *const fleets[][2] = {{"dump-truck", "dump-truck"},
                                            {"haul-truck", "dump-truck"},
                                            {"worker", "worker"},
                                            {"worker", "box SIZE (14,4,5)"}};
    const char *const *fleet = fleets[seed % G_N_ELEMENTS(fleets)];
    *model = (network){g_rand_new_with_seed(seed), g_string_new(NULL), .rounds = seed % 3 == 0};
    model->node_count = 2 + roll(model, MOST_NODES - 1);
    model->customer_count = 1 + roll(model, MOST_CUSTOMERS);
    g_string_printf(model->text,
                    "UNITS TIME min; CLASS K0 %s; CLASS K1 %s; CLASS Shovel mining-shovel;"
                    "CLASS Loader loader; %s\n"
                    "CUT Cut BOX (-900,-5,-20) (-860,0,20); EMBANK Fill DISC (-900,4,300) 25;"
                    "PATH Line (-900,-3,-300) (-1000,-3,-350) (-1200,-3,-300);"
                    "CUT Trench PATH Line 3;\n",
                    fleet[0], fleet[1],
                    seed % 5 == 0 ? "TERRAIN cone SIZE (1500,60,1500) CELL 20;" : "");
    write_site(model, strcmp(fleet[0], "worker") == 0);
    g_string_append(model->text, "TIME 0;\n");
    for (int i = 0; i < model->customer_count; i++) {
        model->customers[i] = (customer){.number = i};
        g_string_append_printf(model->text, "CREATE C%d K%d;\n", i, i % 4 == 3);
        send(model, &model->customers[i], 0);
    }
    for (customer *one; (one = next_due(model));) {
        model->now = one->due;
        g_string_append_printf(model->text, "TIME %.2f;\n", model->now);
        take_step(model, one);
    }
    g_string_append_printf(model->text, "TIME %.2f; END NOW;\n", RUN_LENGTH);
}

static void release(network *model) {
    for (int i = 0; i < model->node_count; i++)
        g_queue_clear(&model->nodes[i].line);
    g_rand_free(model->dice);
    g_string_free(model->text, TRUE);
}

static void for_each_network(void (*check)(const network *model, replay *run, guint32 seed)) {
    for (guint32 seed = 1; seed <= seeds(16); seed++) {
        network model;
        simulate(&model, seed);
        g_autoptr(replay) run =
            replay_with((sp_trace_options){.check_motion = true}, model.text->str);
        check(&model, run, seed);
        release(&model);
    }
}

static void check_statistics(const network *model, replay *run, guint32 seed) {
    if (run->diagnostics.count > 0)
        fail_msg("seed %u, line %u: %s", seed, (unsigned)run->diagnostics.items[0].line,
                 run->diagnostics.items[0].message);
    const sp_frame *frame = sp_player_frame(run->player, 2 * RUN_LENGTH * MINUTE, 0);
    const double rounding = model->rounds ? 0.015 : 1e-9;
    int busy = 0;
    for (int i = 0; i < model->node_count; i++) {
        const model_node *own = &model->nodes[i];
        const sp_node *seen = &frame->nodes[i];
        busy += own->busy;
        assert_near(seen->mean_wait / MINUTE, own->waited / MAX(own->begun, 1), rounding);
        assert_near(seen->utilisation, own->worked / own->servers / RUN_LENGTH, rounding);
        assert_int_equal(seen->served + seen->serving, own->begun);
        if (!model->rounds) {
            assert_int_equal(seen->served, own->served);
            assert_int_equal(seen->waiting, own->line.length);
        }
    }
    const sp_material_balance *material = frame->deposits ? &frame->deposits->material : NULL;
    const double taken = material ? material->dug + material->supplied : 0;
    assert_true(taken >= model->loaded - 1e-6 && taken <= model->loaded + 3 * busy + 1e-6);
}

TEST(there_are_no_findings_and_the_statistics_are_the_model_s_own) {
    for_each_network(check_statistics);
}

// Where one motion gives way to the next, an object is where it was, and faces the same way.
static void check_continuity(const network *model, replay *run, guint32 seed) {
    const sp_scene *scene = run->trace->scene;
    const bool heaps_at_once = g_regex_match_simple(
        "STATION (N\\d) TIP HEAP.*SERVE C\\d+ \\1 0\\.00;", model->text->str, G_REGEX_DOTALL, 0);
    sp_each(entity, &scene->entities) {
        const sp_track *track = &(*entity)->tracks[SP_POSITION];
        for (uint32_t i = 1; i < track->count && (*entity)->kind == SP_SOLID; i++) {
            const double time = track->items[i].start;
            const sp_pose before = sp_pose_at(scene, *entity, SP_AT(sp_instant_before(time)));
            const sp_pose after = sp_pose_at(scene, *entity, SP_AT(time));
            const double jump = sp_distance(before.position, after.position);
            const double turn = fabs(sp_wrap(after.angles.heading - before.angles.heading));
            if ((jump > 0.02 || turn > 6) && !heaps_at_once)
                fail_msg("seed %u: %s jumps %g m and %g degrees at %g min", seed, (*entity)->name,
                         jump, turn, time / MINUTE);
        }
    }
}

TEST(nothing_jumps) {
    for_each_network(check_continuity);
}

static uint64_t hash_at(sp_player *player, int look) {
    return sp_frame_hash(sp_player_frame(player, 3.7 * MINUTE * look, SP_WITH_PARTICLES));
}

// The second reading is live, with no checker, and is looked at as soon as each time is final.
static void check_one_rule(const network *model, replay *run, guint32 seed) {
    uint64_t in_reverse[LOOKS];
    for (int look = LOOKS - 1; look >= 0; look--)
        in_reverse[look] = hash_at(run->player, look);
    g_autoptr(replay) live = replay_open((sp_trace_options){0});
    g_auto(GStrv) lines = g_strsplit(model->text->str, "\n", 0);
    int look = 0;
    for (char **line = lines; *line; line++) {
        replay_feed(live, *line);
        replay_feed(live, "\n");
        for (; look < LOOKS && 3.7 * MINUTE * look < sp_trace_progress(live->trace).end; look++)
            if (hash_at(live->player, look) != in_reverse[look])
                fail_msg("seed %u differs at look %d", seed, look);
    }
    assert_int_equal(look, LOOKS);
}

TEST(the_one_rule_holds) {
    for_each_network(check_one_rule);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_are_no_findings_and_the_statistics_are_the_model_s_own),
        cmocka_unit_test(nothing_jumps),
        cmocka_unit_test(the_one_rule_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

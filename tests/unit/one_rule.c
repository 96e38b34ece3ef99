// The frame is a function of the trace and the time.
#include "base/random.h"
#include "engine/inspect.h"
#include "engine/trace_state.h"
#include "support/random_trace.h"
#include "support/replay.h"

enum { TIMES = 24 };

// Half of them are times at which statements run.
static double time_number(int i) {
    return i + (i % 2 == 0 ? 0 : 0.0437 * i - 0.3);
}

static uint64_t digest(sp_player *player, double time) {
    const sp_frame *frame = sp_player_frame(player, time, SP_WITH_INSTANCES | SP_WITH_PARTICLES);
    uint64_t hash = sp_frame_hash(frame);
    for (size_t i = 0; i < frame->instance_count; i++) {
        uint32_t words[15];
        memcpy(words, frame->instances[i].position, 6 * sizeof *words);
        memcpy(words + 6, frame->instances[i].axes, 9 * sizeof *words);
        for (size_t w = 0; w < G_N_ELEMENTS(words); w++)
            hash = sp_hash_word(hash, words[w]);
    }
    return hash;
}

typedef struct trial {
    guint32 seed;
    char *text;
    replay *run;
    uint64_t by_seeking[TIMES];
} trial;

static void expect(const trial *known, sp_player *player, int i, const char *route) {
    if (digest(player, time_number(i)) != known->by_seeking[i])
        fail_msg("seed %u differs at %g when %s", known->seed, time_number(i), route);
}

static void for_each_trial(void (*check)(const trial *known)) {
    for (guint32 seed = 1; seed <= seeds(12); seed++) {
        trial known = {.seed = seed, .text = random_trace(seed)};
        known.run = replay_with((sp_trace_options){0}, known.text);
        for (int i = 0; i < TIMES; i++) {
            sp_player *fresh =
                sp_player_create(known.run->trace, &(sp_player_options){.threads = 1, .lanes = 4});
            known.by_seeking[i] = digest(fresh, time_number(i));
            sp_player_destroy(fresh);
        }
        check(&known);
        replay_close(known.run);
        g_free(known.text);
    }
}

static void check_worth(const trial *known) {
    const sp_progress progress = sp_trace_progress(known->run->trace);
    assert_true(progress.errors * 5 < progress.statements);
    size_t particles = 0;
    for (int i = 1; i < TIMES && particles == 0; i++)
        particles = fluid_at(known->run, 0.4 * i, "F0")->live;
    assert_true(particles > 0 || known->seed > 3);
    for (int i = 1; i < 20; i++)
        assert_true(known->by_seeking[i] != known->by_seeking[i - 1] || known->seed > 3);
}

// Players share their trace's ledger and wet ground, so each route reads the text afresh.
static replay *cold_trace(const trial *known) {
    return replay_with((sp_trace_options){0}, known->text);
}

static void check_playing(const trial *known) {
    g_autoptr(replay) cold = cold_trace(known);
    const sp_player_options options = {1 + (int)known->seed % 3, 4 << known->seed / 3 % 3};
    sp_player *player = sp_player_create(cold->trace, &options);
    for (int i = 0; i < TIMES; i++) {
        for (int frame = 7; frame > 0; frame--)
            sp_player_frame(player, time_number(i) - frame / 61.0, 0);
        expect(known, player, i, "played");
    }
    sp_player_destroy(player);
}

static void check_reversing(const trial *known) {
    g_autoptr(replay) cold = cold_trace(known);
    for (int i = TIMES - 1; i >= 0; i--) {
        sp_player_frame(cold->player, time_number(i) + 0.02, 0);
        expect(known, cold->player, i, "reversed");
    }
}

static void check_scrubbing(const trial *known) {
    g_autoptr(replay) cold = cold_trace(known);
    for (int i = 1; i <= TIMES; i++)
        expect(known, cold->player, i * 11 % TIMES, "scrubbed");
}

// The window shows sketches while a slow seek is prepared.
static void seek_with_sketches(sp_player *player, double time) {
    for (int turn = 0; turn < 3; turn++) {
        sp_player_prepare(player, time, 0);
        sp_player_attempt(player, time, SP_WITH_INSTANCES | SP_WITH_PARTICLES, 0, &(double){0});
    }
    while (sp_player_prepare(player, time, 1) < 1)
        continue;
}

static void check_previewing(const trial *known) {
    g_autoptr(replay) cold = cold_trace(known);
    for (int i = 5; i < TIMES; i += 6) {
        seek_with_sketches(cold->player, time_number(i));
        expect(known, cold->player, i, "sketched first");
    }
}

// The viewer sits at the live edge, looks beyond it, and scrubs back, as the bytes arrive.
static void check_piping(const trial *known) {
    g_autoptr(replay) live =
        replay_open((sp_trace_options){.check_motion = true, .keep_source = true});
    int next = 0;
    for (const char *at = known->text; *at; at++) {
        sp_trace_feed(live->trace, at, 1);
        if (*at != ';')
            continue;
        const double edge = sp_trace_progress(live->trace).end;
        sp_player_frame(live->player, edge + ((at - known->text) % 7 == 0 ? 0.6 : 0), 0);
        for (; next < TIMES && time_number(next) < edge; next++)
            expect(known, live->player, next, "piped");
    }
    sp_trace_finish(live->trace);
    assert_int_equal(sp_trace_progress(live->trace).errors,
                     sp_trace_progress(known->run->trace).errors);
    for (int i = TIMES - 1; i >= 0; i--)
        expect(known, live->player, i, "piped to the end");
}

// The viewer's first look comes when part of the text has been read.
static void check_joining_late(const trial *known) {
    const size_t length = strlen(known->text);
    for (size_t part = 2; part <= 4; part++) {
        g_autoptr(replay) live = replay_open((sp_trace_options){0});
        sp_trace_feed(live->trace, known->text, length * part / 5);
        int last = -1;
        while (last + 1 < TIMES && time_number(last + 1) < sp_trace_progress(live->trace).end)
            last++;
        if (last >= 0)
            expect(known, live->player, last, "first seen part-way");
    }
}

static gpointer feed_slowly(gpointer both) {
    const trial *live = both;
    for (const char *at = live->text; *at; at++)
        sp_trace_feed(live->run->trace, at, 1);
    sp_trace_finish(live->run->trace);
    return NULL;
}

static void check_feeding_from_a_thread(const trial *known) {
    trial live = {.text = known->text, .run = replay_open((sp_trace_options){0})};
    GThread *feeder = g_thread_new("feeder", feed_slowly, &live);
    for (int i = 0; i < TIMES;) {
        const sp_progress progress = sp_trace_progress(live.run->trace);
        if (progress.finished || time_number(i) < progress.end)
            expect(known, live.run->player, i++, "fed from a thread");
        else
            g_thread_yield();
    }
    g_thread_join(feeder);
    replay_close(live.run);
}

static void check_every_route(const trial *known) {
    check_worth(known);
    check_playing(known);
    check_reversing(known);
    check_scrubbing(known);
    check_previewing(known);
    check_piping(known);
    check_joining_late(known);
    check_feeding_from_a_thread(known);
}

TEST(random_traces_give_one_hash_by_every_route) {
    for_each_trial(check_every_route);
}

TEST(random_traces_use_every_statement) {
    const char *const needs_files_or_ends[] = {"INCLUDE", "SITEPLAN", "CRS", "END", "TIME", NULL};
    const sp_statement_table table = sp_all_statements();
    for (const sp_statement_group *const *group = table.groups; *group; group++)
        for (size_t i = 0; i < (*group)->count; i++)
            if (!random_traces_use((*group)->rows[i].keyword) &&
                !g_strv_contains(needs_files_or_ends, (*group)->rows[i].keyword))
                fail_msg("no random trace has %s", (*group)->rows[i].keyword);
}

static uint64_t by_seeking(sp_trace *trace, double time) {
    sp_player *fresh = sp_player_create(trace, NULL);
    const uint64_t hash = digest(fresh, time);
    sp_player_destroy(fresh);
    return hash;
}

// Long lives reach checkpoints and rest, and the panel needs more than one collider schedule.
TEST(long_lives_reverse_to_the_same_bits) {
    g_autoptr(replay) run =
        replay_of("CLASS P empty; CREATE Panel P; PLACE Panel AT (0,-1,0);"
                  "FUZZYOBJECT Rests; PLACE Rests AT (0,1,0); SETVELOCITY Rests SPHERE (0,0,0) 2;"
                  "SETLIFE Rests 40; SETRATE Rests 20; ADDBOUNCE Rests PLANE (0,0,0) (0,1,0);"
                  "FUZZYOBJECT Rides; PLACE Rides AT (0,1,0); SETLIFE Rides 200; SETRATE Rides 0.2;"
                  "ADDBOUNCE Rides PLANE (0,0,0) (0,1,0) ON Panel;"
                  "TIME 0; SLIDE Panel (0,3,0) 170; TIME 150; WIND (1,0,0); SETDRAG Rests 0.5;");
    static const double times[] = {180, 179.99, 179, 165, 150, 149.5, 172, 120, 121, 175, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        assert_int_equal(digest(run->player, times[i]), by_seeking(run->trace, times[i]));
}

TEST(trying_settings_equals_writing_them) {
    static const char form[] =
        "TIMESTEP %s; FUZZYOBJECT F; PLACE F AT (0,1,0); SETVELOCITY F SPHERE (0,0,0) 2;"
        "ADDBOUNCE F PLANE (0,0,0) (0,1,0); SETRESTITUTION F %s; SETFRICTION F %s; TIME 0;"
        "SETRATE F %s; TIME 0.73; BURST F 5; TIME 1; SETRATE F 0; TIME 1.5; SETRATE F %s;";
    g_autofree char *first = g_strdup_printf(form, "0.01", "0.3", "0.2", "100", "7");
    g_autofree char *second = g_strdup_printf(form, "0.03", "0.8", "0.5", "333", "333");
    g_autoptr(replay) tried = replay_of(first);
    g_autoptr(replay) written = replay_of(second);
    const uint64_t as_written = digest(tried->player, 3);
    assert_false(sp_player_override(tried->player, &(sp_overrides){0, 1e8, NAN, NAN, NAN}));
    assert_true(sp_player_override(tried->player, &(sp_overrides){0, 333, 0.8, 0.5, 0.03}));
    assert_int_equal(digest(tried->player, 3), digest(written->player, 3));
    assert_true(sp_player_override(tried->player, NULL));
    assert_int_equal(digest(tried->player, 3), as_written);
}

TEST(a_heap_that_is_asked_for_at_the_start_catches_particles_in_a_seek) {
    g_autoptr(replay) run = replay_of(
        "FUZZYOBJECT F; PLACE F AT (0,2,0); SETVELOCITY F SPHERE (0,0,0) 2; SETRATE F 300;"
        "ADDBOUNCE F PLANE (0,0,0) (0,1,0); SETFLOW F 0.3; DEPOSIT F HEAP;");
    digest(run->player, 0.26);
    assert_int_equal(digest(run->player, 3), by_seeking(run->trace, 3));
    assert_true(fluid_at(run, 3, "F")->live < 900);
}

TEST(a_preview_leaves_no_particles_that_missed_a_heap) {
    static const char text[] =
        "FUZZYOBJECT F; PLACE F AT (0,2,0); SETVELOCITY F SPHERE (0,0,0) 1; SETRATE F 300;"
        "ADDBOUNCE F PLANE (0,0,0) (0,1,0); SETFLOW F 0.3; DEPOSIT F HEAP; TIME 0; TIME 30;";
    g_autoptr(replay) direct = replay_of(text);
    g_autoptr(replay) previewed = replay_of(text);
    seek_with_sketches(previewed->player, 20);
    assert_int_equal(digest(previewed->player, 20), digest(direct->player, 20));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_traces_give_one_hash_by_every_route),
        cmocka_unit_test(random_traces_use_every_statement),
        cmocka_unit_test(long_lives_reverse_to_the_same_bits),
        cmocka_unit_test(trying_settings_equals_writing_them),
        cmocka_unit_test(a_heap_that_is_asked_for_at_the_start_catches_particles_in_a_seek),
        cmocka_unit_test(a_preview_leaves_no_particles_that_missed_a_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

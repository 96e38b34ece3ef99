// The demos' hashes, pinned so that a change of simulated state is always a deliberate one. They
// say nothing of whether that state is right. This test links libsiteplay alone, and `./run clang`
// builds it with a second compiler.
#include "siteplay/siteplay.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static const struct {
    const char *path;
    double time;
    uint64_t hash;
} pins[] = {
    {"traces/working-day.vtf", 600, 0x5ba4adc1240128d4},
    {"traces/concrete-pour.vtf", 20, 0x57b4bfdbd3b7634d},
    {"traces/water-truck.vtf", 20, 0x73235c4c8e96735b},
    {"traces/storm.vtf", 600, 0xeb7daa5b90fb5e5f},
    {"traces/coiling.vtf", 3, 0x106da8d9a3fd9300},
    {"traces/demolition.vtf", 6, 0x24bd34644c98498b},
    {"traces/stockpile.vtf", 20, 0x87e4bb2f805606f2},
};

static uint64_t hash_of(const char *path, double time, sp_player_options options) {
    sp_trace *trace = sp_trace_create(&(sp_trace_options){.name = path, .folder = "traces"});
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char text[4096];
    for (size_t length; (length = fread(text, 1, sizeof text, file)) > 0;)
        sp_trace_feed(trace, text, length);
    fclose(file);
    sp_trace_finish(trace);
    sp_player *player = sp_player_create(trace, &options);
    const uint64_t hash = sp_frame_hash(sp_player_frame(player, time, SP_WITH_PARTICLES));
    sp_player_destroy(player);
    sp_trace_destroy(trace);
    return hash;
}

static void demos_keep_their_hashes_on_any_threads_and_lanes(void **state) {
    (void)state;
    static const sp_player_options players[] = {{1, 4}, {2, 8}, {3, 16}};
    int changed = 0;
    for (size_t i = 0; i < sizeof pins / sizeof *pins; i++)
        for (size_t k = 0; k < sizeof players / sizeof *players; k++) {
            const uint64_t hash = hash_of(pins[i].path, pins[i].time, players[k]);
            if (hash == pins[i].hash)
                continue;
            changed++;
            print_error("%s on %d threads and %d lanes: 0x%016llx\n", pins[i].path,
                        players[k].threads, players[k].lanes, (unsigned long long)hash);
        }
    assert_int_equal(changed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(demos_keep_their_hashes_on_any_threads_and_lanes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

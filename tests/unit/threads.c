// Every thread at once, as in a shared window that reads a pipe. `./run threads` runs this under
// ThreadSanitizer.
#include "app/input.h"
#include "app/network/follower.h"
#include "app/network/leader.h"
#include "base/os/descriptors.h"
#include "support/random_trace.h"
#include "support/replay.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECES = 12, NAP_MICROSECONDS = 1000 };
static const unsigned extras = SP_WITH_INSTANCES | SP_WITH_PARTICLES;

static void wake(void) {}

static sp_input *start(const char *path, const sp_options *options) {
    sp_input *input = sp_input_open(path, options, NULL, NULL);
    assert_non_null(input);
    sp_input_start(input);
    return input;
}

// Asks for frames near the edge of what has been read, and gives the hash of the last one.
static gpointer watch(gpointer input) {
    sp_trace *trace = sp_input_trace(input);
    sp_player *player = sp_player_create(trace, &(sp_player_options){.threads = 3});
    for (uint64_t fed = 0; !sp_input_status_of(input).ended; g_usleep(NAP_MICROSECONDS)) {
        if (sp_input_status_of(input).fed > fed)
            sp_player_frame(player, sp_trace_progress(trace).end, extras);
        fed = sp_input_status_of(input).fed;
    }
    const uint64_t hash = sp_frame_hash(sp_player_frame(player, RANDOM_TRACE_LENGTH, extras));
    sp_player_destroy(player);
    return g_memdup2(&hash, sizeof hash);
}

static sp_byte_log *await_byte_log(sp_follower *follower) {
    sp_byte_log *byte_log = NULL;
    while (!(byte_log = sp_follower_status(follower).revision.byte_log))
        g_usleep(NAP_MICROSECONDS);
    return byte_log;
}

static void write_slowly(const char *fifo, sp_slice text, sp_leader *leader, sp_input *input) {
    const int model = open(fifo, O_WRONLY);
    for (size_t at = 0, piece = text.length / PIECES; at < text.length; at += piece) {
        assert_true(sp_write_all(model, text.text + at, MIN(piece, text.length - at)));
        sp_leader_announce(leader, (sp_playhead){.transport = sp_transport_create(1, true)});
        sp_leader_wake(leader);
        while (sp_input_status_of(input).fed < at)
            g_usleep(NAP_MICROSECONDS);
    }
    close(model);
}

static void share_and_follow(const char *fifo, const char *text, uint64_t hash) {
    sp_input *led = start(fifo, &(sp_options){.share = "0"});
    sp_leader *leader = sp_leader_open("127.0.0.1:0", "0123456789abcdef", NULL);
    sp_leader_set_trace(leader, (sp_trace_revision){.byte_log = sp_input_status_of(led).byte_log});
    sp_follower *follower =
        sp_follower_open(sp_leader_address(leader), "0123456789abcdef", wake, NULL);
    sp_byte_log *byte_log = await_byte_log(follower);
    sp_input *followed = start("-", &(sp_options){.join = "leader", .byte_log = byte_log});
    GThread *motion_checkers[] = {g_thread_new(NULL, watch, led), g_thread_new(NULL, watch, led),
                                  g_thread_new(NULL, watch, followed)};
    write_slowly(fifo, sp_slice_of(text), leader, led);
    for (size_t i = 0; i < G_N_ELEMENTS(motion_checkers); i++) {
        g_autofree uint64_t *seen = g_thread_join(motion_checkers[i]);
        assert_int_equal(*seen, hash);
    }
    sp_follower_close(follower);
    sp_leader_close(leader);
    sp_byte_log_release(byte_log);
    sp_input_close(followed);
    sp_input_close(led);
}

TEST(leader_and_follower_show_the_frames_of_the_file) {
    alarm(600); // a hang fails
    g_autofree char *folder = g_dir_make_tmp("siteplay-XXXXXX", NULL);
    g_autofree char *fifo = g_build_filename(folder, "pipe", NULL);
    assert_int_equal(mkfifo(fifo, 0600), 0);
    for (guint32 seed = 1; seed <= seeds(1); seed++) {
        g_autofree char *text = random_trace(seed);
        g_autoptr(replay) whole = replay_with((sp_trace_options){0}, text);
        share_and_follow(fifo, text, sp_frame_hash(frame_at(whole, RANDOM_TRACE_LENGTH)));
    }
    assert_int_equal(g_remove(fifo) | g_remove(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leader_and_follower_show_the_frames_of_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Reading in the background, as the window does it.
#include "app/input.h"
#include "base/os/descriptors.h"
#include "support/check.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct fixture {
    char *folder, *fifo, *record;
    sp_options options;
    GAsyncQueue *wakes;
    GMutex gate; // holds the feeding thread while it is locked
} fixture;

static int set_up(void **state) {
    fixture *at = g_new0(fixture, 1);
    at->folder = g_dir_make_tmp("siteplay-XXXXXX", NULL);
    at->fifo = g_build_filename(at->folder, "pipe", NULL);
    at->record = g_build_filename(at->folder, "record.vtf", NULL);
    at->options = (sp_options){.operand = at->fifo, .record = at->record};
    at->wakes = g_async_queue_new();
    *state = at;
    alarm(120); // a hang fails
    return mkfifo(at->fifo, 0600);
}

static int tear_down(void **state) {
    fixture *at = *state;
    char *paths[] = {at->fifo, at->record, at->folder};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_remove(paths[i]);
        g_free(paths[i]);
    }
    g_async_queue_unref(at->wakes);
    g_free(at);
    return 0;
}

static void on_progress(void *context) {
    fixture *at = context;
    g_mutex_lock(&at->gate);
    g_mutex_unlock(&at->gate);
    g_async_queue_push(at->wakes, at);
}

static sp_input *start(fixture *at) {
    const sp_input_listener listener = {.on_progress = on_progress, .context = at};
    sp_input *input = sp_input_open(at->options.operand, &at->options, &listener, NULL);
    assert_non_null(input);
    sp_input_start(input);
    return input;
}

static void wait_for_end(const fixture *at, sp_input *input) {
    while (!sp_input_status_of(input).ended)
        g_async_queue_pop(at->wakes);
}

static void assert_recorded(const fixture *at, const char *text) {
    g_autofree char *recorded = NULL;
    assert_true(g_file_get_contents(at->record, &recorded, NULL, NULL));
    assert_true(g_str_equal(recorded, text));
}

TEST(the_writer_is_not_held_up_by_a_stalled_feeder) {
    fixture *at = *state;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 1; i <= 200000; i++)
        g_string_append_printf(text, "TIME %d;\n", i);
    g_mutex_lock(&at->gate);
    sp_input *input = start(at);
    const int writer = open(at->fifo, O_WRONLY);
    assert_true(sp_write_all(writer, text->str, text->len));
    close(writer);
    assert_true(sp_input_status_of(input).fed < text->len);
    g_mutex_unlock(&at->gate);

    wait_for_end(at, input);
    assert_near(sp_trace_progress(sp_input_trace(input)).end, 200000, 0);
    assert_recorded(at, text->str);
    assert_true(sp_input_close(input));
}

TEST(half_a_statement_is_recorded_at_once_and_a_silent_pipe_can_be_left) {
    fixture *at = *state;
    sp_input *input = start(at);
    const int writer = open(at->fifo, O_WRONLY);
    assert_true(sp_write_all(writer, "TIME 3; TI", strlen("TIME 3; TI")));
    g_async_queue_pop(at->wakes);
    assert_recorded(at, "TIME 3; TI");
    assert_true(sp_input_status_of(input).live && !sp_input_status_of(input).ended);
    assert_true(sp_input_close(input));
    close(writer);
}

TEST(an_old_recording_stays_until_bytes_come) {
    fixture *at = *state;
    assert_true(g_file_set_contents(at->record, "TIME 1;", -1, NULL));
    assert_true(sp_input_close(start(at)));
    assert_recorded(at, "TIME 1;");
}

TEST(a_trace_is_not_recorded_over_itself) {
    fixture *at = *state;
    assert_true(g_file_set_contents(at->record, "TIME 1;", -1, NULL));
    at->options.operand = at->record;
    SP_AUTOFREE char *error = NULL;
    assert_null(sp_input_open(at->record, &at->options, NULL, &error));
    assert_non_null(strstr(error, "the trace itself"));
    assert_recorded(at, "TIME 1;");
}

TEST(a_file_plays_on_when_its_recording_fails) {
    fixture *at = *state;
    assert_true(g_file_set_contents(at->record, "TIME 1; TIME 7;", -1, NULL));
    at->options = (sp_options){.operand = at->record, .record = "/dev/full"};
    sp_input *input = start(at);
    wait_for_end(at, input);
    const sp_input_status status = sp_input_status_of(input);
    assert_true(!status.live && status.fed == 15 && status.size == 15);
    assert_non_null(strstr(status.failure, "No space"));
    assert_near(sp_trace_progress(sp_input_trace(input)).end, 7, 0);
    assert_false(sp_input_close(input));
}

#define ON_RIG(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_RIG(the_writer_is_not_held_up_by_a_stalled_feeder),
        ON_RIG(half_a_statement_is_recorded_at_once_and_a_silent_pipe_can_be_left),
        ON_RIG(an_old_recording_stays_until_bytes_come),
        ON_RIG(a_trace_is_not_recorded_over_itself),
        ON_RIG(a_file_plays_on_when_its_recording_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

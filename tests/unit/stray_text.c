// What gets into a trace by accident: a model's log, other encodings, and a second replication.
#include "engine/language.h"
#include "support/replay.h"

#define SETUP "CLASS C box; CREATE A C; PATH P (0,0,0) (100,0,0);\n"

static replay *replay_in_pieces(const char *text, size_t length, size_t piece) {
    replay *run = replay_open((sp_trace_options){0});
    for (size_t at = 0; at < length; at += piece)
        sp_trace_feed(run->trace, text + at, MIN(piece, length - at));
    sp_trace_finish(run->trace);
    return run;
}

static replay *replay_bytewise(const char *text) {
    return replay_in_pieces(text, strlen(text), 1);
}

static const char *const log_lines[] = {
    "Starting the simulation",
    "INFO:root:truck 3 arrived at 12.5",
    "2026-03-02 07:00:01,123 WARNING queue is {'length': 4}",
    "[12:30:01] the trucks' queue (3 of 5",
    "Laying 6\" pipe",
    "he said \"wait",
    "Time 12.5: truck 3 arrives",
    "End of the run",
    "Time 500",
    "Stop A",
    "End",
    "hide A\nTime 500\nStop\nend",
    "Move A",
    "\x1B[32mdone\x1B[0m",
    "12.5",
    "-----",
    "Traceback (most recent call last):\n  File \"a.py\", line 3\nKeyError: 'x'",
};

TEST(log_lines_cost_one_message_and_no_statement) {
    for (size_t i = 0; i < G_N_ELEMENTS(log_lines); i++) {
        const char *log = log_lines[i];
        g_autofree char *text = g_strdup_printf(
            "%s\n" SETUP "%s\nMOVE A P 10;\r\n%s\r\n  LABEL A \"next\";\n%s\n", log, log, log, log);
        g_autoptr(replay) run = replay_bytewise(text);
        assert_one_diagnostic(run, SP_CODE_UNKNOWN_STATEMENT, 1, "model's own log");
        assert_near(object_at(run, 5, "A")->position[0], 50, 1e-9);
        assert_string_equal(object_at(run, 5, "A")->label, "next");
    }
}

TEST(a_log_line_that_could_be_a_statement_is_never_run) {
    static const struct {
        const char *text;
        uint32_t errors;
    } traces[] = {
        {"Time 500\nEnd\n" SETUP "TIME 0; MOVE A P 10;", 1},
        {"Time 500\nEnd\nTIME 0;" SETUP "MOVE A P 10;", 1},
        {SETUP "TIME 0; MOVE A P 10;\nTime 500\nTIME 1; MARK a;\nTIME 2;", 1},
        {SETUP "TIME 0; MOVE A P 10;\nStop A\nTime 500", 1},
        {SETUP "TIME 0; MOVE A P 10;\nStop\nEND;", 1},
        {SETUP "TIME 0; MOVE A P 10\nStop A\nTIME 1;", 2},
        {SETUP "TIME 0; MOVE A P 10\nStop A\nEnd\n", 2},
        {SETUP "TIME 0; MOVE A P 10; MOVE A\nStop A\nTIME 1;", 2},
        {SETUP "TIME 0; MOVE A P 10;\nStop A\n  MOVE A P x;", 2},
        {"LoadAddOn x;" SETUP "TIME 0; MOVE A P 10;\nStop A\nEnd\nTIME 1;", 1},
        {"class C box\ncreate A C; path P (0,0,0) (100,0,0);\ntime 0\nmove A P 10\ntime 1;", 3},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(traces); i++) {
        const char *text = traces[i / 2].text;
        g_autoptr(replay) run = i % 2 ? replay_open((sp_trace_options){0}) : replay_bytewise(text);
        if (i % 2)
            sp_trace_feed_sorted(run->trace, text, strlen(text));
        assert_int_equal(run->diagnostics.count, traces[i / 2].errors);
        assert_near(object_at(run, 5, "A")->position[0], 50, 1e-9);
        assert_near(sp_trace_progress(run->trace).end, 10, 0);
    }
}

TEST(a_statement_of_several_lines_is_no_log_line) {
    g_autoptr(replay) run =
        replay_of(SETUP "Class D box\nUP Z;\nMove A\nP 10;\nTime\n5;\nStop\nA;");
    assert_near(object_at(run, 9, "A")->position[0], 50, 1e-9);
}

TEST(a_wrong_statement_is_never_taken_for_a_log_line) {
    static const char *const wrong[] = {"MOEV A P 5;", "MOEV A P 5",   "MOVE A P x;",
                                        "MOVE A P",    "MOVE A P 5",   "A.Move P",
                                        "frobnicate;", "Move A\n P x;"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autofree char *text = g_strdup_printf(SETUP "a log line\nMARK a;\n%s\nMARK b;", wrong[i]);
        g_autoptr(replay) run = replay_bytewise(text);
        assert_int_equal(run->diagnostics.count, 2);
        assert_true(run->diagnostics.items[1].line >= 4);
    }
    g_autoptr(replay) after_log = replay_bytewise(SETUP "a log line\nMOVE A P x;");
    assert_int_equal(after_log->diagnostics.count, 2);
    g_autoptr(replay) long_one = replay_bytewise(SETUP "ROUTE Q (0,0,0)\n(1,0,0)\n  COLOR red;");
    assert_one_diagnostic(long_one, SP_CODE_UNKNOWN_STATEMENT, 2, "no statement 'ROUTE'");
    g_autoptr(replay) good = replay_of(SETUP "After 5\nMOVE A P 1;");
    assert_near(object_at(good, 6, "A")->position[0], 100, 0);
}

TEST(another_encoding_costs_one_message) {
    static const char trace[] = "# Grúa\r\n" SETUP "MARK Grúa;\r\nMARK 'más';\r\nMOVE A P 10;\r\n";
    static const char *const encodings[] = {"UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32", "LATIN1"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        gsize length = 0;
        g_autofree char *text = g_convert(trace, -1, encodings[i], "UTF-8", NULL, &length, NULL);
        g_autoptr(replay) run = replay_in_pieces(text, length, 7);
        assert_int_equal(run->diagnostics.count, 1);
        assert_non_null(strstr(run->diagnostics.items[0].message, "save the trace as UTF-8"));
        assert_int_equal(exists_at(run, 0, "A"), g_str_equal(encodings[i], "LATIN1"));
    }
}

TEST(a_second_replication_is_named_once_and_left_out) {
    static const struct {
        const char *once, *each;
    } models[] = {
        {"", "UNITS TIME s; SEED #;" SETUP "PLACE A AT (#,0,0); TIME 0; MARK #; TIME 5;"},
        {"", "LOADADDON x; EPOCH 2026-03-02;" SETUP "TIME 0; PLACE A AT (#,0,0); TIME 5;"},
        {"", "TIME 0;" SETUP "PLACE A AT (#,0,0); TIME 5;"},
        {"", SETUP "TIME 0; PLACE A AT (#,0,0);"},
        {"", SETUP "PLACE A AT (#,0,0); TIME 5; END;"},
        {"CLASS C box;", "TIME 0; CREATE A C; PLACE A AT (#,0,0); TIME 5;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        g_autoptr(GString) text = g_string_new(models[i].once);
        for (const char *number = "123"; *number; number++)
            g_strdelimit(g_string_append(text, models[i].each)->str, "#", *number);
        g_autoptr(replay) run = replay_bytewise(text->str);
        assert_int_equal(run->diagnostics.count, 1);
        assert_non_null(strstr(run->diagnostics.items[0].message, "second replication"));
        assert_near(object_at(run, 9, "A")->position[0], 1, 0);
    }
}

TEST(one_repeated_statement_is_only_a_slip) {
    static const char *const slips[] = {"CLASS C box;", "TIME 0; MARK a;"};
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autofree char *text = g_strdup_printf(
            SETUP "TIME 0; MARK a; TIME 0; MARK a; TIME 4; %s MOVE A P 10;", slips[i]);
        g_autoptr(replay) run = replay_bytewise(text);
        assert_int_equal(run->diagnostics.count, 1);
        assert_near(object_at(run, 9, "A")->position[0], 50, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(log_lines_cost_one_message_and_no_statement),
        cmocka_unit_test(a_log_line_that_could_be_a_statement_is_never_run),
        cmocka_unit_test(a_statement_of_several_lines_is_no_log_line),
        cmocka_unit_test(a_wrong_statement_is_never_taken_for_a_log_line),
        cmocka_unit_test(another_encoding_costs_one_message),
        cmocka_unit_test(a_second_replication_is_named_once_and_left_out),
        cmocka_unit_test(one_repeated_statement_is_only_a_slip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

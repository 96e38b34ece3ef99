// The protocol, the estimate of the leader's clock, and dead reckoning.
#include "app/network/playhead.h"
#include "base/os/sockets.h"
#include "support/replay.h"

#include <math.h>

#define BYTES(literal)                                                                             \
    { literal, sizeof(literal) - 1 }

typedef struct example {
    sp_message message;
    sp_slice bytes;
} example;

#define SEVEN "\0\0\0\0\0\0\0\7"
#define REAL(first, second) first second "\0\0\0\0\0\0"
#define ONE REAL("\x3f", "\xf0")
#define TWO REAL("\x40", "\x00")
#define HALF REAL("\x3f", "\xe0")

// The bytes are written out from the tables in docs/network.md.
static const example examples[] = {
    {{SP_MESSAGE_HELLO, .version = 1}, BYTES("H\0\12siteplay\0\1")},
    {{SP_MESSAGE_RESUME, .trace = 7, .offset = 258}, BYTES("R\0\20" SEVEN "\0\0\0\0\0\0\1\2")},
    {{SP_MESSAGE_PING, .ping_time = 1}, BYTES("?\0\10" ONE)},
    {{SP_MESSAGE_PONG, .ping_time = 1, .pong_time = 2}, BYTES("!\0\20" ONE TWO)},
    {{SP_MESSAGE_TRACE, .trace = 7, .realtime = true, .text = BYTES("x.vtf")},
     BYTES("T\0\16" SEVEN "\1x.vtf")},
    {{SP_MESSAGE_TEXT, .offset = 7, .text = BYTES("TIME")}, BYTES("X\0\14" SEVEN "TIME")},
    {{SP_MESSAGE_END, .offset = 7}, BYTES("E\0\10" SEVEN)},
    {{SP_MESSAGE_PLAYHEAD, .playhead = {.stamp = 1,
                                        .transport = {.time = 2,
                                                      .speed = 0.5,
                                                      .goal = 1,
                                                      .loop = {0.5, 2},
                                                      .playing = true,
                                                      .looping = true,
                                                      .anchor = SP_ANCHOR_GOAL},
                                        .edge = 2,
                                        .edge_speed = 1,
                                        .bytes = 7}},
     BYTES("P\0\116" ONE TWO HALF ONE HALF TWO TWO ONE SEVEN "\1\0\1\0\0\2")},
};

static void assert_encodes_as(sp_message message, sp_slice bytes) {
    g_autoptr(GString) written = g_string_new(NULL);
    sp_message_encode(message, written);
    assert_int_equal(written->len, bytes.length);
    assert_memory_equal(written->str, bytes.text, bytes.length);
}

// On the heap and with no room to spare, so that a sanitizer sees a read past the end.
static sp_decoding decode_and_check(sp_slice bytes) {
    g_autofree char *copy = g_memdup2(bytes.text, bytes.length);
    sp_slice rest = {copy, bytes.length};
    sp_message message;
    const sp_decoding got = sp_message_decode(&rest, &message);
    if (got == SP_DECODED)
        assert_encodes_as(message, (sp_slice){copy, bytes.length - rest.length});
    else
        assert_int_equal(rest.length, bytes.length);
    return got;
}

TEST(messages_have_the_documented_bytes_and_wait_for_all_of_them) {
    for (const example *each = examples; each < examples + G_N_ELEMENTS(examples); each++) {
        assert_encodes_as(each->message, each->bytes);
        assert_int_equal(decode_and_check(each->bytes), SP_DECODED);
        for (size_t length = 0; length < each->bytes.length; length++)
            assert_int_equal(decode_and_check((sp_slice){each->bytes.text, length}), SP_INCOMPLETE);
    }
}

TEST(what_is_not_the_protocol_is_garbled) {
    const sp_slice malformed[] = {
        BYTES("Z\0\0"),
        BYTES("X\xff\xff"),
        BYTES("H\0\12SITEPLAY\0\1"),
        BYTES("E\0\1\0"),
        BYTES("E\0\11" SEVEN "\0"),
        BYTES("T\0\11" SEVEN "\2"),
        BYTES("?\0\10" REAL("\x7f", "\xf8")),
        BYTES("?\0\10" REAL("\xff", "\xf0")),
        BYTES("P\0\116" ONE ONE REAL("\xbf", "\xf0") ONE ONE ONE ONE ONE SEVEN "\0\0\0\0\0\0"),
        BYTES("P\0\116" ONE ONE ONE ONE ONE ONE ONE ONE SEVEN "\0\0\0\0\0\4"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        assert_int_equal(decode_and_check(malformed[i]), SP_MALFORMED);
}

TEST(damaged_messages_are_refused_or_read_as_they_are) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    int outcomes[SP_MALFORMED + 1] = {0};
    for (size_t i = 0; i < 20000; i++) {
        const sp_slice sound = examples[i % G_N_ELEMENTS(examples)].bytes;
        g_autofree char *bytes = g_memdup2(sound.text, sound.length);
        for (size_t hits = 0; hits <= i % 3; hits++)
            bytes[g_rand_int(random) % sound.length] = (char)g_rand_int(random);
        outcomes[decode_and_check((sp_slice){bytes, sound.length})]++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++)
        assert_true(outcomes[i] > 0);
}

static void add_trip(sp_skew *skew, double ping_time, double offset, double out, double back) {
    sp_skew_add(skew, ping_time, ping_time + out + offset, ping_time + out + back);
}

TEST(the_quickest_round_trip_gives_the_offset_and_the_delay) {
    sp_skew skew = {0};
    add_trip(&skew, 10, 3, 0.1, 0.9);
    assert_near(sp_skew_best(&skew).offset, 3 - 0.4, 1e-12);
    add_trip(&skew, 11, 3, 0.1, 0.1);
    add_trip(&skew, 12, 3, 0.7, 0.1);
    sp_skew_add(&skew, 14, 0, 13); // an answer before its question
    assert_near(sp_skew_best(&skew).offset, 3, 1e-12);
    assert_near(sp_skew_best(&skew).delay, 0.1, 1e-12);
}

TEST(old_round_trips_are_forgotten_as_clocks_drift) {
    sp_skew skew = {0};
    add_trip(&skew, 0, -50, 0.01, 0.01);
    for (int i = 1; i <= SP_SKEW_SAMPLES; i++)
        add_trip(&skew, i, -51, 0.2, 0.2);
    assert_near(sp_skew_best(&skew).offset, -51, 1e-12);
}

TEST(a_playhead_is_foretold_through_view_ratios_and_loops) {
    g_autoptr(replay) run = replay_of("TIME 0; TIME 10; VIEWRATIO 5; TIME 100;");
    const sp_progress progress = sp_trace_progress(run->trace);
    sp_playhead told = {.stamp = 50, .transport = {.time = 8, .speed = 2, .playing = true}};
    assert_near(sp_playhead_predict(&told, run->trace, &progress, 53).time, 10 + 2 * 2 * 5, 1e-9);
    told.transport.looping = true;
    told.transport.loop = (sp_time_span){6, 9};
    assert_near(sp_playhead_predict(&told, run->trace, &progress, 51).time, 7, 1e-9);
}

TEST(only_what_was_not_foretold_is_news) {
    g_autoptr(replay) run = replay_of("TIME 0; TIME 100;");
    const sp_progress progress = sp_trace_progress(run->trace);
    sp_playhead told = {.stamp = 50, .transport = {.time = 8, .speed = 1, .playing = true}};
    sp_playhead actual = {.stamp = 53, .transport = {.time = 11.0001, .speed = 1, .playing = true}};
    assert_true(sp_playhead_is_predicted(&told, &actual, run->trace, &progress));
    actual.transport.time = 11.01;
    assert_false(sp_playhead_is_predicted(&told, &actual, run->trace, &progress));
    told.transport.playing = actual.transport.playing = false;
    actual.transport.time = 8;
    assert_true(sp_playhead_is_predicted(&told, &actual, run->trace, &progress));
    actual.transport.time = 8.0001;
    assert_false(sp_playhead_is_predicted(&told, &actual, run->trace, &progress));
}

TEST(addresses_have_a_port_and_may_have_a_host) {
    const char *const good[] = {"0", "65535", "planner:7000", "0.0.0.0:1", "[::1]:7000"};
    const char *const bad[] = {"", ":", ":1", "planner", "planner:", "65536", "-1", "::1", "[]:1"};
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++)
        assert_true(sp_address_is_valid(good[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(sp_address_is_valid(bad[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_have_the_documented_bytes_and_wait_for_all_of_them),
        cmocka_unit_test(what_is_not_the_protocol_is_garbled),
        cmocka_unit_test(damaged_messages_are_refused_or_read_as_they_are),
        cmocka_unit_test(the_quickest_round_trip_gives_the_offset_and_the_delay),
        cmocka_unit_test(old_round_trips_are_forgotten_as_clocks_drift),
        cmocka_unit_test(a_playhead_is_foretold_through_view_ratios_and_loops),
        cmocka_unit_test(only_what_was_not_foretold_is_news),
        cmocka_unit_test(addresses_have_a_port_and_may_have_a_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Any bytes decode to messages that encode to the same bytes, and whose playheads can be followed.
#include "app/network/playhead.h"
#include "fuzz.h"

#include <glib.h>
#include <math.h>

// One trace that has ended and one that has not, each with idle spells and two view ratios.
static sp_trace *trace_to_follow(bool finished) {
    static const char text[] = "CLASS C box; CREATE A C; TIME -5; SLIDE A (1,0,0) 2;"
                               "TIME 60; VIEWRATIO 30; SLIDE A (1,0,0) 9; TIME 500;";
    static sp_trace *traces[2];
    if (!traces[finished]) {
        traces[finished] = sp_trace_create(NULL);
        sp_trace_feed(traces[finished], text, sizeof text - 1);
        if (finished)
            sp_trace_finish(traces[finished]);
    }
    return traces[finished];
}

static void follow(const sp_playhead *playhead, const sp_skew *skew, sp_trace *trace) {
    const sp_progress progress = sp_trace_progress(trace);
    sp_playhead heard = *playhead;
    heard.stamp -= sp_skew_best(skew).offset;
    const sp_transport shown = sp_playhead_predict(&heard, trace, &progress, 3);
    g_assert(shown.time >= progress.start && shown.time <= progress.end);
    g_assert(isfinite(sp_playhead_edge(&heard, trace, 3)));
}

static void check_round_trip(const sp_message *message, sp_slice bytes) {
    g_autoptr(GString) again = g_string_new(NULL);
    sp_message_encode(*message, again);
    g_assert(sp_slice_equal(bytes, (sp_slice){again->str, again->len}));
    sp_message unused;
    bytes.length--;
    g_assert(sp_message_decode(&bytes, &unused) == SP_INCOMPLETE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sp_slice rest = {(const char *)data, size};
    sp_skew skew = {0};
    sp_message message;
    for (const char *from = rest.text; sp_message_decode(&rest, &message) == SP_DECODED;) {
        check_round_trip(&message, sp_slice_between(from, rest.text));
        from = rest.text;
        if (message.kind == SP_MESSAGE_PONG)
            sp_skew_add(&skew, message.ping_time, message.pong_time, 2);
        for (int finished = 0; message.kind == SP_MESSAGE_PLAYHEAD && finished < 2; finished++)
            follow(&message.playhead, &skew, trace_to_follow(finished));
    }
    return 0;
}

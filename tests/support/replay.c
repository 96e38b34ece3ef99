#include "support/replay.h"

#include <string.h>

static void hear(const sp_diagnostic *said, void *context) {
    replay *run = context;
    *sp_push(&run->diagnostics) = (heard){said->severity, said->code, said->line,
                                          said->column,   said->time, g_strdup(said->message)};
}

replay *replay_open(sp_trace_options options) {
    replay *run = g_new0(replay, 1);
    options.on_diagnostic = hear;
    options.context = run;
    run->trace = sp_trace_create(&options);
    run->player = sp_player_create(run->trace, &(sp_player_options){.threads = 1});
    return run;
}

void replay_close(replay *run) {
    sp_player_destroy(run->player);
    sp_trace_destroy(run->trace);
    sp_each(said, &run->diagnostics) {
        g_free(said->message);
    }
    sp_release(&run->diagnostics);
    g_free(run);
}

void replay_feed(replay *run, const char *text) {
    sp_trace_feed(run->trace, text, strlen(text));
}

replay *replay_with(sp_trace_options options, const char *text) {
    replay *run = replay_open(options);
    replay_feed(run, text);
    sp_trace_finish(run->trace);
    return run;
}

static void expect_diagnostics(const replay *run, uint32_t count) {
    if (run->diagnostics.count == count)
        return;
    sp_each(said, &run->diagnostics) {
        print_error("line %" G_GUINT64_FORMAT ": %s\n", said->line, said->message);
    }
    fail_msg("%u diagnostics, not %u", run->diagnostics.count, count);
}

replay *replay_of(const char *text) {
    replay *run = replay_with((sp_trace_options){0}, text);
    expect_diagnostics(run, 0);
    return run;
}

void assert_one_diagnostic(const replay *run, sp_code code, uint64_t line, const char *words) {
    expect_diagnostics(run, 1);
    sp_each(said, &run->diagnostics) {
        if (said->code != code || said->line != line || !strstr(said->message, words))
            fail_msg("wanted code %d and '%s' at line %d, got %d and '%s' at line %d", code, words,
                     (int)line, said->code, said->message, (int)said->line);
    }
}

const sp_frame *frame_at(replay *run, double time) {
    return sp_player_frame(run->player, time, SP_WITH_INSTANCES | SP_WITH_PARTICLES);
}

uint64_t frame_hash_at(replay *run, double time) {
    return sp_frame_hash(frame_at(run, time));
}

static void assert_known(replay *run, const known_frames *known, int number) {
    const double time = known->time_of(number);
    if (known->digest(run, time) != known->digests[number])
        fail_msg("piped as far as %g, the frame at %g differs", sp_trace_progress(run->trace).end,
                 time);
}

replay *replay_piped(const char *text, double ahead, known_frames known) {
    replay *live = replay_open((sp_trace_options){0});
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    int next = 0;
    for (char **line = lines; *line; line++) {
        replay_feed(live, *line);
        const double edge = sp_trace_progress(live->trace).end;
        frame_at(live, edge + ahead);
        for (; next < known.count && known.time_of(next) < edge; next++)
            assert_known(live, &known, next);
    }
    assert_true(next > known.count / 2);
    sp_trace_finish(live->trace);
    for (int number = known.count - 1; number >= 0; number--)
        assert_known(live, &known, number);
    return live;
}

static const sp_object *find_object(const sp_frame *frame, const char *name) {
    for (size_t i = 0; i < frame->object_count; i++)
        if (strcmp(frame->objects[i].name, name) == 0)
            return &frame->objects[i];
    return NULL;
}

bool exists_at(replay *run, double time, const char *name) {
    return find_object(sp_player_frame(run->player, time, 0), name) != NULL;
}

const sp_object *object_at(replay *run, double time, const char *name) {
    const sp_object *object = find_object(sp_player_frame(run->player, time, 0), name);
    if (!object)
        g_error("there is no object %s at %g", name, time);
    return object;
}

const sp_fluid *fluid_at(replay *run, double time, const char *name) {
    const sp_frame *frame = frame_at(run, time);
    for (size_t i = 0; i < frame->fluid_count; i++)
        if (strcmp(frame->fluids[i].name, name) == 0)
            return &frame->fluids[i];
    g_error("there is no fluid object %s at %g", name, time);
}

seen_particle particle_of(const sp_fluid *fluid, size_t number) {
    assert_true(number < fluid->live);
    const sp_batch *batch = fluid->batches;
    for (; number >= batch->count; batch++)
        number -= batch->count;
    seen_particle seen = {.own = batch->particles[number]};
    for (int axis = 0; axis < 3; axis++)
        seen.position[axis] = batch->origin[axis] + seen.own.position[axis];
    return seen;
}

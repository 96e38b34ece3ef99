#include "engine/speculation.h"

#include "engine/trace_state.h"
#include "fluid/fluids.h"
#include "ground/ground.h"
#include "scene/clock.h"

struct sp_speculation {
    sp_trace *original;
    sp_player_options options;
    sp_overrides overrides;
    sp_trace *copy; // NULL until a frame needs the copy
    sp_player *player;
};

sp_speculation *sp_speculation_create(sp_trace *trace, sp_player_options options) {
    sp_speculation *speculation = sp_new(sp_speculation, 1);
    *speculation =
        (sp_speculation){.original = trace, .options = options, .overrides = SP_NO_OVERRIDES};
    return speculation;
}

static void discard_copy(sp_speculation *speculation) {
    if (speculation->copy)
        speculation->copy->scene->library = NULL;
    sp_dispose(&speculation->player, sp_player_destroy);
    sp_dispose(&speculation->copy, sp_trace_destroy);
}

void sp_speculation_destroy(sp_speculation *speculation) {
    discard_copy(speculation);
    free(speculation);
}

// A late statement may be refused here only because its object has been destroyed early.
static void on_diagnostic(const sp_diagnostic *diagnostic, void *context) {
    (void)diagnostic;
    sp_clock *clock = &((sp_speculation *)context)->copy->scene->clock;
    clock->overtaken |= clock->ahead;
}

// The copy borrows the original's models and terrains, so that nothing is loaded twice.
static void start_copy(sp_speculation *speculation) {
    const sp_trace *original = speculation->original;
    discard_copy(speculation);
    speculation->copy = sp_trace_create(
        &(sp_trace_options){.folder = original->folder,
                            .max_particles = (uint64_t)original->scene->fluids->max_particles,
                            .keep_source = original->scene->keeps_source,
                            .confined = original->confined,
                            .on_diagnostic = on_diagnostic,
                            .context = speculation});
    sp_library_destroy(speculation->copy->scene->library);
    speculation->copy->scene->library = original->scene->library;
    speculation->copy->scene->ground->lender = original->scene->ground;
    speculation->player = sp_player_create(speculation->copy, &speculation->options);
    sp_trace_feed(speculation->copy, sp_string_text(&original->text), original->text.count);
    sp_player_override(speculation->player, &speculation->overrides);
}

const sp_frame *sp_speculation_frame(sp_speculation *speculation, double seconds, unsigned extras) {
    const sp_scene *scene = speculation->original->scene;
    const double time = sp_recording_time(&scene->clock, seconds);
    if (scene->clock.finished)
        discard_copy(speculation);
    if (!sp_clock_has_due(scene, time))
        return NULL;
    const sp_string *text = &speculation->original->text;
    sp_trace *copy = speculation->copy;
    if (copy)
        sp_trace_feed(copy, sp_string_text(text) + copy->bytes, text->count - copy->bytes);
    if (!copy || copy->scene->clock.overtaken)
        start_copy(speculation);
    sp_clock_run_ahead(speculation->copy->scene, time);
    return sp_player_frame(speculation->player, seconds, extras);
}

void sp_speculation_override(sp_speculation *speculation, sp_overrides overrides) {
    speculation->overrides = overrides;
    if (speculation->player)
        sp_player_override(speculation->player, &overrides);
}

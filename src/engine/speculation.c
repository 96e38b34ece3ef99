#include "engine/speculation.h"

#include "engine/trace_state.h"
#include "fluid/fluids.h"
#include "ground/ground.h"
#include "scene/clock.h"

struct sp_speculation {
    const sp_trace *original;
    sp_trace *copy; // NULL until a frame needs the copy
};

sp_speculation *sp_speculation_create(const sp_trace *trace) {
    return sp_duplicate(&(sp_speculation){.original = trace}, sizeof(sp_speculation));
}

static void discard_copy(sp_speculation *speculation) {
    if (speculation->copy)
        speculation->copy->scene->library = NULL;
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
    sp_trace_feed(speculation->copy, sp_string_text(&original->text), original->text.count);
}

bool sp_speculation_catch_up(sp_speculation *speculation) {
    const sp_string *text = &speculation->original->text;
    sp_trace *copy = speculation->copy;
    if (copy)
        sp_trace_feed(copy, sp_string_text(text) + copy->bytes, text->count - copy->bytes);
    return copy && !copy->scene->clock.overtaken;
}

sp_trace *sp_speculation_trace(sp_speculation *speculation, double time) {
    if (!speculation->copy || speculation->copy->scene->clock.overtaken)
        start_copy(speculation);
    sp_clock_run_ahead(speculation->copy->scene, time);
    return speculation->copy;
}

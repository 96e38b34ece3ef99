#include "engine/rehearsal.h"

#include "engine/trace_state.h"
#include "fluid/fluids.h"
#include "ground/ground.h"
#include "scene/clock.h"

struct sp_rehearsal {
    sp_trace *original;
    sp_player_options options;
    sp_tryout tryout;
    bool trying;
    sp_trace *copy; // NULL until it is needed
    sp_player *player;
};

sp_rehearsal *sp_rehearsal_create(sp_trace *trace, sp_player_options options) {
    sp_rehearsal *rehearsal = g_new(sp_rehearsal, 1);
    *rehearsal = (sp_rehearsal){.original = trace, .options = options};
    return rehearsal;
}

static void discard_copy(sp_rehearsal *rehearsal) {
    if (rehearsal->copy)
        rehearsal->copy->scene->library = NULL;
    g_clear_pointer(&rehearsal->player, sp_player_destroy);
    g_clear_pointer(&rehearsal->copy, sp_trace_destroy);
}

void sp_rehearsal_destroy(sp_rehearsal *rehearsal) {
    discard_copy(rehearsal);
    g_free(rehearsal);
}

// A late statement may be refused here only because what it names has been destroyed early.
static void on_diagnostic(const sp_diagnostic *diagnostic, void *context) {
    (void)diagnostic;
    sp_clock *clock = &((sp_rehearsal *)context)->copy->scene->clock;
    clock->overtaken |= clock->ahead;
}

// It borrows the original's models and terrains, so that none is loaded twice.
static void start_copy(sp_rehearsal *rehearsal) {
    const sp_trace *original = rehearsal->original;
    discard_copy(rehearsal);
    rehearsal->copy = sp_trace_create(
        &(sp_trace_options){.folder = original->folder,
                            .max_particles = (uint64_t)original->scene->fluids->max_particles,
                            .keep_source = original->scene->keeps_source,
                            .confined = original->confined,
                            .on_diagnostic = on_diagnostic,
                            .context = rehearsal});
    sp_library_destroy(rehearsal->copy->scene->library);
    rehearsal->copy->scene->library = original->scene->library;
    rehearsal->copy->scene->ground->lender = original->scene->ground;
    rehearsal->player = sp_player_create(rehearsal->copy, &rehearsal->options);
    sp_trace_feed(rehearsal->copy, original->text->str, original->text->len);
    if (rehearsal->trying)
        sp_player_try(rehearsal->player, &rehearsal->tryout);
}

static void catch_up(sp_rehearsal *rehearsal) {
    const GString *text = rehearsal->original->text;
    sp_trace *copy = rehearsal->copy;
    if (copy)
        sp_trace_feed(copy, text->str + copy->bytes, text->len - copy->bytes);
    if (!copy || copy->scene->clock.overtaken)
        start_copy(rehearsal);
}

const sp_frame *sp_rehearsal_frame(sp_rehearsal *rehearsal, double seconds, unsigned extras) {
    const sp_scene *scene = rehearsal->original->scene;
    const double time = sp_recording_time(&scene->clock, seconds);
    if (scene->clock.finished)
        discard_copy(rehearsal);
    if (!sp_clock_has_due(scene, time))
        return NULL;
    catch_up(rehearsal);
    sp_clock_run_ahead(rehearsal->copy->scene, time);
    return sp_player_frame(rehearsal->player, seconds, extras);
}

void sp_rehearsal_try(sp_rehearsal *rehearsal, const sp_tryout *tryout) {
    rehearsal->trying = tryout != NULL;
    rehearsal->tryout = tryout ? *tryout : (sp_tryout){0};
    if (rehearsal->player)
        sp_player_try(rehearsal->player, tryout);
}

#include "ui/playback.h"

#include "base/instant.h"
#include "base/text.h"

static const double quiet_after = 1; // seconds

struct sp_playback {
    sp_playback_options options;
    const char *name;
    sp_player *player;
    double loaded;

    sp_progress progress;
    double last_growth; // when the progress last changed

    const sp_frame *frame; // NULL when a frame must be built
    uint64_t revision;     // of the trace when the frame was built
    unsigned extras;
    bool provisional;
    double unprepared;

    sp_player *ending; // on its way to the end of the trace, for the results
    sp_results results;
};

sp_playback *sp_playback_create(const sp_playback_options *options) {
    sp_playback *playback = sp_new(sp_playback, 1);
    *playback = (sp_playback){
        .options = *options,
        .name = sp_lasting_text(options->name),
        .player =
            sp_player_create(options->trace, &(sp_player_options){.threads = options->threads}),
    };
    return playback;
}

void sp_playback_destroy(sp_playback *playback) {
    sp_player_destroy(playback->player);
    sp_player_destroy(playback->ending);
    sp_release(&playback->results);
    free(playback);
}

void sp_playback_rename(sp_playback *playback, const char *name) {
    playback->name = sp_lasting_text(name);
}

void sp_playback_set_loaded(sp_playback *playback, double share) {
    playback->loaded = share;
}

static bool same_progress(const sp_progress *a, const sp_progress *b) {
    return a->revision == b->revision && a->bytes == b->bytes && a->statements == b->statements &&
           a->errors == b->errors && a->warnings == b->warnings && a->finished == b->finished;
}

bool sp_playback_update(sp_playback *playback, sp_shown_trace *shown) {
    const sp_playback_options *options = &playback->options;
    const sp_progress progress = sp_trace_progress(options->trace);
    const double now = sp_wall_seconds();
    const bool grown = !same_progress(&progress, &playback->progress);
    playback->progress = progress;
    playback->last_growth = grown ? now : playback->last_growth;
    const bool quiet = !progress.finished && now - playback->last_growth > quiet_after;
    const uint32_t findings = options->lists->findings;
    sp_trace_lists_update(options->lists, options->trace);
    const bool changed = grown || quiet != shown->quiet || findings != options->lists->findings;
    *shown = (sp_shown_trace){
        .name = playback->name,
        .trace = options->trace,
        .lists = options->lists,
        .progress = progress,
        .frame = shown->frame,
        .live = options->live,
        .quiet = quiet,
        .loaded = playback->loaded,
    };
    return changed;
}

static bool is_final(const sp_progress *progress, double time) {
    return progress->finished || sp_has_passed(progress, time);
}

bool sp_playback_has_reached(const sp_playback *playback, double time) {
    const sp_progress progress = sp_trace_progress(playback->options.trace);
    return is_final(&progress, time);
}

const sp_frame *sp_playback_frame(sp_playback *playback, double time, unsigned extras,
                                  bool *is_new) {
    const sp_progress *progress = &playback->progress;
    const bool previewed = playback->unprepared > 0;
    *is_new =
        !playback->frame || playback->frame->time != time || playback->extras != extras ||
        (playback->provisional && (progress->revision != playback->revision || progress->finished));
    if (!*is_new && !previewed)
        return playback->frame;
    const double slice = previewed ? playback->options.later_slices : playback->options.first_slice;
    double done = *is_new ? 0 : sp_player_prepare(playback->player, time, slice);
    *is_new |= done >= 1;
    if (*is_new) {
        playback->extras = extras;
        playback->revision = progress->revision;
        playback->provisional = !is_final(progress, time);
        playback->frame =
            sp_player_attempt(playback->player, time, extras | SP_WITH_DESCRIPTION, slice, &done);
    }
    playback->unprepared = 1 - done;
    return playback->frame;
}

double sp_playback_unprepared(const sp_playback *playback) {
    return playback->unprepared;
}

double sp_playback_prepare_results(sp_playback *playback, sp_results *results) {
    const sp_playback_options *options = &playback->options;
    if (playback->results.count == 0) {
        if (!playback->ending)
            playback->ending =
                sp_player_create(options->trace, &(sp_player_options){.threads = options->threads});
        const double done =
            sp_player_prepare(playback->ending, playback->progress.end, options->later_slices);
        if (done < 1)
            return done;
        playback->results = sp_results_of(options->trace, playback->ending);
        sp_dispose(&playback->ending, sp_player_destroy);
    }
    *results = playback->results;
    return 1;
}

bool sp_playback_set_overrides(sp_playback *playback, const sp_overrides *overrides) {
    playback->frame = NULL;
    return sp_player_override(playback->player, overrides);
}

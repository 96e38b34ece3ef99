#include "app/commands.h"
#include "app/export/meter.h"
#include "app/export/schedule.h"
#include "app/export/writer.h"
#include "app/headless.h"
#include "app/input.h"
#include "app/moment.h"
#include "app/report.h"
#include "app/stopwatch.h"
#include "base/os/interrupt.h"
#include "ui/stage.h"

#include <glad/gl.h>
#include <glib.h>

// A file of up to this size is always read whole, so that all its errors are reported.
enum { LEAST_BYTES_READ = 4 * 1024 * 1024 };

typedef struct shoot {
    const sp_options *options;
    sp_target target;
    sp_input *input;
    sp_trace *trace;
    sp_headless *headless;
    sp_stage *stage;
    sp_schedule schedule;
    sp_player *player;
    sp_writer *writer;
    sp_stopwatch watch;
    bool replaces; // some file is there that it may write over
    bool followed; // some frame has had the object of --follow
} shoot;

// The driver's threads must not be the ones to take an interrupt.
static bool start_gl(shoot *job, char **error) {
    sp_interrupt_hold();
    job->headless = sp_headless_create(job->options->size, job->options->device, error);
    job->stage = job->headless ? sp_stage_create(job->options->quality, error) : NULL;
    sp_interrupt_release();
    sp_stopwatch_lap(&job->watch, SP_PHASE_START_GL);
    return job->stage;
}

static bool knows_view(const shoot *job, char **error) {
    return !job->options->view || sp_director_check_view(job->trace, job->options->view, error);
}

// No later statement can change a picture. A pipe is read to its end, for its writer's sake; so is
// a trace that might yet name a file that the pictures would replace.
static bool has_read_enough(const shoot *job) {
    const char *last = job->options->at ? job->options->at[0] : job->options->to;
    const sp_input_status status = sp_input_status_of(job->input);
    if (!last || job->replaces || status.live || status.fed < LEAST_BYTES_READ ||
        status.fed == status.size)
        return false;
    const sp_progress progress = sp_trace_progress(job->trace);
    return progress.bounds_settled &&
           sp_has_passed(&progress, sp_moment_read(last, 0, &progress).seconds) &&
           knows_view(job, NULL);
}

static bool draw(shoot *job, uint64_t number, char **error) {
    const sp_options *options = job->options;
    const double time = sp_schedule_time(&job->schedule, job->trace, number);
    const sp_frame *frame = sp_player_frame(job->player, time, sp_picture_extras(job->stage));
    sp_stopwatch_lap(&job->watch, SP_PHASE_SIMULATE);

    job->followed = job->followed || (options->follow && sp_director_find(frame, options->follow));
    const sp_framing framing = {.view = options->view, .follow = options->follow};
    const sp_shot shot = {.view = sp_director_view(job->trace, frame, &framing, options->size),
                          .size = options->size,
                          .selected = SP_NO_ID,
                          .framebuffer = sp_headless_framebuffer(job->headless)};
    const bool drawn =
        sp_stage_draw(job->stage, job->trace, frame, &shot, options->overlays, error);
    if (options->stats)
        glFinish(); // or reading back would be charged for the drawing
    sp_stopwatch_lap(&job->watch, SP_PHASE_DRAW);
    return drawn;
}

// False if the writer will take no more; finishing it says why.
static bool hand_over(shoot *job, uint64_t number) {
    sp_picture *picture = sp_writer_borrow(job->writer);
    sp_stopwatch_lap(&job->watch, SP_PHASE_WRITE);
    if (!picture)
        return false;
    sp_picture_read(picture, sp_headless_framebuffer(job->headless));
    sp_writer_submit(job->writer, number);
    sp_stopwatch_lap(&job->watch, SP_PHASE_READ_BACK);
    return true;
}

static bool write_frames(shoot *job, char **error) {
    const sp_schedule *schedule = &job->schedule;
    sp_meter meter = sp_meter_start(schedule->end - schedule->first);
    bool drawn = true;
    for (uint64_t number = schedule->first; number < schedule->end; number++) {
        drawn = draw(job, number, error);
        if (!drawn || !hand_over(job, number))
            break;
        sp_meter_show(&meter, number + 1 - schedule->first);
    }
    sp_meter_stop(&meter);
    const bool written = drawn && sp_writer_finish(job->writer, error);
    sp_stopwatch_lap(&job->watch, SP_PHASE_WRITE);
    return written;
}

static bool make_pictures(shoot *job, char **error) {
    g_auto(GStrv) replaced =
        sp_target_existing(&job->target, job->schedule.first, job->schedule.end);
    if (!sp_input_spares(job->input, (const char *const *)replaced, error))
        return false;
    if (job->target.kind == SP_TARGET_VIDEO || job->target.kind == SP_TARGET_NUMBERED)
        sp_interrupt_hold();
    job->writer = sp_writer_create(&job->target, job->options, error);
    if (!job->writer)
        return false;
    job->player =
        sp_player_create(job->trace, &(sp_player_options){.threads = job->options->threads});
    const bool written = write_frames(job, error);
    sp_player_destroy(job->player);
    sp_writer_destroy(job->writer);
    return written;
}

static void read_trace(shoot *job) {
    g_auto(GStrv) existing = sp_target_existing(&job->target, 0, UINT64_MAX);
    job->replaces = existing[0];
    while (sp_input_step(job->input) && !has_read_enough(job))
        continue;
    sp_stopwatch_lap(&job->watch, SP_PHASE_READ);
}

static int run(shoot *job) {
    const sp_options *options = job->options;
    SP_AUTOFREE char *error = NULL;
    if (!sp_target_check(&job->target, &error) || !start_gl(job, &error))
        return sp_give_up(SP_EXIT_FAILED, error);
    read_trace(job);
    if (sp_input_status_of(job->input).failure)
        return SP_EXIT_FAILED;
    if (!knows_view(job, &error))
        return sp_give_up(SP_EXIT_WRONG_CALL, error);
    if (!sp_schedule_make(&job->schedule, job->trace, options, &error))
        return sp_give_up(options->from || options->to ? SP_EXIT_WRONG_CALL : SP_EXIT_FAILED,
                          error);
    if (job->schedule.first == job->schedule.end) {
        sp_say("there are more shards than frames, and this one has none");
        return SP_EXIT_OK;
    }
    sp_warn_of_times(options, job->trace);
    if (!make_pictures(job, &error))
        return sp_give_up(SP_EXIT_FAILED, error);
    if (options->follow && !job->followed)
        sp_say("warning: no picture had an object '%s' to follow", options->follow);
    if (options->stats) {
        sp_stopwatch_print(&job->watch);
        sp_print_renderer();
    }
    return SP_EXIT_OK;
}

int sp_command_render(const sp_options *options) {
    shoot job = {.options = options, .watch = sp_stopwatch_start()};
    SP_AUTOFREE char *error = NULL;
    if (!sp_target_read(&job.target, options, &error))
        return sp_give_up(SP_EXIT_WRONG_CALL, error);
    job.input = sp_input_open(options->subject, options, NULL, &error);
    if (!job.input)
        return sp_give_up(SP_EXIT_FAILED, error);
    job.trace = sp_input_trace(job.input);
    sp_ignore_broken_pipes(); // a dead ffmpeg is a failed write, with a message

    const int status = run(&job);
    sp_interrupt_release();
    sp_dispose(&job.stage, sp_stage_destroy);
    sp_headless_destroy(job.headless);
    const bool clean = sp_input_close(job.input);
    return status == SP_EXIT_OK && !clean ? SP_EXIT_FAILED : status;
}

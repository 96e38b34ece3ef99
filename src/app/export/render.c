#include "app/commands.h"
#include "app/export/output.h"
#include "app/export/schedule.h"
#include "app/input.h"
#include "app/report.h"
#include "app/stopwatch.h"
#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/interrupt.h"
#include "ui/compositor.h"
#include "ui/cut_fill_scale.h"

#include <glad/gl.h>
#include <inttypes.h>

// Fails if the times asked for hold no frame, or far too many.
static bool make_schedule(sp_frame_schedule *schedule, sp_trace *trace, const sp_options *options,
                          char **error) {
    const sp_progress progress = sp_trace_progress(trace);
    const sp_time_option from = sp_time_option_read(options->at ? options->at[0] : options->from,
                                                    progress.start, &progress);
    *schedule = (sp_frame_schedule){
        .from = from.seconds, .speed = options->speed, .fps = options->fps, .end = 1};
    if (options->at)
        return true;

    const sp_time_option to = sp_time_option_read(options->to, progress.end, &progress);
    if (from.seconds >= to.seconds)
        return sp_fail(error, "a video from %.12g to %.12g %s has no frames; see --from and --to",
                       from.number, to.number, sp_time_unit_name(&progress));
    if (options->duration > 0)
        schedule->speed =
            sp_trace_playing_time(trace, from.seconds, to.seconds) / options->duration;
    const double frames = sp_schedule_count(schedule, trace, to.seconds);
    if (frames > SP_MOST_FRAMES)
        return sp_fail(error, "that is %.3g frames; shorten it with --duration or --speed", frames);
    const uint64_t count = (uint64_t)frames;
    schedule->first =
        count * (uint64_t)(options->shard.number - 1) / (uint64_t)options->shard.count;
    schedule->end = count * (uint64_t)options->shard.number / (uint64_t)options->shard.count;
    return true;
}

// A progress bar on standard error, when that is a terminal.
typedef struct progress_bar {
    bool visible;
    uint64_t total;
    int64_t started, shown; // in microseconds
} progress_bar;

enum { REDRAW_MICROSECONDS = 100000 };

static const char bar[] = "##############################";

static progress_bar start_progress(uint64_t total) {
    return (progress_bar){.visible = total > 1 && sp_is_terminal(SP_STANDARD_ERROR),
                          .total = total,
                          .started = sp_wall_microseconds()};
}

static void show_progress(progress_bar *progress, uint64_t done) {
    const int64_t now = sp_wall_microseconds();
    if (!progress->visible ||
        (done < progress->total && now - progress->shown < REDRAW_MICROSECONDS))
        return;
    progress->shown = now;
    const double share = (double)done / (double)progress->total;
    const int64_t left = (int64_t)((double)(now - progress->started) / 1e6 * (1 - share) / share);
    const int width = (int)strlen(bar);
    fprintf(stderr,
            "\r[%-*.*s] %3d%%  frame %" PRIu64 " of %" PRIu64 ", %" PRId64 ":%02d left\033[K",
            width, (int)(share * width), bar, (int)(share * 100), done, progress->total, left / 60,
            (int)(left % 60));
}

// A file of up to this size is always read whole, so that all its errors are reported.
enum { LEAST_BYTES_READ = 4 * 1024 * 1024 };

typedef struct render_job {
    const sp_options *options;
    sp_output output;
    sp_input *input;
    sp_trace *trace;
    sp_headless *headless;
    sp_compositor *compositor;
    sp_frame_schedule schedule;
    sp_player *player;
    sp_writer *writer;
    sp_stopwatch watch;
    bool replaces; // the output may overwrite an existing file
    bool followed; // some frame has had the object of --follow
} render_job;

// Interrupts are held while the driver starts its threads, so that those threads receive none.
static bool start_gl(render_job *job, char **error) {
    sp_interrupt_hold();
    job->headless = sp_headless_create(job->options->size, job->options->device, error);
    job->compositor = job->headless ? sp_compositor_create(job->options->quality, error) : NULL;
    sp_interrupt_release();
    sp_stopwatch_lap(&job->watch, SP_LAP_START_GL);
    return job->compositor;
}

static bool check_view(const render_job *job, char **error) {
    return !job->options->view || sp_auto_camera_check_view(job->trace, job->options->view, error);
}

// Whether no later statement can change a picture. A pipe is read to its end, for its writer's
// sake; so is a trace that might yet name a file that the pictures would replace.
static bool has_read_enough(const render_job *job) {
    const char *last = job->options->at ? job->options->at[0] : job->options->to;
    const sp_input_status status = sp_input_status_of(job->input);
    if (!last || job->replaces || status.live || status.fed < LEAST_BYTES_READ ||
        status.fed == status.size)
        return false;
    const sp_progress progress = sp_trace_progress(job->trace);
    return progress.bounds_settled &&
           sp_has_passed(&progress, sp_time_option_read(last, 0, &progress).seconds) &&
           check_view(job, NULL);
}

static bool draw(render_job *job, uint64_t number, char **error) {
    const sp_options *options = job->options;
    const double time = sp_schedule_time(&job->schedule, job->trace, number);
    const sp_frame *frame =
        sp_player_frame(job->player, time, sp_compositor_extras(job->compositor));
    sp_stopwatch_lap(&job->watch, SP_LAP_SIMULATE);

    job->followed = job->followed || (options->follow && sp_find_object(frame, options->follow));
    const sp_framing framing = {.view = options->view, .follow = options->follow};
    const sp_render_params params = {
        .view = sp_auto_camera_view(job->trace, frame, &framing, options->size),
        .size = options->size,
        .selected = SP_NO_ID,
        .framebuffer = sp_headless_framebuffer(job->headless),
        .cut_fill_range = sp_cut_fill_range(sp_cut_fill_option(options), job->trace, frame)};
    const bool drawn =
        sp_compositor_draw(job->compositor, job->trace, frame, &params, options->overlays, error);
    if (options->stats)
        glFinish(); // or reading back would be charged for the drawing
    sp_stopwatch_lap(&job->watch, SP_LAP_DRAW);
    return drawn;
}

// False if the writer has failed; sp_writer_finish gives the reason.
static bool submit_frame(render_job *job, uint64_t number) {
    sp_picture *picture = sp_writer_borrow(job->writer);
    sp_stopwatch_lap(&job->watch, SP_LAP_WRITE);
    if (!picture)
        return false;
    sp_picture_read(picture, sp_headless_framebuffer(job->headless));
    sp_writer_submit(job->writer, number);
    sp_stopwatch_lap(&job->watch, SP_LAP_READ_BACK);
    return true;
}

static bool write_frames(render_job *job, char **error) {
    const sp_frame_schedule *schedule = &job->schedule;
    progress_bar progress = start_progress(schedule->end - schedule->first);
    bool drawn = true;
    for (uint64_t number = schedule->first; number < schedule->end; number++) {
        drawn = draw(job, number, error);
        if (!drawn || !submit_frame(job, number))
            break;
        show_progress(&progress, number + 1 - schedule->first);
    }
    if (progress.shown)
        fputc('\n', stderr);
    const bool written = drawn && sp_writer_finish(job->writer, error);
    sp_stopwatch_lap(&job->watch, SP_LAP_WRITE);
    return written;
}

static bool make_pictures(render_job *job, char **error) {
    g_auto(GStrv) replaced =
        sp_output_existing(&job->output, job->schedule.first, job->schedule.end);
    if (!sp_input_check_outputs(job->input, (const char *const *)replaced, error))
        return false;
    if (job->output.kind == SP_OUTPUT_VIDEO || job->output.kind == SP_OUTPUT_NUMBERED)
        sp_interrupt_hold();
    job->writer = sp_writer_create(&job->output, job->options, error);
    if (!job->writer)
        return false;
    job->player =
        sp_player_create(job->trace, &(sp_player_options){.threads = job->options->threads});
    const bool written = write_frames(job, error);
    sp_player_destroy(job->player);
    sp_writer_destroy(job->writer);
    return written;
}

static void read_trace(render_job *job) {
    g_auto(GStrv) existing = sp_output_existing(&job->output, 0, UINT64_MAX);
    job->replaces = existing[0];
    while (sp_input_step(job->input) && !has_read_enough(job))
        continue;
    sp_stopwatch_lap(&job->watch, SP_LAP_READ);
}

static int run(render_job *job) {
    const sp_options *options = job->options;
    SP_AUTOFREE char *error = NULL;
    if (!sp_output_check(&job->output, &error) || !start_gl(job, &error))
        return sp_log_failure(SP_EXIT_FAILED, error);
    read_trace(job);
    if (sp_input_status_of(job->input).failure)
        return SP_EXIT_FAILED;
    if (!check_view(job, &error))
        return sp_log_failure(SP_EXIT_USAGE, error);
    if (!make_schedule(&job->schedule, job->trace, options, &error))
        return sp_log_failure(options->from || options->to ? SP_EXIT_USAGE : SP_EXIT_FAILED, error);
    if (job->schedule.first == job->schedule.end) {
        sp_log("there are more shards than frames, and this one has none");
        return SP_EXIT_OK;
    }
    sp_warn_of_times(options, job->trace);
    if (!make_pictures(job, &error))
        return sp_log_failure(SP_EXIT_FAILED, error);
    if (options->follow && !job->followed)
        sp_log("warning: no picture had an object '%s' to follow", options->follow);
    if (options->stats) {
        sp_stopwatch_print(&job->watch);
        sp_print_renderer();
    }
    return SP_EXIT_OK;
}

int sp_command_render(const sp_options *options) {
    render_job job = {.options = options, .watch = sp_stopwatch_start()};
    SP_AUTOFREE char *error = NULL;
    if (!sp_output_read(&job.output, options, &error))
        return sp_log_failure(SP_EXIT_USAGE, error);
    job.input = sp_input_open(options->operand, options, NULL, &error);
    if (!job.input)
        return sp_log_failure(SP_EXIT_FAILED, error);
    job.trace = sp_input_trace(job.input);
    sp_ignore_broken_pipes(); // a dead ffmpeg is a failed write, with a message

    const int status = run(&job);
    sp_interrupt_release();
    sp_dispose(&job.compositor, sp_compositor_destroy);
    sp_headless_destroy(job.headless);
    const bool clean = sp_input_close(job.input);
    return status == SP_EXIT_OK && !clean ? SP_EXIT_FAILED : status;
}

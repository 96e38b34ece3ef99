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

#include <glad/gl.h>
#include <inttypes.h>

// Fails if the times asked for hold no frame, or far too many.
static bool make_schedule(sp_frame_schedule *schedule, const sp_runs *runs,
                          const sp_options *options, char **error) {
    sp_trace *trace = runs->items[0].trace; // whose VIEWRATIO sets the pace
    const sp_progress progress = sp_runs_progress(runs);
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
    sp_input *inputs[SP_MOST_RUNS];
    sp_runs runs; // they own their names, and have no lists
    sp_panes panes;
    sp_headless *headless;
    sp_compositor *compositor;
    sp_frame_schedule schedule;
    sp_player *players[SP_MOST_RUNS];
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
    return !job->options->view || sp_runs_check_view(&job->runs, job->options->view, error);
}

// Whether no later statement can change a picture. A pipe is read to its end, for its writer's
// sake; so is a trace that might yet name a file that the pictures would replace, and
// so are runs that are compared, as each STAT has a chart from the start.
static bool has_read_enough(const render_job *job) {
    const char *last = job->options->at ? job->options->at[0] : job->options->to;
    const sp_input_status status = sp_input_status_of(job->inputs[0]);
    if (!last || job->runs.count > 1 || job->replaces || status.live ||
        status.fed < LEAST_BYTES_READ || status.fed == status.size)
        return false;
    const sp_progress progress = sp_trace_progress(job->runs.items[0].trace);
    return progress.bounds_settled &&
           sp_has_passed(&progress, sp_time_option_read(last, 0, &progress).seconds) &&
           check_view(job, NULL);
}

static void build_frames(render_job *job, double time) {
    const char *follow = job->options->follow;
    for (uint32_t i = 0; i < job->runs.count; i++) {
        const sp_frame *frame = sp_player_frame(job->players[i], sp_runs_time(&job->runs, i, time),
                                                sp_compositor_extras(job->compositor));
        job->runs.items[i].frame = frame;
        job->followed = job->followed || (follow && sp_find_object(frame, follow));
    }
    sp_stopwatch_lap(&job->watch, SP_LAP_SIMULATE);
}

static bool draw(render_job *job, uint64_t number, char **error) {
    const sp_options *options = job->options;
    const sp_runs *runs = &job->runs;
    build_frames(job, sp_schedule_time(&job->schedule, runs->items[0].trace, number));
    const sp_framing framing = {.view = options->view, .follow = options->follow};
    const sp_shown_trace *director = sp_runs_director(runs, &framing);
    const sp_render_params params = {
        .view = sp_auto_camera_view(director->trace, director->frame, &framing, job->panes.size),
        .size = job->panes.size,
        .selected = SP_NO_ID,
        .framebuffer = sp_headless_framebuffer(job->headless),
        .cut_fill_range = sp_runs_cut_fill_range(sp_cut_fill_option(options), runs)};
    const bool drawn = sp_compositor_draw_runs(job->compositor, runs, &job->panes, &params,
                                               options->overlays, error);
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
    for (uint32_t i = 0; i < job->runs.count; i++)
        if (!sp_input_check_outputs(job->inputs[i], (const char *const *)replaced, error))
            return false;
    if (job->output.kind == SP_OUTPUT_VIDEO || job->output.kind == SP_OUTPUT_NUMBERED)
        sp_interrupt_hold();
    job->writer = sp_writer_create(&job->output, job->options, error);
    if (!job->writer)
        return false;
    job->panes = sp_panes_of_picture(&job->runs, job->options->size, job->options->overlays);
    for (uint32_t i = 0; i < job->runs.count; i++)
        job->players[i] = sp_player_create(job->runs.items[i].trace,
                                           &(sp_player_options){.threads = job->options->threads});
    const bool written = write_frames(job, error);
    for (uint32_t i = 0; i < job->runs.count; i++)
        sp_player_destroy(job->players[i]);
    sp_writer_destroy(job->writer);
    return written;
}

// False if an input has failed, which has been printed.
static bool read_traces(render_job *job) {
    g_auto(GStrv) existing = sp_output_existing(&job->output, 0, UINT64_MAX);
    job->replaces = existing[0];
    for (uint32_t i = 0; i < job->runs.count; i++) {
        while (sp_input_step(job->inputs[i]) && !has_read_enough(job))
            continue;
        if (sp_input_status_of(job->inputs[i]).failure)
            return false;
        job->runs.items[i].progress = sp_trace_progress(job->runs.items[i].trace);
    }
    sp_stopwatch_lap(&job->watch, SP_LAP_READ);
    return true;
}

static int run(render_job *job) {
    const sp_options *options = job->options;
    SP_AUTOFREE char *error = NULL;
    if (!sp_output_check(&job->output, &error) || !start_gl(job, &error))
        return sp_log_failure(SP_EXIT_FAILED, error);
    if (!read_traces(job))
        return SP_EXIT_FAILED;
    if (!check_view(job, &error))
        return sp_log_failure(SP_EXIT_USAGE, error);
    if (!make_schedule(&job->schedule, &job->runs, options, &error))
        return sp_log_failure(options->from || options->to ? SP_EXIT_USAGE : SP_EXIT_FAILED, error);
    if (job->schedule.first == job->schedule.end) {
        sp_log("there are more shards than frames, and this one has none");
        return SP_EXIT_OK;
    }
    sp_warn_of_times(options, sp_runs_progress(&job->runs));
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

static bool open_traces(render_job *job, char **error) {
    const sp_trace_paths paths = sp_traces_of(job->options);
    for (uint32_t i = 0; i < paths.count; i++) {
        job->inputs[i] = sp_input_open(paths.items[i], job->options, NULL, error);
        if (!job->inputs[i])
            return false;
        job->runs.items[job->runs.count++] = (sp_shown_trace){
            .name = sp_run_title(paths.items, i), .trace = sp_input_trace(job->inputs[i])};
    }
    return true;
}

// False if a trace had errors.
static bool close_traces(render_job *job) {
    bool clean = true;
    for (uint32_t i = 0; i < job->runs.count; i++) {
        clean &= sp_input_close(job->inputs[i]);
        free((char *)job->runs.items[i].name);
    }
    return clean;
}

int sp_command_render(const sp_options *options) {
    render_job job = {.options = options, .watch = sp_stopwatch_start()};
    SP_AUTOFREE char *error = NULL;
    if (!sp_output_read(&job.output, options, &error))
        return sp_log_failure(SP_EXIT_USAGE, error);
    sp_ignore_broken_pipes(); // a dead ffmpeg is a failed write, with a message

    const int status =
        open_traces(&job, &error) ? run(&job) : sp_log_failure(SP_EXIT_FAILED, error);
    sp_interrupt_release();
    sp_dispose(&job.compositor, sp_compositor_destroy);
    sp_headless_destroy(job.headless);
    const bool clean = close_traces(&job);
    return status == SP_EXIT_OK && !clean ? SP_EXIT_FAILED : status;
}

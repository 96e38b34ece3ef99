#include "app/window/video.h"

#include "app/export/encoder.h"
#include "app/export/schedule.h"
#include "app/stopwatch.h"
#include "base/error.h"
#include "base/os/interrupt.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdatomic.h>

static const double frames_a_second = 30;

typedef enum video_stage {
    VIDEO_WANTS_FRAME,
    VIDEO_WRITING, // from here until the stage changes, the thread has the picture and the encoder
    VIDEO_COMPLETING,
    VIDEO_ENDED,
} video_stage;

struct sp_video {
    sp_trace *trace;
    sp_frame_schedule schedule;
    sp_navigator camera;
    char *stem;
    double started; // on the wall clock
    uint64_t added; // frames

    sp_encoder *encoder;
    sp_picture picture;
    GThreadPool *thread;
    GMutex lock; // keeps the stage from becoming VIDEO_COMPLETING while the encoder is killed
    _Atomic video_stage stage;
    const char *complete; // the encoder's file, once that is whole
    char *failure;
};

static void write_picture(gpointer picture, gpointer context) {
    sp_video *video = context;
    if (sp_encoder_write(video->encoder, picture) && video->added < video->schedule.end) {
        video->stage = VIDEO_WANTS_FRAME;
        return;
    }
    g_mutex_lock(&video->lock);
    video->stage = VIDEO_COMPLETING;
    g_mutex_unlock(&video->lock);
    video->complete = sp_encoder_complete(video->encoder, &video->failure);
    video->stage = VIDEO_ENDED;
}

static bool schedule_loop(sp_frame_schedule *schedule, const sp_ui *ui, char **error) {
    const sp_shown_trace *shown = &ui->shown;
    const sp_time_span loop = sp_transport_loop(&ui->transport, &shown->progress);
    if (!shown->live && !shown->progress.finished && loop.to >= shown->progress.end)
        return sp_fail(error, "the file is still loading");
    if (loop.from >= loop.to)
        return sp_fail(error, "no time passes in this trace");
    *schedule = (sp_frame_schedule){
        .from = loop.from, .speed = ui->transport.speed, .fps = frames_a_second};
    const double frames = sp_schedule_count(schedule, shown->trace, loop.to);
    if (frames > SP_MOST_FRAMES)
        return sp_fail(error, "that is %.3g frames; play faster, or loop a shorter time", frames);
    schedule->end = (uint64_t)frames;
    return true;
}

sp_video *sp_video_start(const sp_ui *ui, const char *stem, char **error) {
    sp_frame_schedule schedule = {0};
    if (!schedule_loop(&schedule, ui, error) || !sp_encoder_is_installed(error))
        return NULL;
    sp_ignore_broken_pipes();
    SP_AUTOFREE char *name = sp_format("%s.mp4", stem);
    SP_AUTOFREE char *path = g_canonicalize_filename(name, NULL);
    sp_encoder *encoder = sp_encoder_start(path, ui->screen, schedule.fps, error);
    if (!encoder)
        return NULL;
    sp_video *video = sp_new(sp_video, 1);
    *video = (sp_video){.trace = ui->shown.trace,
                        .schedule = schedule,
                        .camera = ui->camera,
                        .stem = sp_copy_text(stem),
                        .started = sp_wall_seconds(),
                        .encoder = encoder,
                        .picture = sp_picture_create(ui->screen),
                        .thread = g_thread_pool_new(write_picture, video, 1, true, NULL)};
    g_mutex_init(&video->lock);
    return video;
}

void sp_video_close(sp_video *video) {
    sp_encoder_cancel(video->encoder);
    g_mutex_lock(&video->lock);
    if (video->stage == VIDEO_WRITING)
        sp_encoder_kill(video->encoder);
    g_mutex_unlock(&video->lock);
    g_thread_pool_free(video->thread, true, true);
    g_mutex_clear(&video->lock);
    sp_encoder_destroy(video->encoder);
    sp_picture_clear(&video->picture);
    free(video->failure);
    free(video->stem);
    free(video);
}

double sp_video_next_time(const sp_video *video) {
    return video->stage == VIDEO_WANTS_FRAME
               ? sp_schedule_time(&video->schedule, video->trace, video->added)
               : NAN;
}

sp_size sp_video_size(const sp_video *video) {
    return video->picture.size;
}

sp_navigator *sp_video_camera(sp_video *video) {
    return &video->camera;
}

void sp_video_add(sp_video *video, unsigned framebuffer) {
    sp_picture_read(&video->picture, framebuffer);
    video->added++;
    video->stage = VIDEO_WRITING;
    g_thread_pool_push(video->thread, &video->picture, NULL);
}

sp_video_progress sp_video_progress_of(const sp_video *video) {
    const double frames = (double)video->schedule.end;
    const double done = (double)video->added / frames;
    const double taken = sp_wall_seconds() - video->started;
    return (sp_video_progress){.saving = true,
                               .length = frames / video->schedule.fps,
                               .done = done,
                               .left = done > 0 ? taken * (1 - done) / done : NAN};
}

bool sp_video_has_ended(const sp_video *video) {
    return video->stage == VIDEO_ENDED;
}

// Creates an empty file under the first free number, so that no other program can take the name.
static char *claim_name(const char *stem, char **error) {
    for (unsigned number = 1;; number++) {
        SP_AUTOFREE char *name = sp_format("%s-%04u.mp4", stem, number);
        FILE *file = fopen(name, "wx");
        if (file) {
            fclose(file);
            return sp_take(&name);
        }
        if (errno != EEXIST) {
            sp_fail(error, "cannot write %s: %s", name, g_strerror(errno));
            return NULL;
        }
    }
}

char *sp_video_save(sp_video *video, char **error) {
    if (!video->complete) {
        *error = sp_take(&video->failure);
        return NULL;
    }
    SP_AUTOFREE char *name = claim_name(video->stem, error);
    if (!name)
        return NULL;
    if (g_rename(video->complete, name) == 0)
        return g_canonicalize_filename(name, NULL);
    sp_fail(error, "cannot write %s: %s", name, g_strerror(errno));
    g_unlink(name);
    return NULL;
}

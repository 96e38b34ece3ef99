#include "app/export/encoder.h"

#include "app/export/interrupt.h"
#include "app/intake.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 5000 };

// 4:2:0 needs even sizes. Players guess the colour matrix from the size unless they are told.
#define TO_YUV                                                                                     \
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p "               \
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "

typedef struct video_format {
    const char *extension, *arguments;
} video_format;

static const video_format formats[] = {
    {".mp4", TO_YUV "-c:v libx264 -preset faster -crf 19 -movflags +faststart -f mp4"},
    {".webm", TO_YUV "-c:v libvpx-vp9 -crf 28 -b:v 0 -cpu-used 5 -row-mt 1 -f webm"},
    {".gif", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4:"
             "diff_mode=rectangle -f gif"},
};

struct sp_encoder {
    char *path, *temporary;
    GPid process; // 0 once it has been waited for
    int pipe;
    bool refused; // it stopped reading
};

static const video_format *find_format(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

bool sp_encoder_takes(const char *path) {
    return find_format(path);
}

bool sp_encoder_is_installed(GError **error) {
    g_autofree char *program = g_find_program_in_path("ffmpeg");
    return program || sp_fail(error, "video needs ffmpeg, which is not on the PATH; install it, or "
                                     "write numbered pictures with -o frame%%05d.png");
}

static bool create_temporary(sp_encoder *encoder, GError **error) {
    g_autofree char *folder = g_path_get_dirname(encoder->path);
    g_autofree char *path = g_build_filename(folder, ".siteplay-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(path, O_WRONLY, 0666);
    if (descriptor < 0)
        return sp_fail(error, "cannot write %s: %s", encoder->path, g_strerror(errno));
    close(descriptor);
    encoder->temporary = g_steal_pointer(&path);
    return true;
}

// The path is an argument of its own, and "file:" keeps it from reading as an option or a URL.
static bool spawn(sp_encoder *encoder, sp_size size, double fps, GError **error) {
    g_autofree char *line = g_strdup_printf(
        "ffmpeg -loglevel error -y -f rawvideo -pixel_format rgb24 -video_size %dx%d "
        "-framerate %.10g -i pipe:0 %s",
        size.width, size.height, fps, find_format(encoder->path)->arguments);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autofree char *target = g_strconcat("file:", encoder->temporary, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add(builder, target);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return g_spawn_async_with_pipes(NULL, arguments, NULL,
                                    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                    &encoder->process, &encoder->pipe, NULL, NULL, error);
}

sp_encoder *sp_encoder_start(const char *path, sp_size size, double fps, GError **error) {
    sp_encoder *encoder = g_new(sp_encoder, 1);
    *encoder = (sp_encoder){.path = g_strdup(path), .pipe = -1};
    if (create_temporary(encoder, error) && spawn(encoder, size, fps, error))
        return encoder;
    sp_encoder_destroy(encoder);
    return NULL;
}

bool sp_encoder_write(sp_encoder *encoder, const sp_picture *picture) {
    encoder->refused |= !sp_write_all(encoder->pipe, picture->pixels, sp_picture_bytes(picture));
    return !encoder->refused;
}

void sp_encoder_kill(const sp_encoder *encoder) {
    if (encoder->process)
        kill(encoder->process, SIGKILL);
}

static int wait_for_exit(sp_encoder *encoder) {
    if (encoder->pipe >= 0)
        close(encoder->pipe);
    int status = 0;
    while (encoder->process && waitpid(encoder->process, &status, WNOHANG) == 0) {
        if (sp_interrupt_is_waiting())
            sp_encoder_kill(encoder);
        g_usleep(POLL_MICROSECONDS);
    }
    encoder->pipe = -1;
    encoder->process = 0;
    return status;
}

bool sp_encoder_finish(sp_encoder *encoder, GError **error) {
    const int status = wait_for_exit(encoder);
    const char *path = encoder->path;
    GStatBuf written;
    if (sp_interrupt_is_waiting())
        return sp_fail(error, "interrupted, so %s was not written", path);
    if (WIFSIGNALED(status))
        return sp_fail(error, "ffmpeg died (%s), so %s was not written",
                       g_strsignal(WTERMSIG(status)), path);
    if (WEXITSTATUS(status) != 0)
        return sp_fail(error, "ffmpeg failed with status %d, so %s was not written",
                       WEXITSTATUS(status), path);
    if (encoder->refused || g_stat(encoder->temporary, &written) != 0 || written.st_size == 0)
        return sp_fail(error, "ffmpeg stopped early, so %s was not written", path);
    if (g_rename(encoder->temporary, path) != 0)
        return sp_fail(error, "cannot write %s: %s", path, g_strerror(errno));
    g_clear_pointer(&encoder->temporary, g_free);
    return true;
}

void sp_encoder_destroy(sp_encoder *encoder) {
    sp_encoder_kill(encoder);
    wait_for_exit(encoder);
    if (encoder->temporary)
        g_unlink(encoder->temporary);
    g_free(encoder->temporary);
    g_free(encoder->path);
    g_free(encoder);
}

#include "app/export/encoder.h"

#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/interrupt.h"
#include "base/os/paths.h"
#include "base/os/process.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdatomic.h>

enum { POLL_MICROSECONDS = 5000 };

// YUV 4:2:0 needs even sizes. A video player guesses an untagged colour matrix from the size. The
// tags go on the frames, as ffmpeg 7 lets a frame's tags overrule its options.
#define TO_YUV                                                                                     \
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p,"               \
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv "

typedef struct video_format {
    const char *extension, *arguments;
    const char *repacking; // arguments of a second pass that copies the video, or NULL
} video_format;

// An MP4 that is cut short plays only if fragmented, and some video players cannot seek in
// fragments.
static const video_format formats[] = {
    {".mp4",
     TO_YUV "-c:v libx264 -preset faster -crf 19 -movflags +delay_moov -frag_duration 1000000 "
            "-flush_packets 1 -f mp4",
     "-c copy -movflags +faststart -f mp4"},
    {".webm", TO_YUV "-c:v libvpx-vp9 -crf 28 -b:v 0 -cpu-used 5 -row-mt 1 -f webm", NULL},
    {".gif",
     "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4:"
     "diff_mode=rectangle -f gif",
     NULL},
};

struct sp_encoder {
    char *path, *partial;
    GPid process; // 0 once the process has been waited for
    int pipe;
    bool refused; // ffmpeg stopped reading
    atomic_bool cancelled;
};

static const video_format *find_format(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < SP_COUNT_OF(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

bool sp_encoder_takes(const char *path) {
    return find_format(path);
}

bool sp_encoder_is_installed(char **error) {
    SP_AUTOFREE char *program = g_find_program_in_path("ffmpeg");
    return program || sp_fail(error, "video needs ffmpeg, which is not on the PATH; install it, or "
                                     "write numbered pictures with render -o frame%%05d.png");
}

static char *create_partial(const char *path, char **error) {
    char *name = sp_create_partial(path);
    if (!name)
        sp_fail(error, "cannot write %s: %s", path, g_strerror(errno));
    return name;
}

static void add_words(GStrvBuilder *builder, const char *line) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_strv_builder_addv(builder, (const char **)words);
}

// The prefix "file:" keeps ffmpeg from taking a path for an option or a URL.
static void add_path(GStrvBuilder *builder, const char *path) {
    SP_AUTOFREE char *word = g_strconcat("file:", path, NULL);
    g_strv_builder_add(builder, word);
}

// `from` is a path to follow the `input` arguments, or NULL. Without -xerror, ffmpeg succeeds even
// if the disk has no room for the end of the video.
static bool spawn(sp_encoder *encoder, const char *input, const char *from, const char *output,
                  const char *to, char **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_words(builder, "ffmpeg -loglevel error -xerror -nostdin -y");
    add_words(builder, input);
    if (from)
        add_path(builder, from);
    add_words(builder, output);
    add_path(builder, to);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return sp_process_start(arguments, &encoder->process, &encoder->pipe, error);
}

sp_encoder *sp_encoder_start(const char *path, sp_size size, double fps, char **error) {
    sp_encoder *encoder = sp_new(sp_encoder, 1);
    *encoder = (sp_encoder){
        .path = sp_copy_text(path), .partial = create_partial(path, error), .pipe = -1};
    SP_AUTOFREE char *input =
        sp_format("-f rawvideo -pixel_format rgb24 -video_size %dx%d -framerate %.10g -i pipe:0",
                  size.width, size.height, fps);
    if (encoder->partial &&
        spawn(encoder, input, NULL, find_format(path)->arguments, encoder->partial, error))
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
        sp_process_kill(encoder->process);
}

void sp_encoder_cancel(sp_encoder *encoder) {
    encoder->cancelled = true;
}

static sp_exit_status wait_for_exit(sp_encoder *encoder) {
    sp_close(&encoder->pipe);
    sp_exit_status ending = {0};
    while (encoder->process && !sp_process_has_ended(encoder->process, &ending)) {
        if (encoder->cancelled || sp_interrupt_is_overdue())
            sp_encoder_kill(encoder);
        g_usleep(POLL_MICROSECONDS);
    }
    encoder->process = 0;
    return ending;
}

static bool has_content(const char *path) {
    return sp_file_describe(path).size > 0;
}

static bool await_success(sp_encoder *encoder, const char *output, char **error) {
    const sp_exit_status ending = wait_for_exit(encoder);
    if (sp_interrupt_is_waiting())
        return sp_fail(error, "interrupted");
    if (ending.signal)
        return sp_fail(error, "ffmpeg died (%s)", g_strsignal(ending.signal));
    if (ending.status != 0)
        return sp_fail(error, "ffmpeg failed with status %d", ending.status);
    return (!encoder->refused && has_content(output)) || sp_fail(error, "ffmpeg stopped early");
}

// The repacked video takes the place of the partial file.
static bool repack(sp_encoder *encoder, const char *arguments, char **error) {
    SP_AUTOFREE char *packed = create_partial(encoder->path, error);
    if (!packed)
        return false;
    if (!spawn(encoder, "-i", encoder->partial, arguments, packed, error) ||
        !await_success(encoder, packed, error)) {
        g_unlink(packed);
        return false;
    }
    g_unlink(encoder->partial);
    free(encoder->partial);
    encoder->partial = sp_take(&packed);
    return true;
}

const char *sp_encoder_complete(sp_encoder *encoder, char **error) {
    const char *repacking = find_format(encoder->path)->repacking;
    const bool whole = await_success(encoder, encoder->partial, error) &&
                       (!repacking || repack(encoder, repacking, error));
    return whole ? encoder->partial : NULL;
}

static bool put_in_place(sp_encoder *encoder, char **error) {
    return g_rename(encoder->partial, encoder->path) == 0 ||
           sp_fail(error, "renaming failed (%s)", g_strerror(errno));
}

bool sp_encoder_finish(sp_encoder *encoder, char **error) {
    SP_AUTOFREE char *reason = NULL;
    if (sp_encoder_complete(encoder, &reason) && put_in_place(encoder, &reason))
        return true;
    if (!has_content(encoder->partial))
        return sp_fail(error, "%s, so %s was not written", reason, encoder->path);
    SP_AUTOFREE char *kept = sp_take(&encoder->partial);
    return sp_fail(error, "%s, so %s was not written; the video so far is in %s", reason,
                   encoder->path, kept);
}

void sp_encoder_destroy(sp_encoder *encoder) {
    sp_encoder_kill(encoder);
    wait_for_exit(encoder);
    if (encoder->partial)
        g_unlink(encoder->partial);
    free(encoder->partial);
    free(encoder->path);
    free(encoder);
}

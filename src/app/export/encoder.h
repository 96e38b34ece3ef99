// An ffmpeg process that turns pictures into a video file.
#pragma once

#include "app/picture.h"

typedef struct sp_encoder sp_encoder;

// Whether the path's extension is that of a video format.
bool sp_encoder_takes(const char *path);

// Fails if there is no ffmpeg to run.
bool sp_encoder_is_installed(char **error);

// Until it is finished, it writes to a partial file beside `path`.
sp_encoder *sp_encoder_start(const char *path, sp_size size, double fps, char **error);

// False if ffmpeg has stopped reading; finishing says why.
bool sp_encoder_write(sp_encoder *encoder, const sp_picture *picture);

// Waits for ffmpeg, and puts the video in its place if all went well. If not, the error names the
// partial file, which stays. An interrupt ends the wait after a few seconds.
bool sp_encoder_finish(sp_encoder *encoder, char **error);

// Ends ffmpeg, and so any write that waits for it. Another thread may be writing.
void sp_encoder_kill(const sp_encoder *encoder);

// A video that sp_encoder_finish has not seen is removed.
void sp_encoder_destroy(sp_encoder *encoder);

// An ffmpeg process that turns pictures into a video file.
#pragma once

#include "app/picture.h"

typedef struct sp_encoder sp_encoder;

// Whether the path's extension is that of a video format.
bool sp_encoder_takes(const char *path);

// Fails if there is no ffmpeg to run.
bool sp_encoder_is_installed(char **error);

// The video goes to a partial file beside `path` until sp_encoder_finish.
sp_encoder *sp_encoder_start(const char *path, sp_size size, double fps, char **error);

// False if ffmpeg has stopped reading; sp_encoder_finish gives the reason.
bool sp_encoder_write(sp_encoder *encoder, const sp_picture *picture);

// Waits for ffmpeg, and renames the partial file. On failure that file stays, and the error names
// it. An interrupt ends the wait after a few seconds.
bool sp_encoder_finish(sp_encoder *encoder, char **error);

// As sp_encoder_finish, but gives the name of the whole video's partial file, for the caller to
// rename. NULL on failure.
const char *sp_encoder_complete(sp_encoder *encoder, char **error);

// Makes any wait for ffmpeg, on any thread, kill ffmpeg and fail.
void sp_encoder_cancel(sp_encoder *encoder);

// Kills ffmpeg, which ends any blocked write. Another thread may be writing.
void sp_encoder_kill(const sp_encoder *encoder);

// Removes the partial video, unless sp_encoder_finish was called.
void sp_encoder_destroy(sp_encoder *encoder);

// A video of the loop that the window is saving. The window draws each frame, and a thread feeds
// the encoder, so that a slow encoder never stops the window from answering.
#pragma once

#include "app/picture.h"
#include "ui/interface/ui.h"

typedef struct sp_video sp_video;

// Takes the loop, speed, camera, overlays and size that the interface has now. The video will be
// STEM-0001.mp4, or have the next number that is free when it is complete.
sp_video *sp_video_start(const sp_ui *ui, const char *stem, char **error);

// Stops the encoder, and removes all that it wrote unless the video has been saved.
void sp_video_close(sp_video *video);

// The time of the frame that is wanted now; NAN while the encoder is at work, and after the last.
double sp_video_next_time(const sp_video *video);

// The video's size, and the camera that it was started with.
sp_size sp_video_size(const sp_video *video);
sp_navigator *sp_video_camera(sp_video *video);

// Adds the frame that has been drawn.
void sp_video_add(sp_video *video, unsigned framebuffer);

sp_video_progress sp_video_progress_of(const sp_video *video);

// Whether the encoder has stopped, at the end of the video or by failing.
bool sp_video_has_ended(const sp_video *video);

// Gives a video that has ended its name, which the caller frees. NULL if the video failed.
char *sp_video_save(sp_video *video, char **error);

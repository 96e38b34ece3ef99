// Clashes as plain data. The engine does not find them: whoever has found them, or carries them
// with a trace, adds them here, and they then arrive like any other diagnostic.
#pragma once

#include "engine/inspect.h"

struct sp_scene;

typedef struct sp_clash {
    sp_code code;
    double time; // of the least distance, on the trace's clock
    sp_id objects[2];
    double distance;
    double points[2][3]; // the nearest point of each object
    sp_source source;    // the motion that brought the clash about
    const char *text;    // the message, without its time
} sp_clash;

// Keeps a copy of a clash, and reports it. On the feeding thread.
void sp_trace_add_clash(sp_trace *trace, const sp_clash *clash);

// The clashes from number `first` on, in the order of adding. Returns the count written.
size_t sp_trace_clashes(sp_trace *trace, size_t first, sp_clash *clashes, size_t capacity);

// Fills `view` so that the feeding thread can pose objects without the lock, and so without holding
// up a frame. The view lasts until more is fed, and must not be changed or destroyed.
void sp_trace_view_recording(sp_trace *trace, struct sp_scene *view);

// The camera's view while the user is not steering. Each view is a function of the arguments alone,
// so the window, a still and a video agree.
#pragma once

#include "base/memory.h"
#include "engine/inspect.h"
#include "render/view.h"
#include "siteplay/siteplay.h"

// What --view and --follow ask for. With both, the object is followed while it is visible.
typedef struct sp_framing {
    const char *view;   // a VIEWPOINT's name, "home", "plan" or NULL
    const char *follow; // an object's name or NULL
} sp_framing;

// The first view that applies: --follow, --view, FOLLOW or CAMERA, the home view.
sp_view sp_auto_camera_view(sp_trace *trace, const sp_frame *frame, const sp_framing *framing,
                            sp_size size);

// Fails, and names the views that there are, if the trace so far has no view of this name.
bool sp_auto_camera_check_view(sp_trace *trace, const char *name, char **error);

// The object of this name, or NULL.
const sp_object *sp_find_object(const sp_frame *frame, const char *name);

// A view beside an object, which does not swing when the object turns.
sp_view sp_auto_camera_chase(const sp_object *object);

// A view ahead from on top of an object.
sp_view sp_auto_camera_ride(const sp_object *object);

sp_view sp_look_at(sp_vec3 eye, sp_vec3 target);

// Whether the automatic view is the home or plan view, which are fitted to the picture's shape.
bool sp_auto_camera_fits_site(const sp_frame *frame, const sp_framing *framing);

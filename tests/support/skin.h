// The triangles of some instances, in the world, with the vertices in one place made one.
#pragma once

#include "support/replay.h"

#include <glib.h>

typedef struct skin {
    SP_ARRAY(sp_vec3) places;
    SP_ARRAY(sp_vertex) vertices; // one for each place
    SP_ARRAY(uint32_t) corners;   // three for each triangle
} skin;

// Takes those whose part is a fluid's surface.
skin *skin_of(const sp_instance *instances, size_t count);
void skin_free(skin *surface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(skin, skin_free)

// Every edge has one triangle on each side, and the triangles at a vertex make one fan.
void assert_closed_manifold(const skin *surface);

// Vertices less edges plus faces: 2 for each piece, less 2 for each tunnel.
int64_t skin_euler_number(const skin *surface);

// Along a ray from a point towards +X.
typedef struct crossings {
    int winding;   // times out, less times in: 1 from inside
    double last_x; // where it last meets the surface
} crossings;

crossings skin_crossings(const skin *surface, sp_vec3 from);

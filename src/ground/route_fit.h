// Terrain that is cut and filled to carry a site's paths.
#pragma once

#include "base/array.h"
#include "ground/survey.h"
#include "scene/polyline.h"

typedef struct sp_route {
    sp_polyline line; // borrowed
    double width;     // of the ground that must carry the route
    bool is_road;     // where routes overlap, a road shapes the ground and any other does not
} sp_route;

typedef SP_ARRAY(sp_route) sp_routes;

typedef struct sp_route_fit {
    double slope;          // of cuts and fills from toe to crest, in degrees
    double bench;          // the height of a bench; 0 for no benches
    double cell;           // between samples; 0 chooses
    double level;          // of the untouched ground; NAN chooses
    const sp_terrain *old; // the ground to cut and fill; NULL for level ground at `level`
    sp_units units;        // for messages
} sp_route_fit;

// Cuts and fills ground for one or more routes. On level ground the result is a survey, and on an
// `old` terrain it is the grid of a design. Fails where the options ask for too much.
bool sp_fit_routes(const sp_routes *routes, const sp_route_fit *works, sp_land *land, char **error);

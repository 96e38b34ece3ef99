// Water on the ground at one instant, as part of a frame.
#ifndef SITEPLAY_WATER_H
#define SITEPLAY_WATER_H

#include "siteplay/frame.h"

// Where all that has landed is now, in cubic metres. The last four add up to the first.
typedef struct sp_water_balance {
    double poured, standing, flowing, soaked, lost;
    double rained;                     // of `poured`
    double evaporated, pumped, runoff; // these make up `lost`; `runoff` has left the site
} sp_water_balance;

// A body of standing water.
typedef struct sp_pond {
    double bottom[3]; // its deepest point
    double level;     // the height of its surface
    double volume, area;
    double overflow; // m³/s over its lip
} sp_pond;

// A body of running water.
typedef struct sp_watercourse {
    double start[3], end[3]; // the end advances until it meets something
    double flow;             // m³/s at its start
    double volume, length;
    double width, depth, speed; // means
    double drop;                // how far it falls from its end; 0 if it does not
} sp_watercourse;

typedef struct sp_water_vertex {
    float position[3]; // from its surface's origin
    float depth;       // of the water under it; 0 or less at and beyond the shore
    float velocity[2]; // of the flow, along x and z
    float foam;        // from 0, calm, to 1, white
} sp_water_vertex;

// The top of a pond or a stream. Its rim may pass under the ground, which then cuts the shore.
typedef struct sp_water_surface {
    double origin[3];
    const sp_water_vertex *vertices;
    size_t vertex_count;
    const uint32_t *indices; // triangles, anticlockwise seen from above
    size_t index_count;
    float color[3];  // where it is too deep to see the bottom
    float clarity;   // the depth that hides about two thirds of the bottom
    uint64_t digest; // of the vertices and the indices
} sp_water_surface;

enum { SP_WET_SIDE = 32 };
#define SP_WET_CELL 0.5

// A square of ground, SP_WET_SIDE cells a side, some of which is wet. Cell (i, j) has its middle at
//     x = (column·SP_WET_SIDE + i + 0.5)·SP_WET_CELL,  z = (row·SP_WET_SIDE + j + 0.5)·SP_WET_CELL.
typedef struct sp_wet_patch {
    int64_t column, row;
    uint8_t wetness[SP_WET_SIDE][SP_WET_SIDE]; // [j][i], from 0, dry, to 255
    uint64_t digest;                           // of `wetness`
} sp_wet_patch;

typedef struct sp_wet_object {
    sp_id id;       // of a whole object; its parts are as wet
    double wetness; // from 0, dry, to 1
    double gained;  // kilograms of liquid on it and in it
    double draught; // how far its base is under water
    bool afloat;
} sp_wet_object;

// Open water wherever the ground is below `level`, out to the horizon.
typedef struct sp_sea {
    double level;
    float color[3]; // where it is too deep to see the bottom
} sp_sea;

struct sp_waters {
    sp_water_balance balance;
    const sp_pond *ponds;
    size_t pond_count;
    const sp_watercourse *streams;
    size_t stream_count;
    const sp_wet_object *objects; // by rising id
    size_t object_count;
    double wetness; // from 0 to 1: rain has left all ground and all objects at least this wet
    const sp_water_surface *surfaces; // these two only with SP_WITH_INSTANCES
    size_t surface_count;
    const sp_wet_patch *patches; // by rising row, then column
    size_t patch_count;
    sp_fluid spray;    // the drops of streams that fall; only with SP_WITH_INSTANCES
    const sp_sea *sea; // NULL for none
};

#endif

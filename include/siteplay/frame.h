// The world at one instant, as plain data.
//
// Lengths are metres, times are seconds on the trace's clock, angles are degrees, and colours are
// sRGB from 0 to 1. Arrays belong to the player and last until its next frame. Strings, models and
// images last as long as the trace. Later releases add fields at the ends of these structs.
#ifndef SITEPLAY_FRAME_H
#define SITEPLAY_FRAME_H

#include "siteplay/model.h"

// Names one object for the whole trace; a name used again after DESTROY gets a new one.
typedef uint32_t sp_id;
#define SP_NO_ID UINT32_MAX

// A STAT or an OBJECTSTAT.
typedef struct sp_stat {
    const char *name;
    const char *text; // NULL when it is a number
    double number;
    const char *unit; // "" for none
} sp_stat;

// The time that an object has spent so far in one STATE.
typedef struct sp_state_time {
    uint32_t state; // an index into sp_frame.states
    double seconds;
} sp_state_time;

typedef struct sp_state {
    const char *name;
    float color[3];
} sp_state;

// An object, a fluid object, or a part that a statement has named.
typedef struct sp_object {
    sp_id id;
    sp_id parent;           // what it is attached to; for a part, its object
    const char *name;       // "T1", or "T1:bed" for a part
    const char *class_name; // NULL for a fluid object or a part
    const char *parent_name;
    bool is_part, is_fluid;
    bool visible;
    double position[3]; // the pose is in world space
    double heading, pitch, roll;
    double scale[3];          // its own
    double centre[3], radius; // a sphere around it as it stands at rest
    double top;               // the height of its highest point at rest
    const char *label;        // "" for none
    const sp_stat *stats;
    size_t stat_count;
    int state; // an index into sp_frame.states, or -1
    const sp_state_time *state_times;
    size_t state_time_count;
    uint32_t source; // the statement behind its latest motion, or 0
    float paint[4];  // its COLOR or its class's, as in sp_instance
    float opacity;
    double rolled;         // how far its wheels, tracks or legs have carried it
    double label_point[3]; // the top of its body, where a label goes
} sp_object;

// One part to draw: a vertex v is at position + v.x·axes[0] + v.y·axes[1] + v.z·axes[2].
typedef struct sp_instance {
    const sp_part *part;
    double position[3];
    float axes[3][3]; // at right angles, scaled, and perhaps mirrored
    float paint[4];   // COLOR; the fourth is 1 where there is one and 0 where there is none
    float opacity;
    sp_id object;
    int magnifier; // an index into sp_frame.magnifiers, or -1
} sp_instance;

// For a vehicle, or a class with MINPIXELS: the instances grow about `anchor` until `size` covers
// both `pixels` and `share` of the picture's shorter side.
typedef struct sp_magnifier {
    double anchor[3];
    float size, pixels;
    float share;
    float color[4]; // of the object's state, for when it is too small to read; as in `paint`
    sp_id object;   // the one at `anchor`
} sp_magnifier;

typedef enum sp_look {
    SP_LOOK_DROPLET,
    SP_LOOK_BLOB,
    SP_LOOK_GRAIN,
    SP_LOOK_SMOKE,
    SP_LOOK_FLAKE,
    SP_LOOK_STREAK,
    SP_LOOK_MODEL,
    SP_LOOK_DUST, // puffs of dust, and the stones thrown with them, which have an alpha of 1
    SP_LOOK_SURFACE,
} sp_look;

typedef struct sp_particle {
    float position[3]; // from its batch's origin
    float size;        // diameter
    float velocity[3];
    float variety; // from 0 to 1, fixed at birth, to vary its shape and turn
    float color[4];
} sp_particle;

typedef struct sp_batch {
    double origin[3];
    const sp_particle *particles;
    size_t count;
} sp_batch;

// A fluid object that exists or still has particles.
typedef struct sp_fluid {
    sp_id id;
    const char *name;
    size_t live;
    double low[3], high[3];  // meaningless when `live` is 0
    const sp_batch *batches; // oldest first; only with SP_WITH_PARTICLES
    size_t batch_count;
    bool visible; // false under HIDE
    sp_look look;
    const sp_model *model; // for SP_LOOK_MODEL, drawn with its largest extent equal to `size`
    double tile;           // above 0 for weather: the side of a cube that repeats through all space
    double rate, restitution, friction; // its settings now
    bool surfaced; // the instances hold its surface, which is drawn in place of its particles
} sp_fluid;

// A path that has a WIDTH. Its points never move or change.
typedef struct sp_road {
    const char *name;
    const double (*points)[3];
    size_t point_count;
    double width;
    bool colored;
    float color[3];
    bool draped; // it lies on the terrain, whatever the heights of its points
} sp_road;

// The site is the ground that a survey covers, and all that this encloses. An apron leads from a
// survey's edge to the level ground.
typedef enum sp_ground_kind { SP_GROUND_LEVEL, SP_GROUND_APRON, SP_GROUND_SITE } sp_ground_kind;

// The ground at one time, with its cuts, fills, heaps and rubble. Read it with sp_terrain_height.
//
// The grid holds only the survey: the ground as TERRAIN loaded it, or fitted it on level ground.
// Sample (column, row) is at
//     origin + (column·spacing[0], heights[row·columns + column], row·spacing[1]).
// Each cell is two flat triangles that share the edge from (column, row) to (column + 1, row + 1).
// The outermost samples are all 0, and beyond them the survey is level at origin[1].
typedef struct sp_terrain {
    double origin[3];
    double spacing[2]; // along x and z
    int columns, rows; // 3 or more, or 0 if there is no survey
    const float *heights;
    float lowest, highest; // all of the ground lies between these heights above origin[1]
    uint64_t digest;       // equal digests mean equal ground
    const uint8_t *kinds;  // an sp_ground_kind for each of `heights`
    double site_area;      // of the survey, seen from above
    const struct sp_height_range *ranges; // these two are for siteplay's own use, and may be NULL
    const struct sp_tiling *tiles;
} sp_terrain;

// A SITEPLAN: the image's left edge is at the lower x, and its top edge at the lower z.
typedef struct sp_plan {
    const sp_image *image;
    double low[3], high[3];
} sp_plan;

typedef struct sp_viewpoint {
    const char *name;
    double eye[3], target[3];
} sp_viewpoint;

// What CAMERA and FOLLOW ask for. Whichever came last holds.
typedef struct sp_direction {
    bool has_view;
    double eye[3], target[3];
    sp_id follow; // SP_NO_ID for none
} sp_direction;

// These are in deposit.h, water.h, demolition.h and stations.h.
typedef struct sp_deposits sp_deposits;
typedef struct sp_earthwork sp_earthwork;
typedef struct sp_waters sp_waters;
typedef struct sp_demolitions sp_demolitions;
typedef struct sp_node sp_node;

typedef struct sp_frame {
    double time;
    const sp_object *objects; // by rising id
    size_t object_count;
    const sp_instance *instances; // only with SP_WITH_INSTANCES
    size_t instance_count;
    const sp_magnifier *magnifiers;
    size_t magnifier_count;
    const sp_fluid *fluids;
    size_t fluid_count;
    const sp_road *roads;
    size_t road_count;
    const sp_plan *plans;
    size_t plan_count;
    const sp_stat *stats;
    size_t stat_count;
    const sp_state *states; // those met so far, in that order
    size_t state_count;
    const char *caption; // "" for none
    sp_direction direction;
    double wind[3];
    double rain, snow;           // millimetres an hour
    const sp_terrain *terrain;   // NULL for level ground at height 0; it lasts until the next frame
    const sp_deposits *deposits; // each of these three is NULL while there are none
    const sp_waters *waters;
    const sp_demolitions *demolitions;
    uint64_t effects_digest;                  // of the state behind them
    const struct sp_description *description; // for siteplay's own commands; otherwise NULL
    const sp_node *nodes;                     // in order of declaration
    size_t node_count;
    const sp_earthwork *earthworks; // in order of creation
    size_t earthwork_count;
    const sp_terrain *first_terrain; // the ground at the start of the trace, as `terrain`
} sp_frame;

// The object with this id, or NULL. Any thread.
const sp_object *sp_frame_object(const sp_frame *frame, sp_id id);

// The height of the ground at a place, which is 0 if `terrain` is NULL. Any thread.
double sp_terrain_height(const sp_terrain *terrain, double x, double z);

// The same, and how much the ground there rises for each metre along x and along z. Any thread.
double sp_terrain_slope(const sp_terrain *terrain, double x, double z, double rise[2]);

// A digest of every bit of simulated state. The frame must have been built SP_WITH_PARTICLES.
// Equal states give equal digests within one release. Any thread.
uint64_t sp_frame_hash(const sp_frame *frame);

#endif

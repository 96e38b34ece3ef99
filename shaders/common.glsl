// Comes first in every shader. Positions are in metres from the eye, on the world's axes.
// programs.c defines QUALITY, SOFTWARE, STACKED_LEVELS, WEATHER, WET_GROUND, CASCADES,
// SHADOW_TEXELS, SUN, the variant, and in a fragment shader FRAGMENT.
#define LOW 1
#define MEDIUM 2
#define HIGH 3

#if defined DUG_GROUND || defined HEAPED_GROUND || defined MIXED_GROUND
#define WORKED
#endif
#if defined SMOKE || defined DUST
#define PUFF
#endif

// The same as sp_frame_uniforms.
layout(std140) uniform FrameUniforms {
    mat4 to_clip;
    vec3 right;
    float pixel_base;
    vec3 up;
    float pixel_growth; // 0 in a plan
    vec3 forward;
    float eye_height; // above the ground plane
    vec2 viewport_size;
    vec2 shadow_depth; // a scale and an offset, from metres along the sun's rays to a map's depth
    float visibility;  // the depth at which haze hides a quarter
    float cloudiness, wetness, snowfall; // from 0 to 1
    vec2 ripple_origin;  // the eye's position, in tiles of ripples
    vec2 breeze;        // the velocity of ripples on still water
    vec2 wet_origin;     // the eye's position in the page table of wet patches
    float ripple_clock; // in cycles of the ripples
    float raining;      // from 0 to 1
    vec4 soil_weights; // see soil_at in ground.frag
    vec4 cascades[3];    // an offset and a scale from metres across the rays, and the far depth
    vec4 soil_layers[3]; // a rotation and scale as a complex number, then an offset
};

// A software driver checks and loads a uniform for every few pixels, but a flat input only once for
// a block. So the uniforms that most pixels read come through the vertex shader.
#if SOFTWARE && defined FRAGMENT
flat in vec4 passed_cascades[CASCADES];
flat in vec2 passed_shadow_depth, depth_terms;
flat in float passed_visibility, passed_growth, passed_cloudiness, passed_wetness, passed_snowfall;
#define cascades passed_cascades
#define shadow_depth passed_shadow_depth
#define visibility passed_visibility
#define pixel_growth passed_growth
#define cloudiness passed_cloudiness
#define wetness passed_wetness
#define snowfall passed_snowfall
#elif SOFTWARE
flat out vec4 passed_cascades[CASCADES];
flat out vec2 passed_shadow_depth, depth_terms;
flat out float passed_visibility, passed_growth, passed_cloudiness, passed_wetness, passed_snowfall;

void own_main();

void main() {
    own_main();
    for (int i = 0; i < CASCADES; i++)
        passed_cascades[i] = cascades[i];
    passed_shadow_depth = shadow_depth;
    depth_terms = vec2(to_clip[3].z, to_clip[1].z);
    passed_visibility = visibility;
    passed_growth = pixel_growth;
    passed_cloudiness = cloudiness;
    passed_wetness = wetness;
    passed_snowfall = snowfall;
}
#define main own_main
#else
#define depth_terms vec2(to_clip[3].z, to_clip[1].z)
#endif

#if WEATHER
#define overcast cloudiness
#define snow_cover snowfall
#define general_wetness wetness
#else
const float overcast = 0.0, snow_cover = 0.0, general_wetness = 0.0;
#endif

// The width of a pixel at a position, in metres.
float pixel_size(vec3 position) {
    return pixel_base + pixel_growth * dot(position, forward);
}

vec3 toward_eye(vec3 position) {
    return pixel_growth > 0.0 ? -normalize(position) : vec3(0.0, 1.0, 0.0);
}

// A corner, from 0 to 1, of a strip of four vertices.
vec2 strip_corner(int vertex) {
    return vec2(vertex & 1, vertex >> 1);
}

// A homogeneous point's coordinates in a layer of soil, still to be divided by the point's w.
vec2 soil_uv(int slot, vec4 point) {
    vec4 layer = soil_layers[slot];
    return vec2(layer.x, -layer.y) * point.x + layer.yx * point.z + layer.zw * point.w;
}

// For each layer of soil, its tiles in a square metre.
vec3 soil_densities() {
    vec3 densities;
    for (int i = 0; i < 3; i++)
        densities[i] = dot(soil_layers[i].xy, soil_layers[i].xy);
    return densities;
}

// The addition to z in clip space that sets a point back along the line of sight, in depth alone.
float depth_bias(vec3 position, float metres) {
    float share = metres / max(length(position), 4.0 * metres + 1.0);
    return pixel_growth > 0.0 ? -to_clip[3].z * share : -to_clip[1].z * metres;
}

// The linear depth along `forward` for a value in the depth buffer.
float linear_depth(float stored) {
    float z = stored * 2.0 - 1.0;
    vec2 ratio = pixel_growth > 0.0 ? vec2(-depth_terms.x, max(1.0 - z, 1e-9))
                                    : vec2(depth_terms.x - z, depth_terms.y);
    return ratio.x / ratio.y;
}

vec3 from_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

// The zero vector stays zero.
vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

// 0 at `from` and 1 at `to`, in either order.
float ramp(float from, float to, float value) {
    return saturate((value - from) / (to - from));
}

// The texels along the soil's pattern, and the patterns of one channel that are made from it.
const float SOIL_SIDE = 512.0;

// The radius of a puff's own patch of the clouds' pattern, in tiles.
const float PUFF_PATCH = 0.13;

// The share of a road's width that its ragged edges never reach.
const float ROAD_CORE = 0.76;

// The same as sp_look.
const int LOOK_DROPLET = 0;
const int LOOK_BLOB = 1;
const int LOOK_GRAIN = 2;

// A smaller particle is drawn this many pixels across, and fainter.
const float SMALLEST_SPRITE = 1.6;

// The alpha of a particle whose true width is this share of its drawn width. The alpha is more than
// the share of area, so that a stream still shows from across the site.
float subpixel_alpha(float share) {
    return max(share, 0.12);
}

// The projection of a mesh's point along one of the mesh's axes.
vec2 planar_uv(vec3 point, float axis) {
    return vec2(axis == 0.0 ? point.z : point.x, axis == 1.0 ? point.z : point.y);
}

// A unit normal on the visible side of a face, or the face's own normal if `normal` is missing.
// `face` is cross(dFdx(position), dFdy(position)).
vec3 facing_normal(vec3 normal, vec3 face) {
    return unit(dot(normal, normal) > 1e-4 ? (dot(normal, face) < 0.0 ? -normal : normal) : face);
}

// A mesh is CUT_OUT by its texture.
#ifdef CUT_OUT
#define TEXTURED
#endif

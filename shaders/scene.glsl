// Comes first in every shader. Positions are in metres from the eye, on the world's axes.
// QUALITY and CASCADES are defined by the program, with one macro that names the variant.
#define LOW 1
#define MEDIUM 2
#define HIGH 3

// The same as sp_scene.
layout(std140) uniform Scene {
    mat4 to_clip;
    vec3 right;
    float pixel_base;
    vec3 up;
    float pixel_growth; // 0 in a plan
    vec3 forward;
    float eye_height;
    vec2 picture_size;
    float visibility; // the distance at which haze hides half
    float overcast;
    vec3 to_sun;
    float wetness;
    vec3 sun_light;
    float snow_cover;
    vec3 sky_light;    // on a surface that faces up
    vec3 ground_light; // on one that faces down
    vec3 zenith;
    vec3 horizon;
    vec4 to_shadow[3];   // rows: metres across the sun's rays, and the map's depth along them
    vec4 cascades[3];    // the corner of its square, 1 / its side, and the depth where it ends
    vec4 soil_layers[4]; // a turn and scale as a complex number, then an offset
};

uniform sampler2D soil; // see soil.frag

// The width of a pixel there, in metres.
float pixel_at(vec3 position) {
    return pixel_base + pixel_growth * dot(position, forward);
}

vec3 toward_eye(vec3 position) {
    return pixel_growth > 0.0 ? -normalize(position) : -forward;
}

vec3 from_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

// 0 at `from` and 1 at `to`, in either order.
float ramp(float from, float to, float value) {
    return saturate((value - from) / (to - from));
}

// The same as sp_look.
const int LOOK_DROPLET = 0;
const int LOOK_BLOB = 1;
const int LOOK_GRAIN = 2;

// A smaller particle is drawn this many pixels across, and fainter.
const float SMALLEST_SPRITE = 1.6;

// The alpha of a particle whose true width is this share of what is drawn. It is more than the
// share of area, so that a stream still shows from across the site.
float thinned(float share) {
    return max(share, 0.12);
}

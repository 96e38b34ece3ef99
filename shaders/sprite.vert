// A particle as a quad that faces the eye. Its variant is its look.
layout(location = 0) in vec4 centre_and_size;
layout(location = 1) in vec4 srgb;
layout(location = 2) in vec3 look_and_variety;
layout(location = 3) in vec3 velocity;

out vec2 place;          // from -1 to 1, along `right` and `up` unless it is stretched
flat out vec4 color;     // linear, and not multiplied by its alpha
flat out vec4 traits;    // two numbers from 0 to 1 that vary it, its radius in pixels, and sunlight
flat out vec3 sunward, skyward; // to the right, up and toward the eye
flat out float radius, distance_ahead, haze;
#ifdef DUST
out float trail; // scales its density, from the tail to the head
#endif

// The seconds of travel that smear it. sprites.c has the same.
#if defined STREAK
const float EXPOSURE = 1.0 / 30.0;
#elif defined DROPLET
const float EXPOSURE = 1.0 / 110.0;
#elif defined DUST
const float EXPOSURE = 1.0; // its own is already in its velocity
#else
const float EXPOSURE = 0.0;
#endif

// Ragged and soft shapes fill only part of their quad, which is larger to make up for it.
#if defined SMOKE || defined DUST
const float MARGIN = 1.45;
#elif defined BLOB
const float MARGIN = 1.35;
#elif defined GRAIN || defined FLAKE
const float MARGIN = 1.2;
#else
const float MARGIN = 1.0;
#endif

void main() {
    vec3 position = centre_and_size.xyz;
    float depth = (to_clip * vec4(position, 1.0)).w;
    distance_ahead = dot(position, forward);
    float pixel = pixel_at(position);
    float size = max(centre_and_size.w, SMALLEST_SPRITE * pixel);
    radius = size / 2.0 * MARGIN;
    color = vec4(from_srgb(srgb.rgb), srgb.a * thinned(centre_and_size.w / size));
    traits = vec4(look_and_variety.yz, radius / pixel, sun_on_particle(position, depth));
    haze = haze_at(depth);
    sunward = to_sun * mat3(right, up, -forward);
    skyward = vec3(right.y, up.y, -forward.y);

    place = strip_corner(gl_VertexID) * 2.0 - 1.0;
    vec2 corner = place * radius;
#if defined STREAK || defined DROPLET || defined DUST
    // Its velocity as the picture shows it, which perspective turns away from where it is heading.
    vec3 seen = velocity - position * (pixel_growth / pixel * dot(velocity, forward));
    vec2 smear = vec2(dot(seen, right), dot(seen, up)) * (EXPOSURE / 2.0);
    float reach = length(smear);
    vec2 along = reach > 1e-3 * radius ? smear / reach : vec2(0.0, -1.0);
#ifdef DUST
    // It is sheared and not turned, so that its billows and its lit side hold still. It trails
    // behind where it is, and thins as it stretches.
    corner += smear * (dot(place, along) - 0.5);
    trail = 1.0 + 1.2 * dot(place, along) * reach / (radius + reach);
    color.a = 1.0 - pow(1.0 - 0.999 * color.a, radius / (radius + reach));
#else
    corner = vec2(along.y, -along.x) * corner.x + along * (corner.y + place.y * reach);
#endif
#endif
    // It comes forward a little, or a particle at rest would sink into what it lies on.
    vec4 clip = to_clip * vec4(position + right * corner.x + up * corner.y, 1.0);
#if defined SMOKE || defined DUST
    float advance = radius;
#else
    float advance = 0.3 * size;
#endif
    float room = pixel_growth > 0.0 ? 0.5 * clip.w : advance;
    vec4 nearer = to_clip * vec4(position - forward * min(advance, room), 1.0);
    gl_Position = vec4(clip.xy, max(nearer.z / nearer.w, -0.9999) * clip.w, clip.w);
}

// A particle as a billboard. The shader's variant is the particle's look.
layout(location = 0) in vec4 centre_and_size;
layout(location = 1) in vec4 srgb;
layout(location = 2) in vec3 look_and_variety;
layout(location = 3) in vec3 velocity;

out vec2 offset;          // from -1 to 1, along `right` and `up` unless the quad is stretched
flat out vec4 color;     // linear, and not premultiplied by alpha
flat out vec4 traits;    // two random numbers from 0 to 1, the radius in pixels, and sunlight
flat out vec3 sunward, skyward; // to the right, up and toward the eye
flat out float haze;
#ifdef PUFF
out float trail;            // scales the density, from the tail to the head
flat out vec3 toward_light; // what the sun's side adds to `color`, which is already lit and hazed
flat out vec2 softness;     // from a surface's depth to 0 where it hides the puff, and 1 behind
flat out float level_scale; // of the pattern: see patterns.glsl
#endif

// The exposure of motion blur, in seconds. sprites.c has the same values.
#if defined STREAK
const float EXPOSURE = 1.0 / 30.0;
#elif defined DROPLET
const float EXPOSURE = 1.0 / 110.0;
#elif defined DUST
const float EXPOSURE = 1.0; // a puff's exposure is already in its velocity
#else
const float EXPOSURE = 0.0;
#endif

// Ragged and soft shapes fill only part of their quad, so the quad is larger.
#ifdef PUFF
const float MARGIN = 1.45;
#elif defined BLOB
const float MARGIN = 1.35;
#elif defined GRAIN || defined FLAKE
const float MARGIN = 1.2;
#else
const float MARGIN = 1.0;
#endif

#ifdef PUFF
// Puffs lie many deep, so all that does not change across one is worked out here.
void light_puff(float distance_ahead, float radius) {
#ifdef DUST
    color.rgb *= 1.08; // fine dust passes light on, and looks paler than its soil
#endif
    vec3 sunlit = color.rgb * sun_light * traits.w;
    vec3 middle = color.rgb * mix(ground_light, sky_light, 0.8) + 0.6 * sunlit;
    color.rgb = mix(tone_map(middle), horizon, haze);
    toward_light = tone_map(middle + 0.21 * sunlit) - tone_map(middle - 0.21 * sunlit);
    toward_light *= 1.0 - haze;
    level_scale = exp2(-floor(0.5 + max(log2(PUFF_PATCH * SOIL_SIDE / traits.z), 0.0)));
    softness = vec2(1.0, 0.6 * radius - distance_ahead) / (1.5 * radius);
    trail = pixel_growth > 0.0 ? ramp(0.3, 2.0, distance_ahead / radius) : 1.0;
}
#endif

void main() {
    vec3 position = centre_and_size.xyz;
    float depth = (to_clip * vec4(position, 1.0)).w;
    float pixel = pixel_size(position);
    float size = max(centre_and_size.w, SMALLEST_SPRITE * pixel);
    float radius = size / 2.0 * MARGIN;
    color = vec4(from_srgb(srgb.rgb), srgb.a * subpixel_alpha(centre_and_size.w / size));
    traits = vec4(look_and_variety.yz, radius / pixel, sun_on_particle(position, depth));
    haze = haze_at(depth);
    sunward = to_sun * mat3(right, up, -forward);
    skyward = vec3(right.y, up.y, -forward.y);
#ifdef PUFF
    light_puff(dot(position, forward), radius);
#endif

    offset = strip_corner(gl_VertexID) * 2.0 - 1.0;
#ifdef PUFF
    offset *= 0.93; // the rim is all but clear
#endif
    vec2 corner = offset * radius;
#if defined STREAK || defined DROPLET || defined DUST
    // The velocity on screen, which perspective turns away from the true heading.
    vec3 screen_velocity = velocity - position * (pixel_growth / pixel * dot(velocity, forward));
    vec2 blur = vec2(dot(screen_velocity, right), dot(screen_velocity, up)) * (EXPOSURE / 2.0);
    float reach = length(blur);
    vec2 along = reach > 1e-3 * radius ? blur / reach : vec2(0.0, -1.0);
#ifdef DUST
    // Dust is sheared and not rotated, so that its texture and its lit side hold still. A puff
    // trails behind its position, and thins as it stretches.
    corner += blur * (dot(offset, along) - 0.5);
    trail *= 1.0 + 1.2 * dot(offset, along) * reach / (radius + reach);
    color.a = 1.0 - pow(1.0 - 0.999 * color.a, radius / (radius + reach));
#else
    corner = vec2(along.y, -along.x) * corner.x + along * (corner.y + offset.y * reach);
#endif
#endif
    // The quad comes forward a little, or a particle at rest would sink into the surface under it.
    vec4 clip = to_clip * vec4(position + right * corner.x + up * corner.y, 1.0);
#ifdef PUFF
    float advance = radius;
#else
    float advance = 0.3 * size;
#endif
    float room = pixel_growth > 0.0 ? 0.5 * clip.w : advance;
    vec4 nearer = to_clip * vec4(position - forward * min(advance, room), 1.0);
    gl_Position = vec4(clip.xy, max(nearer.z / nearer.w, -0.9999) * clip.w, clip.w);
}

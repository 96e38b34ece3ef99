// The surface of OPEN_WATER, which is a pond or a stream, of CONTAINED_WATER, which is a mesh, or
// of the SEA; or the view from UNDERSEA.
uniform sampler2D ripples; // see procedural.frag

#if defined(SEA) || defined(UNDERSEA)
uniform sampler2D scene_depth;
uniform vec3 sea_color, sea_origin; // see sea.vert
uniform float sea_opacity;
uniform float setback;              // as in terrain.vert
in vec4 point;
vec3 position;
#elif defined(OPEN_WATER)
in vec3 position;
uniform sampler2D scene_depth;
in vec4 current;
flat in vec4 color;
#else
in vec3 position;
in vec4 color;
in vec3 normal;
in vec3 local_position;
flat in vec3 material;
#endif
out vec4 frag_color;

const float TILE = 8.0, CYCLE = 1.5, CYCLES = 256.0; // as in uniforms.c

// The ripples texture, centred on 0, advected for one cycle from a fresh offset.
vec4 advected(vec2 uv, vec2 velocity, float clock) {
    vec2 jump = fract(mod(floor(clock), CYCLES) * vec2(97.0, 159.0) / CYCLES);
    vec2 drift = velocity * ((fract(clock) - 0.5) * CYCLE / TILE);
    return sample_pattern(ripples, uv + jump - drift, 0.0) - 0.5;
}

// Flow mapping: two copies, half a cycle apart, each of which fades out before the flow smears it.
vec4 ripples_at(vec2 uv, vec2 velocity) {
    float share = abs(2.0 * fract(ripple_clock) - 1.0);
    vec2 weights = normalize(vec2(1.0 - share, share));
    return weights.x * advected(uv, velocity, ripple_clock) +
           weights.y * advected(uv + 0.5, velocity, ripple_clock + 0.5);
}

// The slope of the ring that a raindrop spreads in each square, of which there are 20 to a tile.
vec2 rings_at(vec2 uv) {
    vec2 square = mod(floor(uv * 20.0), 20.0);
    vec3 hash = fract(sin(dot(square, vec2(12.99, 78.23))) * vec3(437.59, 281.37, 353.71));
    float age = fract(2.0 * ripple_clock + hash.z);
    vec2 outward = fract(uv * 20.0) - 0.35 - 0.3 * hash.xy;
    float off_crest = (length(outward) - 0.3 * age) * 16.0;
    float wave = off_crest * max(1.0 - abs(off_crest), 0.0);
    wave *= (1.0 - age) * ramp(0.06, 0.02, pixel_size(position));
    return outward * (wave / (length(outward) + 0.01));
}

// Schlick's curve for water starts at 0.02. This curve is higher, or a pond would not show from
// above.
float fresnel(vec3 normal, vec3 to_eye) {
    float rest = 1.0 - saturate(dot(normal, to_eye));
    return 0.09 + 0.7 * rest * rest * sqrt(rest);
}

vec3 reflected_sky(vec3 ray) {
    ray.y = max(ray.y, 0.02);
    // Ripples too small to draw blur the sky. Full blue would turn a film on brown soil purple.
    vec3 sky = mix(sky_color(ray.y), horizon * vec3(0.8, 1.05, 1.0), 0.4);
    // An overcast sky is drawn dimmer than it is, beside the ground under it.
    return (QUALITY > LOW ? with_clouds(sky, ray) : sky) * (1.0 + 0.6 * overcast);
}

// `body` is the water's own colour, premultiplied by how much of the bottom the water hides. `film`
// is 1 for a puddle, which has no tint and would pass for a shadow if it did not shine more.
vec4 surface(vec4 body, vec2 slope, float foam, float film) {
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    vec3 to_eye = toward_eye(position);
    float depth = pixel_growth > 0.0 ? dot(position, forward) : 1.0;
    float sunlit = sun_visibility(position, depth, min(SHADOW_TAPS, 3));
    float mirror = fresnel(normal, to_eye) * (1.0 + 0.5 * film) + 0.04 * film;
    vec4 lit = vec4(body.rgb * diffuse_light(normal, 0.25 + 0.75 * sunlit), body.a);
    lit = mix(lit, vec4(reflected_sky(reflect(-to_eye, normal)), 1.0), min(mirror, 0.9));
    lit.rgb += sun_light * (0.02 * sunlit * specular(normal, to_eye, 0.2));
    lit = mix(lit, vec4(0.85 * diffuse_light(vec3(0.0, 1.0, 0.0), sunlit), 1.0), foam);
    return vec4(mix(tone_map(lit.rgb), horizon * lit.a, haze_at(depth)), lit.a);
}

#ifdef OPEN_WATER
// The depth of water over the bottom, or over a submerged object. The terrain's depth buffer is too
// coarse to use in the shallows.
float water_depth() {
    float opaque = linear_depth(texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r);
    float ahead = dot(position, forward);
    float below = (opaque - ahead) * (pixel_growth > 0.0 ? abs(position.y) / ahead : 1.0);
    return min(current.w, max(below, 0.2 * color.a));
}

void main() {
    vec2 uv = ripple_origin + position.xz / TILE;
    float speed = length(current.xy);
    // A torrent's ripples lag behind the flow, or they would flicker.
    vec4 waves = ripples_at(uv, breeze + current.xy / (1.0 + 0.25 * speed));
    float film = ramp(0.2, 0.0, current.w / color.a);
    float rough = (0.3 + 0.7 * length(breeze)) * (1.0 - 0.5 * film) + 0.4 * ramp(0.0, 0.8, speed);
    vec2 slope = waves.xy * rough;
#if WEATHER && QUALITY > LOW
    slope += 1.6 * raining * rings_at(uv);
#endif
    float froth = current.z + 0.05 * ramp(0.1, 1.0, speed);
    float foam = ramp(0.0, 0.7, froth - 0.2 + 1.1 * waves.a) * ramp(0.0, 0.08, froth);

    float hidden = 1.0 - exp(-max(water_depth(), 0.0) / color.a);
    // Even a film soaks and darkens the bottom, under the caustics of the ripples.
    float soaked = 0.25 - 0.9 * rough * waves.z * (1.0 - film);
    vec4 body = vec4(color.rgb * hidden, mix(soaked, 1.0, hidden));
    float shore = ramp(0.0, 0.0005 + 3.5 * fwidth(current.w), current.w);
    frag_color = surface(body, slope, 0.85 * foam, film) * shore;
}
#elif defined(SEA)
const float WAVE_TILE = 4096.0; // as in sea.c
const float CLARITY = 1.7;      // metres
const float TURN = 6.2831853;

float stored_depth(int rows_up) {
    return texture(scene_depth, (gl_FragCoord.xy + vec2(0, rows_up)) / viewport_size).r;
}

// The depth of water over the ground or a submerged object, from the depth buffer. The terrain is
// set back there and the ground plane is not, so a depth near the plane's is taken as the plane's.
float sea_depth(float pixel, float rise) {
    // A triangle seen edge on is set far back, so no pixel counts as beyond both its neighbours.
    float opaque = linear_depth(min(stored_depth(0), max(stored_depth(1), stored_depth(-1))));
    float ahead = linear_depth(gl_FragCoord.z);
    float bias = setback * pixel * rise;
    float below = (opaque - ahead) * (pixel_growth > 0.0 ? sea_origin.y / ahead : 1.0);
    // With multisampling, the depth at an object's outline may be the object's.
    float depth = below < -2.0 * pixel ? -below : below - bias;
    float plane = eye_height - sea_origin.y;
    float on_plane = ramp(1.7, 1.1, abs(depth - plane) / (bias + 1e-3));
    // A ridge is set back further, and must not show the sea that lies under the land.
    return plane > 0.0 ? mix(depth, plane, on_plane) : depth - 0.8 * pixel * (1.0 - rise);
}

// The ripples texture, `repeats` times to a tile of waves, and moved `laps` times in CYCLES.
vec4 wave_layer(vec2 tile, mat2 repeats, vec2 laps) {
    vec2 uv = repeats * tile + fract(laps * (ripple_clock / CYCLES));
    return sample_pattern(ripples, uv, -1.0) - 0.5;
}

// The slope and the height of one train of swell, which fades out before it can flicker. `count`
// is its waves to a tile, and `beats` its periods in CYCLES, which are those of deep water.
vec3 swell(vec2 tile, vec2 count, float beats, float bend) {
    float turns = dot(count, tile) + bend;
    float phase = TURN * (turns - fract(beats * ripple_clock / CYCLES));
    float height = sin(phase);
    return vec3(normalize(count) * cos(phase) * (1.0 + 0.6 * height), height) *
           ramp(0.3, 0.05, fwidth(turns));
}

void main() {
    position = point.xyz / max(point.w, 1e-6);
    float pixel = pixel_size(position);
    float rise = toward_eye(position).y;
    float depth = sea_depth(pixel, rise);

    vec2 tile = (sea_origin.xz + position.xz) / WAVE_TILE;
    vec4 gusts = wave_layer(tile, mat2(2, 1, -1, 3), vec2(0.0));
    vec4 broad = wave_layer(tile, mat2(19, -5, 7, 11), vec2(-3, 1));
    vec4 chop = wave_layer(tile, mat2(101, 23, -37, 61), vec2(-11, -3));
    vec3 rollers = swell(tile, vec2(170, 95), 105.0, 1.6 * broad.a + 5.0 * gusts.a) +
                   0.7 * swell(tile, vec2(310, -40), 133.0, 0.9 * broad.z - 2.0 * broad.a);
    vec2 slope = 0.05 * rollers.xy + 0.12 * broad.xy + 0.28 * chop.xy;
    slope += 0.28 * wave_layer(tile, mat2(263, -151, 127, 241), vec2(9, -14)).xy;
#if QUALITY > LOW
    slope += 0.2 * wave_layer(tile, mat2(811, 307, -293, 769), vec2(-25, -16)).xy;
#endif
    float wind = ramp(0.05, 0.35, length(breeze));
    slope *= (0.9 + 0.9 * wind + 1.2 * gusts.a) * mix(0.4, 1.0, ramp(0.0, 1.5, depth));
#if WEATHER && QUALITY > LOW
    slope += 1.6 * raining * rings_at(ripple_origin + position.xz / TILE);
#endif

    // Surf runs up the shallows in bands, and a strong wind breaks the crests.
    float wash = sin(TURN * (1.6 * depth + 1.5 * broad.a + fract(ripple_clock / 4.0)));
    float surf = ramp(0.55 + 0.5 * pixel, 0.0, depth) * (0.75 + 0.25 * wash);
    float crests = wind * (0.2 * rollers.z + 0.5 * broad.z + 0.6 * chop.z);
    float foam = max(ramp(0.35, 0.9, surf + 1.2 * chop.a * ramp(0.0, 0.3, surf)),
                     ramp(0.5, 0.65, crests + 0.6 * chop.a));

    // Light goes down and comes back aslant. Over a shallow bottom, water is paler and greener.
    float hidden = 1.0 - exp(-max(depth, 0.0) * (1.5 - 0.5 * rise) / CLARITY);
    vec3 deep = from_srgb(sea_color);
    vec3 tint = deep * mix(vec3(1.0), vec3(3.0, 5.0, 2.8), exp(-max(depth, 0.0) / 1.8));
    tint *= 1.0 + 0.13 * rollers.z + 0.3 * broad.z + 0.5 * chop.z + 0.3 * gusts.a;
    float blur = pixel * rise;
    float shore = ramp(0.0, 0.01 + 0.3 * blur, depth - 0.002 - 0.05 * setback * blur);
    // Far off, only the faces of waves that lean toward the eye are seen.
    slope += 0.2 * (1.0 - rise) * (1.0 - rise) * unit(position * vec3(1.0, 0.0, 1.0)).xz;
    vec4 body = vec4(tint * hidden, mix(0.2, 1.0, hidden));
    frag_color = surface(body, slope, 0.8 * foam, 0.0) * shore * sea_opacity;
    if (shore == 0.0 || point.w <= 0.0)
        discard;
}
#elif defined(UNDERSEA)
const float VISIBILITY = 25.0; // metres

void main() {
    float opaque = linear_depth(texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r);
    float to_surface = point.y > 0.0 ? -sea_origin.y / point.y : opaque;
    float hidden = 1.0 - 0.7 * exp(-min(opaque, to_surface) * length(point.xyz) / VISIBILITY);
    frag_color = vec4(tone_map(from_srgb(sea_color) * light_in_water(1.0) * 1.5), 1.0) * hidden;
}
#else
void main() {
    vec4 waves = ripples_at(local_position.xz * (2.0 / TILE), 2.0 * breeze);
    vec2 slope = waves.xy * (0.22 + 0.7 * length(breeze));
#if WEATHER && QUALITY > LOW
    slope += 1.6 * raining * rings_at(local_position.xz / TILE);
#endif
    vec3 tinted = mix(color.rgb, SELECTION, 0.3 * material.z);
    // The sides, which show through a tank's walls, are plain.
    vec3 facing = facing_normal(normal, cross(dFdx(position), dFdy(position)));
    vec3 side = apply_haze(tinted * diffuse_light(facing, 0.7), 1.0 / gl_FragCoord.w);
    vec3 top = surface(vec4(tinted, 1.0), slope, 0.0, 0.0).rgb;
    frag_color = vec4(mix(side, top, ramp(0.5, 0.9, facing.y)), 1.0) * color.a;
}
#endif

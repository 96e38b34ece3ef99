// The surface of OPEN_WATER, which is a pond or a stream, or of CONTAINED_WATER, which is a mesh.
uniform sampler2D ripples; // see procedural.frag

in vec3 position;
#ifdef OPEN_WATER
uniform sampler2D scene_depth;
in vec4 current;
flat in vec4 color;
#else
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
    return texture(ripples, uv + jump - velocity * ((fract(clock) - 0.5) * CYCLE / TILE)) - 0.5;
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
    float depth = 1.0 / gl_FragCoord.w;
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

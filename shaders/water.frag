// The top of OPEN_WATER, which is a pond or a stream, or of HELD_WATER, which is a mesh.
uniform sampler2D ripples; // see pattern.frag

in vec3 position;
#ifdef OPEN_WATER
uniform sampler2D scene_depth;
in vec4 current;
flat in vec4 color;
#else
in vec4 color;
in vec3 normal;
in vec3 own_metres;
flat in vec3 material;
#endif
out vec4 pixel;

const float TILE = 8.0, CYCLE = 1.5, CYCLES = 256.0; // as in scene.c

// The pattern, carried along for one cycle from a fresh place. Centred on 0.
vec4 carried(vec2 place, vec2 velocity, float clock) {
    vec2 jump = fract(mod(floor(clock), CYCLES) * vec2(97.0, 159.0) / CYCLES);
    return texture(ripples, place + jump - velocity * ((fract(clock) - 0.5) * CYCLE / TILE)) - 0.5;
}

// Two copies, half a cycle apart, each of which fades out before the flow has smeared it.
vec4 ripples_at(vec2 place, vec2 velocity) {
    float share = abs(2.0 * fract(ripple_clock) - 1.0);
    vec2 weights = normalize(vec2(1.0 - share, share));
    return weights.x * carried(place, velocity, ripple_clock) +
           weights.y * carried(place + 0.5, velocity, ripple_clock + 0.5);
}

// The slope of the ring that a raindrop spreads in each square, of which there are 20 to a tile.
vec2 rings_at(vec2 place) {
    vec2 square = mod(floor(place * 20.0), 20.0);
    vec3 draw = fract(sin(dot(square, vec2(12.99, 78.23))) * vec3(437.59, 281.37, 353.71));
    float age = fract(2.0 * ripple_clock + draw.z);
    vec2 outward = fract(place * 20.0) - 0.35 - 0.3 * draw.xy;
    float off_crest = (length(outward) - 0.3 * age) * 16.0;
    float wave = off_crest * max(1.0 - abs(off_crest), 0.0);
    wave *= (1.0 - age) * ramp(0.06, 0.02, pixel_at(position));
    return outward * (wave / (length(outward) + 0.01));
}

// Schlick's curve for water starts at 0.02. It is raised, or a pond would not show from above.
float mirroring(vec3 normal, vec3 to_eye) {
    float rest = 1.0 - saturate(dot(normal, to_eye));
    return 0.09 + 0.7 * rest * rest * sqrt(rest);
}

vec3 mirrored_sky(vec3 ray) {
    ray.y = max(ray.y, 0.02);
    // Ripples too small to draw blur it. Its full blue would turn a film on brown soil purple.
    vec3 sky = mix(sky_color(ray.y), horizon * vec3(0.8, 1.05, 1.0), 0.4);
    // An overcast sky is drawn dimmer than it is, beside the ground under it.
    return (QUALITY > LOW ? with_clouds(sky, ray) : sky) * (1.0 + 0.6 * overcast);
}

// `body` is what the water itself sends back, multiplied by how much of the bottom it hides.
// `film` is 1 for a puddle, which has no tint and would pass for a shadow if it did not shine more.
vec4 surface(vec4 body, vec2 slope, float foam, float film) {
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    vec3 to_eye = toward_eye(position);
    float depth = 1.0 / gl_FragCoord.w;
    float sunlit = sun_reaching(position, depth, min(SHADOW_TAPS, 3));
    float mirror = mirroring(normal, to_eye) * (1.0 + 0.5 * film) + 0.04 * film;
    vec4 seen = vec4(body.rgb * diffuse_light(normal, 0.25 + 0.75 * sunlit), body.a);
    seen = mix(seen, vec4(mirrored_sky(reflect(-to_eye, normal)), 1.0), min(mirror, 0.9));
    seen.rgb += sun_light * (0.02 * sunlit * highlight(normal, to_eye, 0.2));
    seen = mix(seen, vec4(0.85 * diffuse_light(vec3(0.0, 1.0, 0.0), sunlit), 1.0), foam);
    return vec4(mix(exposed(seen.rgb), horizon * seen.a, haze_at(depth)), seen.a);
}

#ifdef OPEN_WATER
// The depth of water over the bottom, or over something nearer the top. The terrain's depths are
// too rough to go by in the shallows.
float depth_to_solid() {
    float solid = depth_from(texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r);
    float ahead = dot(position, forward);
    float below = (solid - ahead) * (pixel_growth > 0.0 ? abs(position.y) / ahead : 1.0);
    return min(current.w, max(below, 0.2 * color.a));
}

void main() {
    vec2 place = ripple_place + position.xz / TILE;
    float speed = length(current.xy);
    // A torrent's ripples lag behind it, or they would flicker.
    vec4 waves = ripples_at(place, breeze + current.xy / (1.0 + 0.25 * speed));
    float film = ramp(0.2, 0.0, current.w / color.a);
    float rough = (0.3 + 0.7 * length(breeze)) * (1.0 - 0.5 * film) + 0.4 * ramp(0.0, 0.8, speed);
    vec2 slope = waves.xy * rough;
#if WEATHER && QUALITY > LOW
    slope += 1.6 * raining * rings_at(place);
#endif
    float froth = current.z + 0.05 * ramp(0.1, 1.0, speed);
    float foam = ramp(0.0, 0.7, froth - 0.2 + 1.1 * waves.a) * ramp(0.0, 0.08, froth);

    float hidden = 1.0 - exp(-max(depth_to_solid(), 0.0) / color.a);
    // Even a film soaks the bottom and darkens it, in the net of light that ripples throw.
    float soaked = 0.25 - 0.9 * rough * waves.z * (1.0 - film);
    vec4 body = vec4(color.rgb * hidden, mix(soaked, 1.0, hidden));
    float shore = ramp(0.0, 0.0005 + 3.5 * fwidth(current.w), current.w);
    pixel = surface(body, slope, 0.85 * foam, film) * shore;
}
#else
void main() {
    vec4 waves = ripples_at(own_metres.xz * (2.0 / TILE), 2.0 * breeze);
    vec2 slope = waves.xy * (0.22 + 0.7 * length(breeze));
#if WEATHER && QUALITY > LOW
    slope += 1.6 * raining * rings_at(own_metres.xz / TILE);
#endif
    vec3 tinted = mix(color.rgb, SELECTION, 0.3 * material.z);
    // Its sides, which show through a tank's walls, are plain.
    vec3 facing = shown_side(normal, cross(dFdx(position), dFdy(position)));
    vec3 side = through_air(tinted * diffuse_light(facing, 0.7), 1.0 / gl_FragCoord.w);
    vec3 top = surface(vec4(tinted, 1.0), slope, 0.0, 0.0).rgb;
    pixel = vec4(mix(side, top, ramp(0.5, 0.9, facing.y)), 1.0) * color.a;
}
#endif

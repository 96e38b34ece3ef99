// Generates a tiling texture, once: SOIL, MOTTLES, CLOUDS, STONES, LUMPS or RIPPLES.
in vec2 uv;
out vec4 texel;

// Two numbers from 0 to 1 for a cell of a grid that wraps after `cells`.
vec2 random(vec2 cell, float cells, uint seed) {
    uvec2 wrapped = uvec2(mod(cell + 0.5, cells));
    uint bits = wrapped.x * 0x9e3779b1u + wrapped.y * 0x85ebca77u;
    bits += (seed + uint(cells)) * 0xc2b2ae3du;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12)) * 0x297a2d39u;
    bits ^= bits >> 15;
    return vec2(bits & 0xffffu, bits >> 16) / 65535.0;
}

float corner(vec2 cell, vec2 within, vec2 offset, float cells, uint seed) {
    return dot(random(cell + offset, cells, seed) * 2.0 - 1.0, within - offset);
}

// Gradient noise, from about -0.6 to 0.6.
float noise(vec2 at, float cells, uint seed) {
    vec2 cell = floor(at * cells);
    vec2 within = at * cells - cell;
    vec2 ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    return mix(mix(corner(cell, within, vec2(0, 0), cells, seed),
                   corner(cell, within, vec2(1, 0), cells, seed), ease.x),
               mix(corner(cell, within, vec2(0, 1), cells, seed),
                   corner(cell, within, vec2(1, 1), cells, seed), ease.x), ease.y);
}

float fractal(vec2 at, float cells, float persistence, uint seed) {
    float sum = 0.0;
    for (float weight = 1.0; cells < 260.0; cells = cells * 2.0 + 1.0, weight *= persistence)
        sum += weight * noise(at, cells, seed);
    return sum;
}

#if defined SOIL
// Each channel but the last averages one half.
//   r: clods and stones, lit from the sun's side
//   g, b: two unrelated fractal noises
//   a: the ruts of wheels
const vec2 SUNWARD = vec2(-0.5, 0.86);

// A stone in some cells: bright on the sun's side, with a shadow on the other.
float pebbles(vec2 at, float cells, float share, uint seed) {
    vec2 cell = floor(at * cells);
    vec2 traits = random(cell, cells, seed);
    float radius = 0.1 + 0.17 * traits.y * traits.y;
    vec2 from_centre = at * cells - cell - 0.38 - 0.24 * random(cell, cells, seed + 1u);
    from_centre *= 1.0 + 0.7 * noise(at, cells * 3.0, seed);
    float soft = cells / 512.0;
    float body = ramp(radius + soft, radius - soft, length(from_centre));
    float shade = ramp(radius + soft, radius * 0.6, length(from_centre + SUNWARD * radius * 0.55));
    float lit = 0.12 + 0.3 * dot(from_centre, SUNWARD) / radius;
    return traits.x < share ? mix(-0.4 * shade, lit, body) : 0.0;
}

float emboss(vec2 at) {
    float slope = fractal(at - SUNWARD / 512.0, 12.0, 0.5, 3u) - fractal(at, 12.0, 0.5, 3u);
    return slope * 1.5 + pebbles(at, 19.0, 0.16, 5u) + pebbles(at, 43.0, 0.25, 7u) +
           0.7 * pebbles(at, 90.0, 0.3, 9u);
}

// A vehicle's two ruts follow a contour of a smooth field, which sweeps right across the tile.
float ruts(vec2 at, vec2 course, uint seed) {
    const float tile = 54.0; // metres, in the layer that shows ruts
    float field = dot(at, course) + 0.55 * noise(at, 2.0, seed);
    float steepness = 512.0 * length(vec2(dFdx(field), dFdy(field))) + 0.01;
    float metres = (fract(field) - 0.5) * tile / steepness;
    return ramp(0.33, 0.15, abs(abs(metres) - 1.0)) * ramp(-0.15, 0.25, noise(at, 4.0, seed + 1u));
}

void main() {
    float tracks = ruts(uv, vec2(1, 2), 11u) + ruts(uv, vec2(2, -1), 13u) +
                   ruts(uv, vec2(0, 2), 15u);
    texel = vec4(0.5 + emboss(uv), 0.5 + 0.5 * fractal(uv, 4.0, 0.72, 1u),
                 0.5 + 0.6 * fractal(uv, 3.0, 0.55, 2u), tracks);
}

#elif defined MOTTLES || defined CLOUDS
// One channel, mixed from the soil's: the tone of a rough model, or the depth of clouds and smoke.
void main() {
    vec4 found = texelFetch(soil, ivec2(gl_FragCoord.xy), 0);
#ifdef MOTTLES
    texel = vec4(mix(found.r, found.g, 0.42));
#else
    texel = vec4(mix(found.b, found.g, 0.3));
#endif
}

#elif defined STONES
// A pile of broken stones of three sizes, seen from above.
//   r, g: the slope of the top stone, centred on one half
//   b: the stone's tone, centred on one half
//   a: how much of the sky reaches the stone
struct Top {
    float height;
    vec2 slope;
    float tone;
};

// A stone is whatever lies under all of its facets: a tilted top, and five steep sides.
Top stone_in(vec2 at, vec2 cell, float cells, uint seed) {
    vec2 traits = random(cell, cells, seed);
    vec2 from_centre = at * cells - cell - random(cell, cells, seed + 1u);
    vec2 tilt = random(cell, cells, seed + 2u) - 0.5;
    float size = 0.12 + 0.6 * traits.x * traits.x;
    Top top = Top(0.6 * size + dot(tilt, from_centre), tilt, traits.y);
    for (int i = 0; i < 5; i++) {
        vec2 side = random(cell, cells, seed + 3u + uint(i));
        float angle = 1.257 * (float(i) + 0.8 * side.x) + 6.283 * traits.y;
        vec2 outward = vec2(cos(angle), sin(angle));
        float height = 1.8 * (size * (0.6 + 0.6 * side.y) - dot(outward, from_centre));
        if (height < top.height)
            top = Top(height, -1.3 * outward, traits.y);
    }
    top.height /= cells;
    return top;
}

void main() {
    Top top = Top(0.0, vec2(0.0), 0.45);
    float crowding = 0.0;
    for (int size = 0; size < 3; size++) {
        float cells = size == 0 ? 11.0 : size == 1 ? 26.0 : 61.0;
        for (int i = 0; i < 9; i++) {
            vec2 cell = floor(uv * cells) + vec2(i % 3, i / 3) - 1.0;
            Top stone = stone_in(uv, cell, cells, 21u);
            crowding += ramp(-0.5, 0.0, stone.height * cells) / cells;
            if (stone.height > top.height)
                top = stone;
        }
    }
    float open = ramp(-0.9, 0.6, (top.height - 0.06 * crowding) / (0.004 + 0.03 * crowding));
    texel = vec4(0.5 + top.slope / 2.6, top.tone, open);
}

#elif defined LUMPS
// Domes, with smaller domes on them.
//   r, g: the slope down from their tops, centred on one half
//   b: the height, centred on one half
//   a: a fractal noise
//
// The offset from the nearest of some scattered points, and its nearness, blurred at the creases.
vec3 dome(vec2 at, float cells) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(at * cells) + vec2(i % 3, i / 3) - 1.0;
        vec2 outward = at * cells - cell - 0.1 - 0.8 * random(cell, cells, 41u);
        float square = dot(outward, outward);
        sum += vec4(outward, 0.22 - square, 1.0) * exp(-16.0 * square);
    }
    return sum.xyz / sum.w;
}

void main() {
    vec3 sum = dome(uv, 7.0) * vec3(0.5, 0.5, 0.8) + dome(uv, 17.0) * vec3(0.32, 0.32, 0.35) +
               dome(uv, 39.0) * vec3(0.18, 0.18, 0.15);
    texel = vec4(0.5 + sum, 0.5 + 0.6 * fractal(uv, 9.0, 0.7, 43u));
}

#else
// Wavelets that run every way, as a sum of sines.
//   r, g: the slope, centred on one half
//   b: the height, centred on one half
//   a: where foam shows first
void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 64; i++) {
        vec2 noise_pair = random(vec2(i, 0), 64.0, 31u);
        float angle = 2.4 * float(i);
        float count = 4.0 * pow(11.0, float(i) / 63.0);
        vec2 wave = round(count * vec2(cos(angle), sin(angle)));
        float phase = 6.2831853 * (dot(wave, uv) + noise_pair.x);
        sum += vec3(normalize(wave) * cos(phase), sin(phase) * inversesqrt(count / 12.0));
    }
    texel = vec4(0.5 + sum / 30.0, 0.5 + 0.7 * fractal(uv, 12.0, 0.8, 33u));
}
#endif

// A mesh of EARTH, SAND, RUBBLE or WET_CONCRETE: the pattern of stones, at a size that suits it.
uniform sampler2D stones; // see pattern.frag

in vec4 color;
in vec3 position;
in vec3 normal;
flat in vec3 material;
in vec3 own_metres;
flat in vec2 mottling;
out vec4 pixel;

// The tile in metres, how much the stones tilt, tint and shade it, and how much it is blotched.
#if defined EARTH
const float TILE = 2.6, RELIEF = 0.5, TINT = 0.3, SHADE = 0.4, BLOTCH = 1.0, ROUGHNESS = 1.0;
#elif defined SAND
const float TILE = 0.4, RELIEF = 0.15, TINT = 0.2, SHADE = 0.1, BLOTCH = 0.6, ROUGHNESS = 1.0;
#elif defined RUBBLE
const float TILE = 9.0, RELIEF = 0.9, TINT = 0.75, SHADE = 0.75, BLOTCH = 0.9, ROUGHNESS = 1.0;
#else
const float TILE = 0.7, RELIEF = 0.2, TINT = 0.12, SHADE = 0.16, BLOTCH = 0.55, ROUGHNESS = 0.42;
#endif

// The normal, tilted by a slope that is given along the two axes of `place`.
vec3 tilted(vec3 facing, vec2 place, vec2 slope) {
    vec3 across = cross(dFdy(position), facing);
    vec3 along = cross(facing, dFdx(position));
    float area = dot(dFdx(position), across);
    vec3 rise = dot(slope, dFdx(place)) * across + dot(slope, dFdy(place)) * along;
    return unit(abs(area) * facing - sign(area) * rise);
}

void main() {
    vec2 place = flat_on(own_metres, mottling.x);
    vec4 blotches = texture(soil, place / (2.3 + 2.1 * TILE), -0.5) - 0.5;
    // The blotches push the stones about, so that they are not seen to repeat.
    vec4 stone = texture(stones, place / TILE + 0.2 * blotches.bb, -0.5);
    vec2 slope = RELIEF * 2.6 * (stone.rg - 0.5) + 0.5 * BLOTCH * blotches.gr;
    float tone = (1.0 + TINT * (stone.b - 0.5)) * (1.0 + SHADE * (stone.a - 0.7)) *
                 (1.0 + BLOTCH * (0.6 * blotches.g + 0.8 * blotches.r));

    vec3 facing = shown_side(normal, cross(dFdx(position), dFdy(position)));
#ifdef SAND
    // Runnels go straight down a slope, and so keep one bearing of the normal.
    float runnel = texture(soil, unit(vec3(facing.xz, 0.1)).xy * 0.3 + place * 0.012).g - 0.5;
    tone *= 1.0 + 0.7 * runnel * ramp(0.98, 0.9, facing.y);
#endif
    float depth = 1.0 / gl_FragCoord.w;
    float sunlit = sun_reaching(lifted(position, depth, facing), depth, SHADOW_TAPS);
    Shades shades = shade_surface(color.rgb * tone, vec3(ROUGHNESS, 0.0, material.z), position,
                                  depth, tilted(facing, place, slope));
    pixel = clamp(vec4(mix(shades.shaded, shades.sunlit, sunlit), 1.0) * color.a, 0.0, 1.0);
}

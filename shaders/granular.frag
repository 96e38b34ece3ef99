// A mesh of EARTH, SAND, RUBBLE or WET_CONCRETE, bump-mapped with the stones texture.
uniform sampler2D stones; // see procedural.frag

in vec4 color;
in vec3 position;
in vec3 normal;
flat in vec3 material;
in vec3 local_position;
flat in vec2 mottling;
out vec4 frag_color;

// The tile in metres; how much the stones tilt, tint and shade the surface; and how blotchy it is.
#if defined EARTH
const float TILE = 2.6, BUMP = 0.5, TINT = 0.3, SHADE = 0.4, BLOTCH = 1.0, ROUGHNESS = 1.0;
#elif defined SAND
const float TILE = 0.4, BUMP = 0.15, TINT = 0.2, SHADE = 0.1, BLOTCH = 0.6, ROUGHNESS = 1.0;
#elif defined RUBBLE
const float TILE = 9.0, BUMP = 0.9, TINT = 0.75, SHADE = 0.75, BLOTCH = 0.9, ROUGHNESS = 1.0;
#else
const float TILE = 0.7, BUMP = 0.2, TINT = 0.12, SHADE = 0.16, BLOTCH = 0.55, ROUGHNESS = 0.42;
#endif

// Bump mapping: the normal, tilted by a slope that is given along the two axes of `uv`.
vec3 bump_normal(vec3 facing, vec2 uv, vec2 slope) {
    vec3 across = cross(dFdy(position), facing);
    vec3 along = cross(facing, dFdx(position));
    float area = dot(dFdx(position), across);
    vec3 rise = dot(slope, dFdx(uv)) * across + dot(slope, dFdy(uv)) * along;
    return unit(abs(area) * facing - sign(area) * rise);
}

void main() {
    vec2 uv = planar_uv(local_position, mottling.x);
    vec4 blotches = sample_pattern(soil, uv / (2.3 + 2.1 * TILE), -0.5) - 0.5;
    // The blotches warp the stones, so that the texture is not seen to repeat.
    vec4 stone = sample_pattern(stones, uv / TILE + 0.2 * blotches.bb, -0.5);
    vec2 slope = BUMP * 2.6 * (stone.rg - 0.5) + 0.5 * BLOTCH * blotches.gr;
    float tone = (1.0 + TINT * (stone.b - 0.5)) * (1.0 + SHADE * (stone.a - 0.7)) *
                 (1.0 + BLOTCH * (0.6 * blotches.g + 0.8 * blotches.r));

    vec3 facing = facing_normal(normal, cross(dFdx(position), dFdy(position)));
#ifdef SAND
    // Runnels go straight down a slope, and so keep one bearing of the normal.
    vec2 bearing = unit(vec3(facing.xz, 0.1)).xy * 0.3 + uv * 0.012;
    float runnel = sample_pattern(soil, bearing, 0.0).g - 0.5;
    tone *= 1.0 + 0.7 * runnel * ramp(0.98, 0.9, facing.y);
#endif
    float depth = 1.0 / gl_FragCoord.w;
    float sunlit = sun_visibility(normal_offset(position, depth, facing), depth, BUSY_SURFACE_TAPS);
    LitColors lit = shade_surface(color.rgb * tone, vec3(ROUGHNESS, 0.0, material.z), position,
                                  depth, bump_normal(facing, uv, slope));
    frag_color = clamp(vec4(mix(lit.shaded, lit.sunlit, sunlit), 1.0) * color.a, 0.0, 1.0);
}

// Reads the tiling textures of procedural.frag. This file follows common.glsl in every fragment
// shader.
uniform sampler2D soil, mottles, clouds;

#if STACKED_LEVELS
// A software driver takes twice as long to read a mipmapped texture as a plain one. So the levels
// are bands of one plain texture, four tiles high. Each band is half as high as the one below, and
// is filled with repeats of its level, two deep, so that the filter wraps round.
//
// `scale` is the size of the level's tile, in that of the first level's.
vec4 pattern_level(sampler2D pattern, vec2 uv, float scale) {
    return textureLod(pattern, vec2(uv.x, fract(uv.y - 0.5) * 0.25 - 0.875) * scale, 0.0);
}

// The `scale` of the level that suits this pixel.
float pattern_scale(vec2 uv, float side, float bias) {
    vec2 across = dFdx(uv), upward = dFdy(uv);
    float square = max(dot(across, across), dot(upward, upward)) * side * side;
    // The level is half the exponent of the squared count of texels in a pixel.
    square = clamp(square * exp2(1.0 + 2.0 * bias), 1.0, side * side);
    return intBitsToFloat((127 - ((floatBitsToInt(square) - 0x3f800000) >> 24)) << 23);
}

vec4 sample_pattern(sampler2D pattern, vec2 uv, float bias) {
    return pattern_level(pattern, uv, pattern_scale(uv, float(textureSize(pattern, 0).x), bias));
}

// A pattern of one channel has four neighbours in each texel, so one unfiltered read gives all that
// the filter needs.
float grey_level(sampler2D pattern, vec2 uv, float scale) {
    vec2 at = vec2(uv.x, fract(uv.y)) * (GREY_SIDE * scale) - 0.5;
    vec2 corner = (floor(at) + 0.5) / GREY_SIDE;
    vec4 four = textureLod(pattern, vec2(corner.x, corner.y * 0.25 - 0.75 * scale), 0.0);
    vec2 pair = mix(four.xy, four.zw, fract(at.y));
    return mix(pair.x, pair.y, fract(at.x));
}

float sample_grey(sampler2D pattern, vec2 uv, float bias) {
    return grey_level(pattern, uv, pattern_scale(uv, GREY_SIDE, bias));
}
#else
vec4 pattern_level(sampler2D pattern, vec2 uv, float scale) {
    return textureLod(pattern, uv, -log2(scale));
}

vec4 sample_pattern(sampler2D pattern, vec2 uv, float bias) {
    return texture(pattern, uv, bias);
}

float grey_level(sampler2D pattern, vec2 uv, float scale) {
    return pattern_level(pattern, uv, scale).r;
}

float sample_grey(sampler2D pattern, vec2 uv, float bias) {
    return texture(pattern, uv, bias).r;
}
#endif

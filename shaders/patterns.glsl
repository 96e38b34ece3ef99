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

// The `scale` of the level that suits a pixel, from the square of the tiles that the pixel spans.
// The level is half the exponent of that square in texels.
float scale_for(float square, float side, float bias) {
    square = clamp(square * (side * side * exp2(1.0 + 2.0 * bias)), 1.0, side * side);
    return intBitsToFloat((127 - ((floatBitsToInt(square) - 0x3f800000) >> 24)) << 23);
}

float pattern_scale(vec2 uv, float side, float bias) {
    vec2 across = dFdx(uv), upward = dFdy(uv);
    return scale_for(max(dot(across, across), dot(upward, upward)), side, bias);
}

vec4 sample_pattern(sampler2D pattern, vec2 uv, float bias) {
    return pattern_level(pattern, uv, pattern_scale(uv, float(textureSize(pattern, 0).x), bias));
}

// A pattern of one channel has four neighbours in each texel, so one unfiltered read gives all that
// the filter needs.
float grey_level(sampler2D pattern, vec2 uv, float scale) {
    vec2 at = vec2(uv.x, fract(uv.y)) * (SOIL_SIDE * scale) - 0.5;
    vec2 corner = (floor(at) + 0.5) / SOIL_SIDE;
    vec4 four = textureLod(pattern, vec2(corner.x, corner.y * 0.25 - 0.75 * scale), 0.0);
    vec2 pair = mix(four.xy, four.zw, fract(at.y));
    return mix(pair.x, pair.y, fract(at.x));
}

float sample_grey(sampler2D pattern, vec2 uv, float bias) {
    return grey_level(pattern, uv, pattern_scale(uv, SOIL_SIDE, bias));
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

// Reads the tiling textures of procedural.frag. This file follows common.glsl in every fragment
// shader.
uniform sampler2D soil;

#if STACKED_LEVELS
// A software driver takes twice as long to read a mipmapped texture as a plain one. So the levels
// are bands of one plain texture, four tiles high. Each band is half as high as the one below, and
// is filled with repeats of its level, two deep, so that the filter wraps round.
//
// `scale` is the size of the level's tile, in that of the first level's.
vec4 pattern_level(sampler2D pattern, vec2 uv, float scale) {
    return textureLod(pattern, vec2(uv.x, fract(uv.y - 0.5) * 0.25 - 0.875) * scale, 0.0);
}

vec4 sample_pattern(sampler2D pattern, vec2 uv, float bias) {
    vec2 across = dFdx(uv), upward = dFdy(uv);
    float side = float(textureSize(pattern, 0).x);
    float square = max(dot(across, across), dot(upward, upward)) * side * side;
    // The level is half the exponent of the squared count of texels in a pixel.
    square = clamp(square * exp2(1.0 + 2.0 * bias), 1.0, side * side);
    int level = (floatBitsToInt(square) - 0x3f800000) >> 24;
    return pattern_level(pattern, uv, intBitsToFloat((127 - level) << 23));
}
#else
vec4 pattern_level(sampler2D pattern, vec2 uv, float scale) {
    return textureLod(pattern, uv, -log2(scale));
}

vec4 sample_pattern(sampler2D pattern, vec2 uv, float bias) {
    return texture(pattern, uv, bias);
}
#endif

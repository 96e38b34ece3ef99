// Reads a TEXTURED mesh's texture, as the sp_sampling flags of its vertices ask.
#ifdef TEXTURED
uniform sampler2D image;
in vec2 uv;
flat in int sampling;

bvec2 has_flags(int for_u, int for_v) {
    return bvec2((sampling & for_u) != 0, (sampling & for_v) != 0);
}

float texels_in_a_pixel() {
    vec2 size = vec2(textureSize(image, 0));
    return max(length(dFdx(uv) * size), length(dFdy(uv) * size));
}

// The texture itself repeats, so a clamped or mirrored one is read no nearer its edge than the
// filter reaches.
vec4 sample_image() {
    vec2 size = vec2(textureSize(image, 0));
    vec2 margin = min(0.5 * max(texels_in_a_pixel(), 1.0) / size, 0.5);
    vec2 at = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), has_flags(4, 8));
    at = mix(at, clamp(at, margin, 1.0 - margin), has_flags(1 | 4, 2 | 8));
    at = mix(at, (floor(at * size) + 0.5) / size, has_flags(16, 16));
    return textureGrad(image, at, dFdx(uv), dFdy(uv));
}

vec4 texture_color() {
    vec4 found = sample_image();
    return vec4(found.rgb, (sampling & (32 | 64)) != 0 ? 1.0 : found.a);
}

// From afar a texel's alpha is the share of it that is solid, and that share of pixels is kept, so
// that a mesh fence and its shadow fade and do not vanish.
bool is_cut_out() {
    float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    float cutoff = mix(0.5, 0.01 + 0.98 * noise, ramp(1.0, 3.0, texels_in_a_pixel()));
    return sample_image().a < cutoff && (sampling & 32) != 0;
}
#endif

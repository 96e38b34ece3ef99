// Stacks the levels of a mipmapped texture, as patterns.glsl reads them.
uniform sampler2D image;

in vec2 uv;
out vec4 texel;

void main() {
    int side = textureSize(image, 0).x;
    int level = int(min(-log2(1.0 - uv.y), log2(float(side)) + 0.5));
    ivec2 at = ivec2(gl_FragCoord.xy);
#ifdef GREY
    vec4 four;
    for (int i = 0; i < 4; i++)
        four[i] = texelFetch(image, (at + ivec2(strip_corner(i))) % (side >> level), level).r;
    texel = four;
#else
    texel = texelFetch(image, at % (side >> level), level);
#endif
}

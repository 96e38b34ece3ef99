// Blurs the output of ssao.frag over four by four pixels, and blends the result on as black.
uniform sampler2D image;

in vec2 uv;
out vec4 frag_color;

void main() {
    vec2 texel = vec2(dFdx(uv.x), dFdy(uv.y));
    float occlusion = 0.0;
    for (int i = 0; i < 4; i++)
        occlusion += textureLod(image, uv + texel * (strip_corner(i) * 2.0 - 0.5), 0.0).r;
    frag_color = vec4(0.0, 0.0, 0.0, min(occlusion / 4.0, 0.7));
}

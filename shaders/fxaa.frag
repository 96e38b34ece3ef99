// Blurs along edges, in the manner of Lottes's FXAA. Colours here are sRGB, in and out.
// fxaa.c is the same filter, for a software driver.
uniform sampler2D image;

in vec2 uv;
out vec4 frag_color;

vec3 color_at(vec2 offset) {
    return textureLod(image, uv + offset, 0.0).rgb;
}

float luma(vec3 color) {
    return dot(color, vec3(0.3, 0.55, 0.15));
}

void main() {
    vec2 texel = vec2(dFdx(uv.x), dFdy(uv.y));
    vec4 corners;
    for (int i = 0; i < 4; i++)
        corners[i] = luma(color_at(texel * (strip_corner(i) - 0.5)));
    vec2 slope = vec2(dot(corners, vec4(-1, 1, -1, 1)), dot(corners, vec4(-1, -1, 1, 1)));
    // The blur runs along the edge, and farther if the edge is nearly level or upright, with long
    // steps.
    vec2 along = vec2(-slope.y, slope.x) / max(length(slope), 1e-4);
    float reach = mix(1.15, 0.55, ramp(0.1, 0.45, min(abs(along.x), abs(along.y))));
    along *= texel * reach * ramp(0.05, 0.14, length(slope));
    frag_color = vec4(0.5 * (color_at(along) + color_at(-along)), 1.0);
}

// Copies a picture from an sRGB texture, which decodes it, into plain bytes that are sRGB again.
uniform sampler2D image;

out vec4 frag_color;

void main() {
    vec3 color = texelFetch(image, ivec2(gl_FragCoord.xy), 0).rgb;
    vec3 curve = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
    frag_color = vec4(mix(12.92 * color, curve, step(0.0031308, color)), 1.0);
}

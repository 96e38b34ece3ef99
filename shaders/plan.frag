uniform sampler2D image;

in vec3 position;
in vec2 place;
out vec4 pixel;

void main() {
    // The texture repeats, so stay half a texel inside it.
    vec2 inset = 0.5 / vec2(textureSize(image, 0));
    vec4 drawing = texture(image, clamp(place, inset, 1.0 - inset), -0.6);
    float depth = 1.0 / gl_FragCoord.w;
    float sunlit = sun_reaching(position, depth, SHADOW_TAPS);
    vec3 light = diffuse_light(vec3(0.0, 1.0, 0.0), sunlit);
    pixel = vec4(through_air(drawing.rgb * light, depth), 1.0) * drawing.a;
}

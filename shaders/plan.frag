// A site plan, level or DRAPED on the terrain.
uniform sampler2D image;

in vec3 position;
in vec2 place;
#ifdef DRAPED
in vec2 on_grid;
#endif
out vec4 pixel;

void main() {
    // The texture repeats, so stay half a texel inside it.
    vec2 inset = 0.5 / vec2(textureSize(image, 0));
    vec4 drawing = texture(image, clamp(place, inset, 1.0 - inset), -0.6);
#ifdef DRAPED
    vec3 normal = slope_from(texture(slopes, on_grid)).xyz;
    drawing.a *= float(place == clamp(place, 0.0, 1.0));
#else
    vec3 normal = vec3(0.0, 1.0, 0.0);
#endif
    float depth = 1.0 / gl_FragCoord.w;
    vec3 light = diffuse_light(normal, sun_reaching(position, depth, SHADOW_TAPS));
    pixel = vec4(through_air(drawing.rgb * light, depth), 1.0) * drawing.a;
}

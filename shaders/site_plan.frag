// A site plan, level or DRAPED on the terrain.
uniform sampler2D image;

in vec3 position;
in vec2 uv;
#ifdef DRAPED
flat in vec2 page;
in vec2 in_page;
#endif
out vec4 frag_color;

void main() {
    // The texture repeats, so samples stay half a texel inside its edge.
    vec2 inset = 0.5 / vec2(textureSize(image, 0));
    vec4 albedo = texture(image, clamp(uv, inset, 1.0 - inset), -0.6);
#ifdef DRAPED
    vec2 in_atlas = atlas_uv(page, in_page);
    vec3 normal = decode_slope(textureLod(slopes, in_atlas, 0.0)).xyz;
    // The plan is faint over what machines have dug or filled, so that their work shows.
    vec4 cover = textureLod(covers, in_atlas, 0.0);
    float worked = max(cover.r * step(0.002, cover.a), cover.g) + textureLod(finishes, in_atlas, 0.0).a;
    albedo.a *= 1.0 - 0.85 * ramp(0.2, 0.5, worked);
    albedo.a *= float(uv == clamp(uv, 0.0, 1.0));
#else
    vec3 normal = vec3(0.0, 1.0, 0.0);
#endif
    float depth = 1.0 / gl_FragCoord.w;
    vec3 light = diffuse_light(normal, sun_visibility(position, depth, SHADOW_TAPS));
    frag_color = vec4(apply_haze(albedo.rgb * light, depth), 1.0) * albedo.a;
}

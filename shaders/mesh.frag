in vec3 position;
in vec3 normal;
in vec4 color;
flat in vec3 material;
#ifdef TEXTURED
uniform sampler2D image;
in vec2 place;
#endif
out vec4 pixel;

const vec3 SELECTION = vec3(0.1, 0.62, 1.0);

void main() {
    vec4 albedo = color;
#ifdef TEXTURED
    albedo *= texture(image, place);
#endif
    float roughness = material.x;
    float metallic = material.y;
    vec3 facing = normal * inversesqrt(max(dot(normal, normal), 1e-12)) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 to_eye = toward_eye(position);
    float sunlit = sun_reaching(position, facing, SHADOW_TAPS);

    // Near the ground, less of the sky is in view.
    float open = mix(0.72, 1.0, max(ramp(0.0, 1.6, abs(position.y + eye_height)), facing.y));
    vec3 light = ambient_light(facing) * open + sun_light * (sunlit * max(dot(facing, to_sun), 0.0));
    vec3 lit = albedo.rgb * light * (1.0 - 0.6 * metallic);
#if QUALITY > LOW
    float gloss = 1.0 - roughness;
    vec3 reflectance = mix(vec3(0.04), albedo.rgb * 0.6, metallic);
    vec3 mirrored = mix(light, surroundings(reflect(-to_eye, facing)) * 1.6, gloss);
    lit += mirrored * (reflectance * max(gloss * 2.0 * gloss, metallic) + 0.5 * gloss * gloss * grazing(dot(facing, to_eye)));
    lit += reflectance * sun_light * (sunlit * gloss * highlight(facing, to_eye, roughness));
#else
    lit += albedo.rgb * light * (0.6 * metallic);
#endif
    float rim = 1.0 - abs(dot(facing, to_eye));
    lit = mix(lit, SELECTION, material.z * (0.22 + 0.6 * rim * rim));
    pixel = vec4(through_air(lit, position), 1.0) * albedo.a;
}

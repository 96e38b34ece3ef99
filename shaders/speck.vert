// A particle of a few pixels, of any look, as a point. It is lit here, once.
layout(location = 0) in vec4 centre_and_size;
layout(location = 1) in vec4 srgb;
layout(location = 2) in vec3 look_and_variety;

flat out vec4 color; // multiplied by its alpha
flat out vec4 shape; // the sun's side of it and how much brighter that is; its radius in pixels

void main() {
    vec3 position = centre_and_size.xyz;
    int look = int(look_and_variety.x * 255.0 + 0.5);
    vec2 variety = look_and_variety.yz;
    float pixels = centre_and_size.w / pixel_at(position);
    vec3 to_eye = toward_eye(position);
    position += to_eye * (0.3 * centre_and_size.w);
    vec4 clip = to_clip * vec4(position, 1.0);
    float sunlit = sun_on_particle(position, clip.w);

    vec3 albedo = from_srgb(srgb.rgb);
    vec3 light = diffuse_light(normalize(to_eye + vec3(0.0, 0.7, 0.0)), 0.0) +
                 sun_light * sunlit * (0.5 + 0.25 * dot(to_eye, to_sun));
    float alpha = srgb.a;
    float relief = 0.45 * sunlit + 0.15;
    if (look == LOOK_DROPLET) {
        float glint = step(0.9, fract(variety.y * 7.0 + position.y + eye_height));
        albedo = mix(albedo, vec3(1.0), 0.25 + 0.75 * glint * sunlit);
        light = sky_light + sun_light * (0.35 + 0.45 * sunlit);
        alpha *= 0.7;
    } else if (look == LOOK_GRAIN) {
        albedo *= 0.7 + 0.6 * variety.y;
    } else if (look == LOOK_BLOB) {
        albedo *= 0.82 + 0.2 * variety.y;
        relief *= 0.6;
    } else {
        light = 1.5 * sky_light + sun_light * 0.6 * sunlit;
        relief = 0.0;
    }
    float drawn = max(pixels, SMALLEST_SPRITE);
    color = vec4(through_air(albedo * light, clip.w), 1.0) * (alpha * thinned(pixels / drawn));
    shape = vec4(vec2(dot(to_sun, right), -dot(to_sun, up)) * relief * ramp(1.5, 4.0, pixels), drawn / 2.0, 0.0);
    gl_PointSize = drawn + 0.5;
    gl_Position = vec4(clip.xy, max(clip.z, -0.9999 * clip.w), clip.w);
}

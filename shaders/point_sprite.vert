// A particle of a few pixels, of any look, as a point sprite. The point is lit here, once, to match
// the mean of what sprite.frag would draw.
layout(location = 0) in vec4 centre_and_size;
layout(location = 1) in vec4 srgb;
layout(location = 2) in vec3 look_and_variety;

flat out vec4 color; // premultiplied by alpha
flat out vec3 shape; // the gradient of brightness toward the sun, and the radius in pixels

struct LitPoint {
    vec4 color;
    float contrast;
};

LitPoint light_point(int look, vec3 albedo, float variety, vec3 position, float sunlit) {
    if (look == LOOK_DROPLET) {
        // A droplet flashes as it falls.
        float glint = step(0.88, fract(variety * 7.0 + position.y + eye_height)) * sunlit;
        vec3 water = mix(albedo, vec3(1.0), 0.2) * light_in_water(sunlit);
        return LitPoint(vec4(water + glint * (1.0 - overcast), 0.6 + 0.3 * glint), 0.2);
    }
    if (look != LOOK_GRAIN && look != LOOK_BLOB)
        return LitPoint(vec4(albedo * light_in_air(sunlit), 1.0), 0.0);
    vec3 normal = normalize(toward_eye(position) + vec3(0.0, 0.45, 0.0));
    vec3 light = ambient_light(normal) + sun_light * sunlit * (0.3 + 0.45 * dot(normal, to_sun));
    if (look == LOOK_GRAIN)
        return LitPoint(vec4(albedo * light * (0.7 + 0.6 * variety), 1.0), 0.1 + 0.4 * sunlit);
    return LitPoint(vec4(albedo * light * (0.7 + 0.16 * variety), 1.0), 0.05 + 0.2 * sunlit);
}

void main() {
    vec3 position = centre_and_size.xyz;
    float pixels = centre_and_size.w / pixel_size(position);
    float drawn = max(pixels, SMALLEST_SPRITE);
    // The point comes forward a little, or a particle at rest would sink into the surface under it.
    vec4 clip = to_clip * vec4(position + toward_eye(position) * 0.3 * centre_and_size.w, 1.0);
    LitPoint lit = light_point(int(look_and_variety.x * 255.0 + 0.5), from_srgb(srgb.rgb),
                      look_and_variety.z, position, sun_on_particle(position, clip.w));
    float alpha = lit.color.a * srgb.a * subpixel_alpha(pixels / drawn);
    color = vec4(apply_haze(lit.color.rgb, clip.w), 1.0) * alpha;
    vec2 sunward = vec2(dot(to_sun, right), -dot(to_sun, up));
    shape = vec3(sunward * lit.contrast * ramp(1.5, 4.0, pixels), drawn / 2.0);
    gl_PointSize = drawn + 0.5;
    // Weather may be closer than the near plane.
    gl_Position = vec4(clip.xy, max(clip.z, -0.9999 * clip.w), clip.w);
}

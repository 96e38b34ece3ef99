// An sp_cloud_puff, as a billboard.
layout(location = 0) in vec4 centre_and_radius;
layout(location = 1) in vec4 srgb;
layout(location = 2) in vec2 variety_and_sunlight;
layout(location = 3) in vec4 visible;

uniform vec2 layer_size;

out vec2 offset;      // in radii, along `right` and `up`
out vec2 lumps_uv;   // in the lumps texture
flat out vec2 stretch;              // from the layer's pixels to the picture's
flat out vec3 sunward, skyward;     // to the right, up and toward the eye
flat out vec3 dark, skylit, sunlit; // the unlit colour, and what the sky and the sun add
flat out vec4 body;                 // depth, radius, alpha, and the softness of the edge

void main() {
    vec3 position = centre_and_radius.xyz;
    float radius = centre_and_radius.w;
    offset = mix(visible.xy, visible.zw, strip_corner(gl_VertexID));
    lumps_uv = variety_and_sunlight.x * vec2(713.0, 371.0);
    lumps_uv = fract(lumps_uv) + 0.17 * offset;
    vec4 clip = to_clip * vec4(position + (right * offset.x + up * offset.y) * radius, 1.0);
    gl_Position = vec4(clip.xy / clip.w, 0.0, 1.0);

    stretch = viewport_size / layer_size;
    sunward = to_sun * mat3(right, up, -forward);
    skyward = vec3(right.y, up.y, -forward.y);
    // A thin puff loses its outline and its contrast. No edge is sharper than the layer's pixels.
    float blur = pixel_size(position) * stretch.y / radius;
    body = vec4(dot(position, forward), radius, srgb.a,
                max(mix(0.75, 0.22, ramp(0.25, 0.9, srgb.a)), 1.5 * blur));
    float haze = haze_at(clip.w);
    vec3 albedo = from_srgb(srgb.rgb) * (1.0 - haze);
    vec3 sun = 1.1 * sun_light * variety_and_sunlight.y;
    float contrast = mix(0.4, 1.0, ramp(0.1, 0.6, srgb.a));
    dark = albedo * (ground_light + sun * (0.62 - 0.55 * contrast)) + horizon * haze;
    skylit = albedo * (1.35 * sky_light - ground_light);
    sunlit = albedo * sun * contrast;
}

// Paints the ground that has moved since the start, in bands of depth: see cut_fill.h.
flat in vec2 page;
in vec2 in_page;
in vec3 position;
out vec4 frag_color;

const int BANDS = 5;
uniform vec3 band_colors[2 * BANDS];
uniform float cut_fill_range;

vec3 band_color(float band, bool is_fill) {
    int outward = int(clamp(band, 0.0, float(BANDS - 1)));
    return from_srgb(band_colors[is_fill ? BANDS + outward : BANDS - 1 - outward]);
}

void main() {
    vec2 uv = atlas_uv(page, in_page);
    float change = textureLod(heights, uv, 0.0).g;
    // A level floor at a band's limit, such as 2 m of 5, is wholly in the band that ends there.
    float bands = float(BANDS) * abs(change) / cut_fill_range - 0.01;
    float blur = clamp(fwidth(bands), 1e-4, 1.0);
    vec3 albedo = mix(band_color(floor(bands) - 1.0, change > 0.0),
                      band_color(floor(bands), change > 0.0), saturate(fract(bands) / blur));
    float alpha = ramp(0.01, 0.03, abs(change));
    vec3 normal = decode_slope(textureLod(slopes, uv, 0.0)).xyz;
    float depth = 1.0 / gl_FragCoord.w;
    // Shade is halved, so that a band can still be matched with the scale.
    vec3 light = mix(diffuse_light(normal, sun_visibility(position, depth, SHADOW_TAPS)), vec3(1.0), 0.5);
    frag_color = vec4(albedo * light, 1.0) * alpha;
}

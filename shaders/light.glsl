// Sun, sky and haze, in linear light. It follows scene.glsl in every shader.
uniform sampler2DShadow shadow_map;

vec4 cascade_at(float depth, out float index) {
    vec4 cascade = cascades[0];
    index = 0.0;
    for (int i = 1; i < CASCADES; i++) {
        bool beyond = depth > cascades[i - 1].w;
        cascade = beyond ? cascades[i] : cascade;
        index = beyond ? float(i) : index;
    }
    return cascade;
}

// The share of the sun that reaches a point: the mean of `taps` by `taps` filtered comparisons.
// The point moves out along `normal` by a texel or two, so that a surface does not shade itself.
float sun_reaching(vec3 position, vec3 normal, int taps) {
    float depth = dot(position, forward);
    float index;
    vec4 cascade = cascade_at(depth, index);
    float texel = 1.0 / float(textureSize(shadow_map, 0).y);
    float spacing = texel * (1.0 + overcast * 0.5);
    vec4 point = vec4(position + normal * ((0.5 + 0.5 * float(taps)) * spacing / cascade.z), 1.0);
    vec2 place = (vec2(dot(to_shadow[0], point), dot(to_shadow[1], point)) - cascade.xy) * cascade.z;
    float reference = min(dot(to_shadow[2], point), 1.0);
    place = clamp(place, 3.0 * texel, 1.0 - 3.0 * texel) + vec2(index, 0.0);

    float lit = 0.0;
    for (int i = 0; i < taps * taps; i++) {
        vec2 tap = place + (vec2(i % taps, i / taps) - 0.5 * float(taps - 1)) * spacing;
        lit += textureLod(shadow_map, vec3(tap.x / float(CASCADES), tap.y, reference), 0.0);
    }
    float last = cascades[CASCADES - 1].w;
    return mix(lit / float(taps * taps), 1.0, ramp(0.8 * last, last, depth));
}

const int SHADOW_TAPS = QUALITY;

vec3 ambient_light(vec3 normal) {
    return mix(ground_light, sky_light, normal.y * 0.5 + 0.5);
}

vec3 diffuse_light(vec3 normal, float sunlit) {
    return ambient_light(normal) + sun_light * (sunlit * max(dot(normal, to_sun), 0.0));
}

// Without clouds. `rise` is the sine of the angle above the horizon.
vec3 sky_color(float rise) {
    return mix(horizon, zenith, 1.25 * rise / (rise + 0.25));
}

// What a mirror shows in this direction.
vec3 surroundings(vec3 direction) {
    return mix(ground_light, sky_color(max(direction.y, 0.0)), ramp(-0.12, 0.05, direction.y));
}

// Schlick's approximation of how reflection grows toward a grazing angle.
float grazing(float cosine) {
    float rest = 1.0 - saturate(cosine);
    return rest * rest * rest * rest * rest;
}

// The sun's highlight: the GGX distribution with Kelemen's visibility, times the cosine, and scaled
// by pi as diffuse light is. Multiply it by the surface's reflectance.
float highlight(vec3 normal, vec3 to_eye, float roughness) {
    vec3 halfway = normalize(to_eye + to_sun);
    float alpha = max(roughness * roughness, 0.03);
    float facing = dot(normal, halfway);
    float spread = facing * facing * (alpha * alpha - 1.0) + 1.0;
    float cosine = max(dot(halfway, to_sun), 0.3);
    float lobe = alpha / (2.0 * spread * cosine);
    return lobe * lobe * max(dot(normal, to_sun), 0.0) * (1.0 - overcast);
}

float haze_at(vec3 position) {
    float depth = pixel_growth > 0.0 ? max(dot(position, forward), 0.0) : 0.0;
    return depth / (depth + visibility);
}

// Light too bright to show keeps its hue.
vec3 exposed(vec3 color) {
    return color / max(1.0, max(color.r, max(color.g, color.b)));
}

vec3 through_air(vec3 color, vec3 position) {
    return mix(exposed(color), horizon, haze_at(position));
}

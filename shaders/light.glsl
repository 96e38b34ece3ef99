// Sun, sky and haze, in linear light. This file follows common.glsl in every shader.
// A `depth` here is the w of clip space: metres along `forward`, or 1 all over a plan.
uniform sampler2DShadow shadow_map;

const vec3 to_sun = normalize(SUN);
const vec3 across_rays = normalize(cross(vec3(0.0, 1.0, 0.0), to_sun));

// In clear weather, sun and sky together show a level surface in exactly its own colour.
const vec3 CLEAR_SKY = vec3(0.25, 0.30, 0.40);
#define sun_light mix((1.0 - CLEAR_SKY) / to_sun.y, vec3(0.36), overcast)
#define sky_light mix(CLEAR_SKY, vec3(0.45, 0.48, 0.53), overcast)
#define ground_light mix(vec3(0.27, 0.22, 0.16) * (1.0 - 0.5 * overcast), vec3(0.45), snow_cover)
#define zenith mix(vec3(0.09, 0.28, 0.66), vec3(0.21, 0.235, 0.28), overcast)
#define horizon mix(vec3(0.66, 0.76, 0.84), vec3(0.42, 0.45, 0.49), overcast)

vec4 cascade_at(float depth, out float index) {
    vec4 cascade = cascades[0];
    index = 0.0;
    for (int i = 1; i < CASCADES; i++) {
        bool beyond = depth > cascade.w;
        cascade = beyond ? cascades[i] : cascade;
        index = beyond ? float(i) : index;
    }
    return cascade;
}

// A point moved out along its normal by a texel or two, against shadow acne.
vec3 normal_offset(vec3 position, float depth, vec3 normal) {
    float index;
    float texel = 1.0 / (SHADOW_TEXELS * cascade_at(depth, index).z);
    return position + normal * texel * (0.7 + 0.5 * float(QUALITY));
}

// The offset of a filter tap, in texels: one tap in the middle, two or three round it, or nine in a
// square.
vec2 tap_offset(int tap, int taps) {
    float angle = 0.6 + 6.283 * float(tap) / float(taps);
    return taps == 9 ? vec2(tap % 3, tap / 3) - 1.0
                     : vec2(cos(angle), sin(angle)) * (taps > 1 ? 0.6 : 0.0);
}

// The share of the sun that reaches a point: the mean of `taps` filtered comparisons.
float sun_visibility(vec3 position, float depth, int taps) {
    float index;
    vec4 cascade = cascade_at(depth, index);
    vec2 uv = vec2(dot(across_rays, position), dot(cross(to_sun, across_rays), position));
    uv = clamp(uv * cascade.z + cascade.xy, 3.0 / SHADOW_TEXELS, 1.0 - 3.0 / SHADOW_TEXELS);
    float reference = min(shadow_depth.y - dot(to_sun, position) * shadow_depth.x, 1.0);

    float lit = 0.0;
    for (int i = 0; i < taps; i++) {
        vec2 tap = uv + tap_offset(i, taps) / SHADOW_TEXELS;
        tap.x = (tap.x + index) / float(CASCADES);
        lit += textureLod(shadow_map, vec3(tap, reference), 0.0);
    }
    float fading = index == float(CASCADES - 1) ? ramp(0.8, 1.0, depth / cascade.w) : 0.0;
    return mix(lit / float(taps), 1.0, fading);
}

const int SHADOW_TAPS = QUALITY == HIGH ? 9 : QUALITY == MEDIUM ? 2 : 1;

// A surface with detail of its own hides the steps of a shadow's edge.
const int BUSY_SURFACE_TAPS = QUALITY == HIGH ? 9 : 1;

// Light is scattered from grain to grain, so a stream is never in full shade.
float sun_on_particle(vec3 position, float depth) {
    return mix(0.3, 1.0, sun_visibility(position, depth, min(SHADOW_TAPS, 3)));
}

// The terrain's atlas: see sp_terrain_page.
uniform sampler2D heights, slopes, covers, loose, finishes;

// A place in a page is rounded, so that it is filtered alike wherever the page is in the atlas.
vec2 atlas_uv(vec2 page, vec2 in_page) {
    vec2 rounded = floor(clamp(in_page, 0.0, 32.0) * 256.0) / 256.0;
    return (page + 0.5 + rounded) / vec2(textureSize(slopes, 0));
}

// The terrain's normal, and its concavity from -1 to 1.
vec4 decode_slope(vec4 texel) {
    vec4 slope = (texel * 255.0 - 128.0) / 127.0;
    return vec4(normalize(slope.xyz), slope.w);
}

vec3 ambient_light(vec3 normal) {
    return mix(ground_light, sky_light, normal.y * 0.5 + 0.5);
}

vec3 diffuse_light(vec3 normal, float sunlit) {
    return ambient_light(normal) + sun_light * (sunlit * max(dot(normal, to_sun), 0.0));
}

// Water and ice pass on light from all round, whichever way they are seen.
vec3 light_in_water(float sunlit) {
    return sky_light + sun_light * (0.25 + 0.45 * sunlit);
}

vec3 light_in_air(float sunlit) {
    return 1.5 * sky_light + sun_light * 0.6 * sunlit;
}

// The sky without clouds. `rise` is the sine of the angle above the horizon.
vec3 sky_color(float rise) {
    return mix(horizon, zenith, 1.25 * rise / (rise + 0.25));
}

#ifdef FRAGMENT
// Puts clouds over the colour of the sky along a ray of unit length.
vec3 with_clouds(vec3 color, vec3 ray) {
    float rise = max(ray.y, 0.0);
    float depth = sample_grey(clouds, ray.xz * (0.085 / (rise + 0.16)), 0.0);
    float cover = smoothstep(0.51, 0.64, depth + 0.1 * overcast) * ramp(0.0, 0.14, rise);
    vec3 fair = mix(vec3(0.93), vec3(0.66, 0.70, 0.77), ramp(0.6, 0.76, depth));
    return mix(color, mix(fair, horizon * (1.75 - 2.0 * depth), overcast), 0.85 * cover);
}
#endif

// What a mirror shows in this direction.
vec3 environment(vec3 direction) {
    return mix(ground_light, sky_color(max(direction.y, 0.0)), ramp(-0.12, 0.05, direction.y));
}

// Schlick's approximation of how reflection grows toward a grazing angle.
float schlick(float cosine) {
    float rest = 1.0 - saturate(cosine);
    return rest * rest * rest * rest * rest;
}

// The sun's highlight: the GGX distribution with Kelemen's visibility, times the cosine, and scaled
// by pi as diffuse light is. Multiply the result by the surface's reflectance.
float specular(vec3 normal, vec3 to_eye, float roughness) {
    vec3 halfway = normalize(to_eye + to_sun);
    float alpha = max(roughness * roughness, 0.03);
    float facing = dot(normal, halfway);
    float spread = facing * facing * (alpha * alpha - 1.0) + 1.0;
    float cosine = max(dot(halfway, to_sun), 0.3);
    float lobe = alpha / (2.0 * spread * cosine);
    return lobe * lobe * max(dot(normal, to_sun), 0.0) * (1.0 - overcast);
}

// Haze builds up slowly at first, which keeps the subject crisp.
float haze_at(float depth) {
    float share = depth / (depth + visibility);
    return share * share;
}

// Light too bright to show keeps its hue.
vec3 tone_map(vec3 color) {
    return color / max(1.0, max(color.r, max(color.g, color.b)));
}

vec3 apply_haze(vec3 color, float depth) {
    return mix(tone_map(color), horizon, haze_at(depth));
}

const vec3 SELECTION = vec3(0.1, 0.62, 1.0);

// A mesh's final colour, in shadow and in sunlight.
struct LitColors {
    vec3 shaded, sunlit;
};

// `material` is the roughness, the metalness and whether the mesh is selected.
LitColors shade_surface(vec3 albedo, vec3 material, vec3 position, float depth, vec3 normal) {
    vec3 to_eye = toward_eye(position);
    float gloss = QUALITY > LOW ? 1.0 - material.x : 0.0;
    float metallic = QUALITY > LOW ? material.y : 0.0;
    // Near the ground, less of the sky is in view.
    float open = mix(0.75, 1.0, max(ramp(0.0, 1.6, abs(position.y + eye_height)), normal.y));
    vec3 ambient = ambient_light(normal) * open;
    vec3 reflectance = mix(vec3(0.04), albedo * 0.6, metallic);
    vec3 diffuse = albedo * (1.0 - 0.6 * metallic);

    vec3 mirrored = mix(ambient * 2.0, environment(reflect(-to_eye, normal)) * 1.4, gloss);
    float fresnel = 0.5 * gloss * gloss * schlick(dot(normal, to_eye));
    vec3 mirror = reflectance * max(2.0 * gloss * gloss, metallic) + fresnel;
    vec3 shaded = diffuse * ambient + mirrored * mirror;
    // A sharp highlight would fall between vertices.
    float roughness = max(material.x, QUALITY == HIGH ? 0.0 : 0.5);
    vec3 direct = sun_light * (diffuse * max(dot(normal, to_sun), 0.0) +
                               reflectance * (gloss * specular(normal, to_eye, roughness)));

    float rim = 1.0 - abs(dot(normal, to_eye));
    float tint = material.z * (0.2 + 0.6 * rim * rim);
    return LitColors(apply_haze(mix(shaded, SELECTION, tint), depth),
                  apply_haze(mix(shaded + direct, SELECTION, tint), depth));
}

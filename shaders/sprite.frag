// Each look gives a lit colour and how much of the pixel it covers.
uniform sampler2D scene_depth;

in vec2 offset;
flat in vec4 color;
flat in vec4 traits;
flat in vec3 sunward, skyward;
flat in float haze;
out vec4 frag_color;

// The particle's own patch of a pattern, `zoom` of a tile in radius.
vec2 own_uv(float zoom) {
    return traits.xy * vec2(7.13, 3.71) + offset * zoom;
}

// The soil's pattern, centred on 0.
vec4 mottle(float zoom) {
    return sample_pattern(soil, own_uv(zoom), 0.0) - 0.5;
}

// 1 inside an outline and 0 outside, where `extent` is 1, blended over one pixel or `softness`.
float inside(float extent, float softness) {
    return saturate((1.0 - extent) * min(traits.z, 1.0 / softness));
}

// The normal of a dome, tipped toward the sky as the top of a heap is, in the axes of `sunward`.
// The dome is a ball when `flatness` is 0.
vec3 dome(vec2 at, float flatness) {
    return normalize(vec3(at, sqrt(max(1.0 - dot(at, at), 0.0)) + flatness) + 0.45 * skyward);
}

vec3 light_on(vec3 normal) {
    vec3 ambient = mix(ground_light, sky_light, dot(normal, skyward) * 0.5 + 0.5);
    return ambient + sun_light * (traits.w * max(dot(normal, sunward), 0.0));
}

#if defined DROPLET
// A droplet: clear in the middle and bright at the rim, with a glint of sun.
vec4 look() {
    float extent = length(offset);
    vec2 from_glint = offset - vec2(traits.y - 0.5, -0.35);
    float glint = ramp(0.2, 0.0, dot(from_glint, from_glint)) * traits.w * (1.0 - 0.7 * overcast);
    float rim = extent * extent;
    vec3 body = mix(color.rgb, vec3(1.0), 0.08 + 0.3 * rim) * light_in_water(traits.w);
    float density = saturate(0.45 + 0.25 * rim + glint);
    return vec4(body + glint * (0.2 + 1.5 * traits.x * traits.x), inside(extent, 0.25) * density);
}

#elif defined BLOB
// A blob has small lumps and a soft edge, so that neighbours run together into one wet mass. Bits
// of aggregate catch the sun.
vec4 look() {
    vec4 lumps = mottle(0.06);
    float extent = length(offset) * (1.15 + 0.9 * lumps.b + 0.6 * lumps.g);
    vec3 normal = dome(offset * 0.4 + lumps.gr * vec2(1.7, 1.9), 0.2);
    vec3 albedo = color.rgb * (0.72 + 0.08 * traits.y + 0.5 * lumps.r + 0.35 * lumps.b);
    float sheen = ramp(0.985, 1.0, dot(normal, normalize(sunward + vec3(0.0, 0.0, 1.0))));
    sheen *= sheen * saturate(0.3 + 9.0 * lumps.r);
    return vec4(albedo * light_on(normal) + sun_light * (0.3 * sheen * traits.w),
                inside(max(extent, length(offset)), 0.3));
}

#elif defined GRAIN
// A crumb: ragged, matt and speckled.
vec4 look() {
    vec4 crumbs = mottle(0.09);
    float extent = length(offset) * (1.2 + 1.8 * crumbs.g + 1.0 * crumbs.b);
    vec3 normal = dome(offset * 0.6 + crumbs.gr * 2.0, 0.15);
    vec3 albedo = color.rgb * (0.75 + 0.5 * traits.y) * (1.0 + 0.9 * crumbs.r);
    return vec4(albedo * light_on(normal), inside(max(extent, length(offset)), 0.01));
}

#elif defined PUFF
in float trail;
flat in vec3 toward_light;
flat in vec2 softness;
flat in float level_scale;

// A soft particle, lit on the sun's side, that thins near opaque surfaces.
vec4 look() {
    float billow = grey_level(clouds, own_uv(PUFF_PATCH), level_scale) - 0.5;
    float core = saturate(1.0 - dot(offset, offset));
    float density = core * saturate(core * (1.0 + 3.8 * billow) - 0.08);
    float opaque = linear_depth(texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r);
    density *= smoothstep(0.0, 1.0, opaque * softness.x + softness.y);
    float facing = dot(offset, sunward.xy) + 2.3 * billow;
    return vec4(min(color.rgb + toward_light * facing, 1.0), saturate(density * trail));
}

#elif defined FLAKE
// A tuft of crystals, brighter than the sky behind it.
vec4 look() {
    float extent = length(offset) * (1.15 + 1.2 * mottle(0.05).g);
    vec3 light = light_in_air(traits.w);
    return vec4(color.rgb * light, inside(max(extent, length(offset)), 0.5));
}

#else
// A line that fades toward its tail.
vec4 look() {
    vec3 light = light_in_air(traits.w);
    float taper = ramp(-1.0, 0.4, offset.y) * ramp(1.0, 0.8, offset.y);
    return vec4(color.rgb * light, saturate(1.5 * (1.0 - offset.x * offset.x)) * taper);
}
#endif

void main() {
    vec4 lit = look();
#ifndef PUFF
    lit.rgb = mix(tone_map(lit.rgb), horizon, haze);
#endif
    frag_color = vec4(lit.rgb, 1.0) * (lit.a * color.a);
}

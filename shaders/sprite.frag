// Each look gives a lit colour and how much of the pixel it covers.
uniform sampler2D scene_depth;

in vec2 place;
flat in vec4 color;
flat in vec4 traits;
flat in vec3 position;
flat in float radius;
out vec4 pixel;

// Its own patch of the soil texture, `zoom` of a tile in radius, centred on 0.
vec4 mottle(float zoom) {
    return texture(soil, traits.xy * vec2(7.13, 3.71) + place * zoom) - 0.5;
}

// 1 inside an outline and 0 outside, where `extent` is 1, blended over one pixel or `softness`.
float inside(float extent, float softness) {
    return saturate((1.0 - extent) * min(traits.z, 1.0 / softness));
}

// The normal of a dome: a ball when `flatness` is 0.
vec3 dome(vec2 at, float flatness) {
    float height = sqrt(max(1.0 - dot(at, at), 0.0)) + flatness;
    return normalize(right * at.x + up * at.y - forward * height);
}

#if defined DROPLET
// Clear in the middle and bright at the rim, with the sun glinting in it.
vec4 look() {
    float extent = length(place);
    vec3 light = sky_light + sun_light * (0.35 + 0.45 * traits.w);
    vec2 from_glint = place - vec2(traits.y - 0.5, -0.35);
    float glint = ramp(0.2, 0.0, dot(from_glint, from_glint)) * traits.w * (1.0 - 0.7 * overcast);
    float rim = extent * extent;
    vec3 body = mix(color.rgb, vec3(1.0), 0.12 + 0.3 * rim) * light;
    return vec4(body + glint * (0.3 + traits.x), inside(extent, 0.25) * saturate(0.55 + 0.2 * rim + glint));
}

#elif defined BLOB
// Low in relief and soft at the edge, so that neighbours run together into one wet mass.
vec4 look() {
    vec4 lumps = mottle(0.075);
    float extent = length(place) * (1.2 + 0.9 * lumps.b + 0.4 * lumps.g);
    vec3 normal = dome(place * 0.8 + vec2(lumps.g, lumps.r) * 1.3, 0.35);
    normal = normalize(normal + vec3(0.0, 0.35, 0.0));
    vec3 albedo = color.rgb * (0.84 + 0.08 * traits.y + 0.55 * lumps.r);
    float sheen = 0.05 * traits.w * highlight(normal, toward_eye(position), 0.42);
    return vec4(albedo * diffuse_light(normal, traits.w) + sun_light * sheen,
                inside(max(extent, length(place)), 0.2));
}

#elif defined GRAIN
// A crumb: ragged, matt and speckled.
vec4 look() {
    vec4 crumbs = mottle(0.06);
    float extent = length(place) * (1.2 + 1.3 * crumbs.g + 0.8 * crumbs.b);
    vec3 normal = normalize(dome(place * 0.85 + crumbs.gr * 1.2, 0.15) + vec3(0.0, 0.3, 0.0));
    vec3 albedo = color.rgb * (0.75 + 0.5 * traits.y) * (1.0 + 0.9 * crumbs.r);
    return vec4(albedo * diffuse_light(normal, traits.w), inside(max(extent, length(place)), 0.01));
}

#elif defined SMOKE
// The depth along `forward` of what is solid at this pixel: to_clip, undone.
float solid_depth() {
    float z = texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r * 2.0 - 1.0;
    vec2 slope = (to_clip * vec4(forward, 0.0)).zw;
    return (z * to_clip[3].w - to_clip[3].z) / max(slope.x - z * slope.y, 1e-9);
}

// A billow, lit on the sun's side, that thins where it meets something solid or the eye.
vec4 look() {
    vec4 billows = mottle(0.13);
    float core = saturate(1.0 - dot(place, place));
    float density = core * saturate(core * (1.0 + 2.6 * billows.b + 1.2 * billows.g) - 0.08);
    float depth = dot(position, forward);
    density *= smoothstep(-0.6 * radius, 0.9 * radius, solid_depth() - depth);
    density *= pixel_growth > 0.0 ? ramp(0.3 * radius, 2.0 * radius, depth) : 1.0;
    float sunward = dot(place, vec2(dot(to_sun, right), dot(to_sun, up))) + 1.2 * billows.b;
    vec3 light = mix(ground_light, sky_light, 0.8) + sun_light * mix(0.3, 1.0, traits.w) * (0.66 + 0.3 * sunward);
    return vec4(color.rgb * light, density);
}

#elif defined FLAKE
// A tuft of crystals, brighter than the sky behind it.
vec4 look() {
    float extent = length(place) * (1.15 + 1.2 * mottle(0.05).g);
    vec3 light = 1.5 * sky_light + sun_light * 0.6 * traits.w;
    return vec4(color.rgb * light, inside(max(extent, length(place)), 0.5));
}

#else
// A line that fades toward its tail.
vec4 look() {
    vec3 light = 1.5 * sky_light + sun_light * 0.6 * traits.w;
    float taper = ramp(-1.0, 0.4, place.y) * ramp(1.0, 0.8, place.y);
    return vec4(color.rgb * light, saturate(1.5 * (1.0 - place.x * place.x)) * taper);
}
#endif

void main() {
    vec4 seen = look();
    pixel = vec4(through_air(seen.rgb, position), 1.0) * (seen.a * color.a);
}

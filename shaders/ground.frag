// Soil: the level GROUND, OPEN_GROUND with no shadows, an EARTHWORK, or the surface of a ROAD.
#if defined GROUND || defined OPEN_GROUND
#define LEVEL
flat in float height;
#else
flat in vec3 surface_color;
in vec2 on_road;
#endif
in vec4 reach;
in vec4 near_soil, far_soil;
out vec4 pixel;

const vec3 DRY = vec3(0.42, 0.315, 0.20);
const vec3 DAMP = vec3(0.265, 0.18, 0.11);
const vec3 SCRUB = vec3(0.19, 0.20, 0.085);
const vec3 SNOW = vec3(1.0, 1.02, 1.05);

// Centred on 0. The bias makes up for the blur of looking along the ground.
vec4 layer(vec2 place) {
    return texture(soil, place, -0.9) - vec4(0.5, 0.5, 0.5, 0.0);
}

// The layers are about 3 m, 50 m, 800 m and 12 km across.
struct Soil {
    vec4 fine, yard, field, region;
};

// Each layer is pushed about by a coarser one, so that none is seen to repeat.
Soil soil_at(vec4 near, vec4 far) {
    Soil found;
#if QUALITY == LOW
    vec4 chosen = layer(near.xy);
    found.region = vec4(0.0);
    found.field = chosen * max(far.x, 0.0);
    found.yard = layer(near.zw + found.field.bb * vec2(0.3, -0.2));
    found.fine = chosen * max(-far.x, 0.0);
#else
    found.region = QUALITY == HIGH ? layer(far.zw) : vec4(0.0);
    found.field = layer(far.xy + found.region.bb * 0.1);
    found.yard = layer(near.zw + found.field.bb * vec2(0.3, -0.2));
    found.fine = layer(near.xy + found.yard.bb * vec2(0.25, 0.3));
#endif
    return found;
}

float roughened(Soil at) {
    return 1.0 + 1.25 * at.fine.r + 0.45 * at.fine.g + 0.7 * at.yard.r;
}

vec3 soil_color(Soil at) {
    float damp = 0.42 + 1.25 * at.yard.g + 0.9 * at.field.g + 0.6 * at.region.g;
    float scrub = at.field.b + at.region.b + 0.35 * at.field.g + 0.3 * at.yard.g + 0.15 * at.fine.g;
    float worked = ramp(0.12, -0.04, scrub);
    vec3 color = mix(mix(DRY, DAMP, saturate(damp)), SCRUB, 0.7 * ramp(0.1, 0.3, scrub));
    return color * (roughened(at) - 0.26 * at.yard.a * worked);
}

#ifdef ROAD
// Packed gravel, worn smooth in four wheel paths, with a ragged edge.
vec4 road_surface(Soil at) {
    float across = abs(on_road.x);
    float blur = fwidth(on_road.x);
    float streaks = texture(soil, vec2(on_road.x * 0.23, on_road.y * 0.0031)).g - 0.5;
    float worn = (0.5 - 0.5 * cos((across - 0.02) * 15.0)) * ramp(0.85, 0.7, across);
    worn *= ramp(0.25, 0.05, blur);
    float tone = mix(roughened(at), 1.0, 0.3 + 0.4 * worn) + 0.55 * streaks + 0.2 * at.yard.g;
    vec3 color = surface_color * (tone - 0.13 * worn + 0.05);
    color = mix(color, DRY, 0.45 * ramp(0.72, 0.95, across + 0.3 * at.yard.g) * ramp(0.5, 0.1, blur));
    float edge = across + 0.12 * at.fine.g + 0.1 * at.yard.g;
    return vec4(color, ramp(0.96, 0.88 - min(blur, 0.4), edge) * ramp(1.0, 0.97, across));
}
#endif

// Rain darkens soil and stands in its hollows; snow settles everywhere but in ruts.
vec3 weathered(vec3 albedo, Soil at, float traffic) {
    float lying = snow_cover * (1.0 - traffic) + 0.9 * at.yard.g + 0.5 * at.fine.g - 0.25 * at.yard.a;
    return mix(albedo * (1.0 - 0.45 * wetness), SNOW, ramp(0.3, 0.85, lying) * saturate(4.0 * snow_cover));
}

vec3 with_sheen(vec3 color, Soil at, vec3 position, vec3 normal) {
    float hollow = at.yard.b + 0.3 * at.yard.g + 0.06 * at.yard.a + 0.05 * at.fine.g;
    float puddle = ramp(0.15, 0.18, hollow) * ramp(0.98, 1.0, normal.y);
    float slant = 1.0 - toward_eye(position).y;
    float mirror = mix(0.015 + 0.25 * grazing(1.0 - slant), 0.2 + 0.6 * slant * slant, puddle);
    return mix(color, horizon, mirror * wetness);
}

void main() {
    float scale = 1.0 / max(reach.w, 1e-7);
    vec3 position = reach.xyz * scale;
    Soil at = soil_at(near_soil * scale, far_soil * scale);
#ifdef LEVEL
    vec3 normal = vec3(0.0, 1.0, 0.0);
    float depth = height * scale;
#else
    vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
    float depth = 1.0 / gl_FragCoord.w;
#endif
#ifdef ROAD
    vec4 surface = road_surface(at);
    float traffic = 0.55;
#else
    vec4 surface = vec4(soil_color(at), 1.0);
    float traffic = 0.0;
#endif
#ifdef OPEN_GROUND
    vec3 light = diffuse_light(normal, 1.0);
#else
    vec3 light = diffuse_light(normal, sun_reaching(position, depth, SHADOW_TAPS));
#endif
#if WEATHER
    vec3 color = with_sheen(weathered(surface.rgb, at, traffic) * light, at, position, normal);
#else
    vec3 color = surface.rgb * light;
#endif
    pixel = vec4(mix(color, horizon, haze_at(depth)), 1.0) * surface.a;
}

// Soil: the GROUND plane, UNSHADOWED_GROUND, the TERRAIN as surveyed, WORKED ground, a road's
// EARTHWORK, or the surface of a ROAD.
#ifdef WORKED
#define TERRAIN
#endif
#if defined GROUND || defined UNSHADOWED_GROUND
#define PLANE
flat in float height;
#elif defined TERRAIN
flat in vec2 page;
in vec2 in_page;
in vec3 elevation;
#else
flat in vec3 surface_color;
in vec3 on_road;
#endif
in vec4 point;
in vec2 soil_uvs[3];
flat in vec3 weights, densities;
out vec4 frag_color;

const vec3 DRY = vec3(0.42, 0.315, 0.20);
const vec3 DAMP = vec3(0.265, 0.18, 0.11);
const vec3 SCRUB = vec3(0.19, 0.20, 0.085);
const vec3 SNOW = vec3(1.0, 1.02, 1.05);

// A sample of the soil texture, centred on 0. The mipmap bias makes up for the blur of looking
// along the ground. `square` is the square of the tiles that the pixel spans.
vec4 layer(vec2 uv, float square) {
    const float BIAS = -0.75;
    const vec4 MIDDLE = vec4(0.5, 0.5, 0.5, 0.0);
#if STACKED_LEVELS
    return pattern_level(soil, uv, scale_for(square, SOIL_SIDE, BIAS)) - MIDDLE;
#else
    return sample_pattern(soil, uv, BIAS) - MIDDLE;
#endif
}

// The texture at the scale of stones, of a yard, and of the country round about.
struct Soil {
    vec4 fine, yard, broad;
};

// The first two slots hold a fine layer where their weight is negative, and a broad layer where it
// is positive: see uniforms.c. A coarser layer warps a finer layer, to hide the repeats.
Soil soil_at(vec2 place, float scale) {
    vec2 across = dFdx(place), upward = dFdy(place);
    vec3 squares = densities * max(dot(across, across), dot(upward, upward));
    vec2 warps = 0.3 * vec2(lessThan(weights.xy, vec2(0.0)));
#if QUALITY == LOW || (QUALITY == MEDIUM && defined ROAD)
    vec4 third = vec4(0.0);
#else
    vec4 third = layer(soil_uvs[2] * scale, squares.z);
#endif
    vec4 second = layer(soil_uvs[1] * scale + third.bb * warps.y, squares.y);
    vec4 first = layer(soil_uvs[0] * scale + second.bb * warps.x, squares.x);
    vec2 fine = max(-weights.xy, 0.0);
    // The finest layer fades before its tile is some tens of pixels wide and shows as a pattern.
    fine.x *= ramp(0.024, 0.008, sqrt(densities.x * dot(across, across)));
    vec2 broad = max(weights.xy, 0.0);
    broad *= QUALITY > LOW ? vec2(0.8, 0.6) : vec2(1.0 - 0.7 * broad.y, 1.0);
    return Soil(first * fine.x, second * fine.y,
                first * broad.x + second * broad.y + third * weights.z);
}

float roughened(Soil at) {
    return 1.0 + 1.25 * at.fine.r + 0.45 * at.fine.g + 0.55 * at.yard.r + 0.3 * at.broad.r;
}

float ruts(Soil at) {
    return at.yard.a * ramp(0.08, -0.05, at.broad.g + at.broad.b);
}

vec3 soil_color(Soil at) {
    float damp = 0.42 + 1.0 * at.yard.g + 1.1 * at.broad.g;
    float scrub = at.broad.b + 0.45 * at.broad.g + 0.3 * at.yard.g + 0.15 * at.fine.g;
    vec3 color = mix(mix(DRY, DAMP, saturate(damp)), SCRUB, 0.7 * ramp(0.08, 0.3, scrub));
    return color * (roughened(at) - 0.24 * ruts(at));
}

#ifdef TERRAIN
const vec3 ROCK = vec3(0.385, 0.315, 0.24);
const vec3 SUBSOIL = vec3(0.35, 0.27, 0.195);
const vec3 DUG = vec3(0.205, 0.12, 0.06);

// Scrub grows on high ground and not in a pit, and steep faces are bare rock, bedded in strata.
// Level terrain at height 0 is plain soil, so it meets the ground plane with no seam.
vec3 terrain_color(Soil at, vec4 slope) {
    float steep = 1.0 - slope.y;
    at.broad.b += 0.22 * elevation.y - 0.5 * steep;
    at.yard.a *= ramp(0.03, 0.01, steep);
    vec3 earth = mix(soil_color(at), SUBSOIL * roughened(at), 0.6 * ramp(0.0, -0.5, elevation.y));
    float bed = elevation.x + 2.5 * at.yard.b + 6.0 * at.broad.g;
    // Beds of three thicknesses, each fading out before it is finer than a pixel.
    const vec3 BEDS = vec3(0.65, 0.21, 0.059);
    vec3 beds = (abs(fract(bed * BEDS) - 0.5) - 0.25) * max(1.0 - 2.5 * BEDS * fwidth(bed), 0.0);
    vec3 strata = dot(beds, vec3(0.6, 1.0, 1.0)) * vec3(0.34, 0.38, 0.42);
    vec3 rock = ROCK * (1.5 * roughened(at) - 0.5 + 0.6 * at.yard.g + strata);
    float bare = ramp(0.14, 0.3, steep + 0.15 * at.yard.g + 0.1 * at.broad.g);
    vec3 dug = DUG * (roughened(at) + 0.6 * at.yard.g + 1.2 * bare * strata);
    float fresh = 0.85 * ramp(-0.1, -1.0, elevation.z * (1.0 + 6.0 * bare));
    return mix(mix(earth, rock, bare), dug, fresh) * (1.0 - 0.35 * slope.w);
}
#endif

#ifdef ROAD
// Packed gravel, worn smooth in four wheel paths, with a ragged edge.
vec4 road_surface(Soil at) {
    float across = abs(on_road.x);
    float blur = fwidth(on_road.x);
    float wear = on_road.z * ramp(0.25, 0.05, blur);
    float streaks =
        QUALITY == HIGH ? sample_pattern(soil, on_road.xy * vec2(0.23, 0.0031), -0.75).g - 0.5 : 0.0;
    float worn = wear * (0.5 - 0.5 * cos((across - 0.02) * 15.0)) * ramp(0.85, 0.7, across);
    float tone = mix(roughened(at), 1.0, 0.2 + 0.4 * worn);
    tone += wear * (0.55 * streaks + 0.06) - 0.2 * worn;
    float ragged = 0.2 * (at.fine.g + at.fine.r) + 0.12 * at.yard.g;
    float edge = across + min(ragged, 0.84 - ROAD_CORE);
    // A line a pixel or two wide needs more contrast to be seen.
    tone = (tone + 0.35 * at.yard.g) * mix(1.0, 0.5, ramp(0.15, 0.6, blur));
    return vec4(surface_color * tone,
                ramp(0.97, 0.84, edge) * saturate((1.0 - across) / max(blur, 0.02)));
}
#endif

#if WET_GROUND
// See wet_ground.c.
uniform usampler2D wet_pages;
uniform sampler2D wet_cells;

// The soil texture warps the look-up, so that the edge of a wet patch is ragged and not square.
float wetness_at(vec3 position, Soil at) {
    vec2 uv = wet_origin + (position.xz + 1.2 * at.fine.gb + 1.5 * at.yard.rg) / 16.0;
    uv = clamp(uv, vec2(0.0), vec2(textureSize(wet_pages, 0)) - 0.5);
    uint page = texelFetch(wet_pages, ivec2(uv), 0).r;
    vec2 cell = vec2(page & 63u, page >> 6) * 34.0 + 1.0 + 32.0 * fract(uv);
    return max(general_wetness, textureLod(wet_cells, cell / vec2(textureSize(wet_cells, 0)), 0.0).r);
}
#else
float wetness_at(vec3 position, Soil at) {
    return general_wetness;
}
#endif

// Water darkens soil, most quickly at first. Snow settles everywhere but where there is traffic.
vec3 weathered(vec3 albedo, Soil at, float wet, float traffic) {
    float drifts = 0.6 * at.yard.g + 0.5 * at.fine.g - 0.25 * ruts(at);
    float lying = ramp(0.3, 0.85, snow_cover * (1.0 - traffic) + drifts);
    // An overcast sky has dimmed the soil already.
    float darkening = wet * (2.0 - wet) * mix(0.56, 0.42, overcast);
    return mix(albedo * (1.0 - darkening), SNOW, lying * saturate(4.0 * snow_cover));
}

// Wet soil reflects the sky at grazing angles, and more so where water stands in hollows and ruts.
vec3 with_sheen(vec3 color, Soil at, float wet, vec3 position, vec3 normal) {
    float hollow = 0.45 * at.yard.b + 0.75 * at.yard.g + 0.09 * ruts(at) + 0.06 * at.fine.g;
    float puddle = ramp(0.17, 0.2, hollow) * ramp(0.98, 1.0, normal.y);
    puddle *= ramp(0.5, 1.0, general_wetness);
    float facing = toward_eye(position).y;
    float mirror = mix(0.01 + 0.12 * schlick(facing), 0.14 + 0.7 * schlick(facing), puddle);
    return mix(color * (1.0 - 0.3 * puddle), horizon, mirror * wet * wet);
}

void main() {
    float scale = 1.0 / max(point.w, 1e-7);
    vec3 position = point.xyz * scale;
    Soil at = soil_at(position.xz, scale);
#ifdef PLANE
    vec3 normal = vec3(0.0, 1.0, 0.0);
    float depth = height * scale;
#elif defined TERRAIN
    vec2 uv = atlas_uv(page, in_page);
    vec4 slope = decode_slope(textureLod(slopes, uv, 0.0));
    vec3 normal = slope.xyz;
    float depth = 1.0 / gl_FragCoord.w;
#else
    vec3 face = cross(dFdx(position), dFdy(position));
    vec3 normal = unit(face.y < 0.0 ? -face : face);
    float depth = 1.0 / gl_FragCoord.w;
#endif
#ifdef ROAD
    vec4 surface = road_surface(at);
    float traffic = 0.6;
    // A road's facets follow every bump of a terrain, and would show.
    normal = normalize(normal + vec3(0.0, 1.5, 0.0));
#elif defined TERRAIN
    vec4 surface = vec4(terrain_color(at, slope), 1.0);
    float traffic = ramp(0.85, 0.6, normal.y);
#else
    vec4 surface = vec4(soil_color(at), 1.0);
    float traffic = 0.0;
#endif
#ifdef WORKED
    Finish finish = finish_at(surface.rgb, at.yard, uv, position, elevation.x, normal);
    finish.albedo *= 1.0 + finish.worked * (0.35 * at.yard.g + 0.6 * at.broad.g);
    surface.rgb = finish.albedo * (1.0 - 0.3 * finish.worked * slope.w);
    normal = normalize(normal - vec3(finish.slope.x, 0.0, finish.slope.y) * normal.y);
#endif
#ifdef EARTHWORK
    // Fresh fill is darker, which shows the bank from any side.
    surface.rgb *= mix(1.0, 0.78, ramp(0.5, 0.3, abs(abs(on_road.x) - 1.5)));
#endif
#ifdef UNSHADOWED_GROUND
    vec3 light = diffuse_light(normal, 1.0);
#elif defined WORKED
    // A face that is turned from the sun is in shade, whatever its grain.
    float sunlit = sun_visibility(position, depth, BUSY_SURFACE_TAPS) *
                   ramp(0.0, 0.15, dot(slope.xyz, to_sun));
    vec3 light = diffuse_light(normal, sunlit);
    if (QUALITY > LOW && finish.gloss > 0.0)
        light += sun_light * (0.12 * finish.gloss * sunlit * specular(normal, toward_eye(position), 0.42));
#elif defined TERRAIN
    vec3 light = diffuse_light(normal, sun_visibility(position, depth, BUSY_SURFACE_TAPS));
#else
    vec3 light = diffuse_light(normal, sun_visibility(position, depth, SHADOW_TAPS));
#endif
#if WEATHER || WET_GROUND
    float wet = wetness_at(position, at);
    vec3 color = weathered(surface.rgb, at, wet, traffic) * light;
    color = with_sheen(color, at, wet, position, normal);
#else
    vec3 color = surface.rgb * light;
#endif
    frag_color = vec4(mix(color, horizon, haze_at(depth)), 1.0) * surface.a;
}

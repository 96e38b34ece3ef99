// See mesh.vert for the three ways in which a mesh is lit.
in vec4 color;
out vec4 frag_color;

// A factor for the albedo, because earth, concrete and other rough materials are never one flat
// colour.
#if (defined MIDSIZE || defined LARGE) && QUALITY > LOW
in vec3 local_position;
flat in vec2 mottling;

float mottle() {
    float tone = sample_grey(mottles, planar_uv(local_position, mottling.x) / 5.0, -0.5) - 0.5;
    return 1.0 + 1.9 * mottling.y * tone;
}
#else
float mottle() {
    return 1.0;
}
#endif

#if defined SMALL
vec4 shade() {
    return color;
}

#elif defined MIDSIZE
in vec3 sunlit_color;
in vec3 shadow_probe;

vec4 shade() {
    float sunlit = sun_visibility(shadow_probe, 1.0 / gl_FragCoord.w, BUSY_SURFACE_TAPS);
    return vec4(mix(color.rgb, sunlit_color, sunlit) * mottle(), color.a);
}

#else
in vec3 position;
in vec3 normal;
flat in vec3 material;

vec4 shade() {
    vec4 albedo = color;
#ifdef TEXTURED
    albedo *= texture_color();
#endif
    vec3 facing = facing_normal(normal, cross(dFdx(position), dFdy(position)));
    float depth = 1.0 / gl_FragCoord.w;
    float sunlit = sun_visibility(normal_offset(position, depth, facing), depth, SHADOW_TAPS);
    LitColors lit = shade_surface(albedo.rgb * mottle(), material, position, depth, facing);
    return vec4(mix(lit.shaded, lit.sunlit, sunlit), albedo.a);
}
#endif

// With multisampling, values may be taken from outside their triangle.
void main() {
    vec4 own = clamp(shade(), 0.0, 1.0);
#ifdef CUT_OUT
    if (is_cut_out())
        discard;
#endif
    frag_color = vec4(own.rgb * own.a, own.a);
}

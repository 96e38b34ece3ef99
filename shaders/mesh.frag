// See mesh.vert for the three ways in which a mesh is lit.
in vec4 color;
out vec4 pixel;

// Earth, concrete and other rough stuff is never one flat colour. This multiplies it.
#if (defined MIDDLING || defined LARGE) && QUALITY > LOW
in vec3 own_metres;
flat in vec2 mottling;

float mottle() {
    vec4 found = texture(soil, flat_on(own_metres, mottling.x) / 5.0, -0.5) - 0.5;
    return 1.0 + mottling.y * (1.1 * found.r + 0.8 * found.g);
}
#else
float mottle() {
    return 1.0;
}
#endif

#if defined SMALL
vec4 seen() {
    return color;
}

#elif defined MIDDLING
in vec3 sunlit_color;
in vec3 shadow_probe;

vec4 seen() {
    float sunlit = sun_reaching(shadow_probe, 1.0 / gl_FragCoord.w, SHADOW_TAPS);
    return vec4(mix(color.rgb, sunlit_color, sunlit) * mottle(), color.a);
}

#else
in vec3 position;
in vec3 normal;
flat in vec3 material;
#ifdef TEXTURED
uniform sampler2D image;
in vec2 place;
#endif

vec4 seen() {
    vec4 albedo = color;
#ifdef TEXTURED
    albedo *= texture(image, place);
#endif
    vec3 facing = shown_side(normal, cross(dFdx(position), dFdy(position)));
    float depth = 1.0 / gl_FragCoord.w;
    float sunlit = sun_reaching(lifted(position, depth, facing), depth, SHADOW_TAPS);
    Shades shades = shade_surface(albedo.rgb * mottle(), material, position, depth, facing);
    return vec4(mix(shades.shaded, shades.sunlit, sunlit), albedo.a);
}
#endif

// With multisampling, values may be taken from outside their triangle.
void main() {
    vec4 own = clamp(seen(), 0.0, 1.0);
    pixel = vec4(own.rgb * own.a, own.a);
}

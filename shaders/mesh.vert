// An sp_vertex, placed by an sp_placement.
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_place;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec3 vertex_material; // roughness, metallic, and whether it takes paint
layout(location = 5) in mat3x4 placement;
layout(location = 8) in vec4 paint;
layout(location = 9) in vec4 flags; // opacity, selected, two-sided, wetness
layout(location = 10) in vec4 bar;  // an sp_bar_vertex

// A SMALL mesh is finished here, and a MIDDLING one but for its shadows. Any other is lit at its
// pixels: by mesh.frag if it is LARGE or TEXTURED, else by grain.frag or water.frag.
out vec4 color;
#if !defined SMALL && !defined MIDDLING
#define LIT_BY_PIXEL
out vec3 position;
out vec3 normal;
flat out vec3 material; // roughness, metallic, selected
#elif defined MIDDLING
out vec3 sunlit_color;
out vec3 shadow_probe;
#endif
#ifdef TEXTURED
out vec2 place;
#elif !defined SMALL && (QUALITY > LOW || (defined LIT_BY_PIXEL && !defined LARGE))
#define MOTTLED
out vec3 own_metres;
flat out vec2 mottling; // the axis that the face is most square to, and how rough it is
#endif

// The cofactors carry a normal through any stretch, even to nothing, but turn it round in a mirror.
vec3 placed_normal(vec3 own) {
    mat3 rows = mat3(placement);
    mat3 cofactors =
        mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    return unit(own * cofactors) * (dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
}

vec3 scales() {
    return sqrt(placement[0].xyz * placement[0].xyz + placement[1].xyz * placement[1].xyz +
                placement[2].xyz * placement[2].xyz);
}

// A bar grows toward a width that no sample can miss, but only so far, or a lattice would fill in.
vec3 thickened(vec3 at) {
    vec3 scale = scales();
    float thickness = bar.w * min(scale.x, min(scale.y, scale.z));
    float wanted = (QUALITY == HIGH ? 0.5 : 1.05) * pixel_at(at);
    return at + placed_normal(bar.xyz) * (0.8 * clamp(wanted - thickness, 0.0, 4.0 * thickness));
}

void main() {
#ifndef LIT_BY_PIXEL
    vec3 position, normal, material;
#endif
    position = vec4(vertex_position, 1.0) * placement;
#ifndef SMALL
    position = thickened(position);
#endif
    normal = placed_normal(vertex_normal);
    // Water darkens what is rough, and so porous, and gives everything a shine.
    material = vec3(vertex_material.x * (1.0 - 0.3 * flags.w), vertex_material.y, flags.y);
    float soaked = 1.0 - flags.w * (0.15 + 0.35 * vertex_material.x);
    vec3 painted = mix(vertex_color.rgb, paint.rgb, paint.a * vertex_material.z);
    color = vec4(from_srgb(painted) * soaked, vertex_color.a * flags.x);
    gl_Position = to_clip * vec4(position, 1.0);
#ifdef TEXTURED
    place = vertex_place;
#endif
#ifdef MOTTLED
    own_metres = vertex_position * scales();
    vec3 facing = abs(vertex_normal) * scales().yzx * scales().zxy;
#if defined EARTH || defined SAND || defined RUBBLE
    facing.y *= 2.0; // a heap is all one piece of the pattern
#endif
    float axis = facing.y >= max(facing.x, facing.z) ? 1.0 : facing.x > facing.z ? 0.0 : 2.0;
    mottling = vec2(axis, pow(ramp(0.5, 1.0, vertex_material.x), 1.7));
#endif

#ifndef LIT_BY_PIXEL
    // The back of a sheet is lit as a front would be.
    normal *= dot(normal, toward_eye(position)) * flags.z < -0.1 ? -1.0 : 1.0;
    float depth = max(gl_Position.w, 0.0);
    Shades shades = shade_surface(color.rgb, material, position, depth, normal);
#ifdef SMALL
    float sunlit = sun_reaching(lifted(position, depth, normal), depth, 1);
    color.rgb = mix(shades.shaded, shades.sunlit, sunlit);
#else
    color.rgb = shades.shaded;
    sunlit_color = shades.sunlit;
    shadow_probe = lifted(position, depth, normal);
#endif
#endif
}

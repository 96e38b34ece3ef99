// An sp_vertex, placed by an sp_instance_data.
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec4 vertex_material; // roughness, metallic, takes paint, sp_sampling
layout(location = 5) in mat3x4 transform;
layout(location = 8) in vec4 paint;
layout(location = 9) in vec4 flags; // opacity, an sp_highlight, two-sided, wetness
layout(location = 10) in vec4 wire;  // an sp_wire_vertex

// A SMALL mesh is lit and shadowed here. A MIDSIZE mesh is lit here and shadowed per pixel. Any
// other is lit per pixel: by mesh.frag if LARGE or TEXTURED, else by granular.frag or water.frag.
out vec4 color;
#if !defined SMALL && !defined MIDSIZE
#define LIT_PER_PIXEL
out vec3 position;
out vec3 normal;
flat out vec3 material; // roughness, metallic, selected
#elif defined MIDSIZE
out vec3 sunlit_color;
out vec3 shadow_probe;
#endif
#ifdef TEXTURED
out vec2 uv;
flat out int sampling;
#elif !defined SMALL && (QUALITY > LOW || (defined LIT_PER_PIXEL && !defined LARGE))
#define MOTTLED
out vec3 local_position;
flat out vec2 mottling; // the face's dominant axis, and its roughness
#endif

// The cofactor matrix transforms a normal under any scale, even zero, but reverses it in a mirror.
vec3 world_normal(vec3 own) {
    mat3 rows = mat3(transform);
    mat3 cofactors =
        mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    return unit(own * cofactors) * (dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
}

vec3 scales() {
    return sqrt(transform[0].xyz * transform[0].xyz + transform[1].xyz * transform[1].xyz +
                transform[2].xyz * transform[2].xyz);
}

// A wire grows toward a width that no sample can miss, but only so far, or a lattice would fill in.
vec3 thickened(vec3 at) {
    vec3 scale = scales();
    float thickness = wire.w * min(scale.x, min(scale.y, scale.z));
    float wanted = (QUALITY == HIGH ? 0.5 : 1.05) * pixel_size(at);
    return at + world_normal(wire.xyz) * (0.8 * clamp(wanted - thickness, 0.0, 4.0 * thickness));
}

void main() {
#ifndef LIT_PER_PIXEL
    vec3 position, normal, material;
#endif
    position = vec4(vertex_position, 1.0) * transform;
#ifndef SMALL
    position = thickened(position);
#endif
    normal = world_normal(vertex_normal);
    // Water darkens rough, and so porous, materials, and gives everything a shine.
    material = vec3(vertex_material.x * (1.0 - 0.3 * flags.w), vertex_material.y, step(0.75, flags.y));
    float soaked = 1.0 - flags.w * (0.15 + 0.35 * vertex_material.x);
    float state_tint = float(abs(flags.y - 0.5) < 0.25);
    vec3 painted = mix(vertex_color.rgb, paint.rgb, max(paint.a * vertex_material.z, state_tint));
    color = vec4(from_srgb(painted) * soaked, vertex_color.a * flags.x);
    gl_Position = to_clip * vec4(position, 1.0);
#ifdef TEXTURED
    uv = vertex_uv;
    sampling = int(vertex_material.w * 255.0 + 0.5);
#endif
#ifdef MOTTLED
    local_position = vertex_position * scales();
    vec3 facing = abs(vertex_normal) * scales().yzx * scales().zxy;
#if defined EARTH || defined SAND || defined RUBBLE
    facing.y *= 2.0; // a heap is all projected from above
#endif
    float axis = facing.y >= max(facing.x, facing.z) ? 1.0 : facing.x > facing.z ? 0.0 : 2.0;
    mottling = vec2(axis, pow(ramp(0.5, 1.0, vertex_material.x), 1.7));
#endif

#ifndef LIT_PER_PIXEL
    // The back of a two-sided face is lit as a front would be.
    normal *= dot(normal, toward_eye(position)) * flags.z < -0.1 ? -1.0 : 1.0;
    float depth = max(gl_Position.w, 0.0);
    LitColors lit = shade_surface(color.rgb, material, position, depth, normal);
    // A state's colour must match the legend's through shade and haze. Only the sides are darker.
    vec3 flat_color = color.rgb * (0.4 + 0.6 * max(normal.y, 0.0));
    lit = LitColors(mix(lit.shaded, flat_color, 0.9 * state_tint),
                    mix(lit.sunlit, flat_color, 0.9 * state_tint));
#ifdef SMALL
    float sunlit = sun_visibility(normal_offset(position, depth, normal), depth, 1);
    color.rgb = mix(lit.shaded, lit.sunlit, sunlit);
#else
    color.rgb = lit.shaded;
    sunlit_color = lit.sunlit;
    shadow_probe = normal_offset(position, depth, normal);
#endif
#endif
}

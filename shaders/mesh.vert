// An sp_vertex, placed by an sp_placement.
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_place;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec3 vertex_material; // roughness, metallic, and whether it takes paint
layout(location = 5) in mat3x4 placement;
layout(location = 8) in vec4 paint;
layout(location = 9) in vec2 opacity_and_selected;

out vec4 color;
#ifndef SMALL
out vec3 position;
out vec3 normal;
flat out vec3 material; // roughness, metallic, selected
#endif
#ifdef TEXTURED
out vec2 place;
#endif

// The cofactors carry a normal through any stretch, even to nothing, but turn it round in a mirror.
vec3 placed_normal() {
    mat3 rows = mat3(placement);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    vec3 placed = vertex_normal * cofactors;
    return placed * inversesqrt(max(dot(placed, placed), 1e-36)) * (dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
}

void main() {
#ifdef SMALL
    vec3 position, normal, material;
#endif
    position = vec4(vertex_position, 1.0) * placement;
    normal = placed_normal();
    material = vec3(vertex_material.xy, opacity_and_selected.y);
    vec3 painted = mix(vertex_color.rgb, paint.rgb, paint.a * vertex_material.z);
    color = vec4(from_srgb(painted), vertex_color.a * opacity_and_selected.x);
    gl_Position = to_clip * vec4(position, 1.0);
#ifdef TEXTURED
    place = vertex_place;
#endif
#ifdef SMALL
    // The back of a sheet is lit as a front would be.
    normal *= dot(normal, toward_eye(position)) < -0.5 ? -1.0 : 1.0;
    float sunlit = sun_reaching(position, gl_Position.w, normal, 1);
    vec3 lit = shade_surface(color.rgb, material, position, normal, sunlit);
    color.rgb = through_air(lit, gl_Position.w) * color.a;
#endif
}

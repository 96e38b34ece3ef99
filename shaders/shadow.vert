// A MESH, which may be CUT_OUT, or a particle as a SPLAT, in a shadow map.
uniform mat3x4 to_map; // to 0..1 on each axis

vec4 in_map(vec3 position) {
    return vec4(vec4(position, 1.0) * to_map * 2.0 - 1.0, 1.0);
}

#ifndef SPLAT
layout(location = 0) in vec3 vertex_position;
layout(location = 5) in mat3x4 transform;
#ifdef TEXTURED
layout(location = 2) in vec2 vertex_uv;
layout(location = 4) in vec4 vertex_material;
out vec2 uv;
flat out int sampling;
#endif

void main() {
    gl_Position = in_map(vec4(vertex_position, 1.0) * transform);
#ifdef TEXTURED
    uv = vertex_uv;
    sampling = int(vertex_material.w * 255.0 + 0.5);
#endif
}
#else
layout(location = 0) in vec4 centre_and_size;
layout(location = 1) in float variety;

// Of the splats smaller than a texel, just enough are kept to cover the right area.
void main() {
    float texels = centre_and_size.w * length(to_map[0].xyz) * SHADOW_TEXELS;
    gl_PointSize = clamp(texels, 1.0, 60.0);
    gl_Position = in_map(centre_and_size.xyz);
    gl_Position.z = variety < texels * texels ? gl_Position.z : 2.0;
}
#endif

// A mesh as the sun sees it.
layout(location = 0) in vec3 vertex_position;
layout(location = 5) in mat3x4 placement;

uniform mat3x4 to_map; // to 0..1 on each axis

void main() {
    vec3 position = vec4(vertex_position, 1.0) * placement;
    gl_Position = vec4(vec4(position, 1.0) * to_map * 2.0 - 1.0, 1.0);
}

// A site plan on the ground plane.
uniform vec4 corners; // x and z of the image's top left, then of its bottom right

out vec3 position;
out vec2 uv;

void main() {
    uv = strip_corner(gl_VertexID);
    vec2 corner = mix(corners.xy, corners.zw, uv);
    position = vec3(corner.x, -eye_height, corner.y);
    gl_Position = to_clip * vec4(position, 1.0);
}

// A rectangle of the picture.
layout(location = 0) in vec4 rectangle;

out vec2 uv; // from 0 to 1 over the whole picture

void main() {
    vec2 corner = mix(rectangle.xy, rectangle.zw, strip_corner(gl_VertexID));
    uv = corner * 0.5 + 0.5;
    gl_Position = vec4(corner, 0.0, 1.0);
}

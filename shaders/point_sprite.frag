flat in vec4 color;
flat in vec3 shape;
out vec4 frag_color;

void main() {
    vec2 from_centre = gl_PointCoord * 2.0 - 1.0;
    // A pixel's worth of soft edge, without a square root: 1 - r is about (1 - r^2) / 2.
    float coverage = saturate((1.0 - dot(from_centre, from_centre)) * (shape.z * 0.5 + 0.5) + 0.25);
    frag_color = vec4(color.rgb * (1.0 + dot(from_centre, shape.xy)), color.a) * coverage;
}

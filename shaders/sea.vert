// A rectangle of the picture, at the depth of the SEA's surface, or seen from UNDERSEA.
layout(location = 0) in vec4 rectangle;

uniform vec3 sea_origin; // the eye: within a tile of waves, and above the sea

// The homogeneous point where the pixel's ray meets the surface, as in background.vert.
out vec4 point;

void main() {
    vec2 corner = mix(rectangle.xy, rectangle.zw, strip_corner(gl_VertexID));
    vec3 aside = (right * corner.x * viewport_size.x + up * corner.y * viewport_size.y) * 0.5;
    vec3 ray = forward + aside * pixel_growth;
#ifdef SEA
    point = vec4(aside * pixel_base + ray * sea_origin.y, -ray.y);
    vec4 clip = to_clip * point;
    gl_Position = vec4(corner, clip.z / clip.w, 1.0);
#else
    point = vec4(ray, 0.0);
    gl_Position = vec4(corner, 0.0, 1.0);
#endif
}

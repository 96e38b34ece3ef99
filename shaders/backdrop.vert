// A band across the picture, for the sky or for the ground.
uniform vec2 band; // its bottom and top, from -1 to 1

// A homogeneous point: where the pixel's ray meets the ground. It is linear across the picture, so
// one quad reaches the horizon with no loss of precision. For the sky, xyz is the ray.
out vec4 reach;

void main() {
    vec2 corner = vec2((gl_VertexID & 1) * 2 - 1, band[gl_VertexID >> 1]);
    vec3 aside = (right * corner.x * picture_size.x + up * corner.y * picture_size.y) * 0.5;
    vec3 ray = forward + aside * pixel_growth;
#ifdef SKY
    reach = vec4(ray, 0.0);
    gl_Position = vec4(corner, 1.0, 1.0);
#else
    // From underneath, the ground hides nothing: it is a backdrop as far below as it is above.
    float height = max(abs(eye_height), 0.01);
    reach = vec4(aside * pixel_base + ray * height, -ray.y);
    vec4 clip = to_clip * reach;
    gl_Position = vec4(corner, eye_height < 0.0 ? 1.0 : clip.z / clip.w, 1.0);
#endif
}

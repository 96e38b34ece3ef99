// The sky or the ground plane: the part of a screen rectangle that lies in a horizontal band.
layout(location = 0) in vec4 rectangle;

uniform vec2 band; // the bottom and the top, in clip space

// The homogeneous point where the pixel's ray meets the ground. The point is linear across the
// picture, so one quad reaches the horizon with no loss of precision. For the sky, xyz is the ray.
out vec4 point;
#ifndef SKY
out vec2 soil_uvs[3];
flat out vec3 weights, densities;
flat out float height; // the depth is height / point.w
#endif

void main() {
    vec2 corner = mix(rectangle.xy, rectangle.zw, strip_corner(gl_VertexID));
    corner.y = clamp(corner.y, band.x, band.y);
    vec3 aside = (right * corner.x * viewport_size.x + up * corner.y * viewport_size.y) * 0.5;
    vec3 ray = forward + aside * pixel_growth;
#ifdef SKY
    point = vec4(ray, 0.0);
    gl_Position = vec4(corner, 1.0, 1.0);
#else
    // From underneath, the ground hides nothing: it is drawn as a background, as far below the eye
    // as it is really above.
    point = vec4(aside * pixel_base + ray * max(abs(eye_height), 0.01), -ray.y);
    for (int i = 0; i < 3; i++)
        soil_uvs[i] = soil_uv(i, point);
    weights = soil_weights.xyz;
    densities = soil_densities();
    vec4 clip = to_clip * point;
    height = clip.w;
    gl_Position = vec4(corner, eye_height < 0.0 ? 1.0 : min(clip.z / clip.w, 1.0), 1.0);
#endif
}

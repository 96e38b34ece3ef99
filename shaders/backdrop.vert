// The part of a rectangle of the picture that lies in a band: the sky's, or the ground's.
layout(location = 0) in vec4 rectangle;

uniform vec2 band; // its bottom and top, from -1 to 1

// A homogeneous point: where the pixel's ray meets the ground. It is linear across the picture, so
// one quad reaches the horizon with no loss of precision. For the sky, xyz is the ray.
out vec4 reach;
#ifndef SKY
out vec2 soil_places[3];
flat out vec3 weights;
flat out float height; // the depth is height / reach.w
#endif

void main() {
    vec2 corner = mix(rectangle.xy, rectangle.zw, strip_corner(gl_VertexID));
    corner.y = clamp(corner.y, band.x, band.y);
    vec3 aside = (right * corner.x * picture_size.x + up * corner.y * picture_size.y) * 0.5;
    vec3 ray = forward + aside * pixel_growth;
#ifdef SKY
    reach = vec4(ray, 0.0);
    gl_Position = vec4(corner, 1.0, 1.0);
#else
    // From underneath, the ground hides nothing: it is a backdrop as far below as it is above.
    reach = vec4(aside * pixel_base + ray * max(abs(eye_height), 0.01), -ray.y);
    for (int i = 0; i < 3; i++)
        soil_places[i] = soil_place(i, reach);
    weights = soil_weights.xyz;
    vec4 clip = to_clip * reach;
    height = clip.w;
    gl_Position = vec4(corner, eye_height < 0.0 ? 1.0 : clip.z / clip.w, 1.0);
#endif
}

// The shadow of an sp_cloud_puff, as a level quad.
layout(location = 0) in vec4 centre_and_radius; // on the ground
layout(location = 1) in vec4 srgb;

out vec2 offset; // from -1 to 1
out vec3 position;
flat out vec2 radius_and_darkness;

void main() {
    offset = strip_corner(gl_VertexID) * 2.0 - 1.0;
    position = centre_and_radius.xyz + vec3(offset.x, 0.0, offset.y) * centre_and_radius.w;
    gl_Position = to_clip * vec4(position, 1.0);
    float clear = 1.0 - srgb.a;
    float darkness = 0.55 * (1.0 - clear * clear) * (1.0 - 0.7 * overcast);
    darkness *= 1.0 - haze_at(max(gl_Position.w, 0.0));
    radius_and_darkness = vec2(centre_and_radius.w, darkness);
}

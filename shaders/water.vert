// An sp_water_vertex.
layout(location = 0) in vec4 place_and_depth;
layout(location = 1) in vec3 velocity_and_foam;

uniform vec3 origin;
uniform vec4 liquid; // its sRGB colour and its clarity
uniform float slack; // the pixels by which the terrain may stray

out vec3 position;
out vec4 current; // velocity along x and z, foam, depth
flat out vec4 color; // linear, with the clarity

void main() {
    position = origin + place_and_depth.xyz;
    current = vec4(velocity_and_foam, place_and_depth.w);
    color = vec4(from_srgb(liquid.rgb), liquid.a);
    gl_Position = to_clip * vec4(position, 1.0);
    // In depth alone, it comes forward far enough that a simplified terrain does not swallow it.
    float slant = max(toward_eye(position).y, 0.2);
    gl_Position.z -= depth_shift(position, slack * abs(pixel_at(position)) / slant);
}

// An sp_water_vertex.
layout(location = 0) in vec4 position_and_depth;
layout(location = 1) in vec3 velocity_and_foam;

uniform vec3 origin;
uniform vec4 liquid; // the sRGB colour and the clarity
uniform float slack; // the terrain's tolerance, in pixels

out vec3 position;
out vec4 current; // velocity along x and z, foam, depth
flat out vec4 color; // linear, with the clarity

void main() {
    position = origin + position_and_depth.xyz;
    current = vec4(velocity_and_foam, position_and_depth.w);
    color = vec4(from_srgb(liquid.rgb), liquid.a);
    gl_Position = to_clip * vec4(position, 1.0);
    // A depth bias toward the eye, so that a simplified terrain does not hide the water.
    float slant = max(toward_eye(position).y, 0.2);
    gl_Position.z -= depth_bias(position, slack * abs(pixel_size(position)) / slant);
}

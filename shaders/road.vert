// The surface of a ROAD or its CORE, the EARTHWORK that joins the road to the ground, or the
// OPENING over a sunken road. See sp_road_vertex.
layout(location = 0) in vec4 middle_and_across;
layout(location = 1) in vec4 aside_along_and_wear;
layout(location = 2) in float above_ground;

uniform vec3 origin;
uniform float half_width;
uniform float bank_spread;
uniform vec3 road_color;
uniform float slack; // see roads.c

invariant gl_Position;
out float height;
out vec4 point;
out vec2 soil_uvs[3];
flat out vec3 weights, densities;
flat out vec3 surface_color;
out vec3 on_road; // across, from -1 to 1, along in metres, and wear

void main() {
    vec3 position = origin + middle_and_across.xyz;
    float across = middle_and_across.w;
    height = above_ground;
    // From far off, a road is still a line on the map, however foreshortened.
    float slant = max(toward_eye(position).y, 0.3);
    float spread = max(half_width * 1.1, 1.3 * pixel_size(position) / slant);
    spread += abs(across) > 1.5 ? bank_spread * abs(height) : 0.0;
#ifdef OPENING
    position.y = -eye_height;
#endif
    position.xz += aside_along_and_wear.xy * spread;
    point = vec4(position, 1.0);
    for (int i = 0; i < 3; i++)
        soil_uvs[i] = soil_uv(i, point);
    weights = soil_weights.xyz;
    densities = soil_densities();
    surface_color = from_srgb(road_color);
    on_road = vec3(across, aside_along_and_wear.zw);
    gl_Position = to_clip * point;
    // A depth bias toward the eye, of `slack` and a few pixels' worth.
    float advance = slack * (1.0 + 12.0 * abs(pixel_size(position))) / slant;
    gl_Position.z -= depth_bias(position, advance);
}

// A road's surface, or with EARTHWORK the bank under it. See sp_ribbon_vertex.
layout(location = 0) in vec4 middle_and_across;
layout(location = 1) in vec3 aside_and_along;

uniform vec3 origin;
uniform float half_width;
uniform float bank_spread;
uniform vec3 road_color;

out vec4 reach;
out vec4 near_soil, far_soil;
flat out vec3 surface_color;
out vec2 on_road; // across, from -1 to 1, and along in metres

void main() {
    vec3 position = origin + middle_and_across.xyz;
    float across = middle_and_across.w;
    // From far off, a road is still a line on the map.
    float spread = max(half_width * 1.1, 0.9 * pixel_at(position));
    if (abs(across) > 1.5) {
        float height = max(position.y + eye_height, 0.0);
        spread += bank_spread * height;
        position.y -= height;
    }
    position.xz += aside_and_along.xy * spread;
    reach = vec4(position, 1.0);
    near_soil = near_soil_places(reach);
    far_soil = far_soil_places(reach);
    surface_color = from_srgb(road_color);
    on_road = vec2(across, aside_and_along.z);
    gl_Position = to_clip * reach;
}

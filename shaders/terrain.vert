// An sp_patch of the TERRAIN, or of a site plan DRAPED on it.
layout(location = 0) in vec3 vertex;    // a column, a row, and 1 on the skirt
layout(location = 1) in vec4 placement; // the first sample, the stride, and the drop of the skirt

uniform sampler2D heights;
uniform vec3 origin;
uniform vec2 spacing;
uniform float height_range;
uniform float setback; // in pixels' worth of depth
uniform vec4 corners;  // as in plan.vert

out vec2 on_grid; // from 0 to 1
#ifdef DRAPED
out vec3 position;
out vec2 place;
#else
out vec4 reach;
out vec2 soil_places[3];
flat out vec3 weights;
out vec3 elevation; // in metres from the level ground, from -1 to 1, and in depths of topsoil
#endif

void main() {
    vec2 size = vec2(textureSize(heights, 0));
    vec2 grid = min(placement.xy + vertex.xy * placement.z, size - 1.0);
    float height = texelFetch(heights, ivec2(grid), 0).r;
    vec3 at = origin + vec3(grid * spacing, height - vertex.z * placement.w).xzy;
    on_grid = (grid + 0.5) / size;
    gl_Position = to_clip * vec4(at, 1.0);
#ifdef DRAPED
    position = at;
    place = (at.xz - corners.xy) / (corners.zw - corners.xy);
#else
    gl_Position.z += depth_shift(at, setback * abs(pixel_at(at)));
    reach = vec4(at, 1.0);
    for (int i = 0; i < 3; i++)
        soil_places[i] = soil_place(i, reach);
    weights = soil_weights.xyz;
    // What is low among hills is a valley, and has not been dug.
    float topsoil = 0.4 + 2.0 * max(height_range - 15.0, 0.0);
    elevation = vec3(height, height / (height_range + 20.0), height / topsoil);
#endif
}

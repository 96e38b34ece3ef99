// An sp_terrain_patch of the TERRAIN, or of a site plan DRAPED on the terrain.
layout(location = 0) in vec3 vertex;    // a column, a row, and 1 on the skirt
layout(location = 1) in vec4 node; // the first sample, the stride, and the drop of the skirt

uniform sampler2D heights;
uniform vec3 origin;
uniform vec2 spacing;
uniform float height_range;
uniform float setback; // in pixels' worth of depth
uniform vec4 corners;  // as in site_plan.vert

out vec2 grid_uv; // from 0 to 1
#ifdef DRAPED
out vec3 position;
out vec2 uv;
#else
out vec4 point;
out vec2 soil_uvs[3];
flat out vec3 weights;
out vec3 elevation; // the height in metres, from -1 to 1, and in depths of topsoil
#endif

void main() {
    vec2 size = vec2(textureSize(heights, 0));
    vec2 grid = min(node.xy + vertex.xy * node.z, size - 1.0);
    float height = texelFetch(heights, ivec2(grid), 0).r;
    vec3 at = origin + vec3(grid * spacing, height - vertex.z * node.w).xzy;
    grid_uv = (grid + 0.5) / size;
    gl_Position = to_clip * vec4(at, 1.0);
#ifdef DRAPED
    position = at;
    uv = (at.xz - corners.xy) / (corners.zw - corners.xy);
#else
    gl_Position.z += depth_bias(at, setback * abs(pixel_size(at)));
    point = vec4(at, 1.0);
    for (int i = 0; i < 3; i++)
        soil_uvs[i] = soil_uv(i, point);
    weights = soil_weights.xyz;
    // Low ground among hills is a valley, and has not been dug.
    float topsoil = 0.4 + 2.0 * max(height_range - 15.0, 0.0);
    elevation = vec3(height, height / (height_range + 20.0), height / topsoil);
#endif
}

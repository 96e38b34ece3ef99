// An sp_patch_instance: of the TERRAIN as surveyed, of WORKED ground, of a site plan DRAPED on
// either, of the colours of CUT_FILL, of the HOLE in the ground plane, of the mask of LOOSE
// material, or as a shadow's CASTER.
layout(location = 0) in vec3 vertex; // a column, a row, and 1 on the skirt
layout(location = 1) in vec4 corner_and_cell;
layout(location = 2) in vec4 page_and_first;
layout(location = 3) in vec2 stride_and_skirt;

uniform float height_range;
uniform float setback; // in pixels' worth of depth
uniform vec4 corners;  // as in site_plan.vert
uniform mat3x4 to_map; // as in shadow.vert

invariant gl_Position;
flat out vec2 page;
out vec2 in_page;
#if defined DRAPED
out vec3 position;
out vec2 uv;
#elif defined CUT_FILL
out vec3 position;
#elif defined TERRAIN || defined WORKED
#define SHADED
out vec4 point;
out vec2 soil_uvs[3];
flat out vec3 weights, densities;
out vec3 elevation; // the height in metres, from -1 to 1, and in depths of topsoil
#endif

void main() {
    page = page_and_first.xy;
    in_page = page_and_first.zw + vertex.xy * stride_and_skirt.x;
    vec3 at = vec3(corner_and_cell.xy + vertex.xy * corner_and_cell.zw, -eye_height).xzy;
#if defined HOLE
    // Neighbours overlap a little, so that the plane cannot show between them.
    at.xz += sign(vertex.xy - 1.0) * 0.1 * abs(pixel_size(at));
#else
    float height = texelFetch(heights, ivec2(page + in_page), 0).r;
    at.y += height;
#endif
#if defined CASTER
    gl_Position = vec4(vec4(at, 1.0) * to_map * 2.0 - 1.0, 1.0);
#else
#ifndef HOLE
    at.y -= vertex.z * stride_and_skirt.y;
#endif
    gl_Position = to_clip * vec4(at, 1.0);
    gl_Position.z += depth_bias(at, setback * abs(pixel_size(at)));
#endif
#if defined DRAPED
    position = at;
    uv = (at.xz - corners.xy) / (corners.zw - corners.xy);
#elif defined CUT_FILL
    position = at;
#elif defined SHADED
    point = vec4(at, 1.0);
    for (int i = 0; i < 3; i++)
        soil_uvs[i] = soil_uv(i, point);
    weights = soil_weights.xyz;
    densities = soil_densities();
    // Low ground among hills is a valley, and has not been dug.
    float topsoil = 0.4 + 2.0 * max(height_range - 15.0, 0.0);
    elevation = vec3(height, height / (height_range + 20.0), height / topsoil);
#endif
}

// A puff of a dust cloud: a lumpy ball, which thins toward its edge and near opaque surfaces.
uniform sampler2D scene_depth;
uniform sampler2D lumps; // see procedural.frag

in vec2 offset, lumps_uv;
flat in vec2 stretch;
flat in vec3 sunward, skyward;
flat in vec3 dark, skylit, sunlit;
flat in vec4 body;
out vec4 frag_color;

void main() {
    vec4 lump = sample_pattern(lumps, lumps_uv, 0.0) - 0.5;
    float extent = length(offset);
    float inside = min(1.08 + 0.7 * lump.b, 1.3) - extent;
    float density = smoothstep(0.0, 1.0, inside / body.w) * (1.0 + 0.5 * body.w * lump.a);
    float bulge = sqrt(max(1.3 - extent * extent, 0.1));
    float opaque = linear_depth(texelFetch(scene_depth, ivec2(gl_FragCoord.xy * stretch), 0).r);
    density *= smoothstep(-1.0, 0.4, (opaque - body.x) / (body.y * bulge) + 0.8 * lump.b);

    vec3 normal = normalize(vec3(offset + 1.5 * lump.rg, bulge));
    float sun = saturate(0.1 + 0.65 * dot(normal, sunward) + 0.3 * dot(normal, skyward) +
                         0.7 * lump.b + 0.3 * lump.a);
    vec3 color = dark + skylit * (0.5 + 0.5 * dot(normal, skyward)) + sunlit * sun;
    frag_color = vec4(tone_map(color), 1.0) * saturate(density * body.z);
}

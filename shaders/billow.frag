// A lumpy ball of dust, which thins toward its edge and where something solid is inside it.
uniform sampler2D scene_depth;
uniform sampler2D lumps; // see pattern.frag

in vec2 place, on_lumps;
flat in vec2 stretch;
flat in vec3 sunward, skyward;
flat in vec3 dark, skylit, sunlit;
flat in vec4 body;
out vec4 pixel;

void main() {
    vec4 lump = texture(lumps, on_lumps) - 0.5;
    float extent = length(place);
    float inside = min(1.08 + 0.7 * lump.b, 1.3) - extent;
    float density = smoothstep(0.0, 1.0, inside / body.w) * (1.0 + 0.5 * body.w * lump.a);
    float bulge = sqrt(max(1.3 - extent * extent, 0.1));
    float solid = depth_from(texelFetch(scene_depth, ivec2(gl_FragCoord.xy * stretch), 0).r);
    density *= smoothstep(-1.0, 0.4, (solid - body.x) / (body.y * bulge) + 0.8 * lump.b);

    vec3 normal = normalize(vec3(place + 1.5 * lump.rg, bulge));
    float sun = saturate(0.1 + 0.65 * dot(normal, sunward) + 0.3 * dot(normal, skyward) +
                         0.7 * lump.b + 0.3 * lump.a);
    vec3 color = dark + skylit * (0.5 + 0.5 * dot(normal, skyward)) + sunlit * sun;
    pixel = vec4(exposed(color), 1.0) * saturate(density * body.z);
}

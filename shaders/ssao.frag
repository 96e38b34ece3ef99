// Screen-space ambient occlusion. The samples rotate through a pattern of four by four pixels,
// which ssao_blur.frag averages away.
uniform sampler2D scene_depth;

out vec4 frag_color;

const int SAMPLES = 8;
const float RADIUS = 1.8;       // metres
const float MAX_RADIUS = 0.09; // of the picture's height

struct View {
    vec2 size;
    float base, growth;
};

// A pixel's position in view space: along the camera's right, up and forward.
vec3 point_at(vec2 coord, View view) {
    ivec2 texel = ivec2(clamp(coord, vec2(0.0), view.size - 1.0));
    float depth = linear_depth(texelFetch(scene_depth, texel, 0).r);
    return vec3((vec2(texel) + 0.5 - view.size / 2.0) * (view.base + view.growth * depth), depth);
}

// The step to whichever neighbour is more likely on the same surface.
vec3 tangent(vec3 here, vec2 way, View view) {
    vec3 ahead = point_at(gl_FragCoord.xy + way, view) - here;
    vec3 behind = here - point_at(gl_FragCoord.xy - way, view);
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

void main() {
    View view = View(viewport_size, pixel_base, pixel_growth);
    vec3 here = point_at(gl_FragCoord.xy, view);
    vec3 normal = unit(cross(tangent(here, vec2(0, 1), view), tangent(here, vec2(1, 0), view)));
    float metres = view.base + view.growth * here.z;
    float pixels = min(RADIUS / metres, MAX_RADIUS * view.size.y);

    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float phase = float((cell.x * 4 + cell.y) * 7 % 16) / 16.0;
    float occlusion = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        float angle = 2.4 * float(i) + 6.283 * phase;
        float spread = pixels * (float(i) + fract(phase * 5.0) + 0.5) / float(SAMPLES + 1);
        vec2 step_aside = vec2(cos(angle), sin(angle)) * spread;
        vec3 to_other = point_at(gl_FragCoord.xy + step_aside, view) - here;
        float apart = length(to_other) + 0.5 * metres;
        float closeness = ramp(2.2, 1.0, apart / (pixels * metres));
        occlusion += saturate(dot(to_other, normal) / apart - 0.12) * closeness;
    }
    float strength = ramp(1.5, 5.0, pixels);
    frag_color = vec4(saturate(2.8 * occlusion / float(SAMPLES)) * strength, 0.0, 0.0, 1.0);
}

// How much of the sky is hidden from each pixel by what is close to it in the picture. The samples
// turn through a pattern of four by four pixels, which darken.frag averages away.
uniform sampler2D scene_depth;

out vec4 pixel;

const int SAMPLES = 8;
const float REACH = 1.8;       // metres
const float MOST_REACH = 0.09; // of the picture's height

struct Lens {
    vec2 size;
    float base, growth;
};

// Along the camera's right, up and forward.
vec3 point_at(vec2 place, Lens lens) {
    ivec2 texel = ivec2(clamp(place, vec2(0.0), lens.size - 1.0));
    float depth = depth_from(texelFetch(scene_depth, texel, 0).r);
    return vec3((vec2(texel) + 0.5 - lens.size / 2.0) * (lens.base + lens.growth * depth), depth);
}

// The step to whichever neighbour is more likely on the same surface.
vec3 tangent(vec3 here, vec2 way, Lens lens) {
    vec3 ahead = point_at(gl_FragCoord.xy + way, lens) - here;
    vec3 behind = here - point_at(gl_FragCoord.xy - way, lens);
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

void main() {
    Lens lens = Lens(picture_size, pixel_base, pixel_growth);
    vec3 here = point_at(gl_FragCoord.xy, lens);
    vec3 normal = unit(cross(tangent(here, vec2(0, 1), lens), tangent(here, vec2(1, 0), lens)));
    float metres = lens.base + lens.growth * here.z;
    float pixels = min(REACH / metres, MOST_REACH * lens.size.y);

    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float phase = float((cell.x * 4 + cell.y) * 7 % 16) / 16.0;
    float hidden = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        float angle = 2.4 * float(i) + 6.283 * phase;
        float spread = pixels * (float(i) + fract(phase * 5.0) + 0.5) / float(SAMPLES + 1);
        vec2 step_aside = vec2(cos(angle), sin(angle)) * spread;
        vec3 to_other = point_at(gl_FragCoord.xy + step_aside, lens) - here;
        float apart = length(to_other) + 0.5 * metres;
        float closeness = ramp(2.2, 1.0, apart / (pixels * metres));
        hidden += saturate(dot(to_other, normal) / apart - 0.12) * closeness;
    }
    pixel = vec4(saturate(2.8 * hidden / float(SAMPLES)) * ramp(1.5, 5.0, pixels), 0.0, 0.0, 1.0);
}

// Depth-aware upsampling of the lower left of an image. Of the four texels round a pixel, the
// texels drawn against a similar depth count most, so that outlines stay sharp.
uniform sampler2D image;
uniform sampler2D scene_depth;
uniform vec2 layer_size;

in vec2 uv;
out vec4 frag_color;

// Proportional to one over the distance.
float inverse_depth(vec2 screen) {
    return 1.0 - texelFetch(scene_depth, ivec2(screen), 0).r;
}

void main() {
    vec2 at = uv * layer_size - 0.5;
    vec2 stretch = viewport_size / layer_size;
    float own = inverse_depth(gl_FragCoord.xy);
    float tolerance = (pixel_growth > 0.0 ? 0.08 * own : 0.001) + 1e-7;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(at) + strip_corner(i);
        vec2 share = 1.001 - abs(at - corner);
        corner = clamp(corner, vec2(0.0), layer_size - 1.0);
        float difference = (inverse_depth((corner + 0.5) * stretch) - own) / tolerance;
        float weight = share.x * share.y / (1.0 + difference * difference);
        sum += weight * texelFetch(image, ivec2(corner), 0);
        total += weight;
    }
    frag_color = sum / total;
}

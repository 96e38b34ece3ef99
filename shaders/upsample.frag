// Depth-aware upsampling of the lower left of an image. Of the four texels round a pixel, the
// texels drawn against a similar depth count most, so that outlines stay sharp.
uniform sampler2D image;
uniform sampler2D scene_depth;
uniform vec2 layer_size;

in vec2 uv;
out vec4 frag_color;

// Proportional to one over the distance.
float inverse_depth(vec2 screen) {
    return 1.0 - texelFetch(scene_depth, ivec2(min(screen, viewport_size - 1.0)), 0).r;
}

void main() {
    vec2 at = clamp(uv * layer_size - 0.5, vec2(0.0), max(layer_size - 1.001, 0.0));
    vec2 stretch = viewport_size / layer_size;
    float own = inverse_depth(gl_FragCoord.xy);
    // Depths that are lost in the haze count as alike, or the horizon would show through a cloud.
    float tolerance = pixel_growth > 0.0 ? 0.08 * own - 0.25 * depth_terms.x / visibility : 0.001;
    vec4 weights;
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(at) + strip_corner(i);
        vec2 share = 1.001 - abs(at - corner);
        float difference = (inverse_depth((corner + 0.5) * stretch) - own) / tolerance;
        weights[i] = share.x * share.y / (1.0 + difference * difference);
    }
    // One filtered sample, at the weighted mean of the four places, stands for the four.
    vec2 mean = floor(at) + (weights.yz + weights.w) / dot(weights, vec4(1.0));
    frag_color = textureLod(image, (mean + 0.5) / viewport_size, 0.0);
}

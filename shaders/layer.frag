// Stretches the lower left of an image over the picture. Of the four texels round a pixel, those
// that were drawn against a like depth count most, so that outlines stay sharp.
uniform sampler2D image;
uniform sampler2D scene_depth;
uniform vec2 layer_size;

in vec2 place;
out vec4 pixel;

// One over the distance, but for a factor.
float nearness(vec2 in_picture) {
    return 1.0 - texelFetch(scene_depth, ivec2(in_picture), 0).r;
}

void main() {
    vec2 at = place * layer_size - 0.5;
    vec2 stretch = picture_size / layer_size;
    float own = nearness(gl_FragCoord.xy);
    float tolerance = (pixel_growth > 0.0 ? 0.08 * own : 0.001) + 1e-7;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(at) + strip_corner(i);
        vec2 share = 1.001 - abs(at - corner);
        corner = clamp(corner, vec2(0.0), layer_size - 1.0);
        float unlike = (nearness((corner + 0.5) * stretch) - own) / tolerance;
        float weight = share.x * share.y / (1.0 + unlike * unlike);
        sum += weight * texelFetch(image, ivec2(corner), 0);
        total += weight;
    }
    pixel = sum / total;
}

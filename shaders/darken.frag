// Blends on the mean of four by four pixels from occlusion.frag, as black.
uniform sampler2D image;

in vec2 place;
out vec4 pixel;

void main() {
    vec2 texel = vec2(dFdx(place.x), dFdy(place.y));
    float hidden = 0.0;
    for (int i = 0; i < 4; i++)
        hidden += textureLod(image, place + texel * (strip_corner(i) * 2.0 - 0.5), 0.0).r;
    pixel = vec4(0.0, 0.0, 0.0, min(hidden / 4.0, 0.7));
}

// The soft shadow of a puff, on any surface at about the depth of the shadow's quad.
uniform sampler2D scene_depth;
uniform vec2 layer_size;

in vec2 offset;
in vec3 position;
flat in vec2 radius_and_darkness;
out vec4 frag_color;

void main() {
    ivec2 screen = ivec2(gl_FragCoord.xy * (viewport_size / layer_size));
    float opaque = linear_depth(texelFetch(scene_depth, screen, 0).r);
    float near = ramp(0.6, 0.25, abs(opaque - dot(position, forward)) / radius_and_darkness.x);
    float shade = smoothstep(0.0, 0.8, 1.0 - dot(offset, offset));
    frag_color = vec4(0.0, 0.0, 0.0, radius_and_darkness.y * shade * near);
}

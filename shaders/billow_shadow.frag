// A soft patch of shade, on whatever lies at about its own depth.
uniform sampler2D scene_depth;
uniform vec2 layer_size;

in vec2 place;
in vec3 position;
flat in vec2 radius_and_darkness;
out vec4 pixel;

void main() {
    ivec2 in_picture = ivec2(gl_FragCoord.xy * (picture_size / layer_size));
    float solid = depth_from(texelFetch(scene_depth, in_picture, 0).r);
    float near = ramp(0.6, 0.25, abs(solid - dot(position, forward)) / radius_and_darkness.x);
    float shade = smoothstep(0.0, 0.8, 1.0 - dot(place, place));
    pixel = vec4(0.0, 0.0, 0.0, radius_and_darkness.y * shade * near);
}

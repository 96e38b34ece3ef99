in vec4 color;
out vec4 pixel;

#ifdef SMALL
// With multisampling, a colour may be taken from outside its triangle.
void main() {
    pixel = clamp(color, 0.0, 1.0);
}
#else
in vec3 position;
in vec3 normal;
flat in vec3 material;
#ifdef TEXTURED
uniform sampler2D image;
in vec2 place;
#endif

void main() {
    vec4 albedo = clamp(color, 0.0, 1.0);
#ifdef TEXTURED
    albedo *= texture(image, place);
#endif
    vec3 facing = normal * inversesqrt(max(dot(normal, normal), 1e-12));
    facing = gl_FrontFacing ? facing : -facing;
    float depth = 1.0 / gl_FragCoord.w;
    float sunlit = sun_reaching(position, depth, facing, SHADOW_TAPS);
    vec3 lit = shade_surface(albedo.rgb, material, position, facing, sunlit);
    pixel = vec4(through_air(lit, depth), 1.0) * albedo.a;
}
#endif

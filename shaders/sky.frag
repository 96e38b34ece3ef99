in vec4 reach;
out vec4 pixel;

void main() {
    vec3 ray = normalize(reach.xyz);
    float rise = max(ray.y, 0.0);
    vec3 color = sky_color(rise);
#if QUALITY > LOW
    float sunward = max(dot(ray, to_sun), 0.0);
    color += (1.0 - overcast) * (0.25 * pow(sunward, 12.0) + ramp(0.9994, 0.9998, sunward));
    color = with_clouds(color, ray);
#endif
    pixel = vec4(color, 1.0);
}

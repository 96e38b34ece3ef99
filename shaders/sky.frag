in vec4 reach;
out vec4 pixel;

void main() {
    vec3 ray = normalize(reach.xyz);
    float rise = max(ray.y, 0.0);
    vec3 color = sky_color(rise);
#if QUALITY > LOW
    float sunward = max(dot(ray, to_sun), 0.0);
    color += (1.0 - overcast) * (0.25 * pow(sunward, 12.0) + ramp(0.9994, 0.9998, sunward));

    vec4 cloud = texture(soil, ray.xz / (rise + 0.16) * 0.085);
    float depth = mix(cloud.b, cloud.g, 0.3);
    float cover = smoothstep(0.51, 0.64, depth + 0.1 * overcast) * ramp(0.0, 0.14, rise);
    vec3 fair = mix(vec3(0.93), vec3(0.66, 0.70, 0.77), ramp(0.6, 0.76, depth));
    color = mix(color, mix(fair, horizon * (1.75 - 2.0 * depth), overcast), 0.85 * cover);
#endif
    pixel = vec4(color, 1.0);
}

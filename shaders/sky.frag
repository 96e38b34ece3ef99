in vec4 point;
out vec4 frag_color;

void main() {
    vec3 ray = normalize(point.xyz);
    float rise = max(ray.y, 0.0);
    vec3 color = sky_color(rise);
#if QUALITY > LOW
    float sunward = max(dot(ray, to_sun), 0.0);
    float fourth_power = (sunward * sunward) * (sunward * sunward);
    float glow = 0.25 * fourth_power * fourth_power * fourth_power;
    color += (1.0 - overcast) * (glow + ramp(0.9994, 0.9998, sunward));
    color = with_clouds(color, ray);
#endif
    frag_color = vec4(color, 1.0);
}

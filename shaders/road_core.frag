// The depth of a road where ground.frag makes its surface wholly opaque.
in vec3 on_road;

void main() {
    // The surface's bias toward the eye may take it past the near plane.
    if (abs(on_road.x) > min(ROAD_CORE, 0.99 - fwidth(on_road.x)) || gl_FragCoord.z < 0.25)
        discard;
}

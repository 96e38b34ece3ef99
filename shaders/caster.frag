// A shadow map needs depth alone.
void main() {
#ifdef SPECK
    if (distance(gl_PointCoord, vec2(0.5)) > 0.55)
        discard;
#endif
}

// A shadow map and the stencil need no colour.
void main() {
#ifdef SPLAT
    if (distance(gl_PointCoord, vec2(0.5)) > 0.55)
        discard;
#endif
}

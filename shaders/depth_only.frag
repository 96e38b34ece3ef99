// A shadow map and the stencil need no colour.
void main() {
#ifdef SPLAT
    if (distance(gl_PointCoord, vec2(0.5)) > 0.55)
        discard;
#elif defined CUT_OUT
    if (is_cut_out())
        discard;
#endif
}

// Keeps only a terrain's LOOSE material, for the stencil, or all worked ground, as a CASTER.
flat in vec2 page;
in vec2 in_page;

void main() {
    vec2 uv = atlas_uv(page, in_page);
    float share = textureLod(loose, uv, 0.0).a;
#ifdef CASTER
    share += 20.0 * dot(textureLod(covers, uv, 0.0).rg, vec2(1.0));
#endif
    if (share < 0.12)
        discard;
}

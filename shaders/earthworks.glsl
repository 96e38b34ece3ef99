// The look of worked ground: cuts, fill, scraped ground, heaps and rubble. This file comes before
// ground.frag.
#ifdef WORKED
uniform sampler2D stones;  // see procedural.frag
uniform vec2 grain_origin; // the eye's place in a square of 360 m, which every pattern here tiles

const vec3 FRESH = vec3(0.175, 0.102, 0.052);
const vec3 LOOSE_FILL = vec3(0.255, 0.148, 0.072);
const vec3 ROLLED_FILL = vec3(0.37, 0.225, 0.115);
const vec3 SCRAPED = vec3(0.27, 0.195, 0.13);

// What a pixel of ground is made of.
struct Finish {
    vec3 albedo;
    vec2 slope; // that the grain adds, along x and z
    float worked, gloss;
};

// What every cover's pattern is made from.
struct Grain {
    vec2 place;   // in metres
    float height; // above the ground plane
    float pixel;  // in metres
    float rise;   // of the ground across a pixel
    float steep;  // 0 on a floor and 1 on a face
    vec2 downhill;
    vec4 broad, blotch, stone; // centred on 0, and ever finer
};

// A triangle wave from -1 to 1 that fades out before its period is finer than a few pixels.
float ridges(float phase, float per_pixel) {
    return (4.0 * abs(fract(phase) - 0.5) - 1.0) * ramp(0.45, 0.15, per_pixel);
}

// Steps on a side slope, one for each lift: a level tread at the lift's bottom, and then a riser
// that is dark at its foot. Gives the tread's share and the foot's. Far off, several lifts make one
// step.
vec2 lifts(Grain grain, float lift) {
    // The power of two that is next above a float is in its exponent's bits.
    uint lifts_wanted = floatBitsToUint(max(4.5 * grain.rise / lift, 0.5));
    float step_height = lift * uintBitsToFloat((lifts_wanted & 0x7f800000u) + 0x00800000u);
    float blur = min(grain.rise / step_height, 0.2) + 0.02;
    float phase = fract((grain.height + min(lift, 1.0) * 0.35 * grain.blotch.g) / step_height - 0.33);
    float tread = ramp(0.7 - blur, 0.7 + blur, phase) * ramp(1.0, 1.0 - blur, phase);
    float foot = ramp(0.45, 0.05, phase) * ramp(0.0, blur, phase);
    return vec2(tread, foot) * grain.steep * ramp(4.0, 2.0, grain.rise / lift);
}

// A bucket's teeth comb the floor in short passes that lie side by side, and score the faces.
Finish dug_finish(Grain grain, float lift, float hollow) {
    vec2 warped = grain.place + 2.5 * grain.blotch.bg;
    vec2 pass = floor(warped / vec2(2.0, 3.0));
    float turn = fract(dot(mod(pass, vec2(180.0, 120.0)), vec2(0.618, 0.377))) - 0.5;
    vec2 across = normalize(vec2(1.0, 1.1 * turn));
    float sideways = dot(warped - pass * vec2(2.0, 3.0) - 2.2 * grain.blotch.bg, across);
    bool faces_x = abs(grain.downhill.x) > abs(grain.downhill.y);
    float on_floor = ridges(sideways / 0.33, grain.pixel / 0.33);
    float on_face = ridges((faces_x ? grain.place.y : grain.place.x) / 0.3 + 1.5 * grain.blotch.b,
                           grain.pixel / 0.3);
    float teeth = mix(on_floor, 0.6 * on_face, grain.steep) * ramp(-0.2, 0.05, grain.blotch.g);
    vec2 steps = lifts(grain, lift > 0.0 ? lift : 1.0) * (lift > 0.0 ? 1.0 : 0.4) * (1.0 - hollow);
    float tone = 1.0 + 0.17 * teeth + 0.4 * (grain.blotch.g + grain.broad.g) + 0.5 * grain.blotch.r +
                 (0.25 + 0.3 * hollow) * (grain.stone.b + grain.stone.a) +
                 (1.0 - grain.steep) * (0.35 + 0.16 * turn * ramp(0.8, 0.2, grain.pixel)) - 0.23 + 0.6 * steps.x - 0.4 * steps.y;
    vec2 slope = (0.35 + 0.7 * hollow) * grain.stone.rg + 0.5 * grain.blotch.gr +
                 0.12 * teeth * across + 0.8 * steps.x * grain.downhill;
    return Finish(FRESH * tone * (1.0 - 0.12 * hollow), slope, 0.0, 0.0);
}

// Loose fill is all clods. A roller leaves the fill smooth and paler.
Finish fill_finish(Grain grain, float lift, float rolled) {
    vec2 steps = lifts(grain, lift > 0.0 ? lift : 0.5);
    float lumpy = 1.0 + 0.3 * grain.stone.b + 0.4 * grain.stone.a + 0.3 * grain.blotch.g +
                  0.9 * grain.blotch.r + 0.5 * grain.broad.g;
    float even = 1.0 + 0.06 * grain.stone.b + 0.3 * grain.blotch.g + 0.45 * grain.blotch.r +
                 0.45 * grain.broad.g;
    vec3 albedo = mix(LOOSE_FILL * lumpy, ROLLED_FILL * even, rolled);
    vec2 slope = (0.9 * grain.stone.rg + 0.7 * grain.blotch.gr + 0.6 * grain.broad.rg) *
                 (1.0 - 0.9 * rolled);
    return Finish(albedo * (1.0 + 0.3 * steps.x - 0.45 * steps.y),
                  slope + 0.8 * steps.x * grain.downhill, 0.0, 0.0);
}

// A blade leaves streaks, and crumbs of what it took.
Finish scraped_finish(Grain grain) {
    float streaks = ridges(grain.place.y / 0.6 + 3.0 * grain.blotch.b, grain.pixel / 0.6);
    float tone = 1.0 + 0.13 * streaks + 0.9 * grain.blotch.g + 0.7 * grain.blotch.r;
    return Finish(SCRAPED * tone, 0.3 * grain.stone.rg, 0.0, 0.0);
}

// `kind` has the shares of rubble, sand and wet concrete, and the rest is earth. The numbers match
// granular.frag's, so that a load looks the same in a truck and on the ground.
Finish loose_finish(Grain grain, vec3 color, vec3 kind, vec3 normal) {
    vec4 shares = vec4(kind, 1.0 - kind.x - kind.y - kind.z);
    float bump = dot(shares, vec4(0.9, 0.15, 0.2, 0.5));
    float blotchy = dot(shares, vec4(0.9, 0.6, 0.55, 1.0));
    float tone = (1.0 + dot(shares, vec4(0.75, 0.2, 0.12, 0.3)) * grain.stone.b) *
                 (1.0 + dot(shares, vec4(0.75, 0.1, 0.16, 0.4)) * grain.stone.a) *
                 (1.0 + blotchy * (0.6 * grain.blotch.g + 0.8 * grain.blotch.r));
    // Runnels go straight down a slope of sand, and so keep one bearing of the normal.
    vec2 bearing = unit(vec3(normal.xz, 0.1)).xy * 0.3 + grain.place / 90.0;
    float runnel = pattern_level(soil, bearing, 0.25).g - 0.5;
    tone *= 1.0 + (0.7 * shares.y + 0.25 * shares.w) * runnel * grain.steep;
    vec2 slope = 2.6 * bump * grain.stone.rg + blotchy * (0.5 * grain.blotch.gr + 0.6 * grain.blotch.bg);
    // The cubic is close to the sRGB curve.
    return Finish(color * (color * (color * 0.305 + 0.682) + 0.013) * tone, slope, 0.0, shares.z);
}

Finish blend(Finish under, Finish over, float share) {
    return Finish(mix(under.albedo, over.albedo, share), mix(under.slope, over.slope, share),
                  mix(under.worked, 1.0, share), mix(under.gloss, over.gloss, share));
}

// `broad` is a layer of the natural soil. `kind` is as for loose_finish, and sizes the stones.
Grain grain_at(vec4 broad, vec3 position, float height, vec3 normal, vec3 kind) {
    vec2 place = grain_origin + position.xz;
    float tile = kind.x > 0.5 ? 9.0 : kind.y > 0.5 ? 0.4 : kind.z > 0.5 ? 0.72 : 3.0;
    // Each layer warps the next finer one, so that no texture is seen to repeat.
    vec4 blotch = sample_pattern(soil, place / 9.0 + 0.35 * broad.bb, -0.5) - 0.5;
    vec4 stone = sample_pattern(stones, place / tile + 0.2 * blotch.bb, -0.5);
    stone -= vec4(0.5, 0.5, 0.5, 0.7);
    // Far off, a layer would show as a grid, and the soil's own layers take its place.
    vec3 across = dFdx(position), up_screen = 0.6 * dFdy(position);
    float pixel = sqrt(max(dot(across, across), dot(up_screen, up_screen)));
    broad *= ramp(0.8, 0.2, pixel);
    blotch *= ramp(0.6, 0.15, pixel);
    return Grain(place, height, pixel, max(fwidth(height), 1e-5), ramp(0.985, 0.93, normal.y),
                 unit(vec3(normal.xz, 0.05)).xy, broad, blotch, stone);
}

// Lays each cover over the natural ground, with a ragged border. A software renderer pays for every
// branch, so the programs for DUG_GROUND and HEAPED_GROUND leave out the covers that they lack.
Finish finish_at(vec3 natural, vec4 broad, vec2 uv, vec3 position, float height, vec3 normal) {
    vec4 cover = textureLod(covers, uv, 0.0);
    vec4 heap = textureLod(loose, uv, 0.0);
    vec4 kind = textureLod(finishes, uv, 0.0);
#if defined DUG_GROUND
    heap = vec4(0.0);
#endif
    Grain grain = grain_at(broad, position, height, normal, kind.rgb * step(0.02, heap.a));
    float code = floor(cover.a * 255.0 + 0.5);
    float lift = code <= 100.0 ? code / 100.0 : (code - 90.0) / 10.0;
    float ragged = clamp(1.2 * grain.blotch.g + 0.5 * grain.stone.b, -0.3, 0.3);
    // A slope that runs out from worked ground is worked too, though its last sample is not.
    vec3 shares = smoothstep(0.3, 0.6, cover.rgb * vec3(vec2(1.0 + 4.0 * grain.steep), 1.0) + ragged);
    float heaped = smoothstep(0.0, 0.22, heap.a * (1.0 + 2.0 * ragged) - 0.05 + 0.15 * ragged);
    Finish finish = Finish(natural, vec2(0.0), 0.0, 0.0);
#ifdef MIXED_GROUND
    if (shares.b > 0.0)
        finish = blend(finish, scraped_finish(grain), 0.85 * shares.b);
    if (shares.g > 0.0)
        finish = blend(finish, fill_finish(grain, lift, shares.b), shares.g);
#endif
#ifndef HEAPED_GROUND
    if (shares.r > 0.0)
        finish = blend(finish, dug_finish(grain, lift, kind.a), shares.r);
#endif
#ifndef DUG_GROUND
    if (heaped > 0.0)
        finish = blend(finish, loose_finish(grain, heap.rgb, kind.rgb, normal), heaped);
#endif
    return finish;
}
#endif

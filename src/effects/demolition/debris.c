#include "effects/demolition/debris.h"

#include "effects/demolition/fracture/cut.h"

// Debris lands on this many times the building's area, and leaves it this many pieces at a time.
#define SCATTER 1.7
enum { STAGE = 10 };

typedef enum form { RUBBLE, SPLINTER, PLATE, WALL, FORMS } form;

enum { VARIANTS = SP_MASTERS / FORMS };

// The half sides of the block that each is chipped from.
static const sp_vec3 blocks[FORMS] = {
    {1, 0.6, 0.8}, {1.5, 0.05, 0.12}, {1, 0.025, 0.7}, {1, 0.07, 0.7}};

static const sp_vec3 glass = {0.36, 0.5, 0.56};
static const sp_vec3 steel = {0.3, 0.31, 0.33};

static sp_solid block_of(sp_vec3 half) {
    static const sp_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const int turns[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    sp_solid block = {0};
    for (int face = 0; face < 6; face++) {
        const sp_vec3 u = axes[(face + face / 3) % 3];
        const sp_vec3 v = axes[(face + 1 - face / 3) % 3];
        sp_vec3 corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = sp_stretch(
                sp_add(sp_cross(u, v), sp_add(sp_times(u, turns[i][0]), sp_times(v, turns[i][1]))),
                half);
        sp_solid_add_facet(&block, corners, (sp_facet){0, 4, 0, SP_CUT_FACE});
    }
    return block;
}

// The paper subtracts seven shapes from one, and roughens the rest. Seven noisy cuts do both.
static sp_shard *make_master(int number) {
    static const sp_vertex vertex = {.color = {170, 165, 155, 255}};
    static const sp_mesh mesh = {.vertices = &vertex};
    static const sp_standing_part part = {.opacity = 1};
    static const uint32_t indices[3] = {0};
    const sp_fabric fabric = {{&(sp_source_triangle){&part, &mesh, indices}, 1, 1},
                              {&(sp_shell){.closed = true}, 1, 1}};
    const form kind = number / VARIANTS;
    const sp_vec3 half = blocks[kind];
    sp_dice dice = sp_dice_for('M', (uint64_t)number);
    sp_solid solid = block_of(half);
    for (int i = 0; i < 7; i++) {
        const sp_sine_cosine angle = sp_sincos(360.0 / 7 * (i + sp_roll(&dice, 0, 0.7)));
        const double tilt = sp_roll(&dice, 0.3, 1.2) * (i % 2 ? 1 : -1);
        const sp_vec3 way = sp_unit((sp_vec3){angle.cosine, kind == RUBBLE ? tilt : 0, angle.sine});
        const sp_vec3 origin = sp_times(sp_stretch(way, half), sp_roll(&dice, 0.7, 1.05));
        const sp_vec3 normal = {way.x / half.x, way.y / half.y, way.z / half.z};
        const sp_blade blade = sp_blade_through(origin, normal, 2 * half.z, 0.08, &dice);
        sp_solid halves[2] = {0};
        sp_solid_cut(&solid, fabric.shells.items, &blade, halves);
        sp_solid_release(&solid);
        sp_solid_release(&halves[1]);
        solid = halves[0];
    }
    sp_shard *master = sp_shard_create(&solid, &fabric, dice.key);
    sp_solid_release(&solid);

    master->part.name = kind == WALL ? "wall" : "debris";
    return master;
}

void sp_masters_release(sp_masters *masters) {
    for (int i = 0; i < SP_MASTERS; i++)
        sp_dispose(&masters->shards[i], sp_shard_destroy);
}

// Half is rubble, and all of a blast's.
static form form_of(const sp_charge *charge, uint32_t number) {
    static const form in_turn[] = {RUBBLE, SPLINTER, RUBBLE, PLATE};
    return number >= charge->debris     ? WALL
           : charge->manner == SP_BLAST ? RUBBLE
                                        : in_turn[number % SP_COUNT_OF(in_turn)];
}

// An implosion throws each stage from the walls of a higher storey than the last.
static void aim(sp_rubble *piece, const sp_charge *charge, uint32_t number, sp_dice *dice) {
    const uint32_t stages = (charge->debris + STAGE - 1) / STAGE;
    const uint32_t stage = number / STAGE;
    const sp_vec3 half = sp_times(sp_level(charge->size), 0.5);
    const sp_vec3 spot = sp_roll_vector(dice);
    piece->aimed = true;
    piece->aim = sp_times(sp_stretch(spot, half), sqrt(SCATTER));
    piece->home = sp_times(sp_stretch(spot, half), 0.8);
    piece->home.y =
        charge->size.y * (piece->kind == SP_WALL ? (spot.y + 1) / 2 : (stage + 0.5) / stages);
}

// The paper's Eqs. 3 and 4 size a cylinder from the bounds. A lattice or a crane has too little in
// its bounds to yield that.
static double master_size(const sp_rubbles *fragments, const sp_charge *charge) {
    double volume = 0;
    double area = 0;
    sp_each(fragment, fragments) {
        volume += fragment->shard->volume;
        area += fragment->shard->area;
    }
    const double radius = (charge->size.x + charge->size.z) / 16;
    const double size = MIN(radius, sqrt(radius * sp_charge_height(charge) / 18));
    const double most = fmax(0.15 * sp_side_of_cube(MAX(volume, 0)), 0.015 * sqrt(area));
    return MAX(MIN(size, most), 1e-3 * charge->size.y);
}

void sp_debris_add(sp_rubbles *all, sp_masters *masters, const sp_charge *charge, sp_vec3 dust) {
    const uint32_t fragments = all->count;
    const uint32_t count = charge->debris + sp_wall_count(charge);
    const double size = master_size(all, charge);
    for (uint32_t i = 0; i < count; i++) {
        sp_dice dice = sp_dice_for(charge->key, (uint64_t)i << 8 | 'd');
        const form kind = form_of(charge, i);
        const int number = (int)kind * VARIANTS + (int)sp_roll(&dice, 0, VARIANTS);
        const sp_rubble *source = &all->items[(uint32_t)sp_roll(&dice, 0, fragments)];
        if (!masters->shards[number])
            masters->shards[number] = make_master(number);
        sp_rubble piece = {.shard = masters->shards[number],
                           .kind = kind == WALL ? SP_WALL : SP_DEBRIS,
                           .key = dice.key,
                           .home = source->home,
                           .paint[3] = 1};
        piece.scale = size * (kind == WALL ? sp_roll(&dice, 1.2, 2) : sp_roll(&dice, 0.2, 0.8));
        const sp_vec3 own = kind == SPLINTER ? glass : kind == PLATE ? steel : source->shard->color;
        sp_vec3_store_floats(piece.paint, sp_vec3_mix(own, dust, kind == WALL ? 0.6 : 0.3));
        if (charge->manner == SP_IMPLOSION)
            aim(&piece, charge, i, &dice);
        *sp_push(all) = piece;
    }
}

#include "effects/demolition/debris.h"

// Debris lands on SCATTER times the building's area, and is released BATCH pieces at a time.
#define SCATTER 1.7
enum { BATCH = 10 };

typedef enum debris_form { RUBBLE, SPLINTER, PLATE, WALL, FORM_COUNT } debris_form;

enum { VARIANTS = SP_DEBRIS_SHAPES / FORM_COUNT };

// The half sides of the block that each form is chipped from.
static const sp_vec3 blocks[FORM_COUNT] = {
    {1, 0.6, 0.8}, {1.5, 0.05, 0.12}, {1, 0.025, 0.7}, {1, 0.07, 0.7}};

static const sp_vec3 glass = {0.36, 0.5, 0.56};
static const sp_vec3 steel = {0.3, 0.31, 0.33};

static sp_solid block_of(sp_vec3 half) {
    static const sp_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const int signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    sp_solid block = {0};
    for (int face = 0; face < 6; face++) {
        const sp_vec3 u = axes[(face + face / 3) % 3];
        const sp_vec3 v = axes[(face + 1 - face / 3) % 3];
        sp_vec3 corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = sp_stretch(
                sp_add(sp_cross(u, v), sp_add(sp_times(u, signs[i][0]), sp_times(v, signs[i][1]))),
                half);
        sp_solid_add_facet(&block, corners, (sp_facet){0, 4, 0, SP_CUT_FACE});
    }
    return block;
}

// The paper subtracts seven shapes from a block, and roughens the rest. Seven noisy cuts do both.
static sp_piece_shape *make_prototype(int number) {
    static const sp_vertex vertex = {.color = {170, 165, 155, 255}};
    static const sp_mesh mesh = {.vertices = &vertex};
    static const sp_posed_part part = {.opacity = 1};
    static const uint32_t indices[3] = {0};
    const sp_source_model model = {{&(sp_source_triangle){&part, &mesh, indices}, 1, 1},
                                   {&(sp_shell){.closed = true}, 1, 1}};
    const debris_form kind = number / VARIANTS;
    const sp_vec3 half = blocks[kind];
    sp_random_stream rng = sp_random_for('M', (uint64_t)number);
    sp_solid solid = block_of(half);
    for (int i = 0; i < 7; i++) {
        const sp_sine_cosine angle = sp_sincos(360.0 / 7 * (i + sp_uniform(&rng, 0, 0.7)));
        const double tilt = sp_uniform(&rng, 0.3, 1.2) * (i % 2 ? 1 : -1);
        const sp_vec3 direction =
            sp_normalize((sp_vec3){angle.cosine, kind == RUBBLE ? tilt : 0, angle.sine});
        const sp_vec3 origin = sp_times(sp_stretch(direction, half), sp_uniform(&rng, 0.7, 1.05));
        const sp_vec3 normal = {direction.x / half.x, direction.y / half.y, direction.z / half.z};
        const sp_cutter cutter = sp_cutter_through(origin, normal, 2 * half.z, 0.08, &rng);
        sp_solid halves[2] = {0};
        sp_solid_cut(&solid, model.shells.items, &cutter, halves);
        sp_solid_release(&solid);
        sp_solid_release(&halves[1]);
        solid = halves[0];
    }
    sp_piece_shape *prototype = sp_piece_shape_create(&solid, &model, rng.key);
    sp_solid_release(&solid);
    prototype->part.name = kind == WALL ? "wall" : "debris";
    return prototype;
}

void sp_debris_shapes_release(sp_debris_shapes *prototypes) {
    for (int i = 0; i < SP_DEBRIS_SHAPES; i++)
        sp_dispose(&prototypes->shapes[i], sp_piece_shape_destroy);
}

// Half of the debris is rubble, and all of a blast's debris.
static debris_form form_of(const sp_demolition_spec *spec, uint32_t number) {
    static const debris_form in_turn[] = {RUBBLE, SPLINTER, RUBBLE, PLATE};
    return number >= spec->debris   ? WALL
           : spec->mode == SP_BLAST ? RUBBLE
                                    : in_turn[number % SP_COUNT_OF(in_turn)];
}

// An implosion throws each batch from the walls of a higher storey than the last.
static void set_target(sp_rubble_piece *piece, const sp_demolition_spec *spec, uint32_t number,
                       sp_random_stream *rng) {
    const uint32_t batches = (spec->debris + BATCH - 1) / BATCH;
    const uint32_t batch = number / BATCH;
    const sp_vec3 half = sp_times(sp_horizontal(spec->size), 0.5);
    const sp_vec3 spot = sp_uniform_vector(rng);
    piece->has_target = true;
    piece->target = sp_times(sp_stretch(spot, half), sqrt(SCATTER));
    piece->home = sp_times(sp_stretch(spot, half), 0.8);
    piece->home.y =
        spec->size.y * (piece->kind == SP_WALL ? (spot.y + 1) / 2 : (batch + 0.5) / batches);
}

// The paper's Eqs. 3 and 4 size a cylinder from the bounds. A lattice or a crane has too little
// material within its bounds for that size, so the size is capped.
static double debris_size(const sp_rubble_pieces *fragments, const sp_demolition_spec *spec) {
    double volume = 0;
    double area = 0;
    sp_each(fragment, fragments) {
        volume += fragment->shape->volume;
        area += fragment->shape->area;
    }
    const double radius = (spec->size.x + spec->size.z) / 16;
    const double size = MIN(radius, sqrt(radius * sp_structure_height(spec) / 18));
    const double most = fmax(0.15 * sp_cube_root(MAX(volume, 0)), 0.015 * sqrt(area));
    return MAX(MIN(size, most), 1e-3 * spec->size.y);
}

void sp_debris_add(sp_rubble_pieces *all, sp_debris_shapes *prototypes,
                   const sp_demolition_spec *spec, sp_vec3 dust) {
    const uint32_t fragments = all->count;
    const uint32_t count = spec->debris + sp_wall_count(spec);
    const double size = debris_size(all, spec);
    for (uint32_t i = 0; i < count; i++) {
        sp_random_stream rng = sp_random_for(spec->key, (uint64_t)i << 8 | 'd');
        const debris_form kind = form_of(spec, i);
        const int number = (int)kind * VARIANTS + (int)sp_uniform(&rng, 0, VARIANTS);
        const sp_rubble_piece *source = &all->items[(uint32_t)sp_uniform(&rng, 0, fragments)];
        if (!prototypes->shapes[number])
            prototypes->shapes[number] = make_prototype(number);
        sp_rubble_piece piece = {.shape = prototypes->shapes[number],
                                 .kind = kind == WALL ? SP_WALL : SP_DEBRIS,
                                 .key = rng.key,
                                 .home = source->home,
                                 .paint[3] = 1};
        piece.scale = size * (kind == WALL ? sp_uniform(&rng, 1.2, 2) : sp_uniform(&rng, 0.2, 0.8));
        const sp_vec3 color = kind == SPLINTER ? glass
                              : kind == PLATE  ? steel
                                               : source->shape->color;
        sp_vec3_store_floats(piece.paint, sp_vec3_mix(color, dust, kind == WALL ? 0.6 : 0.3));
        if (spec->mode == SP_IMPLOSION)
            set_target(&piece, spec, i, &rng);
        *sp_push(all) = piece;
    }
}

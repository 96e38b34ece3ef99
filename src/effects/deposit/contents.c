#include "effects/deposit/contents.h"

#include "base/random.h"

enum { CELLS = 20, SIDE = CELLS + 1 };

#define THINNEST 5e-4 // metres
#define INSET 2e-3    // from the walls, so as not to flicker against a model of them
#define TILT_STEPS 128.0

// In the container's own frame: x and z across its floor, from the middle, and y up its axis.
typedef struct body {
    const char *name;
    bool round;
    double half[2], depth, level;
    double tilt[2]; // the rise of a level surface for each metre along x and z
    double crown;   // of a load of earth, over its edges
    const sp_stuff *stuff;
} body;

// From a square of -1 to 1 onto the floor.
static sp_vec3 spot_of(const body *shape, double u, double v) {
    const double rounding = shape->round ? 0.5 : 0;
    return (sp_vec3){shape->half[0] * u * sqrt(1 - rounding * v * v), 0,
                     shape->half[1] * v * sqrt(1 - rounding * u * u)};
}

// Earth stands in a mound with the volume of the level layer.
static double height_of(const body *shape, sp_vec3 spot) {
    const double u = spot.x / shape->half[0];
    const double v = spot.z / shape->half[1];
    const double mound = shape->round ? 0.5 - u * u - v * v : (1 - u * u) * (1 - v * v) - 4.0 / 9;
    const double lumps =
        sp_lumps(1.3 * spot.x, 1.3 * spot.z) + sp_lumps(3 * spot.x, 3 * spot.z) / 2;
    const double lean = shape->tilt[0] * spot.x + shape->tilt[1] * spot.z;
    const double room = fmin(shape->level, shape->depth - shape->level + shape->crown / 2);
    return fmax(shape->level + CLAMP(lean, -shape->level, room) +
                    shape->crown * (mound + 0.1 * lumps),
                THINNEST);
}

static double unit_of(int index) {
    return 2.0 * index / CELLS - 1;
}

static void add_top(sp_form *form, const body *shape) {
    const double step = fmin(shape->half[0], shape->half[1]) / CELLS;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            sp_vec3 spot = spot_of(shape, unit_of(column), unit_of(row));
            spot.y = height_of(shape, spot);
            const sp_vec3 normal = {spot.y - height_of(shape, sp_add(spot, (sp_vec3){step, 0, 0})),
                                    step,
                                    spot.y - height_of(shape, sp_add(spot, (sp_vec3){0, 0, step}))};
            sp_form_add_vertex(form, spot, normal, shape->stuff->color, shape->stuff->finish);
            const uint32_t here = (uint32_t)(row * SIDE + column);
            if (row > 0 && column > 0)
                sp_form_add_quad(form, here - SIDE - 1, here - 1, here, here - SIDE);
        }
}

// The side that faces (x, z), one of which is 0.
static void add_side(sp_form *form, const body *shape, int x, int z) {
    for (int i = 0; i < SIDE; i++) {
        sp_vec3 spot = spot_of(shape, x + z * unit_of(i), z - x * unit_of(i));
        const sp_vec3 normal = shape->round ? spot : (sp_vec3){x, 0, z};
        const uint32_t here = form->vertices.count;
        sp_form_add_vertex(form, spot, normal, shape->stuff->color, shape->stuff->finish);
        spot.y = height_of(shape, spot);
        sp_form_add_vertex(form, spot, normal, shape->stuff->color, shape->stuff->finish);
        if (i > 0)
            sp_form_add_quad(form, here - 2, here, here + 1, here - 1);
    }
}

static void build(sp_form *form, const body *shape) {
    add_top(form, shape);
    for (int sign = -1; sign <= 1; sign += 2) {
        add_side(form, shape, sign, 0);
        add_side(form, shape, 0, sign);
    }
    sp_form_finish(form, shape->name, shape->stuff->finish);
}

// As a float, so that a container that only turns keeps its mesh.
static double size_of(sp_vec3 axis) {
    return (float)sp_length(axis);
}

// Earth slides only once it is steeper than it can stand, and then only in part.
static double tilt_along(sp_vec3 axis, sp_vec3 up, const sp_stuff *stuff) {
    const double rise = -axis.y / fmax(up.y, 0.25);
    const double held = sp_is_loose(stuff->finish) ? stuff->slope / 2 : 0;
    const double slide = rise - CLAMP(rise, -held, held);
    return round((held > 0 ? slide / 3 : slide) * TILT_STEPS) / TILT_STEPS + 0;
}

static body body_of(const sp_hold *hold, const sp_mat3 *axes, double share, const sp_stuff *stuff) {
    const bool round = hold->vessel->obstacle.domain.kind == SP_CYLINDER;
    body shape = {.name = hold->vessel->unlisted ? "load" : hold->vessel->name,
                  .round = round,
                  .depth = size_of(hold->axes.z),
                  .stuff = stuff};
    for (int i = 0; i < 2; i++) {
        const double half = size_of(i == 0 ? hold->axes.y : hold->axes.x) / (round ? 1 : 2);
        shape.half[i] = fmax(half - INSET, half / 2);
        shape.tilt[i] = tilt_along(i == 0 ? axes->x : axes->z, axes->y, stuff);
    }
    shape.level = share * shape.depth;
    if (sp_is_loose(stuff->finish))
        shape.crown = fmin(2 * shape.level, stuff->slope * fmin(shape.half[0], shape.half[1]));
    return shape;
}

static uint64_t digest_of(const body *shape) {
    const double numbers[] = {shape->half[0], shape->half[1], shape->depth,
                              shape->level,   shape->tilt[0], shape->tilt[1]};
    uint64_t digest = sp_hash_look(sp_hash_text(shape->round, shape->name), shape->stuff);
    for (size_t i = 0; i < SP_COUNT_OF(numbers); i++)
        digest = sp_hash_number(digest, numbers[i]);
    return digest;
}

void sp_draw_contents(sp_forms *forms, const sp_hold *hold, double share, const sp_stuff *stuff,
                      sp_instances *instances) {
    const sp_mat3 axes = {sp_normalize(hold->axes.y), sp_normalize(hold->axes.z),
                          sp_normalize(hold->axes.x)};
    const body shape = body_of(hold, &axes, share, stuff);
    if (!hold->pose.placed || hold->pose.hidden || shape.level < THINNEST ||
        fmin(shape.half[0], shape.half[1]) < THINNEST)
        return;
    sp_form *form = sp_forms_get(forms, digest_of(&shape));
    if (form->part.mesh_count == 0)
        build(form, &shape);
    sp_instance *instance = sp_push(instances);
    *instance =
        (sp_instance){.part = &form->part, .opacity = 1, .object = hold->object, .magnifier = -1};
    sp_vec3_store(instance->position, sp_hold_centre(hold, 0));
    sp_vec3_store_floats(instance->axes[0], axes.x);
    sp_vec3_store_floats(instance->axes[1], axes.y);
    sp_vec3_store_floats(instance->axes[2], axes.z);
}

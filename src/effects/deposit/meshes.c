#include "effects/deposit/meshes.h"

#include "base/map.h"
#include "base/random.h"

struct sp_cached_mesh {
    sp_part part;
    sp_mesh mesh;
    SP_ARRAY(sp_vertex) vertices;
    SP_ARRAY(uint32_t) indices;
    bool wanted;
};

static void free_cached_mesh(sp_cached_mesh *cached) {
    sp_release(&cached->vertices);
    sp_release(&cached->indices);
    free(cached);
}

void sp_mesh_cache_release(sp_mesh_cache *cache) {
    for (ptrdiff_t i = 0; i < hmlen(cache->by_digest); i++)
        free_cached_mesh(cache->by_digest[i].value);
    hmfree(cache->by_digest);
    while (cache->unused.count > 0)
        free_cached_mesh(cache->unused.items[--cache->unused.count]);
    sp_release(&cache->unused);
}

// The entry with this digest. A new entry's part has no meshes until finish_mesh.
static sp_cached_mesh *get_mesh(sp_mesh_cache *cache, uint64_t digest) {
    digest |= 1;
    sp_cached_mesh *cached = hmget(cache->by_digest, digest);
    if (!cached) {
        cached = cache->unused.count > 0 ? cache->unused.items[--cache->unused.count]
                                         : sp_new_zeroed(sp_cached_mesh, 1);
        cached->mesh.digest = digest;
        hmput(cache->by_digest, digest, cached);
    }
    cached->wanted = true;
    return cached;
}

void sp_mesh_cache_sweep(sp_mesh_cache *cache) {
    for (ptrdiff_t i = hmlen(cache->by_digest); i-- > 0;) {
        sp_cached_mesh *cached = cache->by_digest[i].value;
        if (cached->wanted) {
            cached->wanted = false;
            continue;
        }
        (void)hmdel(cache->by_digest, cached->mesh.digest);
        *cached = (sp_cached_mesh){.vertices = cached->vertices, .indices = cached->indices};
        cached->vertices.count = cached->indices.count = 0;
        *sp_push(&cache->unused) = cached;
    }
}

static void add_vertex(sp_cached_mesh *cached, sp_vec3 position, sp_vec3 normal,
                       const float color[3], sp_finish finish) {
    sp_vertex *vertex = sp_push(&cached->vertices);
    *vertex = (sp_vertex){.color[3] = 255, .roughness = sp_is_loose(finish) ? 245 : 90};
    sp_vec3_store_floats(vertex->position, position);
    sp_vec3_store_floats(vertex->normal, sp_normalize(normal));
    for (int i = 0; i < 3; i++)
        vertex->color[i] = (uint8_t)lroundf(255 * CLAMP(color[i], 0, 1));
}

// The corners go anticlockwise, seen from outside.
static void add_quad(sp_cached_mesh *cached, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[] = {a, b, c, a, c, d};
    for (size_t i = 0; i < SP_COUNT_OF(corners); i++)
        *sp_push(&cached->indices) = corners[i];
}

static void finish_mesh(sp_cached_mesh *cached, const char *name, sp_finish finish) {
    sp_mesh *mesh = &cached->mesh;
    mesh->vertices = cached->vertices.items;
    mesh->vertex_count = cached->vertices.count;
    mesh->indices = cached->indices.items;
    mesh->index_count = cached->indices.count;
    mesh->finish = finish;
    sp_part *part = &cached->part;
    *part = (sp_part){.name = name, .parent = -1, .meshes = mesh, .mesh_count = 1};
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const float *position = mesh->vertices[mesh->indices[i]].position;
        for (int axis = 0; axis < 3; axis++) {
            part->low[axis] = i == 0 ? position[axis] : MIN(part->low[axis], position[axis]);
            part->high[axis] = i == 0 ? position[axis] : MAX(part->high[axis], position[axis]);
        }
    }
}

static uint64_t hash_material(uint64_t hash, const sp_deposit_material *material) {
    for (int i = 0; i < 3; i++)
        hash = sp_hash_number(hash, material->color[i]);
    return sp_hash_number(sp_hash_word(hash, material->finish), material->slope);
}

static double lattice_noise(double column, double row) {
    return (double)(sp_hash_number(sp_hash_number(0, column + 0), row + 0) >> 40) / (1 << 23) - 1;
}

// Smooth noise from -1 to 1, with features about a unit across.
static double value_noise(double x, double z) {
    const double column = floor(x);
    const double row = floor(z);
    const double across = sp_ease(x - column);
    return sp_mix(
        sp_mix(lattice_noise(column, row), lattice_noise(column + 1, row), across),
        sp_mix(lattice_noise(column, row + 1), lattice_noise(column + 1, row + 1), across),
        sp_ease(z - row));
}

// The contents of a container.

enum { TOP_CELLS = 20, TOP_SIDE = TOP_CELLS + 1 };

#define THINNEST 5e-4 // metres
#define INSET 2e-3 // from the walls, so that the contents do not z-fight with a model of the walls
#define TILT_STEPS 128.0
#define FREEBOARD                                                                                  \
    0.6 // how far the edge of a heaped load can rise over the rim, as a share of the depth

// The contents in the container's frame: x and z across the floor from its middle, and y up.
typedef struct contents_shape {
    const char *name;
    bool round;
    double half[2], depth, level;
    double tilt[2]; // the rise of a level surface for each metre along x and z
    double crown;   // the height of a load of earth over its edges
    const sp_deposit_material *material;
} contents_shape;

// Maps a square of -1 to 1 onto the floor.
static sp_vec3 spot_of(const contents_shape *shape, double u, double v) {
    const double rounding = shape->round ? 0.5 : 0;
    return (sp_vec3){shape->half[0] * u * sqrt(1 - rounding * v * v), 0,
                     shape->half[1] * v * sqrt(1 - rounding * u * u)};
}

// Earth stands in a mound with the volume of the level layer.
static double height_of(const contents_shape *shape, sp_vec3 spot) {
    const double u = spot.x / shape->half[0];
    const double v = spot.z / shape->half[1];
    const double mound = shape->round ? 0.5 - u * u - v * v : (1 - u * u) * (1 - v * v) - 4.0 / 9;
    const double noise =
        value_noise(1.3 * spot.x, 1.3 * spot.z) + value_noise(3 * spot.x, 3 * spot.z) / 2;
    const double lean = shape->tilt[0] * spot.x + shape->tilt[1] * spot.z;
    const double room = CLAMP(shape->depth - shape->level + shape->crown / 2, 0, shape->level);
    return fmax(shape->level + CLAMP(lean, -shape->level, room) +
                    shape->crown * (mound + 0.1 * noise),
                THINNEST);
}

static double unit_of(int index) {
    return 2.0 * index / TOP_CELLS - 1;
}

static void add_top(sp_cached_mesh *cached, const contents_shape *shape) {
    const double step = fmin(shape->half[0], shape->half[1]) / TOP_CELLS;
    for (int row = 0; row < TOP_SIDE; row++)
        for (int column = 0; column < TOP_SIDE; column++) {
            sp_vec3 spot = spot_of(shape, unit_of(column), unit_of(row));
            spot.y = height_of(shape, spot);
            const sp_vec3 normal = {spot.y - height_of(shape, sp_add(spot, (sp_vec3){step, 0, 0})),
                                    step,
                                    spot.y - height_of(shape, sp_add(spot, (sp_vec3){0, 0, step}))};
            add_vertex(cached, spot, normal, shape->material->color, shape->material->finish);
            const uint32_t here = (uint32_t)(row * TOP_SIDE + column);
            if (row > 0 && column > 0)
                add_quad(cached, here - TOP_SIDE - 1, here - 1, here, here - TOP_SIDE);
        }
}

// Adds the side that faces (x, z). Either x or z is 0.
static void add_side(sp_cached_mesh *cached, const contents_shape *shape, int x, int z) {
    for (int i = 0; i < TOP_SIDE; i++) {
        sp_vec3 spot = spot_of(shape, x + z * unit_of(i), z - x * unit_of(i));
        const sp_vec3 normal = shape->round ? spot : (sp_vec3){x, 0, z};
        const uint32_t here = cached->vertices.count;
        add_vertex(cached, spot, normal, shape->material->color, shape->material->finish);
        spot.y = height_of(shape, spot);
        add_vertex(cached, spot, normal, shape->material->color, shape->material->finish);
        if (i > 0)
            add_quad(cached, here - 2, here, here + 1, here - 1);
    }
}

// The length is rounded to a float, so that a container that only turns keeps its mesh.
static double size_of(sp_vec3 axis) {
    return (float)sp_length(axis);
}

// Earth slides only once it is steeper than it can stand, and then only in part.
static double tilt_along(sp_vec3 axis, sp_vec3 up, const sp_deposit_material *material) {
    const double rise = -axis.y / fmax(up.y, 0.25);
    const double held = sp_is_loose(material->finish) ? material->slope / 2 : 0;
    const double slide = rise - CLAMP(rise, -held, held);
    return round((held > 0 ? slide / 3 : slide) * TILT_STEPS) / TILT_STEPS + 0;
}

static contents_shape shape_of(const sp_posed_container *posed, const sp_mat3 *axes, double share,
                               const sp_deposit_material *material) {
    const bool round = posed->container->obstacle.domain.kind == SP_CYLINDER;
    contents_shape shape = {.name = posed->container->unlisted ? "load" : posed->container->name,
                            .round = round,
                            .depth = size_of(posed->axes.z),
                            .material = material};
    for (int i = 0; i < 2; i++) {
        const double half = size_of(i == 0 ? posed->axes.y : posed->axes.x) / (round ? 1 : 2);
        shape.half[i] = fmax(half - INSET, half / 2);
        shape.tilt[i] = tilt_along(i == 0 ? axes->x : axes->z, axes->y, material);
    }
    shape.level = fmin(share, 1) * shape.depth;
    if (sp_is_loose(material->finish))
        shape.crown = fmin(2 * shape.level, material->slope * fmin(shape.half[0], shape.half[1]));
    if (share > 1) { // the heap grows ever more slowly, so that any volume looks like a load
        const double excess = 1 - 1 / share;
        shape.level += excess * (FREEBOARD * shape.depth + shape.crown * 2 / 3);
        shape.crown *= 1 + excess / 2;
    }
    return shape;
}

static uint64_t digest_of(const contents_shape *shape) {
    const double numbers[] = {shape->half[0], shape->half[1], shape->depth,
                              shape->level,   shape->tilt[0], shape->tilt[1]};
    uint64_t digest = hash_material(sp_hash_text(shape->round, shape->name), shape->material);
    for (size_t i = 0; i < SP_COUNT_OF(numbers); i++)
        digest = sp_hash_number(digest, numbers[i]);
    return digest;
}

void sp_draw_contents(sp_mesh_cache *cache, const sp_posed_container *posed, double share,
                      const sp_deposit_material *material, sp_instances *instances) {
    const sp_mat3 axes = {sp_normalize(posed->axes.y), sp_normalize(posed->axes.z),
                          sp_normalize(posed->axes.x)};
    const contents_shape shape = shape_of(posed, &axes, share, material);
    if (!posed->pose.placed || posed->pose.hidden || shape.level < THINNEST ||
        fmin(shape.half[0], shape.half[1]) < THINNEST)
        return;
    sp_cached_mesh *cached = get_mesh(cache, digest_of(&shape));
    if (cached->part.mesh_count == 0) {
        add_top(cached, &shape);
        for (int sign = -1; sign <= 1; sign += 2) {
            add_side(cached, &shape, sign, 0);
            add_side(cached, &shape, 0, sign);
        }
        finish_mesh(cached, shape.name, shape.material->finish);
    }
    *sp_push(instances) =
        sp_instance_of(&cached->part, posed->object, sp_container_centre(posed, 0), axes);
}

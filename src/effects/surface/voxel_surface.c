// Sorts particles into sparse blocks, then voxelizes, fills and meshes the blocks. Each step runs
// on all blocks in parallel, and skips a block whose inputs have the same digest as last time. A
// change thus spreads only as far as it alters something.
#include "effects/surface/voxel_surface.h"

#include "base/map.h"
#include "base/random.h"
#include "effects/surface/voxels.h"

#include <stdatomic.h>

enum { BLOCK_STEPS = SP_BLOCK_SIDE * SP_VOXEL_STEPS, MAX_RADIUS = 6 * SP_VOXEL_STEPS };
enum { BLOCK_WORK = 1000 };

// The limit of a particle's distance from the anchor. Beyond it a double cannot count single steps.
#define MAX_STEPS 0x1p52

// How many blocks in a row share an origin. Every vertex is still exactly a float.
enum { SHARING_BLOCKS = 256 };

struct sp_mesh_workers {
    sp_jobs *jobs;
    sp_voxel_scratch *scratch; // one for each thread
};

typedef struct block_key {
    int64_t place[3];
} block_key;

typedef struct block_entry {
    block_key key;
    sp_voxel_block *value;
} block_entry;

struct sp_voxel_surface {
    block_entry *blocks;                    // a hash map
    SP_ARRAY(sp_voxel_block *) used_blocks; // by the current build, in order of first use
    sp_voxel_block *recent[8]; // a cache of used blocks, by which of their coordinates are odd
    uint64_t build;            // counts the builds
    sp_voxel_settings settings;
    const sp_mesh_workers *workers;
    atomic_int_least64_t occupied, meshed, work_left, triangles_left;
};

sp_mesh_workers *sp_mesh_workers_create(sp_jobs *jobs) {
    sp_mesh_workers *workers = sp_new(sp_mesh_workers, 1);
    *workers = (sp_mesh_workers){jobs, sp_new_zeroed(sp_voxel_scratch, sp_jobs_threads(jobs))};
    return workers;
}

void sp_mesh_workers_destroy(sp_mesh_workers *workers) {
    for (int i = 0; i < sp_jobs_threads(workers->jobs); i++) {
        free(workers->scratch[i].filler);
        free(workers->scratch[i].mesher);
    }
    free(workers->scratch);
    free(workers);
}

sp_voxel_surface *sp_voxel_surface_create(void) {
    return sp_new_zeroed(sp_voxel_surface, 1);
}

// Frees the blocks that the current build has not used.
static void free_unused_blocks(sp_voxel_surface *surface) {
    for (ptrdiff_t i = hmlen(surface->blocks) - 1; i >= 0; i--) {
        const block_entry entry = surface->blocks[i];
        if (entry.value->used == surface->build)
            continue;
        sp_release(&entry.value->splats);
        sp_release(&entry.value->vertices);
        sp_release(&entry.value->indices);
        free(entry.value);
        (void)hmdel(surface->blocks, entry.key);
    }
}

void sp_voxel_surface_destroy(sp_voxel_surface *surface) {
    surface->build++;
    free_unused_blocks(surface);
    hmfree(surface->blocks);
    sp_release(&surface->used_blocks);
    free(surface);
}

// Makes the block at `key` part of the current build, and creates the block if need be.
static sp_voxel_block *use_block(sp_voxel_surface *surface, block_key key) {
    const int64_t *place = key.place;
    sp_voxel_block **recent =
        &surface->recent[(place[0] & 1) + 2 * (place[1] & 1) + 4 * (place[2] & 1)];
    if (*recent && memcmp((*recent)->place, place, sizeof key) == 0)
        return *recent;
    sp_voxel_block *block = hmget(surface->blocks, key);
    if (!block) {
        block = sp_new_zeroed(sp_voxel_block, 1);
        memcpy(block->place, place, sizeof block->place);
        hmput(surface->blocks, key, block);
    }
    if (block->used != surface->build) {
        block->used = surface->build;
        block->splats.count = 0;
        *sp_push(&surface->used_blocks) = block;
    }
    return *recent = block;
}

static uint8_t to_byte(float share, uint8_t least) {
    const float byte = share * UINT8_MAX + 0.5F;
    return byte >= UINT8_MAX ? UINT8_MAX : byte > (float)least ? (uint8_t)byte : least;
}

static void add_splats(sp_voxel_surface *surface, const int64_t centre[3], sp_voxel_splat splat) {
    int64_t first[3];
    int64_t last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = sp_first_voxel(centre[axis], splat.radius) >> 4;
        last[axis] = sp_last_voxel(centre[axis], splat.radius) >> 4;
    }
    int64_t place[3];
    for (place[2] = first[2]; place[2] <= last[2]; place[2]++)
        for (place[1] = first[1]; place[1] <= last[1]; place[1]++)
            for (place[0] = first[0]; place[0] <= last[0]; place[0]++) {
                for (int axis = 0; axis < 3; axis++)
                    splat.centre[axis] = (int16_t)(centre[axis] - place[axis] * BLOCK_STEPS);
                sp_voxel_block *block =
                    use_block(surface, (block_key){{place[0], place[1], place[2]}});
                *sp_push(&block->splats) = splat;
            }
}

static bool sort_batch(sp_voxel_surface *surface, const sp_batch *batch, sp_surface_cost *budget) {
    const sp_voxel_settings *settings = &surface->settings;
    const double scale = SP_VOXEL_STEPS / (double)settings->voxel;
    for (const sp_particle *particle = batch->particles; particle < batch->particles + batch->count;
         particle++) {
        int64_t centre[3];
        for (int axis = 0; axis < 3; axis++) {
            const double steps =
                (batch->origin[axis] - settings->anchor[axis] + particle->position[axis]) * scale;
            if (!(fabs(steps) < MAX_STEPS))
                return false;
            centre[axis] = (int64_t)steps - (steps < 0);
        }
        const double steps = particle->size / 2 * scale;
        const int radius = steps > SP_VOXEL_STEPS ? (int)MIN(steps, MAX_RADIUS) : SP_VOXEL_STEPS;
        const int64_t across = (2 * radius - 1) / SP_VOXEL_STEPS + 1;
        const int64_t blocks = surface->used_blocks.count;
        sp_voxel_splat splat = {.radius = (int16_t)radius};
        for (int channel = 0; channel < 4; channel++) // an alpha of 0 would mean an empty cell
            splat.color[channel] = to_byte(particle->color[channel], channel == 3);
        add_splats(surface, centre, splat);
        budget->work -=
            across * across * across + (surface->used_blocks.count - blocks) * BLOCK_WORK;
        if (budget->work < 0 || surface->used_blocks.count > budget->blocks)
            return false;
    }
    return true;
}

// Starts a build, in which each particle leaves a splat in the blocks that it touches. Takes the
// blocks and the work from `budget`, and returns false as soon as the budget runs out.
static bool sort_particles(sp_voxel_surface *surface, const sp_fluid *fluid,
                           sp_surface_cost *budget) {
    surface->build++;
    surface->used_blocks.count = 0;
    memset(surface->recent, 0, sizeof surface->recent);
    for (size_t i = 0; i < fluid->batch_count; i++)
        if (!sort_batch(surface, &fluid->batches[i], budget))
            return false;
    budget->blocks -= surface->used_blocks.count;
    return true;
}

static block_key adjacent_key(const sp_voxel_block *block, int which) {
    block_key key;
    for (int axis = 0; axis < 3; axis++)
        key.place[axis] = block->place[axis] + sp_adjacent_offset(which, axis);
    return key;
}

// Sets `block->adjacent`, once in a build. Any thread may call this function.
static void find_adjacent(const sp_voxel_surface *surface, sp_voxel_block *block) {
    block_entry *blocks = surface->blocks; // stb_ds's look-up assigns to the map's pointer
    for (int which = 0; which < SP_ADJACENT; which++) {
        ptrdiff_t index = 0;
        const sp_voxel_block *found = hmget_ts(blocks, adjacent_key(block, which), index);
        block->adjacent[which] =
            found && found->used == surface->build && found->splats.count > 0 ? found : NULL;
    }
}

// Stores the digest of a step's inputs, and returns whether the digest has changed.
static bool update_digest(uint64_t *known, uint64_t digest) {
    const bool changed = *known != (digest | 1);
    *known = digest | 1;
    return changed;
}

static void voxelize_block(void *context, size_t index, int worker) {
    (void)worker;
    sp_voxel_surface *surface = context;
    sp_voxel_block *block = surface->used_blocks.items[index];
    const size_t bytes = block->splats.count * sizeof(sp_voxel_splat);
    if (update_digest(&block->occupied_from, sp_hash_bytes(1, block->splats.items, bytes))) {
        sp_voxelize(block);
        block->occupied_digest = sp_hash_bytes(1, block->occupied, sizeof block->occupied);
        block->color_digest = sp_hash_bytes(1, block->colors, sizeof block->colors);
    }
    surface->occupied += block->occupied_count;
}

// A voxel's search grows with the cube of the gap.
static int64_t fill_work(const sp_voxel_surface *surface, int64_t voxels) {
    return voxels * surface->settings.gap * surface->settings.gap * surface->settings.gap;
}

static void fill_block(void *context, size_t index, int worker) {
    sp_voxel_surface *surface = context;
    const sp_voxel_settings *settings = &surface->settings;
    sp_voxel_block *block = surface->used_blocks.items[index];
    if (surface->work_left < 0)
        return;
    find_adjacent(surface, block);
    const sp_voxel_block **adjacent = block->adjacent;
    uint64_t digest = sp_hash_word(sp_hash_word(0, settings->neighbourhood), settings->gap);
    for (int which = 0; which < SP_ADJACENT; which++)
        digest = sp_hash_word(digest, adjacent[which] ? adjacent[which]->occupied_digest : 0);
    if (update_digest(&block->filled_from, digest)) {
        sp_fill_voxels(&surface->workers->scratch[worker], block, adjacent, settings->neighbourhood,
                       settings->gap);
        block->filled_digest = sp_hash_bytes(1, block->filled, sizeof block->filled);
    }
    surface->work_left -= fill_work(surface, block->filled_count);
}

// A block's offset in voxels from the origin that its mesh shares with the blocks around. Meshes
// that share an origin meet to the bit when drawn, and the grain runs on across them.
static int64_t offset_of(const sp_voxel_block *block, int axis) {
    const int64_t half = SHARING_BLOCKS / 2;
    return (((block->place[axis] + half) & (SHARING_BLOCKS - 1)) - half) * SP_BLOCK_SIDE;
}

static void describe_mesh(sp_voxel_block *block, sp_finish finish) {
    sp_mesh *mesh = &block->mesh;
    sp_part *part = &block->part;
    *mesh = (sp_mesh){.vertices = block->vertices.items,
                      .vertex_count = block->vertices.count,
                      .indices = block->indices.items,
                      .index_count = block->indices.count,
                      .digest = mesh->digest,
                      .finish = finish};
    *part = (sp_part){.name = "surface",
                      .parent = -1,
                      .low = {INFINITY, INFINITY, INFINITY},
                      .high = {-INFINITY, -INFINITY, -INFINITY},
                      .meshes = mesh,
                      .mesh_count = 1};
    sp_each(vertex, &block->vertices) {
        mesh->translucent |= vertex->color[3] < UINT8_MAX;
        for (int axis = 0; axis < 3; axis++) {
            vertex->position[axis] += (float)offset_of(block, axis);
            part->low[axis] = MIN(part->low[axis], vertex->position[axis]);
            part->high[axis] = MAX(part->high[axis], vertex->position[axis]);
        }
    }
}

// Keeps only the blocks whose voxels affect the middle block's mesh, and returns their digest.
static uint64_t drop_unseen(sp_adjacent_blocks adjacent, uint64_t digest) {
    for (int which = 0; which < SP_ADJACENT; which++) {
        if (adjacent[which] && !(adjacent[which]->seen_by >> (SP_ADJACENT - 1 - which) & 1))
            adjacent[which] = NULL;
        const sp_voxel_block *seen = adjacent[which];
        digest = sp_hash_word(digest, seen ? seen->filled_digest + seen->color_digest : 0);
    }
    return digest;
}

static void mesh_block(void *context, size_t index, int worker) {
    sp_voxel_surface *surface = context;
    sp_voxel_block *block = surface->used_blocks.items[index];
    if (surface->triangles_left < 0)
        return;
    if (block->splats.count == 0) // the fill step has not seen the block
        find_adjacent(surface, block);
    const sp_voxel_block **adjacent = block->adjacent;
    uint64_t digest =
        sp_hash_word(sp_hash_word(0, surface->settings.spheres), surface->settings.finish);
    for (int axis = 0; axis < 3; axis++)
        digest = sp_hash_word(digest, offset_of(block, axis));
    if (update_digest(&block->mesh.digest, drop_unseen(adjacent, digest))) {
        sp_mesh_voxels(&surface->workers->scratch[worker], block, adjacent,
                       surface->settings.spheres);
        describe_mesh(block, surface->settings.finish);
        surface->meshed++;
    }
    surface->triangles_left -= block->indices.count / 3;
}

static void run(sp_voxel_surface *surface, sp_task *step) {
    sp_jobs_run(surface->workers->jobs, step, surface, surface->used_blocks.count);
}

// The surface may pass through blocks that have no particles.
static void use_reached_blocks(sp_voxel_surface *surface) {
    for (uint32_t i = 0, count = surface->used_blocks.count; i < count; i++) {
        const sp_voxel_block *block = surface->used_blocks.items[i];
        for (uint32_t bits = block->seen_by; bits; bits &= bits - 1)
            if (!block->adjacent[__builtin_ctz(bits)])
                use_block(surface, adjacent_key(block, __builtin_ctz(bits)));
    }
}

// A cached block costs as much as a fresh one, so that the cache never decides the outcome.
static bool run_steps(sp_voxel_surface *surface, sp_surface_cost *left) {
    surface->work_left = left->work;
    surface->triangles_left = left->triangles;
    run(surface, voxelize_block);
    if (fill_work(surface, surface->occupied) > left->work)
        return false;
    run(surface, fill_block);
    if (surface->work_left < 0)
        return false;
    use_reached_blocks(surface);
    run(surface, mesh_block);
    left->work = surface->work_left;
    left->triangles = surface->triangles_left;
    return left->triangles >= 0;
}

bool sp_voxel_surface_build(sp_voxel_surface *surface, const sp_mesh_workers *workers,
                            const sp_fluid *fluid, const sp_voxel_settings *settings,
                            sp_surface_cost *budget) {
    surface->workers = workers;
    surface->settings = *settings;
    surface->occupied = surface->meshed = 0;
    sp_surface_cost left = *budget;
    const bool sorted = sort_particles(surface, fluid, &left);
    const bool built = sorted && run_steps(surface, &left);
    free_unused_blocks(surface);
    if (built)
        *budget = left;
    else if (sorted)
        *budget = (sp_surface_cost){budget->blocks, budget->work / 2, budget->triangles / 2};
    else
        budget->work = MAX(left.work, budget->work / 2);
    return built;
}

void sp_voxel_surface_draw(const sp_voxel_surface *surface, sp_id object, sp_instances *instances) {
    const float voxel = surface->settings.voxel;
    sp_each(used, &surface->used_blocks) {
        const sp_voxel_block *block = *used;
        if (block->indices.count == 0)
            continue;
        sp_instance instance =
            sp_instance_of(&block->part, object, (sp_vec3){0},
                           (sp_mat3){{voxel, 0, 0}, {0, voxel, 0}, {0, 0, voxel}});
        for (int axis = 0; axis < 3; axis++)
            instance.position[axis] =
                surface->settings.anchor[axis] +
                (double)(block->place[axis] * SP_BLOCK_SIDE - offset_of(block, axis)) * voxel;
        *sp_push(instances) = instance;
    }
}

sp_surface_counts sp_voxel_surface_count(const sp_voxel_surface *surface) {
    return (sp_surface_counts){(uint64_t)surface->occupied, surface->used_blocks.count,
                               (uint32_t)surface->meshed};
}

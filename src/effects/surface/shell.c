// Each step runs on all blocks in parallel, and skips one whose inputs have the digest that they
// had last time. A change thus spreads only as far as it alters something.
#include "base/random.h"
#include "effects/surface/lattice.h"

#include <stdatomic.h>

// How many blocks in a row share an origin. Every vertex is still exactly a float.
enum { SHARING_BLOCKS = 256 };

typedef struct bench {
    sp_filler *filler; // both are made on first use
    sp_mesher *mesher;
} bench;

struct sp_workshop {
    sp_jobs *jobs;
    bench *benches; // one for each thread
};

struct sp_shell {
    sp_lattice lattice;
    sp_shell_settings settings;
    const sp_workshop *workshop;
    atomic_int_least64_t held, meshed, effort_left, triangles_left;
};

sp_workshop *sp_workshop_create(sp_jobs *jobs) {
    sp_workshop *workshop = sp_new(sp_workshop, 1);
    *workshop = (sp_workshop){jobs, sp_new_zeroed(bench, sp_jobs_threads(jobs))};
    return workshop;
}

void sp_workshop_destroy(sp_workshop *workshop) {
    for (int i = 0; i < sp_jobs_threads(workshop->jobs); i++) {
        free(workshop->benches[i].filler);
        free(workshop->benches[i].mesher);
    }
    free(workshop->benches);
    free(workshop);
}

sp_shell *sp_shell_create(void) {
    sp_shell *shell = sp_new_zeroed(sp_shell, 1);
    sp_lattice_open(&shell->lattice);
    return shell;
}

void sp_shell_destroy(sp_shell *shell) {
    sp_lattice_close(&shell->lattice);
    free(shell);
}

// Notes the digest of a step's inputs, and tells whether it is a new one.
static bool is_news(uint64_t *known, uint64_t digest) {
    const bool news = *known != (digest | 1);
    *known = digest | 1;
    return news;
}

static void hold_block(void *context, size_t index, int worker) {
    (void)worker;
    sp_shell *shell = context;
    sp_voxel_block *block = shell->lattice.used.items[index];
    if (is_news(&block->held_from, sp_hash_bytes(1, block->footprints.items,
                                                 block->footprints.count * sizeof(sp_footprint)))) {
        sp_hold_voxels(block);
        block->held_digest = sp_hash_bytes(1, block->held, sizeof block->held);
        block->tint_digest = sp_hash_bytes(1, block->tints, sizeof block->tints);
    }
    shell->held += block->held_count;
}

// A voxel's search grows with the cube of the gap.
static int64_t effort_for(const sp_shell *shell, int64_t voxels) {
    return voxels * shell->settings.gap * shell->settings.gap * shell->settings.gap;
}

static void fill_block(void *context, size_t index, int worker) {
    sp_shell *shell = context;
    const sp_shell_settings *settings = &shell->settings;
    sp_voxel_block *block = shell->lattice.used.items[index];
    if (shell->effort_left < 0)
        return;
    sp_blocks_around around;
    sp_lattice_look_around(&shell->lattice, block, around);
    uint64_t digest = sp_hash_word(sp_hash_word(0, settings->neighbourhood), settings->gap);
    for (int which = 0; which < SP_AROUND; which++)
        digest = sp_hash_word(digest, around[which] ? around[which]->held_digest : 0);
    if (is_news(&block->full_from, digest)) {
        bench *own = &shell->workshop->benches[worker];
        if (!own->filler)
            own->filler = sp_filler_create();
        sp_fill_voxels(own->filler, block, around, settings->neighbourhood, settings->gap);
        block->full_digest = sp_hash_bytes(1, block->full, sizeof block->full);
    }
    shell->effort_left -= effort_for(shell, block->full_count);
}

// In voxels, from the origin that the block's mesh shares with those for far around. They then meet
// to the bit when drawn, and the grain runs on across them.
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

// Keeps only the blocks whose voxels reach the middle one, and gives a digest of them.
static uint64_t narrow_down(sp_blocks_around around, uint64_t digest) {
    for (int which = 0; which < SP_AROUND; which++) {
        if (around[which] && !(around[which]->reach >> (SP_AROUND - 1 - which) & 1))
            around[which] = NULL;
        digest = sp_hash_word(
            digest, around[which] ? around[which]->full_digest + around[which]->tint_digest : 0);
    }
    return digest;
}

static void mesh_block(void *context, size_t index, int worker) {
    sp_shell *shell = context;
    sp_voxel_block *block = shell->lattice.used.items[index];
    if (shell->triangles_left < 0)
        return;
    sp_blocks_around around;
    sp_lattice_look_around(&shell->lattice, block, around);
    uint64_t digest =
        sp_hash_word(sp_hash_word(0, shell->settings.spheres), shell->settings.finish);
    for (int axis = 0; axis < 3; axis++)
        digest = sp_hash_word(digest, offset_of(block, axis));
    if (is_news(&block->mesh.digest, narrow_down(around, digest))) {
        bench *own = &shell->workshop->benches[worker];
        if (!own->mesher)
            own->mesher = sp_mesher_create();
        sp_mesh_voxels(own->mesher, block, around, shell->settings.spheres);
        describe_mesh(block, shell->settings.finish);
        shell->meshed++;
    }
    shell->triangles_left -= block->indices.count / 3;
}

static void run(sp_shell *shell, sp_task *step) {
    sp_jobs_run(shell->workshop->jobs, step, shell, shell->lattice.used.count);
}

// The surface may pass through blocks that have no particles.
static void use_reached_blocks(sp_lattice *lattice) {
    for (uint32_t i = 0, count = lattice->used.count; i < count; i++)
        for (uint32_t reach = lattice->used.items[i]->reach; reach; reach &= reach - 1)
            sp_lattice_use_beside(lattice, lattice->used.items[i], __builtin_ctz(reach));
}

// A block costs the same whether or not its result was kept, so a cache never decides.
static bool run_steps(sp_shell *shell, sp_shell_cost *left) {
    shell->effort_left = left->effort;
    shell->triangles_left = left->triangles;
    run(shell, hold_block);
    if (effort_for(shell, shell->held) > left->effort)
        return false;
    run(shell, fill_block);
    if (shell->effort_left < 0)
        return false;
    use_reached_blocks(&shell->lattice);
    run(shell, mesh_block);
    left->effort = shell->effort_left;
    left->triangles = shell->triangles_left;
    return left->triangles >= 0;
}

bool sp_shell_build(sp_shell *shell, const sp_workshop *workshop, const sp_fluid *fluid,
                    const sp_shell_settings *settings, sp_shell_cost *budget) {
    shell->workshop = workshop;
    shell->settings = *settings;
    shell->held = shell->meshed = 0;
    sp_shell_cost left = *budget;
    const bool sorted = sp_lattice_sort(&shell->lattice, fluid, settings, &left);
    const bool built = sorted && run_steps(shell, &left);
    sp_lattice_sweep(&shell->lattice);
    if (built)
        *budget = left;
    else if (sorted)
        *budget = (sp_shell_cost){budget->blocks, budget->effort / 2, budget->triangles / 2};
    else
        budget->effort = MAX(left.effort, budget->effort / 2);
    return built;
}

void sp_shell_draw(const sp_shell *shell, sp_id object, sp_instances *instances) {
    const float voxel = shell->settings.voxel;
    sp_each(used, &shell->lattice.used) {
        const sp_voxel_block *block = *used;
        if (block->indices.count == 0)
            continue;
        sp_instance instance = {.part = &block->part,
                                .axes = {{voxel, 0, 0}, {0, voxel, 0}, {0, 0, voxel}},
                                .opacity = 1,
                                .object = object,
                                .magnifier = -1};
        for (int axis = 0; axis < 3; axis++)
            instance.position[axis] =
                shell->settings.anchor[axis] +
                (double)(block->place[axis] * SP_BLOCK_SIDE - offset_of(block, axis)) * voxel;
        *sp_push(instances) = instance;
    }
}

sp_shell_counts sp_shell_count(const sp_shell *shell) {
    return (sp_shell_counts){(uint64_t)shell->held, shell->lattice.used.count,
                             (uint32_t)shell->meshed};
}

#include "effects/surface/lattice.h"

#include <glib.h>

enum { BLOCK_STEPS = SP_BLOCK_SIDE * SP_VOXEL_STEPS, LARGEST_RADIUS = 6 * SP_VOXEL_STEPS };

enum { BLOCK_EFFORT = 1000 };

// In steps from the anchor. Beyond it a double cannot tell one from the next.
#define FURTHEST 0x1p52

// A block's key is its first member, its place.
static guint hash_place(gconstpointer key) {
    const uint64_t *place = key;
    return (guint)((place[0] * 0x9E3779B97F4A7C15U + place[1] * 0xBF58476D1CE4E5B9U +
                    place[2] * 0x94D049BB133111EBU) >>
                   32);
}

static gboolean is_same_place(gconstpointer a, gconstpointer b) {
    const int64_t *first = a;
    const int64_t *second = b;
    return first[0] == second[0] && first[1] == second[1] && first[2] == second[2];
}

static void free_block(gpointer data) {
    sp_voxel_block *block = data;
    sp_release(&block->footprints);
    sp_release(&block->vertices);
    sp_release(&block->indices);
    free(block);
}

void sp_lattice_open(sp_lattice *lattice) {
    *lattice = (sp_lattice){.by_place =
                                g_hash_table_new_full(hash_place, is_same_place, free_block, NULL)};
}

void sp_lattice_close(sp_lattice *lattice) {
    g_hash_table_destroy(lattice->by_place);
    sp_release(&lattice->used);
}

static sp_voxel_block *use(sp_lattice *lattice, const int64_t place[3]) {
    sp_voxel_block **recent =
        &lattice->recent[(place[0] & 1) + 2 * (place[1] & 1) + 4 * (place[2] & 1)];
    if (*recent && is_same_place((*recent)->place, place))
        return *recent;
    sp_voxel_block *block = g_hash_table_lookup(lattice->by_place, place);
    if (!block) {
        block = sp_new_zeroed(sp_voxel_block, 1);
        memcpy(block->place, place, sizeof block->place);
        g_hash_table_add(lattice->by_place, block);
    }
    if (block->used != lattice->build) {
        block->used = lattice->build;
        block->footprints.count = 0;
        *sp_push(&lattice->used) = block;
    }
    return *recent = block;
}

static uint8_t to_byte(float share, uint8_t least) {
    const float byte = share * UINT8_MAX + 0.5F;
    return byte >= UINT8_MAX ? UINT8_MAX : byte > (float)least ? (uint8_t)byte : least;
}

static void leave_footprints(sp_lattice *lattice, const int64_t centre[3], sp_footprint footprint) {
    int64_t first[3];
    int64_t last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = sp_first_voxel(centre[axis], footprint.radius) >> 4;
        last[axis] = sp_last_voxel(centre[axis], footprint.radius) >> 4;
    }
    int64_t place[3];
    for (place[2] = first[2]; place[2] <= last[2]; place[2]++)
        for (place[1] = first[1]; place[1] <= last[1]; place[1]++)
            for (place[0] = first[0]; place[0] <= last[0]; place[0]++) {
                for (int axis = 0; axis < 3; axis++)
                    footprint.centre[axis] = (int16_t)(centre[axis] - place[axis] * BLOCK_STEPS);
                sp_voxel_block *block = use(lattice, place);
                *sp_push(&block->footprints) = footprint;
            }
}

static bool sort_batch(sp_lattice *lattice, const sp_batch *batch,
                       const sp_shell_settings *settings, sp_shell_cost *budget) {
    const double scale = SP_VOXEL_STEPS / (double)settings->voxel;
    for (const sp_particle *each = batch->particles; each < batch->particles + batch->count;
         each++) {
        int64_t centre[3];
        for (int axis = 0; axis < 3; axis++) {
            const double steps =
                (batch->origin[axis] - settings->anchor[axis] + each->position[axis]) * scale;
            if (!(fabs(steps) < FURTHEST))
                return false;
            centre[axis] = (int64_t)steps - (steps < 0);
        }
        const double steps = each->size / 2 * scale;
        const int radius =
            steps > SP_VOXEL_STEPS ? (int)MIN(steps, LARGEST_RADIUS) : SP_VOXEL_STEPS;
        const int64_t across = (2 * radius - 1) / SP_VOXEL_STEPS + 1;
        const int64_t blocks = lattice->used.count;
        leave_footprints(
            lattice, centre,
            (sp_footprint){.radius = (int16_t)radius,
                           .color = {to_byte(each->color[0], 0), to_byte(each->color[1], 0),
                                     to_byte(each->color[2], 0), to_byte(each->color[3], 1)}});
        budget->effort -= across * across * across + (lattice->used.count - blocks) * BLOCK_EFFORT;
        if (budget->effort < 0 || lattice->used.count > budget->blocks)
            return false;
    }
    return true;
}

bool sp_lattice_sort(sp_lattice *lattice, const sp_fluid *fluid, const sp_shell_settings *settings,
                     sp_shell_cost *budget) {
    lattice->build++;
    lattice->used.count = 0;
    memset(lattice->recent, 0, sizeof lattice->recent);
    for (size_t i = 0; i < fluid->batch_count; i++)
        if (!sort_batch(lattice, &fluid->batches[i], settings, budget))
            return false;
    budget->blocks -= lattice->used.count;
    return true;
}

static void place_beside(const sp_voxel_block *block, int which, int64_t place[3]) {
    for (int axis = 0; axis < 3; axis++)
        place[axis] = block->place[axis] + sp_around_offset(which, axis);
}

void sp_lattice_use_beside(sp_lattice *lattice, const sp_voxel_block *block, int which) {
    int64_t place[3];
    place_beside(block, which, place);
    use(lattice, place);
}

static gboolean is_unused(gpointer block, gpointer same, gpointer lattice) {
    (void)same;
    return ((const sp_voxel_block *)block)->used != ((const sp_lattice *)lattice)->build;
}

void sp_lattice_sweep(sp_lattice *lattice) {
    g_hash_table_foreach_remove(lattice->by_place, is_unused, lattice);
}

void sp_lattice_look_around(const sp_lattice *lattice, const sp_voxel_block *block,
                            sp_blocks_around around) {
    for (int which = 0; which < SP_AROUND; which++) {
        int64_t place[3];
        place_beside(block, which, place);
        const sp_voxel_block *found = g_hash_table_lookup(lattice->by_place, place);
        const bool matters = found && found->used == lattice->build && found->footprints.count > 0;
        around[which] = matters ? found : NULL;
    }
}

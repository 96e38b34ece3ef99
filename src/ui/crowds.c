// Finds crowds as the connected groups of figures whose reaches overlap. The figures in one cell of
// a grid count as one, so that the work has a bound however dense a crowd is.
#include "ui/crowds.h"

#include "base/spare.h"

enum { LEAST_CROWD = 3 };

static const float cell_size = 12, least_reach = 30;
static const float widest_reach = 88, tallest_reach = 44; // about a badge, and two badges

typedef struct keyed_figure {
    uint64_t key; // state, column and row
    uint32_t figure, cell;
} keyed_figure;

typedef struct grid_cell {
    int state;
    float column; // the x of the cell's left side
    sp_rect reach;
    uint32_t leader; // an earlier cell of the same group, or the cell itself
    uint32_t count;  // of figures; after `join_cells`, a group's first cell has the whole group's
    uint32_t crowd;  // for the first cell of a crowd, the crowd's index plus 1
} grid_cell;

typedef struct crowd_job {
    sp_figures *figures;
    SP_ARRAY(keyed_figure) sorted;
    SP_ARRAY(grid_cell) cells;
} crowd_job;

static sp_rect reach_of(const sp_figure *figure) {
    const float side = fmaxf(2 * figure->size, least_reach);
    return sp_centred(figure->anchor, fminf(side, widest_reach), fminf(side, tallest_reach));
}

static int compare_keys(const void *one, const void *other) {
    const keyed_figure *a = one;
    const keyed_figure *b = other;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->figure > b->figure) - (a->figure < b->figure);
}

static void sort_figures(crowd_job *job) {
    for (uint32_t i = 0; i < job->figures->all.count; i++) {
        const sp_figure *figure = &job->figures->all.items[i];
        const uint64_t column = (uint16_t)(figure->anchor.x / cell_size);
        const uint64_t row = (uint16_t)(figure->anchor.y / cell_size);
        if (figure->settled && figure->object->state >= 0)
            *sp_push(&job->sorted) =
                (keyed_figure){(uint64_t)figure->object->state << 32 | column << 16 | row, i, 0};
    }
    sp_sort(job->sorted.items, job->sorted.count, sizeof(keyed_figure), compare_keys);
}

static void fill_cells(crowd_job *job) {
    sp_each(entry, &job->sorted) {
        const sp_figure *figure = &job->figures->all.items[entry->figure];
        const uint32_t next = job->cells.count;
        if (next == 0 || entry->key != entry[-1].key)
            *sp_push(&job->cells) = (grid_cell){.state = figure->object->state,
                                                .column = (uint16_t)(entry->key >> 16) * cell_size,
                                                .reach = reach_of(figure),
                                                .leader = next};
        grid_cell *cell = sp_last(&job->cells);
        cell->reach = sp_enclosing(cell->reach, reach_of(figure));
        cell->count++;
        entry->cell = job->cells.count - 1;
    }
}

static uint32_t first_of_group(grid_cell *cells, uint32_t cell) {
    while (cells[cell].leader != cell)
        cell = cells[cell].leader = cells[cells[cell].leader].leader;
    return cell;
}

static void join(grid_cell *cells, uint32_t one, uint32_t other) {
    const uint32_t a = first_of_group(cells, one);
    const uint32_t b = first_of_group(cells, other);
    if (a == b)
        return;
    cells[MAX(a, b)].leader = MIN(a, b);
    cells[MIN(a, b)].count += cells[MAX(a, b)].count;
}

static void join_cells(crowd_job *job) {
    grid_cell *cells = job->cells.items;
    for (uint32_t i = 0; i < job->cells.count; i++) {
        const float last_column = sp_right(cells[i].reach) + widest_reach / 2;
        for (uint32_t j = i + 1; j < job->cells.count && cells[j].state == cells[i].state &&
                                 cells[j].column < last_column;
             j++)
            if (sp_overlap(cells[i].reach, cells[j].reach))
                join(cells, i, j);
    }
}

// NULL for a figure whose group is too few for a crowd. The first call for a crowd adds the crowd.
static sp_crowd *crowd_of(crowd_job *job, const keyed_figure *entry) {
    sp_assume(job->cells.items);
    grid_cell *first = &job->cells.items[first_of_group(job->cells.items, entry->cell)];
    if (first->count < LEAST_CROWD)
        return NULL;
    if (first->crowd == 0) {
        *sp_push(&job->figures->crowds) = (sp_crowd){.state = first->state,
                                                     .count = first->count,
                                                     .reach = first->reach,
                                                     .anchor = {INFINITY, INFINITY},
                                                     .top = INFINITY};
        first->crowd = job->figures->crowds.count;
    }
    return &job->figures->crowds.items[first->crowd - 1];
}

static void add_member(sp_crowd *crowd, sp_figure *figure) {
    figure->in_crowd = true;
    crowd->reach = sp_enclosing(crowd->reach, reach_of(figure));
    crowd->middle.x += figure->anchor.x / (float)crowd->count;
    crowd->middle.y += figure->anchor.y / (float)crowd->count;
}

static void make_room_for(sp_crowd *crowd, const sp_figure *figure) {
    const sp_point middle = crowd->middle;
    const float aside = fabsf(figure->anchor.x - middle.x);
    if (hypotf(aside, figure->anchor.y - middle.y) <
        hypotf(crowd->anchor.x - middle.x, crowd->anchor.y - middle.y))
        crowd->anchor = figure->anchor;
    // A member's claim fades with its distance past the badge's end, so the badge never leaps.
    const float past_end = fmaxf(aside - (SP_CROWD_BADGE_WIDTH + figure->size) / 2, 0);
    crowd->top = fminf(crowd->top, figure->top + past_end);
}

void sp_find_crowds(sp_figures *figures) {
    static sp_spare spare_sorted;
    static sp_spare spare_cells;
    crowd_job job = {.figures = figures};
    sp_borrow(&job.sorted, &spare_sorted);
    sp_borrow(&job.cells, &spare_cells);
    sort_figures(&job);
    fill_cells(&job);
    join_cells(&job);
    sp_each(entry, &job.sorted) {
        sp_crowd *crowd = crowd_of(&job, entry);
        if (crowd)
            add_member(crowd, &figures->all.items[entry->figure]);
    }
    sp_each(entry, &job.sorted) {
        sp_crowd *crowd = crowd_of(&job, entry);
        if (crowd)
            make_room_for(crowd, &figures->all.items[entry->figure]);
    }
    sp_give_back(&job.sorted, &spare_sorted);
    sp_give_back(&job.cells, &spare_cells);
}

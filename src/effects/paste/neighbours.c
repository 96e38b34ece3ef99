#include "effects/paste/neighbours.h"

#define MAX_TOTAL_DAMPING 0.6F // h·Z, summed over a mass's links
#define AXIAL_FACTOR 3         // a drag along a link is a third as strong, over all directions

// The leeway is for LONGEST_LISTING steps of the fastest mass, up to MOST_LEEWAY of a link's range.
// Lists that would not last SHORTEST_LISTING steps are made with none, for one step.
#define MOST_LEEWAY 0.06F
enum { SHORTEST_LISTING = 2, LONGEST_LISTING = 24 };

// One thread steps fewer buckets than FEWEST_SHARED_BUCKETS sooner than another thread wakes.
enum { BUCKETS_PER_TASK = 16, FEWEST_SHARED_BUCKETS = 96 };

enum { SUBCELLS = 4 * 4 * 4 };

// Which sixty-fourth of its cell a mass is in, numbered along a Hilbert curve.
static uint32_t subcell_of(const sp_hash_grid *grid, const sp_mass *mass) {
    static const uint8_t curve[SUBCELLS] = {
        0,  7,  8,  9,  1,  6,  15, 14, 30, 25, 16, 17, 29, 26, 19, 18, 3,  4,  11, 10, 2,  5,
        12, 13, 31, 24, 23, 22, 28, 27, 20, 21, 60, 59, 52, 53, 61, 58, 51, 50, 32, 39, 40, 41,
        35, 36, 43, 42, 63, 56, 55, 54, 62, 57, 48, 49, 33, 38, 47, 46, 34, 37, 44, 45};
    return curve[sp_place_along(grid, mass->position[0]) % 4 * 16 +
                 sp_place_along(grid, mass->position[1]) % 4 * 4 +
                 sp_place_along(grid, mass->position[2]) % 4];
}

// A counting sort, which leaves the masses' indices in the scratch's `order`.
static void order_by_subcell(sp_paste_scratch *scratch, const sp_masses *masses) {
    const uint32_t count = masses->count;
    sp_reserve(&scratch->order, 2 * (size_t)count + 1);
    uint32_t *subcells = scratch->order.items + count;
    uint32_t starts[SUBCELLS + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        subcells[i] = subcell_of(&scratch->awake, &masses->items[i]);
        starts[subcells[i] + 1]++;
    }
    for (int subcell = 1; subcell < SUBCELLS; subcell++)
        starts[subcell] += starts[subcell - 1];
    for (uint32_t i = 0; i < count; i++)
        scratch->order.items[starts[subcells[i]]++] = i;
    scratch->order.count = count;
}

static float link_damping_in(const sp_paste_step *step) {
    return (float)step->parameters.rheology.viscosity * step->environment.conditions.duration;
}

static inline sp_grid_member member_of(const sp_masses *masses, uint32_t index,
                                       float link_damping) {
    const sp_mass *mass = &masses->items[index];
    const float limit = MAX_TOTAL_DAMPING / (float)MAX(mass->links, 1);
    return (sp_grid_member){{mass->position[0], mass->position[1], mass->position[2]},
                            mass->radius,
                            {mass->velocity[0], mass->velocity[1], mass->velocity[2]},
                            AXIAL_FACTOR * MIN(link_damping, limit),
                            mass->inverse_mass,
                            index};
}

// Filling the cells a subcell at a time makes each bucket compact, with few neighbours.
static void refill_grid(sp_paste_body *body, const sp_paste_step *step) {
    sp_paste_scratch *scratch = body->scratch;
    const sp_masses *masses = &body->state.awake;
    sp_neighbour_lists *lists = &scratch->neighbours;
    sp_hash_grid_clear(&scratch->awake, body->asleep.cells_per_metre);
    order_by_subcell(scratch, masses);
    sp_reserve(&lists->places, masses->count);
    lists->places.count = masses->count;
    const float link_damping = link_damping_in(step);
    sp_each(index, &scratch->order) {
        const sp_grid_member member = member_of(masses, *index, link_damping);
        sp_hash_grid_add(&scratch->awake, &member);
        memcpy(lists->places.items[*index].position, member.position, sizeof member.position);
    }
}

static float leeway_for(const sp_masses *masses, const sp_paste_step *step) {
    float fastest = 0;
    sp_each(mass, masses) {
        fastest = MAX(fastest, sp_squared_distance(mass->velocity, (float[3]){0}));
    }
    const float stride = sqrtf(fastest) * (float)((double)step->parameters.ticks * SP_PASTE_TICK);
    const float most = MOST_LEEWAY * step->link.range;
    return SHORTEST_LISTING * stride > most ? 0 : MIN(LONGEST_LISTING * stride, most);
}

static bool lists_fit(const sp_paste_body *body, const sp_paste_step *step) {
    const sp_neighbour_lists *lists = &body->scratch->neighbours;
    return body->scratch->awake.listed && body->asleep.listed && lists->asleep == &body->asleep &&
           lists->places.count == body->state.awake.count &&
           lists->link.range == step->link.range &&
           lists->link.elastic_range == step->link.elastic_range;
}

// Updates each member where it is in the grid. Fails if some mass has used up the leeway. Only
// places matter, so this is right whatever has happened to the state since the lists were made.
static bool refresh_grid(sp_paste_body *body, const sp_paste_step *step) {
    sp_hash_grid *grid = &body->scratch->awake;
    const sp_neighbour_lists *lists = &body->scratch->neighbours;
    const float link_damping = link_damping_in(step);
    const float furthest = lists->leeway * lists->leeway;
    const sp_listed_place *places = lists->places.items;
    const sp_masses masses = body->state.awake;
    for (uint32_t i = 0; i < grid->bucket_count; i++) {
        sp_bucket *bucket = &grid->buckets[i];
        for (uint32_t lane = 0, count = bucket->count; lane < count; lane++) {
            const sp_grid_member member = member_of(&masses, bucket->number[lane], link_damping);
            if (sp_squared_distance(member.position, places[member.number].position) >= furthest)
                return false;
            sp_bucket_put(bucket, lane, &member);
        }
    }
    grid->slack = lists->leeway;
    return true;
}

void sp_paste_fill_grid(sp_paste_body *body, const sp_paste_step *step, bool births) {
    if (lists_fit(body, step) && refresh_grid(body, step))
        return;
    refill_grid(body, step);
    body->scratch->neighbours.leeway = births ? 0 : leeway_for(&body->state.awake, step);
}

typedef struct step_job {
    const sp_paste_scratch *scratch;
    sp_paste_step_input input;
} step_job;

static void list_buckets(const step_job *shared, size_t task, size_t end, int worker) {
    const sp_paste_scratch *scratch = shared->scratch;
    sp_grid_slots slots = scratch->slots[worker]; // copies, to avoid false sharing
    sp_grid_slots list = scratch->neighbours.of_tasks.items[task];
    list.count = 0;
    for (size_t i = task * BUCKETS_PER_TASK; i < end; i++)
        scratch->kernel->list(&shared->input, &scratch->awake.buckets[i],
                              scratch->neighbours.leeway, &slots, &list);
    scratch->slots[worker] = slots;
    scratch->neighbours.of_tasks.items[task] = list;
}

static void step_buckets(void *context, size_t task, int worker) {
    const step_job *shared = context;
    const sp_paste_scratch *scratch = shared->scratch;
    const size_t end = MIN((task + 1) * BUCKETS_PER_TASK, scratch->awake.bucket_count);
    if (!scratch->awake.listed)
        list_buckets(shared, task, end, worker);
    const uint32_t *list = scratch->neighbours.of_tasks.items[task].items;
    for (size_t i = task * BUCKETS_PER_TASK; i < end; i++)
        list = scratch->kernel->step(&shared->input, &scratch->awake.buckets[i], list);
}

void sp_paste_move_masses(sp_paste_body *body, const sp_paste_step *step) {
    sp_paste_scratch *scratch = body->scratch;
    sp_neighbour_lists *lists = &scratch->neighbours;
    step_job shared = {
        scratch,
        {&scratch->awake, &body->asleep, step->link, &step->environment, body->state.awake.items}};
    const size_t tasks = (scratch->awake.bucket_count + BUCKETS_PER_TASK - 1) / BUCKETS_PER_TASK;
    while (lists->of_tasks.count < tasks)
        *sp_push(&lists->of_tasks) = (sp_grid_slots){0};
    if (scratch->awake.bucket_count >= FEWEST_SHARED_BUCKETS)
        sp_jobs_run(scratch->jobs, step_buckets, &shared, tasks);
    else
        for (size_t task = 0; task < tasks; task++)
            step_buckets(&shared, task, 0);
    scratch->awake.listed = body->asleep.listed = true;
    lists->asleep = &body->asleep;
    lists->link = step->link;
    scratch->mass_steps += body->state.awake.count;
}

void sp_neighbour_lists_release(sp_neighbour_lists *lists) {
    sp_each(list, &lists->of_tasks) {
        sp_release(list);
    }
    sp_release(&lists->of_tasks);
    sp_release(&lists->places);
}

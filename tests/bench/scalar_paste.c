// The yardstick for paste: its recipe as a plain scalar loop, with none of siteplay's settings,
// checkpoints or waking. Each pair is found once a step, through a hashed grid of linked lists.
//
//     scalar_paste tub COUNT SECONDS     COUNT masses in a square form, which never sleep
//     scalar_paste pour RATE SECONDS     a round nozzle half a metre above a floor
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP (1.F / 480)
#define SIZE 0.025F
#define REACH (2 * SIZE)
#define STIFFNESS 20000.F
#define VISCOSITY 25.F

enum { MOST_MASSES = 1 << 16, BUCKETS = 1 << 15, MOST_PAIRS = 64 * MOST_MASSES, NONE = -1 };

typedef struct mass {
    float position[3], velocity[3], anchor[3];
    float born, anchored;
    int cell[3], next, links;
    bool frozen, supported;
} mass;

typedef struct pair {
    int a, b;
} pair;

// A hashed grid. Each bucket is the first of a list of masses.
typedef int grid[BUCKETS];

typedef struct world {
    mass masses[MOST_MASSES];
    int awake[MOST_MASSES];
    pair pairs[MOST_PAIRS];
    float kicks[MOST_MASSES][3];
    grid moving, frozen;
    int count, awake_count, pair_count;
    float time, half_width;
    bool freezes;
    unsigned dice;
} world;

static float draw(world *w) {
    w->dice = w->dice * 1664525 + 1013904223;
    return (float)(w->dice >> 8) * 0x1p-24F;
}

static float squared_distance(const float a[3], const float b[3]) {
    const float x = a[0] - b[0];
    const float y = a[1] - b[1];
    const float z = a[2] - b[2];
    return x * x + y * y + z * z;
}

static unsigned bucket_of(int x, int y, int z) {
    return ((unsigned)x + (unsigned)y * 19349663U + (unsigned)z * 83492791U) % BUCKETS;
}

static void insert(world *w, grid buckets, int i) {
    mass *m = &w->masses[i];
    for (int axis = 0; axis < 3; axis++)
        m->cell[axis] = (int)floorf(m->position[axis] / REACH);
    int *first = &buckets[bucket_of(m->cell[0], m->cell[1], m->cell[2])];
    m->next = *first;
    *first = i;
}

static void pair_with(world *w, int i, int first) {
    for (int j = first; j != NONE; j = w->masses[j].next)
        if (squared_distance(w->masses[i].position, w->masses[j].position) < REACH * REACH) {
            w->pairs[w->pair_count++] = (pair){i, j};
            w->masses[i].links++;
            w->masses[j].links += !w->masses[j].frozen;
        }
}

// Of the 27 cells about a mass, the last 13 are enough for the moving ones, with its own.
static void find_pairs(world *w) {
    for (int k = 0; k < w->awake_count; k++) {
        w->masses[w->awake[k]].links = 0;
        insert(w, w->moving, w->awake[k]);
    }
    w->pair_count = 0;
    for (int k = 0; k < w->awake_count; k++) {
        const int i = w->awake[k];
        const int *cell = w->masses[i].cell;
        pair_with(w, i, w->masses[i].next);
        for (int n = w->freezes ? 0 : 14; n < 27; n++) {
            const unsigned bucket =
                bucket_of(cell[0] + n % 3 - 1, cell[1] + n / 3 % 3 - 1, cell[2] + n / 9 - 1);
            if (n > 13)
                pair_with(w, i, w->moving[bucket]);
            if (w->freezes)
                pair_with(w, i, w->frozen[bucket]);
        }
    }
    for (int k = 0; k < w->awake_count; k++) {
        const int *cell = w->masses[w->awake[k]].cell;
        w->moving[bucket_of(cell[0], cell[1], cell[2])] = NONE;
    }
}

static void push_and_drag(world *w) {
    for (const pair *p = w->pairs; p < w->pairs + w->pair_count; p++) {
        mass *a = &w->masses[p->a];
        const mass *b = &w->masses[p->b];
        const float squared = squared_distance(a->position, b->position);
        float push = 0;
        if (squared < SIZE * SIZE) {
            push = STEP * STIFFNESS * (SIZE / sqrtf(squared + 1e-12F) - 1);
            a->supported |= b->frozen;
        }
        const float most = 0.75F / (float)(a->links > b->links ? a->links : b->links);
        const float drag = most < STEP * VISCOSITY ? most : STEP * VISCOSITY;
        for (int axis = 0; axis < 3; axis++) {
            const float kick = push * (a->position[axis] - b->position[axis]) -
                               drag * (a->velocity[axis] - b->velocity[axis]);
            w->kicks[p->a][axis] += kick;
            w->kicks[p->b][axis] -= kick;
        }
    }
}

// `side` is 1 for a wall below `place` along the axis, and -1 for one above.
static bool bounce(mass *m, int axis, float place, float side) {
    if ((m->position[axis] - place) * side >= 0)
        return false;
    m->position[axis] = place;
    for (int other = 0; other < 3; other++)
        m->velocity[other] *= other == axis ? -0.3F : 0.8F;
    return true;
}

static void move(world *w, int i) {
    mass *m = &w->masses[i];
    w->kicks[i][1] -= 9.81F * STEP;
    for (int axis = 0; axis < 3; axis++) {
        m->velocity[axis] += w->kicks[i][axis];
        m->position[axis] += STEP * m->velocity[axis];
        w->kicks[i][axis] = 0;
    }
    m->supported |= bounce(m, 1, SIZE / 2, 1);
    for (int axis = 0; axis < 3; axis += 2) {
        bounce(m, axis, -w->half_width, 1);
        bounce(m, axis, w->half_width, -1);
    }
}

static bool freeze(world *w, int i) {
    mass *m = &w->masses[i];
    if (squared_distance(m->position, m->anchor) > 0.0075F * 0.0075F) {
        memcpy(m->anchor, m->position, sizeof m->anchor);
        m->anchored = w->time;
    }
    m->frozen = m->supported && (w->time - m->anchored >= 0.25F || w->time - m->born >= 2);
    m->supported = false;
    if (m->frozen) {
        m->links = 0;
        memset(m->velocity, 0, sizeof m->velocity);
        insert(w, w->frozen, i);
    }
    return m->frozen;
}

static void step(world *w) {
    find_pairs(w);
    push_and_drag(w);
    w->time += STEP;
    int kept = 0;
    for (int k = 0; k < w->awake_count; k++) {
        move(w, w->awake[k]);
        if (!w->freezes || !freeze(w, w->awake[k]))
            w->awake[kept++] = w->awake[k];
    }
    w->awake_count = kept;
}

static void add(world *w, const float place[3], float fall) {
    w->masses[w->count] = (mass){.position = {place[0], place[1], place[2]},
                                 .velocity = {0, -fall, 0},
                                 .born = w->time,
                                 .anchored = w->time};
    w->awake[w->awake_count++] = w->count++;
}

// The best separated of 8 places, judged by the latest births.
static void extrude(world *w, float radius, int recent) {
    float best[3] = {0};
    float most_room = -1;
    for (int tries = 0; tries < 8; tries++) {
        const float out = radius * sqrtf(draw(w));
        const float turn = 6.2831853F * draw(w);
        const float place[3] = {out * cosf(turn), 0.5F, out * sinf(turn)};
        float room = INFINITY;
        for (int j = w->count > recent ? w->count - recent : 0; j < w->count; j++)
            room = fminf(room, squared_distance(place, w->masses[j].position));
        if (room > most_room) {
            most_room = room;
            memcpy(best, place, sizeof best);
        }
    }
    add(w, best, 0.5F);
}

// Ten layers deep.
static void fill_tub(world *w, int count) {
    const int side = (int)sqrtf((float)count / 10);
    w->half_width = (float)(side - 1) * SIZE / 2;
    for (int i = 0; i < count; i++) {
        const int place[] = {i % side, i / (side * side), i / side % side};
        add(w,
            (const float[]){((float)place[0] + draw(w) / 4) * SIZE - w->half_width,
                            ((float)place[1] + 0.5F) * SIZE,
                            ((float)place[2] + draw(w) / 4) * SIZE - w->half_width},
            0);
    }
}

int main(int count, char **words) {
    static world w;
    w.half_width = INFINITY;
    const int amount = count == 4 ? (int)strtol(words[2], NULL, 10) : 0;
    const float seconds = count == 4 ? strtof(words[3], NULL) : 0;
    w.freezes = count == 4 && strcmp(words[1], "pour") == 0;
    if (amount < 10 || (float)amount * (w.freezes ? seconds : 1) >= MOST_MASSES) {
        fputs("usage: scalar_paste tub|pour AMOUNT SECONDS\n", stderr);
        return 2;
    }
    memset(w.moving, NONE, sizeof w.moving);
    memset(w.frozen, NONE, sizeof w.frozen);
    if (!w.freezes)
        fill_tub(&w, amount);
    double mass_steps = 0;
    while (w.time < seconds) {
        while (w.freezes && (float)w.count + 1 <= w.time * (float)amount)
            extrude(&w, 0.04F * sqrtf((float)amount / 150), amount / 10);
        mass_steps += w.awake_count;
        step(&w);
    }
    float top = 0;
    for (int i = 0; i < w.count; i++)
        top = fmaxf(top, w.masses[i].frozen || !w.freezes ? w.masses[i].position[1] : 0);
    printf("masses %d, mass steps %.0f, links %d, top %.3f\n", w.count, mass_steps, w.pair_count,
           top);
    return 0;
}

// The surface crosses each face of a cube in lines that depend on that face alone, so the cubes on
// its two sides agree. The lines join into loops, and each loop is cut into triangles.
#include "effects/surface/cases.h"

#include <glib.h>

enum { EDGE_NUMBERS = 24, LONGEST_LOOP = 12, NO_EDGE = -1, FORBIDDEN = 1000 };

static int edge_between(int corner, int other) {
    return 3 * (corner & other) + __builtin_ctz((unsigned)(corner ^ other));
}

// Anticlockwise seen from outside the cube.
static int face_corner(int axis, int side, int turn) {
    const int step = (side ? turn : 4 - turn % 4) % 4;
    return side << axis | (step == 1 || step == 2) << (axis + 1) % 3 |
           (step >= 2) << (axis + 2) % 3;
}

// A line cuts off each run of inside corners. Two that face each other across the diagonal are thus
// kept apart, which favours a crease over a bridge.
static void cross_face(unsigned inside, int axis, int side, int next[EDGE_NUMBERS]) {
    for (int turn = 0; turn < 4; turn++) {
        const int before = face_corner(axis, side, turn);
        const int first = face_corner(axis, side, turn + 1);
        if (inside >> before & 1 || !(inside >> first & 1))
            continue;
        int last = turn + 1;
        while (inside >> face_corner(axis, side, last + 1) & 1)
            last++;
        next[edge_between(before, first)] =
            edge_between(face_corner(axis, side, last), face_corner(axis, side, last + 1));
    }
}

// Twice a coordinate of an edge's middle.
static int middle_of(int edge, int axis) {
    return edge % 3 == axis ? 1 : 2 * (edge / 3 >> axis & 1);
}

// A cut must not lie in a face: the next cube might make the same, and four triangles share it.
static int cost_of_cut(int edge, int other) {
    int square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int apart = middle_of(edge, axis) - middle_of(other, axis);
        if (apart == 0 && middle_of(edge, axis) != 1)
            return FORBIDDEN;
        square += apart * apart;
    }
    return square;
}

// The stretch of a loop from i to j is cheapest with the triangle (i, apex[i][j], j).
typedef struct cutting {
    int loop[LONGEST_LOOP], count;
    int cost[LONGEST_LOOP][LONGEST_LOOP], apex[LONGEST_LOOP][LONGEST_LOOP];
} cutting;

static void choose_apex(cutting *cuts, int i, int j) {
    int least = G_MAXINT;
    for (int apex = i + 1; apex < j; apex++)
        if (cuts->cost[i][apex] + cuts->cost[apex][j] < least) {
            least = cuts->cost[i][apex] + cuts->cost[apex][j];
            cuts->apex[i][j] = apex;
        }
    cuts->cost[i][j] = least + cost_of_cut(cuts->loop[i], cuts->loop[j]);
}

static void add_triangles(const cutting *cuts, int i, int j, sp_cube_case *out) {
    if (j - i < 2)
        return;
    const int apex = cuts->apex[i][j];
    out->edges[out->count++] = (uint8_t)cuts->loop[i];
    out->edges[out->count++] = (uint8_t)cuts->loop[apex];
    out->edges[out->count++] = (uint8_t)cuts->loop[j];
    add_triangles(cuts, i, apex, out);
    add_triangles(cuts, apex, j, out);
}

static void add_loop(int next[EDGE_NUMBERS], int edge, sp_cube_case *out) {
    cutting cuts = {0};
    while (next[edge] != NO_EDGE) {
        cuts.loop[cuts.count++] = edge;
        edge = next[edge];
        next[cuts.loop[cuts.count - 1]] = NO_EDGE;
    }
    for (int span = 2; span < cuts.count; span++)
        for (int i = 0; i + span < cuts.count; i++)
            choose_apex(&cuts, i, i + span);
    add_triangles(&cuts, 0, cuts.count - 1, out);
}

sp_cube_case sp_cube_case_of(unsigned inside) {
    int next[EDGE_NUMBERS];
    for (int edge = 0; edge < EDGE_NUMBERS; edge++)
        next[edge] = NO_EDGE;
    for (int face = 0; face < 6; face++)
        cross_face(inside, face / 2, face % 2, next);
    sp_cube_case result = {0};
    for (int edge = 0; edge < EDGE_NUMBERS; edge++)
        if (next[edge] != NO_EDGE)
            add_loop(next, edge, &result);
    return result;
}

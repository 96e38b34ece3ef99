// Computes the table of marching cubes. The surface crosses each face of a cube in lines that
// depend on that face alone, so the two cubes that share a face agree. The lines join into loops,
// and each loop is triangulated.
#include "effects/surface/voxels.h"

#include <limits.h>

enum { EDGE_NUMBERS = 24, MAX_LOOP = 12, NO_EDGE = -1, FORBIDDEN = 1000 };

static int edge_between(int corner, int other) {
    return 3 * (corner & other) + __builtin_ctz((unsigned)(corner ^ other));
}

// The corners of a face, anticlockwise seen from outside the cube.
static int face_corner(int axis, int side, int turn) {
    const int step = (side ? turn : 4 - turn % 4) % 4;
    return side << axis | (step == 1 || step == 2) << (axis + 1) % 3 |
           (step >= 2) << (axis + 2) % 3;
}

// A line cuts off each run of inside corners. Two inside corners on a diagonal are thus kept apart,
// which favours a crease over a bridge.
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

// A diagonal must not lie in a face: the next cube might choose it too, giving an edge 4 triangles.
static int diagonal_cost(int edge, int other) {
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
typedef struct loop_triangulation {
    int loop[MAX_LOOP], count;
    int cost[MAX_LOOP][MAX_LOOP], apex[MAX_LOOP][MAX_LOOP];
} loop_triangulation;

static void choose_apex(loop_triangulation *table, int i, int j) {
    int least = INT_MAX;
    for (int apex = i + 1; apex < j; apex++)
        if (table->cost[i][apex] + table->cost[apex][j] < least) {
            least = table->cost[i][apex] + table->cost[apex][j];
            table->apex[i][j] = apex;
        }
    table->cost[i][j] = least + diagonal_cost(table->loop[i], table->loop[j]);
}

static void add_triangles(const loop_triangulation *table, int i, int j, sp_cube_case *out) {
    if (j - i < 2)
        return;
    const int apex = table->apex[i][j];
    out->edges[out->count++] = (uint8_t)table->loop[i];
    out->edges[out->count++] = (uint8_t)table->loop[apex];
    out->edges[out->count++] = (uint8_t)table->loop[j];
    add_triangles(table, i, apex, out);
    add_triangles(table, apex, j, out);
}

static void add_loop(int next[EDGE_NUMBERS], int edge, sp_cube_case *out) {
    loop_triangulation table = {0};
    while (next[edge] != NO_EDGE) {
        table.loop[table.count++] = edge;
        edge = next[edge];
        next[table.loop[table.count - 1]] = NO_EDGE;
    }
    for (int span = 2; span < table.count; span++)
        for (int i = 0; i + span < table.count; i++)
            choose_apex(&table, i, i + span);
    add_triangles(&table, 0, table.count - 1, out);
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

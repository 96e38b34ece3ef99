#include "render/simplifier.h"

#include "base/random.h"
#include "render/mesh_info.h"

// A place with more triangles than this stays where it is.
enum { MOST_TRIANGLES = 64 };

// How much more an open edge or a seam holds its line than a face holds its plane.
#define EDGE_WEIGHT 4

// The weighted sum of squared distances from p to some planes is p·Ap + 2 b·p + c.
typedef struct sp_quadric {
    sp_mat3 a;
    sp_vec3 b;
    double c, weight;
} sp_quadric;

typedef struct edge_collapse {
    double cost; // a squared distance
    uint32_t from, to;
} edge_collapse;

typedef union weld_key {
    struct {
        float position[3], uv[2];
        uint8_t color[4];
    };
    uint64_t words[3];
} weld_key;

static weld_key weld_key_of(const sp_mesh *mesh, uint32_t index, bool by_look) {
    const sp_vertex *vertex = &mesh->vertices[index];
    weld_key key = {0};
    for (int i = 0; i < 3; i++)
        key.position[i] = vertex->position[i] + 0.0F; // -0 becomes 0
    if (by_look)
        memcpy(key.color, vertex->color, sizeof key.color);
    if (by_look && mesh->texture)
        memcpy(key.uv, vertex->uv, sizeof key.uv);
    return key;
}

uint32_t *sp_weld_vertices(const sp_mesh *mesh, bool by_look) {
    const size_t size = 2 * mesh->vertex_count;
    SP_AUTOFREE uint32_t *table = sp_new_zeroed(uint32_t, size); // 1 + a vertex, or 0
    uint32_t *firsts = sp_new(uint32_t, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const weld_key key = weld_key_of(mesh, i, by_look);
        const uint64_t *words = key.words;
        size_t slot =
            sp_hash_word(sp_hash_word(sp_hash_word(0, words[0]), words[1]), words[2]) % size;
        for (; table[slot]; slot = (slot + 1) % size) {
            const weld_key other = weld_key_of(mesh, table[slot] - 1, by_look);
            if (memcmp(words, other.words, sizeof other.words) == 0)
                break;
        }
        table[slot] = table[slot] ? table[slot] : i + 1;
        firsts[i] = table[slot] - 1;
    }
    return firsts;
}

static void add_quadric(sp_quadric *sum, const sp_quadric *more) {
    sum->a = (sp_mat3){sp_add(sum->a.x, more->a.x), sp_add(sum->a.y, more->a.y),
                       sp_add(sum->a.z, more->a.z)};
    sum->b = sp_add(sum->b, more->b);
    sum->c += more->c;
    sum->weight += more->weight;
}

static sp_quadric plane_quadric(sp_vec3 point, sp_vec3 normal, double weight) {
    const double offset = -sp_dot(normal, point);
    const sp_vec3 scaled = sp_times(normal, weight);
    return (sp_quadric){
        {sp_times(scaled, normal.x), sp_times(scaled, normal.y), sp_times(scaled, normal.z)},
        sp_times(scaled, offset),
        weight * offset * offset,
        weight};
}

static double mean_squared_distance(const sp_quadric *quadric, sp_vec3 point) {
    const double sum =
        sp_dot(point, sp_apply(&quadric->a, point)) + 2 * sp_dot(quadric->b, point) + quadric->c;
    return quadric->weight > 0 ? fabs(sum) / quadric->weight : 0;
}

// The vertex that comes `steps` after a corner, round the corner's triangle.
static uint32_t vertex_after(const sp_simplifier *work, uint32_t corner, uint32_t steps) {
    return work->indices.items[corner - corner % 3 + (corner + steps) % 3];
}

static uint32_t place_after(const sp_simplifier *work, uint32_t corner, uint32_t steps) {
    return work->places[vertex_after(work, corner, steps)];
}

static bool is_degenerate(const sp_simplifier *work, uint32_t corner) {
    const uint32_t a = place_after(work, corner, 0);
    const uint32_t b = place_after(work, corner, 1);
    const uint32_t c = place_after(work, corner, 2);
    return a == b || b == c || c == a;
}

static uint32_t triangles_at(const sp_simplifier *work, uint32_t place) {
    return work->first_corner[place + 1] - work->first_corner[place];
}

// Drops the triangles that have collapsed, and lists each place's corners afresh.
static void index_corners(sp_simplifier *work) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->indices.count; i += 3)
        if (!is_degenerate(work, i)) {
            memmove(&work->indices.items[kept], &work->indices.items[i], 3 * sizeof(uint32_t));
            kept += 3;
        }
    work->indices.count = kept;
    memset(work->first_corner, 0, (work->mesh->vertex_count + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < kept; i++)
        work->first_corner[place_after(work, i, 0)]++;
    for (size_t i = 1; i <= work->mesh->vertex_count; i++)
        work->first_corner[i] += work->first_corner[i - 1];
    for (uint32_t i = 0; i < kept; i++)
        work->corners[--work->first_corner[place_after(work, i, 0)]] = i;
}

// Whether another triangle of the same look runs the other way along the edge after a corner.
static bool is_shared_edge(const sp_simplifier *work, uint32_t corner) {
    const uint32_t ends[2] = {vertex_after(work, corner, 0), vertex_after(work, corner, 1)};
    const uint32_t near =
        triangles_at(work, work->places[ends[1]]) < triangles_at(work, work->places[ends[0]]);
    const uint32_t place = work->places[ends[near]];
    const uint32_t *corners = &work->corners[work->first_corner[place]];
    for (uint32_t i = 0; i < MIN(triangles_at(work, place), MOST_TRIANGLES); i++)
        if (vertex_after(work, corners[i], 0) == ends[near] &&
            vertex_after(work, corners[i], 2 - near) == ends[!near])
            return true;
    return false;
}

static void add_planes(sp_simplifier *work, uint32_t first) {
    const sp_vec3 face = sp_face_vector(work->mesh, &work->indices.items[first]);
    const sp_vec3 normal = sp_normalize(face);
    for (uint32_t corner = first; corner < first + 3; corner++) {
        const uint32_t here = place_after(work, corner, 0);
        const uint32_t next = place_after(work, corner, 1);
        const sp_vec3 point = sp_vertex_position(work->mesh, here);
        const sp_quadric plane = plane_quadric(point, normal, sqrt(sp_length(face)));
        add_quadric(&work->quadrics[here], &plane);
        if (is_shared_edge(work, corner))
            continue;
        const sp_vec3 edge = sp_subtract(sp_vertex_position(work->mesh, next), point);
        const sp_quadric wall = plane_quadric(point, sp_normalize(sp_cross(edge, normal)),
                                              EDGE_WEIGHT * sp_length(edge));
        add_quadric(&work->quadrics[here], &wall);
        add_quadric(&work->quadrics[next], &wall);
    }
}

sp_simplifier sp_simplifier_create(const sp_mesh *mesh, const uint32_t *looks) {
    sp_simplifier work = {.mesh = mesh,
                          .places = sp_weld_vertices(mesh, false),
                          .quadrics = sp_new_zeroed(sp_quadric, mesh->vertex_count),
                          .first_corner = sp_new(uint32_t, mesh->vertex_count + 1),
                          .corners = sp_new(uint32_t, mesh->index_count)};
    for (size_t i = 0; i < mesh->index_count; i++)
        *sp_push(&work.indices) = looks[mesh->indices[i]];
    index_corners(&work);
    for (uint32_t i = 0; i < work.indices.count; i += 3)
        add_planes(&work, i);
    return work;
}

void sp_simplifier_release(sp_simplifier *simplifier) {
    sp_release(&simplifier->indices);
    free(simplifier->places);
    free(simplifier->quadrics);
    free(simplifier->first_corner);
    free(simplifier->corners);
}

// The vertex at `to` that shares a triangle with a vertex at `from`, or UINT32_MAX. With none, the
// collapse would drag a colour or a texture across its seam.
static uint32_t partner_of(const sp_simplifier *work, edge_collapse edge, uint32_t vertex) {
    for (uint32_t i = work->first_corner[edge.from]; i < work->first_corner[edge.from + 1]; i++)
        for (uint32_t steps = 1; steps < 3; steps++)
            if (vertex_after(work, work->corners[i], 0) == vertex &&
                place_after(work, work->corners[i], steps) == edge.to)
                return vertex_after(work, work->corners[i], steps);
    return UINT32_MAX;
}

static bool would_flip(const sp_simplifier *work, uint32_t corner, uint32_t to) {
    const uint32_t after[3] = {to, place_after(work, corner, 1), place_after(work, corner, 2)};
    const uint32_t before[3] = {place_after(work, corner, 0), after[1], after[2]};
    return sp_dot(sp_face_vector(work->mesh, before), sp_face_vector(work->mesh, after)) < 0;
}

// Gives the new vertex for each corner at `from`, if the collapse is allowed.
static bool plan_collapse(const sp_simplifier *work, edge_collapse edge,
                          uint32_t partners[MOST_TRIANGLES]) {
    const uint32_t *corners = &work->corners[work->first_corner[edge.from]];
    for (uint32_t i = 0; i < triangles_at(work, edge.from); i++) {
        partners[i] = partner_of(work, edge, work->indices.items[corners[i]]);
        if (partners[i] == UINT32_MAX || would_flip(work, corners[i], edge.to))
            return false;
    }
    return true;
}

// Its `to` is `from` if no collapse is within the cost.
static edge_collapse cheapest_collapse(const sp_simplifier *work, uint32_t from, double most) {
    edge_collapse best = {most, from, from};
    uint32_t partners[MOST_TRIANGLES];
    for (uint32_t i = work->first_corner[from]; i < work->first_corner[from + 1]; i++) {
        const uint32_t to = place_after(work, work->corners[i], 1);
        const edge_collapse edge = {
            mean_squared_distance(&work->quadrics[from], sp_vertex_position(work->mesh, to)), from,
            to};
        if (edge.cost < best.cost && plan_collapse(work, edge, partners))
            best = edge;
    }
    return best;
}

// Gives how many indices the collapse has removed.
static uint32_t try_collapse(sp_simplifier *work, edge_collapse edge) {
    uint32_t partners[MOST_TRIANGLES] = {0};
    if (!plan_collapse(work, edge, partners))
        return 0;
    uint32_t removed = 0;
    for (uint32_t i = 0; i < triangles_at(work, edge.from); i++) {
        const uint32_t corner = work->corners[work->first_corner[edge.from] + i];
        const bool was_degenerate = is_degenerate(work, corner);
        work->indices.items[corner] = partners[i];
        removed += !was_degenerate && is_degenerate(work, corner) ? 3 : 0;
    }
    add_quadric(&work->quadrics[edge.to], &work->quadrics[edge.from]);
    work->error = MAX(work->error, sqrt(edge.cost));
    return removed;
}

static int cheapest_first(const void *first, const void *second) {
    const edge_collapse *a = first;
    const edge_collapse *b = second;
    return a->cost != b->cost ? (a->cost < b->cost ? -1 : 1) : (a->from < b->from ? -1 : 1);
}

// A place takes part in one collapse of a pass, which leaves its list of corners out of date.
static void run_pass(sp_simplifier *work, double limit, uint32_t fewest) {
    SP_ARRAY(edge_collapse) edges = {0};
    for (uint32_t place = 0; place < work->mesh->vertex_count; place++) {
        if (triangles_at(work, place) > MOST_TRIANGLES)
            continue;
        const edge_collapse edge = cheapest_collapse(work, place, limit * limit);
        if (edge.to != place)
            *sp_push(&edges) = edge;
    }
    if (edges.count == 0)
        return;
    qsort(edges.items, edges.count, sizeof *edges.items, cheapest_first);
    SP_AUTOFREE bool *touched = sp_new_zeroed(bool, work->mesh->vertex_count);
    uint32_t left = work->indices.count;
    sp_each(edge, &edges) {
        if (left > fewest && !touched[edge->from] && !touched[edge->to]) {
            left -= try_collapse(work, *edge);
            touched[edge->from] = touched[edge->to] = true;
        }
    }
    sp_release(&edges);
    index_corners(work);
}

void sp_simplify(sp_simplifier *simplifier, double limit, uint32_t fewest) {
    enum { LEAST_GAIN = 50 }; // a pass that removes under one index in so many is the last
    for (bool gains = true; gains && simplifier->indices.count > fewest;) {
        const uint32_t before = simplifier->indices.count;
        run_pass(simplifier, limit, fewest);
        gains = before - simplifier->indices.count > before / LEAST_GAIN;
    }
}

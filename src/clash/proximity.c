// Points go in straight lines during a sweep, so two shapes that a fixed direction parts at both
// ends are parted throughout, by the lesser of the two gaps less the strays.
#include "clash/proximity.h"

#include "clash/triangles.h"

// With more stray than this, in metres, a shorter sweep tells more than the triangles would.
#define LOOSE_SWEEP 1.0

enum { AXES = 6 }; // the three of each mesh

// One end of the sweeps, as seen along each of the axes.
typedef struct axis_views {
    double apart[AXES];       // from the first mesh's origin to the second's
    double along[2][3][AXES]; // by mesh, and by the mesh's own axis
} axis_views;

typedef struct mesh_search {
    const sp_swept_pair *pair;
    int ends; // 1 for an instant
    axis_views views[2];
    double strays[AXES];
    double sizes[2][3]; // the length of each mesh's own axes
    double limit;       // shrinks as gaps are found
    sp_gap least;
    bool done;
} mesh_search;

typedef struct world_triangles {
    double of[2][3][3];
} world_triangles;

static double stray_along(const sp_swept_pair *pair, sp_vec3 direction) {
    const sp_stray a = pair->of[0].sweep.stray;
    const sp_stray b = pair->of[1].sweep.stray;
    return (a.level + b.level) * sp_length_xz(direction) +
           (a.vertical + b.vertical) * fabs(direction.y);
}

double sp_stray_of(const sp_swept_pair *pair) {
    const sp_stray a = pair->of[0].sweep.stray;
    const sp_stray b = pair->of[1].sweep.stray;
    return sp_length((sp_vec3){a.level + b.level, a.vertical + b.vertical, 0});
}

static sp_vec3 column_of(const sp_mat3 *matrix, int column) {
    return column == 0 ? matrix->x : column == 1 ? matrix->y : matrix->z;
}

static void view_along(mesh_search *search, int axis) {
    const sp_swept_mesh *meshes = search->pair->of;
    const sp_vec3 direction = column_of(&meshes[axis / 3].sweep.rotation, axis % 3);
    search->strays[axis] = search->ends > 1 ? stray_along(search->pair, direction) : 0;
    for (int end = 0; end < search->ends; end++) {
        axis_views *view = &search->views[end];
        view->apart[axis] = sp_dot(direction, sp_subtract(meshes[1].sweep.ends[end].origin,
                                                          meshes[0].sweep.ends[end].origin));
        for (int i = 0; i < 6; i++)
            view->along[i / 3][i % 3][axis] =
                sp_dot(direction, column_of(&meshes[i / 3].sweep.ends[end].axes, i % 3));
    }
}

static void begin_search(mesh_search *search, const sp_swept_pair *pair, int ends, double limit) {
    search->pair = pair;
    search->ends = ends;
    search->limit = limit;
    search->least = (sp_gap){.distance = INFINITY};
    search->done = false;
    for (int axis = 0; axis < AXES; axis++) {
        view_along(search, axis);
        search->sizes[axis / 3][axis % 3] =
            sp_length(column_of(&pair->of[axis / 3].sweep.ends[0].axes, axis % 3));
    }
}

// The square of a lower bound on the distance between two boxes.
static double bound_between(const mesh_search *search, const sp_mesh_box *a, const sp_mesh_box *b) {
    double ahead[2][AXES];
    double behind[2][AXES];
    for (int end = 0; end < search->ends; end++) {
        const double(*p)[AXES] = search->views[end].along[0];
        const double(*q)[AXES] = search->views[end].along[1];
        for (int i = 0; i < AXES; i++) {
            const double apart =
                search->views[end].apart[i] +
                (q[0][i] * b->centre.x + q[1][i] * b->centre.y + q[2][i] * b->centre.z) -
                (p[0][i] * a->centre.x + p[1][i] * a->centre.y + p[2][i] * a->centre.z);
            const double width = fabs(p[0][i]) * a->half.x + fabs(p[1][i]) * a->half.y +
                                 fabs(p[2][i]) * a->half.z + fabs(q[0][i]) * b->half.x +
                                 fabs(q[1][i]) * b->half.y + fabs(q[2][i]) * b->half.z +
                                 search->strays[i];
            ahead[end][i] = apart - width;
            behind[end][i] = -apart - width;
        }
    }
    sp_assume(search->ends == 1 || search->ends == 2);
    const int last = search->ends - 1;
    double squares[2] = {0};
    for (int i = 0; i < AXES; i++) {
        const double one_way = MIN(ahead[0][i], ahead[last][i]);
        const double other_way = MIN(behind[0][i], behind[last][i]);
        const double gap = MAX(MAX(one_way, other_way), 0);
        squares[i / 3] += gap * gap;
    }
    return MAX(squares[0], squares[1]);
}

// The corners are measured from the first mesh's origin, which keeps survey coordinates exact.
static world_triangles triangles_at(const sp_swept_pair *pair,
                                    const sp_mesh_triangle *const triangles[2], int end) {
    world_triangles placed;
    for (int side = 0; side < 2; side++) {
        sp_part_frame place = pair->of[side].sweep.ends[end];
        place.origin = sp_subtract(place.origin, pair->of[0].sweep.ends[end].origin);
        for (int i = 0; i < 3; i++)
            sp_vec3_store(
                placed.of[side][i],
                sp_point_in_world(&place, sp_vec3_of_floats(triangles[side]->corners[i])));
    }
    return placed;
}

static sp_gap gap_between(const world_triangles *placed, sp_vec3 origin) {
    double points[2][3];
    const double distance = sp_triangle_distance(placed->of[0], placed->of[1], points);
    return (sp_gap){.distance = distance,
                    .points = {sp_add(origin, sp_vec3_load(points[0])),
                               sp_add(origin, sp_vec3_load(points[1]))}};
}

sp_gap sp_gap_again(const sp_swept_pair *pair, const sp_gap *earlier, int end) {
    const world_triangles placed = triangles_at(pair, earlier->triangles, end);
    sp_gap gap = gap_between(&placed, pair->of[0].sweep.ends[end].origin);
    memcpy(gap.triangles, earlier->triangles, sizeof gap.triangles);
    return gap;
}

// Whether a direction keeps two triangles the search's limit apart, either way round.
static bool is_parted(const mesh_search *search, const world_triangles *ends, sp_vec3 direction) {
    direction = sp_normalize(direction);
    double least = INFINITY;
    double most = -INFINITY;
    for (int end = 0; end < search->ends; end++) {
        double at[2][3];
        for (int i = 0; i < 6; i++)
            at[i / 3][i % 3] = sp_dot(direction, sp_vec3_load(ends[end].of[i / 3][i % 3]));
        for (int i = 0; i < 9; i++) {
            const double apart = at[1][i / 3] - at[0][i % 3];
            least = MIN(least, apart);
            most = MAX(most, apart);
        }
    }
    const double stray = search->ends > 1 ? stray_along(search->pair, direction) : 0;
    return MAX(least, -most) - stray >= search->limit;
}

static sp_vec3 normal_of(const double corners[3][3]) {
    const sp_vec3 first = sp_vec3_load(corners[0]);
    return sp_cross(sp_subtract(sp_vec3_load(corners[1]), first),
                    sp_subtract(sp_vec3_load(corners[2]), first));
}

static bool is_parted_by_a_face(const mesh_search *search, const world_triangles *ends) {
    return is_parted(search, ends, normal_of(ends->of[0])) ||
           is_parted(search, ends, normal_of(ends->of[1]));
}

static bool is_parted_halfway(const mesh_search *search, const world_triangles *ends) {
    world_triangles halfway;
    for (int i = 0; i < 18; i++)
        halfway.of[i / 9][i / 3 % 3][i % 3] =
            (ends[0].of[i / 9][i / 3 % 3][i % 3] + ends[1].of[i / 9][i / 3 % 3][i % 3]) / 2;
    const sp_gap gap = gap_between(&halfway, (sp_vec3){0});
    return is_parted(search, ends, sp_subtract(gap.points[1], gap.points[0]));
}

static void compare_triangles(mesh_search *search, const sp_mesh_box *a, const sp_mesh_box *b) {
    const sp_swept_pair *pair = search->pair;
    const sp_mesh_triangle *const triangles[] = {&pair->of[0].tree->triangles[a->first],
                                                 &pair->of[1].tree->triangles[b->first]};
    world_triangles ends[2];
    ends[0] = triangles_at(pair, triangles, 0);
    if (search->ends > 1) {
        ends[1] = triangles_at(pair, triangles, 1);
        search->done = !is_parted_by_a_face(search, ends) && !is_parted_halfway(search, ends);
        return;
    }
    if (is_parted_by_a_face(search, ends))
        return;
    const sp_gap gap = gap_between(ends, pair->of[0].sweep.ends[0].origin);
    if (gap.distance >= search->limit)
        return;
    search->least = gap;
    memcpy(search->least.triangles, triangles, sizeof triangles);
    search->limit = gap.distance - 1e-6; // of many equal gaps, the first will do
    search->done = gap.distance < SP_TOUCHING;
}

static double size_of(const mesh_search *search, int side, const sp_mesh_box *box) {
    const double *sizes = search->sizes[side];
    return box->count > 1 ? box->half.x * sizes[0] + box->half.y * sizes[1] + box->half.z * sizes[2]
                          : -1;
}

// Splits the larger box, and searches its nearer half first.
static void compare_boxes(mesh_search *search, sp_mesh_box *a, sp_mesh_box *b) {
    if (a->count == 1 && b->count == 1) {
        compare_triangles(search, a, b);
        return;
    }
    const int side = size_of(search, 1, b) > size_of(search, 0, a);
    sp_mesh_box *halves = sp_mesh_tree_split(search->pair->of[side].tree, side ? b : a);
    sp_mesh_box *pairs[2][2] = {{a, b}, {a, b}};
    double bounds[2];
    for (int half = 0; half < 2; half++) {
        pairs[half][side] = &halves[half];
        bounds[half] = bound_between(search, pairs[half][0], pairs[half][1]);
    }
    for (int i = 0; i < 2 && !search->done; i++) {
        const int half = i ^ (bounds[1] < bounds[0]);
        if (bounds[half] < search->limit * search->limit)
            compare_boxes(search, pairs[half][0], pairs[half][1]);
    }
}

static bool roots_are_near(const mesh_search *search) {
    const sp_swept_mesh *meshes = search->pair->of;
    return search->limit > 0 &&
           bound_between(search, &meshes[0].tree->root, &meshes[1].tree->root) <
               search->limit * search->limit;
}

static void compare_meshes(mesh_search *search) {
    const sp_swept_mesh *meshes = search->pair->of;
    sp_mesh_tree_load(meshes[0].tree);
    sp_mesh_tree_load(meshes[1].tree);
    compare_boxes(search, &meshes[0].tree->root, &meshes[1].tree->root);
}

sp_gap sp_least_gap(const sp_swept_pair *pair, double limit) {
    mesh_search search;
    begin_search(&search, pair, 1, limit);
    if (roots_are_near(&search))
        compare_meshes(&search);
    return search.least;
}

bool sp_may_come_within(const sp_swept_pair *pair, double limit) {
    mesh_search search;
    begin_search(&search, pair, 2, limit);
    if (!roots_are_near(&search))
        return false;
    if (pair->of[0].sweep.stray.level + pair->of[1].sweep.stray.level > LOOSE_SWEEP)
        return true;
    compare_meshes(&search);
    return search.done;
}

double sp_turning_travel(const sp_sweep *sweep, sp_vec3 half) {
    const sp_mat3 change = sp_rate_of_change(&sweep->ends[0].axes, &sweep->ends[1].axes, 1);
    return sp_length(change.x) * half.x + sp_length(change.y) * half.y +
           sp_length(change.z) * half.z;
}

double sp_relative_travel(const sp_swept_pair *pair) {
    sp_vec3 shifts[2];
    double turning = 0;
    for (int side = 0; side < 2; side++) {
        const sp_sweep *sweep = &pair->of[side].sweep;
        const sp_mesh_box *box = &pair->of[side].tree->root;
        shifts[side] = sp_subtract(sp_point_in_world(&sweep->ends[1], box->centre),
                                   sp_point_in_world(&sweep->ends[0], box->centre));
        turning += sp_turning_travel(sweep, box->half);
    }
    return sp_distance(shifts[0], shifts[1]) + turning + sp_stray_of(pair);
}

// On random motions, the clashes agree with distances that are sampled densely from the frames, by
// brute force and with none of the finder's code.
#include "support/clashes.h"

enum { MOVERS = 3, SAMPLES = 2400, MOST_TRIANGLES = 400 };

static const double duration = 24, clearance = 1.5, tolerance = 0.006;

typedef struct plain_triangle {
    sp_vec3 at[3];
} plain_triangle;

typedef struct plain_surface {
    plain_triangle triangles[MOST_TRIANGLES];
    int count;
} plain_surface;

static double point_to_edge(sp_vec3 p, sp_vec3 a, sp_vec3 b) {
    const sp_vec3 edge = sp_subtract(b, a);
    const double share = sp_dot(sp_subtract(p, a), edge) / fmax(sp_dot(edge, edge), 1e-30);
    return sp_distance(p, sp_vec3_mix(a, b, CLAMP(share, 0, 1)));
}

// Infinite unless the nearest points of the two lines lie within both edges.
static double edge_to_edge(sp_vec3 a, sp_vec3 b, sp_vec3 c, sp_vec3 d) {
    const sp_vec3 normal = sp_cross(sp_subtract(b, a), sp_subtract(d, c));
    const double square = sp_dot(normal, normal);
    const double s = sp_dot(sp_cross(sp_subtract(c, a), sp_subtract(d, c)), normal) / square;
    const double t = sp_dot(sp_cross(sp_subtract(c, a), sp_subtract(b, a)), normal) / square;
    return s >= 0 && s <= 1 && t >= 0 && t <= 1
               ? sp_distance(sp_vec3_mix(a, b, s), sp_vec3_mix(c, d, t))
               : INFINITY;
}

static bool is_over_face(sp_vec3 p, const sp_vec3 *face, sp_vec3 normal) {
    for (int i = 0; i < 3; i++)
        if (sp_dot(sp_cross(sp_subtract(face[(i + 1) % 3], face[i]), sp_subtract(p, face[i])),
                   normal) < 0)
            return false;
    return sp_length(normal) > 0;
}

static double edge_to_face(sp_vec3 a, sp_vec3 b, const sp_vec3 *face) {
    const sp_vec3 normal =
        sp_normalize(sp_cross(sp_subtract(face[1], face[0]), sp_subtract(face[2], face[0])));
    const double above = sp_dot(sp_subtract(a, face[0]), normal);
    const double after = sp_dot(sp_subtract(b, face[0]), normal);
    if (above * after < 0 && is_over_face(sp_vec3_mix(a, b, above / (above - after)), face, normal))
        return 0;
    double least = is_over_face(a, face, normal) ? fabs(above) : INFINITY;
    for (int i = 0; i < 3; i++)
        least = fmin(least, fmin(point_to_edge(a, face[i], face[(i + 1) % 3]),
                                 edge_to_edge(a, b, face[i], face[(i + 1) % 3])));
    return least;
}

static double edges_to_faces(const plain_surface *edges, const plain_surface *faces) {
    double least = INFINITY;
    for (int i = 0; i < 3 * edges->count; i++) {
        const sp_vec3 *own = edges->triangles[i / 3].at;
        for (int j = 0; j < faces->count; j++)
            least = fmin(least, edge_to_face(own[i % 3], own[(i + 1) % 3], faces->triangles[j].at));
    }
    return least;
}

static void add_instance(plain_surface *surface, const sp_instance *instance) {
    const sp_mat3 axes = {sp_vec3_of_floats(instance->axes[0]),
                          sp_vec3_of_floats(instance->axes[1]),
                          sp_vec3_of_floats(instance->axes[2])};
    const sp_mesh *mesh = instance->part->meshes;
    assert_int_equal(instance->part->mesh_count, 1);
    assert_true(surface->count + mesh->index_count / 3 <= MOST_TRIANGLES);
    for (size_t i = 0; i < mesh->index_count; i++)
        surface->triangles[surface->count + i / 3].at[i % 3] =
            sp_add(sp_vec3_load(instance->position),
                   sp_apply(&axes, sp_vec3_of_floats(mesh->vertices[mesh->indices[i]].position)));
    surface->count += (int)mesh->index_count / 3;
}

// Mover number i is object 2i, and the arm that is attached to it is object 2i + 1.
static void surface_of(const sp_frame *frame, sp_id mover, plain_surface *surface) {
    surface->count = 0;
    for (size_t i = 0; i < frame->instance_count; i++)
        if (frame->instances[i].object / 2 == mover)
            add_instance(surface, &frame->instances[i]);
}

static bool are_far_apart(const sp_frame *frame, sp_id first, sp_id second) {
    for (sp_id i = 0; i < 4; i++) {
        const sp_object *a = sp_frame_object(frame, 2 * first + i / 2);
        const sp_object *b = sp_frame_object(frame, 2 * second + i % 2);
        if (sp_distance(sp_vec3_load(a->centre), sp_vec3_load(b->centre)) <
            a->radius + b->radius + 1.5 * clearance)
            return false;
    }
    return true;
}

static double sampled_distance(replay *run, double time, sp_id first, sp_id second) {
    static plain_surface a;
    static plain_surface b;
    const sp_frame *frame = sp_player_frame(run->player, time, SP_WITH_INSTANCES);
    if (are_far_apart(frame, first, second))
        return INFINITY;
    surface_of(frame, first, &a);
    surface_of(frame, second, &b);
    return fmin(edges_to_faces(&a, &b), edges_to_faces(&b, &a));
}

// Each # stands for the mover's number, each @ for a point and each ~ for a duration.
static const char *const motions[] = {
    "MOVETO M# @ ~",
    "MOVETO M# @ ~",
    "MOVE M# Bent ~",
    "MOVE M# Curve ~ REVERSE",
    "MOVE M# Curve ~ BLEND 1",
    "ROTATE M# HOR 400 ~",
    "ROTATE A# VERT 200 ~",
    "ROTATE A# HOR -900 ~",
    "TGTSCALE A# (2,1,0.5) ~",
    "TGTSLIDE A# (1,2,1) ~",
    "JOIN M# Line ~",
    "PAUSE M#; AFTER ~ RESUME M#",
    "HIDE A#; AFTER ~ SHOW A#",
    "MOVETO M# @ 0.05",
    "PLACE M# AT @",
};

static void append_random(GString *text, GRand *random, const char *pattern, int mover) {
    for (; *pattern; pattern++) {
        double drawn[3];
        for (int i = 0; i < 3; i++)
            drawn[i] = g_rand_double(random);
        if (*pattern == '#')
            g_string_append_printf(text, "%d", mover);
        else if (*pattern == '@')
            g_string_append_printf(text, "(%.2f,%.2f,%.2f)", 30 * drawn[0], 3 * drawn[1],
                                   30 * drawn[2]);
        else if (*pattern == '~')
            g_string_append_printf(text, "%.2f", 0.5 + 5 * drawn[0]);
        else
            g_string_append_c(text, *pattern);
    }
    g_string_append(text, ";\n");
}

static char *random_motions(unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new("CLASS Mover box SIZE (3,1,1.5); CLASS Arm box SIZE (4,0.2,0.2);"
                                 "CLEARANCE Mover Mover 1.5;\n");
    append_random(text, random, "PATH Bent @ @ @ @; PATH Curve @ @ @ @ SMOOTH; QUEUE Line @ @", 0);
    if (seed % 2)
        append_random(text, random, "SET PATH Bent OFFSET 1; SET CLASS Mover RGP 2", 0);
    if (seed % 3 == 2)
        append_random(text, random,
                      "TERRAIN cone SIZE (30,5,30) AT (15,0,15) CELL 1; SET CLASS Mover DRAPE", 0);
    for (int i = 0; i < MOVERS; i++)
        append_random(text, random,
                      "CREATE M# Mover; PLACE M# AT @; CREATE A# Arm; ATTACH A# M# (1,1,0)", i);
    for (int second = 0; second < duration; second++) {
        g_string_append_printf(text, "TIME %d; ", second);
        const char *motion = motions[g_rand_int_range(random, 0, G_N_ELEMENTS(motions))];
        append_random(text, random, motion, g_rand_int_range(random, 0, MOVERS));
    }
    g_string_append_printf(text, "TIME %g; END NOW;", duration);
    return g_string_free(text, false);
}

static bool is_between(const sp_clash *clash, sp_id first, sp_id second) {
    return MIN(clash->objects[0], clash->objects[1]) == 2 * first &&
           MAX(clash->objects[0], clash->objects[1]) == 2 * second;
}

typedef struct sampled_pair {
    const clash_list *found;
    sp_id first, second;
    double distances[SAMPLES + 1];
} sampled_pair;

// The least distance of the pair's clashes between two samples, and how many there are.
static double least_found(const sampled_pair *pair, int from, int to, int *count) {
    double least = INFINITY;
    *count = 0;
    for (size_t i = 0; i < pair->found->count; i++) {
        const sp_clash *clash = &pair->found->items[i];
        const double sample = clash->time / duration * SAMPLES;
        if (is_between(clash, pair->first, pair->second) && sample >= from && sample <= to) {
            least = fmin(least, clash->distance);
            ++*count;
        }
    }
    return least;
}

// The samples about one that are under a distance. Returns the last.
static int run_about(const sampled_pair *pair, int sample, double distance, int *first) {
    for (*first = sample; *first > 0 && pair->distances[*first - 1] < distance;)
        --*first;
    while (sample < SAMPLES && pair->distances[sample + 1] < distance)
        sample++;
    return sample;
}

// Each sample that breaks the rule is in an encounter that has been found, at least as near.
static void assert_none_missed(const sampled_pair *pair, unsigned seed) {
    for (int sample = 0; sample <= SAMPLES; sample++) {
        if (pair->distances[sample] > clearance - tolerance)
            continue;
        int first = 0;
        int count = 0;
        const int last = run_about(pair, sample, 1.2 * clearance, &first);
        if (least_found(pair, first - 1, last + 1, &count) > pair->distances[sample] + tolerance)
            fail_msg("seed %u: %g m between M%u and M%u at %g is missed", seed,
                     pair->distances[sample], pair->first, pair->second,
                     duration * sample / SAMPLES);
    }
}

// While the bodies stay well within the clearance, there is one encounter.
static void assert_none_repeated(const sampled_pair *pair, unsigned seed) {
    for (int sample = 0; sample <= SAMPLES; sample++) {
        if (pair->distances[sample] >= clearance / 2)
            continue;
        int first = 0;
        int count = 0;
        sample = run_about(pair, sample, clearance / 2, &first);
        least_found(pair, first, sample, &count);
        if (count > 1)
            fail_msg("seed %u: %d clashes until %g", seed, count, duration * sample / SAMPLES);
    }
}

// A least distance may be reached just before a jump, or as a body swings round a path's corner.
static void assert_true_clash(replay *run, const sp_clash *clash, unsigned seed) {
    double error = INFINITY;
    for (int early = 0; early < 2; early++)
        error = fmin(error, fabs(sampled_distance(run, fmax(clash->time - early * 1e-6, 0),
                                                  clash->objects[0] / 2, clash->objects[1] / 2) -
                                 clash->distance));
    if (error > tolerance || clash->distance >= clearance)
        fail_msg("seed %u: %s, at %.9g, is out by %g", seed, clash->text, clash->time, error);
}

TEST(clashes_agree_with_dense_sampling) {
    size_t total = 0;
    for (unsigned seed = 0; seed < seeds(9); seed++) {
        g_autofree char *text = random_motions(seed);
        g_autoptr(replay) run = replay_with_clashes(text, SIZE_MAX);
        g_autofree clash_list *found = clashes_of(run);
        assert_int_equal(sp_trace_progress(run->trace).errors, 0);
        for (size_t i = 0; i < found->count; i++)
            assert_true_clash(run, &found->items[i], seed);
        for (sp_id i = 0; i < MOVERS; i++) {
            sampled_pair pair = {found, MIN(i, (i + 1) % MOVERS), MAX(i, (i + 1) % MOVERS), {0}};
            for (int sample = 0; sample <= SAMPLES; sample++)
                pair.distances[sample] =
                    sampled_distance(run, duration * sample / SAMPLES, pair.first, pair.second);
            assert_none_missed(&pair, seed);
            assert_none_repeated(&pair, seed);
        }
        total += found->count;
    }
    assert_true(total > seeds(9));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(clashes_agree_with_dense_sampling)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

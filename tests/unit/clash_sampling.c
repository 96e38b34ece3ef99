// On random motions, the clashes agree with distances that are sampled densely from the frames, by
// brute force and with none of the finder's code.
#include "support/clashes.h"

enum { MOVERS = 3, SAMPLES = 2400, MOST_TRIANGLES = 4000 };

// Body number i is objects 2i and 2i + 1: a mover and its arm, or last the crane and its load.
enum { CRANE = MOVERS };

static const double duration = 24, clearance = 1.5, tolerance = 0.006;

// Deeper than any overlap that counts as touching, in metres.
static const double deep = 0.4;

// Passing through is timed with each part shrunk by 0.1 m a side, which moves a lattice's bars so
// far.
static const double core_shift = 0.1 * 1.733;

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

typedef struct plain_box {
    sp_vec3 low, high;
} plain_box;

static const plain_box everywhere = {{-INFINITY, -INFINITY, -INFINITY},
                                     {INFINITY, INFINITY, INFINITY}};

static plain_box box_about(const sp_vec3 *points, int count) {
    plain_box box = {points[0], points[0]};
    for (int i = 1; i < count; i++)
        box = (plain_box){sp_vec3_min(box.low, points[i]), sp_vec3_max(box.high, points[i])};
    return box;
}

static bool are_within(plain_box a, plain_box b, double gap) {
    return a.low.x - b.high.x <= gap && b.low.x - a.high.x <= gap && a.low.y - b.high.y <= gap &&
           b.low.y - a.high.y <= gap && a.low.z - b.high.z <= gap && b.low.z - a.high.z <= gap;
}

static double triangle_to_triangle(const sp_vec3 *a, const sp_vec3 *b) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++)
        least = fmin(least, fmin(edge_to_face(a[i], a[(i + 1) % 3], b),
                                 edge_to_face(b[i], b[(i + 1) % 3], a)));
    return least;
}

static sp_mat3 axes_of(const sp_instance *instance) {
    return (sp_mat3){sp_vec3_of_floats(instance->axes[0]), sp_vec3_of_floats(instance->axes[1]),
                     sp_vec3_of_floats(instance->axes[2])};
}

static sp_vec3 in_world(const sp_instance *instance, sp_vec3 point) {
    const sp_mat3 axes = axes_of(instance);
    return sp_add(sp_vec3_load(instance->position), sp_apply(&axes, point));
}

static bool part_may_meet(plain_box box, const sp_instance *instance) {
    const float *ends[] = {instance->part->low, instance->part->high};
    sp_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] =
            in_world(instance, (sp_vec3){ends[i % 2][0], ends[i / 2 % 2][1], ends[i / 4][2]});
    return are_within(box, box_about(corners, 8), 0);
}

// Adds the triangles that may meet a box.
static void add_instance(plain_surface *surface, const sp_instance *instance, plain_box box) {
    const sp_part *part = instance->part;
    if (!part_may_meet(box, instance))
        return;
    for (const sp_mesh *mesh = part->meshes; mesh < part->meshes + part->mesh_count; mesh++)
        for (size_t i = 0; i < mesh->index_count; i++) {
            sp_vec3 *corners = surface->triangles[surface->count].at;
            corners[i % 3] =
                in_world(instance, sp_vec3_of_floats(mesh->vertices[mesh->indices[i]].position));
            if (i % 3 == 2 && are_within(box, box_about(corners, 3), 0))
                assert_true(++surface->count < MOST_TRIANGLES);
        }
}

static void add_object(plain_surface *surface, const sp_frame *frame, sp_id object) {
    for (size_t i = 0; i < frame->instance_count; i++)
        if (frame->instances[i].object == object)
            add_instance(surface, &frame->instances[i], everywhere);
}

static plain_surface one, other;

static void take_mover(const sp_frame *frame, sp_id mover) {
    one.count = other.count = 0;
    add_object(&one, frame, 2 * mover);
    add_object(&one, frame, 2 * mover + 1);
}

// Every pair of triangles, but for those whose boxes are further apart than the least so far.
static double distance_of_surfaces(void) {
    static plain_box boxes[MOST_TRIANGLES];
    for (int i = 0; i < one.count; i++)
        boxes[i] = box_about(one.triangles[i].at, 3);
    double least = INFINITY;
    for (int j = 0; j < other.count && least > 0; j++) {
        const plain_box box = box_about(other.triangles[j].at, 3);
        for (int i = 0; i < one.count; i++)
            if (are_within(boxes[i], box, least))
                least =
                    fmin(least, triangle_to_triangle(one.triangles[i].at, other.triangles[j].at));
    }
    return least;
}

// `upright` is 0 for a distance in plan, and otherwise 1.
static bool is_far_from(const sp_frame *frame, sp_id mover, sp_id object, double upright) {
    const sp_object *b = sp_frame_object(frame, object);
    for (sp_id i = 0; i < 2; i++) {
        const sp_object *a = sp_frame_object(frame, 2 * mover + i);
        const sp_vec3 gap = sp_subtract(sp_vec3_load(a->centre), sp_vec3_load(b->centre));
        if (hypot(hypot(gap.x, gap.z), upright * gap.y) < a->radius + b->radius + 1.5 * clearance)
            return false;
    }
    return true;
}

static double between_movers(const sp_frame *frame, sp_id first, sp_id second) {
    if (is_far_from(frame, first, 2 * second, 1) && is_far_from(frame, first, 2 * second + 1, 1))
        return INFINITY;
    take_mover(frame, first);
    add_object(&other, frame, 2 * second);
    add_object(&other, frame, 2 * second + 1);
    return distance_of_surfaces();
}

static void flatten(plain_surface *surface) {
    for (int i = 0; i < 3 * surface->count; i++)
        surface->triangles[i / 3].at[i % 3].y = 0;
}

static double in_plan_to_load(const sp_frame *frame, sp_id mover, sp_id crane) {
    if (is_far_from(frame, mover, 2 * crane + 1, 0))
        return INFINITY;
    take_mover(frame, mover);
    add_object(&other, frame, 2 * crane + 1);
    flatten(&one);
    flatten(&other);
    return distance_of_surfaces();
}

// From `one` to the crane's load and slewing parts, if they are near enough to matter.
static double to_slewing_parts(const sp_frame *frame, sp_id crane) {
    const sp_vec3 margin = {1.5 * clearance, 1.5 * clearance, 1.5 * clearance};
    plain_box near = {everywhere.high, everywhere.low};
    for (int i = 0; i < 3 * one.count; i++) {
        const sp_vec3 at = one.triangles[i / 3].at[i % 3];
        near = (plain_box){sp_vec3_min(near.low, sp_subtract(at, margin)),
                           sp_vec3_max(near.high, sp_add(at, margin))};
    }
    for (size_t i = 0; i < frame->instance_count; i++) {
        const sp_instance *instance = &frame->instances[i];
        if (instance->object == 2 * crane + 1 ||
            (instance->object >= 2 * crane && instance->part->parent >= 0))
            add_instance(&other, instance, near);
    }
    return distance_of_surfaces();
}

static double mover_to_crane(const sp_frame *frame, sp_id mover, sp_id crane) {
    take_mover(frame, mover);
    return to_slewing_parts(frame, crane);
}

// The inside is the mover's box without a layer that is `deep`.
static double inside_to_crane(const sp_frame *frame, sp_id mover, sp_id crane) {
    const sp_instance *box = frame->instances;
    while (box->object != 2 * mover)
        box++;
    const sp_vec3 middle =
        sp_vec3_mix(sp_vec3_of_floats(box->part->low), sp_vec3_of_floats(box->part->high), 0.5);
    sp_instance inside = *box;
    for (int axis = 0; axis < 3; axis++) {
        const double size = (box->part->high[axis] - box->part->low[axis]) *
                            sp_length(sp_vec3_of_floats(box->axes[axis]));
        for (int i = 0; i < 3; i++)
            inside.axes[axis][i] *= (float)(1 - 2 * deep / size);
    }
    sp_vec3_store(inside.position,
                  sp_add(sp_vec3_load(box->position),
                         sp_subtract(in_world(box, middle), in_world(&inside, middle))));
    one.count = other.count = 0;
    add_instance(&one, &inside, everywhere);
    return to_slewing_parts(frame, crane);
}

// Only reaching a mover's inside counts as a distance of 0.
static double unless_touching(const sp_frame *frame, sp_id mover, sp_id crane) {
    const double distance = mover_to_crane(frame, mover, crane);
    return distance == 0 && inside_to_crane(frame, mover, crane) == 0 ? 0
                                                                      : fmax(distance, tolerance);
}

typedef double measure(const sp_frame *frame, sp_id first, sp_id second);

typedef struct clash_rule {
    sp_code code;
    const char *statement;
    double limit;      // under which a sample breaks the rule
    measure *sampled;  // the distance that decides whether there must be a clash
    measure *reported; // the distance that a clash gives
} clash_rule;

static const sp_frame *instances_at(replay *run, double time) {
    return sp_player_frame(run->player, time, SP_WITH_INSTANCES);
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

static bool has_crane(const clash_rule *rule) {
    return rule->code != SP_CODE_CLEARANCE;
}

static char *random_motions(const clash_rule *rule, unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new("CLASS Mover box SIZE (3,1,1.5); CLASS Arm box SIZE (4,0.2,0.2);");
    append_random(text, random, "PATH Bent @ @ @ @; PATH Curve @ @ @ @ SMOOTH; QUEUE Line @ @", 0);
    if (seed % 2)
        append_random(text, random, "SET PATH Bent OFFSET 1; SET CLASS Mover RGP 2", 0);
    if (seed % 3 == 2)
        append_random(text, random,
                      "TERRAIN cone SIZE (30,5,30) AT (15,0,15) CELL 1; SET CLASS Mover DRAPE", 0);
    for (int i = 0; i < MOVERS; i++)
        append_random(text, random,
                      "CREATE M# Mover; PLACE M# AT @; CREATE A# Arm; ATTACH A# M# (1,1,0)", i);
    const bool is_sunk = rule->code == SP_CODE_PASSES_THROUGH && seed % 4 == 3; // to its jib
    if (has_crane(rule))
        g_string_append_printf(text,
                               "CLASS Crane tower-crane; CLASS Load box SIZE (7,2,2);"
                               "CREATE K Crane; CREATE L Load;"
                               "PLACE K AT (15,%d,-8); ATTACH L K:hook (0,-2,0);",
                               is_sunk ? -34 : 0);
    g_string_append(text, rule->statement);
    for (int second = 0; second < duration; second++) {
        g_string_append_printf(text, "TIME %d; ", second);
        if (has_crane(rule) && second % 3 == 0)
            append_random(text, random,
                          is_sunk ? "ROTATE K:jib HOR 200 ~" : "HOOKTO K @ ~; ROTATE L HOR 150 ~",
                          0);
        const char *motion = motions[g_rand_int_range(random, 0, G_N_ELEMENTS(motions))];
        append_random(text, random, motion, g_rand_int_range(random, 0, MOVERS));
    }
    g_string_append_printf(text, "TIME %g; END NOW;", duration);
    return g_string_free(text, false);
}

static sp_id first_of(const sp_clash *clash) {
    return MIN(clash->objects[0], clash->objects[1]) / 2;
}

static sp_id second_of(const sp_clash *clash) {
    return MAX(clash->objects[0], clash->objects[1]) / 2;
}

typedef struct sampled_pair {
    const clash_rule *rule;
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
        if (clash->code == pair->rule->code && first_of(clash) == pair->first &&
            second_of(clash) == pair->second && sample >= from && sample <= to) {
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
        if (pair->distances[sample] > pair->rule->limit - tolerance)
            continue;
        int first = 0;
        int count = 0;
        const int last = run_about(pair, sample, 1.2 * clearance, &first);
        if (least_found(pair, first - 1, last + 1, &count) > pair->distances[sample] + tolerance)
            fail_msg("seed %u: %g m between bodies %u and %u at %g is missed", seed,
                     pair->distances[sample], pair->first, pair->second,
                     duration * sample / SAMPLES);
    }
}

// While the bodies stay well within the limit, there is one encounter.
static void assert_none_repeated(const sampled_pair *pair, unsigned seed) {
    for (int sample = 0; sample <= SAMPLES; sample++) {
        if (pair->distances[sample] >= pair->rule->limit / 2)
            continue;
        int first = 0;
        int count = 0;
        sample = run_about(pair, sample, pair->rule->limit / 2, &first);
        least_found(pair, first, sample, &count);
        if (count > 1)
            fail_msg("seed %u: %d clashes until %g", seed, count, duration * sample / SAMPLES);
    }
}

// A least distance may be reached just before a jump, or as a body swings round a path's corner.
static void assert_true_clash(replay *run, const clash_rule *rule, const sp_clash *clash,
                              unsigned seed) {
    double error = INFINITY;
    for (int early = 0; early < 2; early++) {
        const sp_frame *frame = instances_at(run, fmax(clash->time - early * 1e-6, 0));
        error = fmin(error, fabs(rule->reported(frame, first_of(clash), second_of(clash)) -
                                 clash->distance));
    }
    const double allowed = rule->code == SP_CODE_PASSES_THROUGH ? core_shift : tolerance;
    if (error > allowed || clash->distance >= rule->limit)
        fail_msg("seed %u: %s, at %.9g, is out by %g", seed, clash->text, clash->time, error);
}

// Returns how many clashes the rule has.
static unsigned assert_agrees(const clash_rule *rule, unsigned seed) {
    g_autofree char *text = random_motions(rule, seed);
    g_autoptr(replay) run = replay_with_clashes(text, SIZE_MAX);
    g_autofree clash_list *found = clashes_of(run);
    assert_int_equal(sp_trace_progress(run->trace).errors, 0);
    unsigned count = 0;
    for (const sp_clash *clash = found->items; clash < found->items + found->count; clash++) {
        if (clash->code != rule->code && rule->code == SP_CODE_KEEPOUT)
            continue; // the load passes through movers too
        assert_true_clash(run, rule, clash, seed);
        count++;
    }
    for (sp_id i = 0; i < MOVERS; i++) {
        const sp_id next = has_crane(rule) ? CRANE : (i + 1) % MOVERS;
        sampled_pair pair = {rule, found, MIN(i, next), MAX(i, next), {0}};
        for (int sample = 0; sample <= SAMPLES; sample++)
            pair.distances[sample] = rule->sampled(instances_at(run, duration * sample / SAMPLES),
                                                   pair.first, pair.second);
        assert_none_missed(&pair, seed);
        assert_none_repeated(&pair, seed);
    }
    return count;
}

static void assert_agrees_for_seeds(const clash_rule *rule, unsigned count) {
    unsigned total = 0;
    for (unsigned seed = 0; seed < count; seed++)
        total += assert_agrees(rule, seed);
    assert_true(total > count);
}

TEST(clearances_agree_with_dense_sampling) {
    assert_agrees_for_seeds(&(clash_rule){SP_CODE_CLEARANCE, "CLEARANCE Mover Mover 1.5;",
                                          clearance, between_movers, between_movers},
                            seeds(9));
}

TEST(keepouts_agree_with_dense_sampling) {
    assert_agrees_for_seeds(&(clash_rule){SP_CODE_KEEPOUT, "KEEPOUT Mover UNDER K 1.5;", clearance,
                                          in_plan_to_load, in_plan_to_load},
                            seeds(6));
}

// Whatever reaches a mover's inside is found, and whatever is found is at the mover.
TEST(passing_through_agrees_with_dense_sampling) {
    assert_agrees_for_seeds(
        &(clash_rule){SP_CODE_PASSES_THROUGH, "", tolerance, unless_touching, mover_to_crane},
        seeds(4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clearances_agree_with_dense_sampling),
        cmocka_unit_test(keepouts_agree_with_dense_sampling),
        cmocka_unit_test(passing_through_agrees_with_dense_sampling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

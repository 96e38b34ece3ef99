// The plain shapes: box, cylinder, cone, sphere and empty.
#include "assets/raw_model.h"
#include "base/angles.h"

enum { SIDES = 24, SPHERE_BANDS = 12 };

// A point of a profile that is revolved about +Y, and the profile's normal there.
typedef struct profile_point {
    double radius, height;
    double outward, upward;
} profile_point;

static void add_vertex(sp_raw_mesh *mesh, sp_vec3 position, sp_vec3 normal) {
    sp_vertex *vertex = sp_push(&mesh->vertices);
    *vertex = (sp_vertex){.color = {200, 200, 196, 255}, .roughness = 180, .paint = 255};
    sp_vec3_store_floats(vertex->position, position);
    sp_vec3_store_floats(vertex->normal, normal);
}

static void add_face(sp_raw_mesh *mesh, sp_vec3 across, sp_vec3 along) {
    static const double corners[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    const sp_vec3 normal = sp_cross(across, along);
    const uint32_t first = mesh->vertices.count;
    for (int i = 0; i < 4; i++) {
        const sp_vec3 corner =
            sp_add(normal, sp_add(sp_times(across, corners[i][0]), sp_times(along, corners[i][1])));
        add_vertex(mesh, sp_add(sp_times(corner, 0.5), (sp_vec3){0, 0.5, 0}), normal);
    }
    sp_raw_mesh_add_triangle(mesh, first, first + 1, first + 2);
    sp_raw_mesh_add_triangle(mesh, first, first + 2, first + 3);
}

static void add_box(sp_raw_mesh *mesh) {
    static const sp_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3; i++) {
        add_face(mesh, axes[i], axes[(i + 1) % 3]);
        add_face(mesh, axes[(i + 1) % 3], axes[i]);
    }
}

static void add_ring(sp_raw_mesh *mesh, profile_point point) {
    for (int side = 0; side < SIDES; side++) {
        const sp_sine_cosine turn = sp_sincos(360.0 * side / SIDES);
        const double x = turn.cosine;
        const double z = -turn.sine;
        add_vertex(mesh, (sp_vec3){x * point.radius, point.height, z * point.radius},
                   (sp_vec3){x * point.outward, point.upward, z * point.outward});
    }
}

// The profile runs from the bottom of the axis, round the outside, to the top.
static void add_revolved(sp_raw_mesh *mesh, const profile_point *profile, int count) {
    add_ring(mesh, profile[0]);
    for (int i = 1; i < count; i++) {
        const uint32_t upper = mesh->vertices.count;
        const uint32_t lower = upper - SIDES;
        add_ring(mesh, profile[i]);
        for (uint32_t side = 0; side < SIDES; side++) {
            const uint32_t next = (side + 1) % SIDES;
            if (profile[i - 1].radius > 0)
                sp_raw_mesh_add_triangle(mesh, lower + side, lower + next, upper + next);
            if (profile[i].radius > 0)
                sp_raw_mesh_add_triangle(mesh, lower + side, upper + next, upper + side);
        }
    }
}

static void add_base(sp_raw_mesh *mesh) {
    add_revolved(mesh, (profile_point[]){{0, 0, 0, -1}, {0.5, 0, 0, -1}}, 2);
}

static void add_cylinder(sp_raw_mesh *mesh) {
    add_base(mesh);
    add_revolved(mesh, (profile_point[]){{0.5, 0, 1, 0}, {0.5, 1, 1, 0}}, 2);
    add_revolved(mesh, (profile_point[]){{0.5, 1, 0, 1}, {0, 1, 0, 1}}, 2);
}

static void add_cone(sp_raw_mesh *mesh) {
    add_base(mesh);
    add_revolved(mesh, (profile_point[]){{0.5, 0, 1, 0.5}, {0, 1, 1, 0.5}}, 2);
}

static void add_sphere(sp_raw_mesh *mesh) {
    profile_point profile[SPHERE_BANDS + 1];
    for (int i = 0; i <= SPHERE_BANDS; i++) {
        const sp_sine_cosine turn = sp_sincos(180.0 * i / SPHERE_BANDS);
        const double outward = turn.sine;
        const double upward = -turn.cosine;
        profile[i] = (profile_point){outward / 2, (1 + upward) / 2, outward, upward};
    }
    add_revolved(mesh, profile, SPHERE_BANDS + 1);
}

sp_raw_model *sp_shape_create(const char *name) {
    static const struct {
        const char *name;
        void (*add)(sp_raw_mesh *mesh);
    } shapes[] = {
        {"box", add_box}, {"cylinder", add_cylinder}, {"cone", add_cone}, {"sphere", add_sphere}};
    for (size_t i = 0; i < SP_COUNT_OF(shapes); i++)
        if (strcmp(name, shapes[i].name) == 0) {
            sp_raw_model *model = sp_raw_model_create();
            shapes[i].add(sp_raw_mesh_for(model, 0, NULL, false));
            return model;
        }
    return strcmp(name, "empty") == 0 ? sp_raw_model_create() : NULL;
}

sp_raw_model *sp_shape_create_placeholder(void) {
    static const uint8_t magenta[4] = {225, 60, 200, 255};
    sp_raw_model *model = sp_shape_create("box");
    sp_raw_mesh *mesh = sp_raw_mesh_for(model, 0, NULL, false);
    sp_each(vertex, &mesh->vertices) {
        memcpy(vertex->color, magenta, sizeof magenta);
    }
    return model;
}

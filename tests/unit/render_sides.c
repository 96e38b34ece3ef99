// Boxes with the faults that CAD exports have, each against a sound box.
#include "render/mesh_info.h"
#include "support/studio.h"

enum { CORNERS = 24, INDICES = 36 };

typedef struct box {
    sp_vertex vertices[CORNERS];
    uint32_t indices[INDICES];
    sp_mesh mesh;
    sp_part part;
} box;

// A copy of the built-in box. Any change must come before the box is first drawn.
static void copy_box(studio *set, box *copy) {
    static uint64_t copies;
    const sp_mesh *sound = studio_model(set, "box")->parts->meshes;
    assert_true(sound->vertex_count == CORNERS && sound->index_count == INDICES);
    memcpy(copy->vertices, sound->vertices, sizeof copy->vertices);
    memcpy(copy->indices, sound->indices, sizeof copy->indices);
    copy->mesh = (sp_mesh){.vertices = copy->vertices,
                           .vertex_count = CORNERS,
                           .indices = copy->indices,
                           .index_count = INDICES,
                           .digest = ++copies};
    copy->part = (sp_part){.meshes = &copy->mesh, .mesh_count = 1};
}

static void scale_normals(box *faulty, float factor) {
    for (int i = 0; i < 3 * CORNERS; i++)
        faulty->vertices[i / 3].normal[i % 3] *= factor;
}

// Acts on the two faces that are square to this axis.
static void reverse_winding(box *faulty, int axis) {
    for (uint32_t *corner = faulty->indices; corner < faulty->indices + INDICES; corner += 3) {
        const uint32_t first = corner[0];
        if (faulty->vertices[first].normal[axis] != 0) {
            corner[0] = corner[1];
            corner[1] = first;
        }
    }
}

static photo shoot(studio *set, const box *shown, double mirror) {
    studio_reset(set, (sp_vec3){-4, 5, 5}, (sp_vec3){0, 1, 0});
    studio_add(set, "box", (sp_vec3){0}, (sp_vec3){3 * mirror, 2, 2}, (sp_vec3){0.8, 0, 0})->part =
        &shown->part;
    return studio_shoot(set);
}

static void assert_looks_sound(studio *set, const box *faulty) {
    box sound;
    copy_box(set, &sound);
    const photo wanted = shoot(set, &sound, 1);
    assert_true(count_red(&wanted) > 4000);
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        const photo picture = shoot(set, faulty, mirror);
        assert_near(photo_differences(&wanted, &picture, 16), 0, 60);
    }
}

static void missing_or_reversed_normals_are_taken_from_the_faces(void **state) {
    for (int factor = -1; factor <= 0; factor++) {
        box faulty;
        copy_box(*state, &faulty);
        scale_normals(&faulty, (float)factor);
        assert_looks_sound(*state, &faulty);
    }
}

static void faces_wound_the_wrong_way_are_drawn_and_lit(void **state) {
    for (int axes = 1; axes <= 3; axes++) {
        box faulty;
        copy_box(*state, &faulty);
        for (int axis = 0; axis < axes; axis++)
            reverse_winding(&faulty, axis);
        assert_looks_sound(*state, &faulty);
    }
}

static void four_walls_with_no_top_or_bottom_are_seen_from_inside(void **state) {
    box walls;
    copy_box(*state, &walls);
    assert_true(sp_mesh_info_of(&walls.mesh).closed);
    walls.mesh.index_count = 0;
    for (int i = 0; i < INDICES; i++)
        if (walls.vertices[walls.indices[i]].normal[1] == 0)
            walls.indices[walls.mesh.index_count++] = walls.indices[i];
    const photo picture = shoot(*state, &walls, 1);
    assert_true(is_red(photo_at(&picture, *state, (sp_vec3){1.5, 1.9, 0})));
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_or_reversed_normals_are_taken_from_the_faces),
        cmocka_unit_test(faces_wound_the_wrong_way_are_drawn_and_lit),
        cmocka_unit_test(four_walls_with_no_top_or_bottom_are_seen_from_inside),
    };
    return studio_run_at(SP_QUALITY_MEDIUM, tests, G_N_ELEMENTS(tests));
}

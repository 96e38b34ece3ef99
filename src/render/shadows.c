#include "render/shadows.h"

// Light space is measured from the eye: x and y across the sun's rays, and z along them.
typedef struct box {
    sp_vec3 low, high;
} box;

// A square of light space.
typedef struct cascade {
    box reach; // what could shade its band of the view
    double x, y, side;
    double end; // the depth at which its band ends
    bool has_casters;
} cascade;

typedef struct casting {
    sp_shadows *shadows;
    sp_tiles *shaded;
    const sp_drawing *drawing;
    const sp_pieces *pieces;
    sp_mat3 light;
    box casters; // of all cascades
} casting;

static const box nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

// Texels left empty round the casters, for the filter and for snapping.
enum { MARGIN = 6 };

void sp_shadows_init(sp_shadows *shadows, const sp_tier *tier) {
    shadows->texture = sp_texture_create(GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, tier->shadow_size * tier->cascades,
                 tier->shadow_size, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    shadows->framebuffer = sp_framebuffer_create(GL_DEPTH_ATTACHMENT, shadows->texture);
    sp_mesh_queue_init(&shadows->meshes);
    sp_casters_init(&shadows->spotted);
}

void sp_shadows_release(sp_shadows *shadows) {
    sp_casters_release(&shadows->spotted);
    sp_mesh_queue_release(&shadows->meshes);
    glDeleteFramebuffers(1, &shadows->framebuffer);
    glDeleteTextures(1, &shadows->texture);
}

// light.glsl has the same axes.
static sp_mat3 light_axes(void) {
    const sp_vec3 sun = sp_sun_direction();
    const sp_vec3 across = sp_unit(sp_cross((sp_vec3){0, 1, 0}, sun));
    return (sp_mat3){across, sp_cross(sun, across), sp_times(sun, -1)};
}

static box around(sp_vec3 centre, double radius) {
    const sp_vec3 reach = {radius, radius, radius};
    return (box){sp_subtract(centre, reach), sp_add(centre, reach)};
}

static box joined(box a, box b) {
    return (box){sp_vec3_min(a.low, b.low), sp_vec3_max(a.high, b.high)};
}

static box shared(box a, box b) {
    return (box){sp_vec3_max(a.low, b.low), sp_vec3_min(a.high, b.high)};
}

static bool is_empty(box a) {
    return a.low.x > a.high.x || a.low.y > a.high.y || a.low.z > a.high.z;
}

// Around the view between two depths, and on from there to the sun.
static box reach_of(const casting *work, double from, double to) {
    const sp_camera *camera = &work->drawing->camera;
    box reach = nothing;
    for (int corner = 0; corner < 8; corner++) {
        const double depth = corner & 4 ? to : from;
        const double half = sp_camera_pixel(camera, depth) / 2;
        const sp_vec3 in_view = {camera->size.width * (corner & 1 ? half : -half),
                                 camera->size.height * (corner & 2 ? half : -half), depth};
        const sp_vec3 point =
            sp_apply(&(sp_mat3){camera->right, camera->up, camera->forward}, in_view);
        reach = joined(reach, around(sp_unapply(&work->light, point), 0));
    }
    reach.low.z = -INFINITY;
    return reach;
}

// A sphere's box in light space, or nothing if its shadow misses `reach`.
static box shading_box(const casting *work, const float centre[3], float radius, box reach) {
    const box own = around(sp_unapply(&work->light, sp_vec3_widen(centre)), radius);
    return is_empty(shared(own, reach)) ? nothing : own;
}

static box caster_box(const casting *work, const sp_piece *piece, box reach) {
    const bool casts = sp_casts_outline(piece, work->drawing->tier);
    return casts ? shading_box(work, piece->centre, piece->radius, reach) : nothing;
}

// Sizes go in steps and corners lie on a fixed grid of texels, so that the edges of shadows
// hold still while things and the camera move.
static void frame_square(cascade *map, const casting *work, box wanted) {
    const int texels = work->drawing->tier->shadow_size;
    const double extent = MAX(wanted.high.x - wanted.low.x, wanted.high.y - wanted.low.y);
    // A map much finer than the picture gains nothing, and would change size for every movement.
    const sp_camera *camera = &work->drawing->camera;
    const double finest = sp_camera_pixel(camera, MIN(map->end * 0.7, camera->distance));
    const double texel = exp2(ceil(2 * log2(MAX(extent / (texels - 2 * MARGIN), finest))) / 2);
    const sp_vec3 eye = sp_unapply(&work->light, sp_eye_from_anchor(work->drawing));
    map->side = texel * texels;
    map->x = (round((eye.x + wanted.low.x) / texel) - MARGIN) * texel - eye.x;
    map->y = (round((eye.y + wanted.low.y) / texel) - MARGIN) * texel - eye.y;
}

static cascade fit(casting *work, double from, double to) {
    cascade map = {.reach = reach_of(work, from, to), .side = 1, .end = to};
    box casters = nothing;
    for (uint32_t i = 0; i < work->pieces->all.count; i++)
        casters = joined(casters, caster_box(work, &work->pieces->all.items[i], map.reach));
    sp_each(spot, &work->shadows->spotted.spots) casters =
        joined(casters, shading_box(work, spot->centre, spot->size, map.reach));
    map.has_casters = !is_empty(casters);
    if (map.has_casters)
        frame_square(&map, work, shared(casters, map.reach));
    work->casters = joined(work->casters, casters);
    return map;
}

// A plan looks alike at every depth, so its first map covers the lot, from the ground up.
static void fit_plan(casting *work, cascade maps[]) {
    const sp_camera *camera = &work->drawing->camera;
    const double top = MAX(work->pieces->nearest, -camera->distance);
    const sp_terrain *terrain = work->drawing->frame->terrain;
    const double ground = camera->eye.y - work->drawing->level;
    maps[0] = fit(work, MIN(top, ground - (terrain ? terrain->highest : 0)),
                  MAX(camera->distance, ground - (terrain ? terrain->lowest : 0)));
    maps[0].end = 2 * camera->far;
    for (int i = 1; i < SP_MAX_CASCADES; i++)
        maps[i] = (cascade){.side = 1, .end = maps[0].end};
}

static void fit_perspective(casting *work, cascade maps[]) {
    const sp_tier *tier = work->drawing->tier;
    for (int i = 0; i < tier->cascades; i++) {
        // However close the target is, the rest of the site is in view behind it.
        const double scale = MAX(sp_view_scale(work->drawing), i + 1 < tier->cascades ? 3 : 12);
        maps[i] = fit(work, i > 0 ? maps[i - 1].end : 0, tier->cascade_ends[i] * scale);
    }
}

static void set_row(vec4 row, sp_vec3 axis, double start, double length) {
    sp_vec3_store_floats(row, sp_times(axis, 1 / length));
    row[3] = (float)(-start / length);
}

static void describe(const casting *work, const cascade maps[], sp_scene *scene) {
    const box all = work->casters;
    scene->shadow_depth[0] = (float)(1 / (all.high.z - all.low.z));
    scene->shadow_depth[1] = (float)(-all.low.z / (all.high.z - all.low.z));
    for (int i = 0; i < work->drawing->tier->cascades; i++) {
        float *described = scene->cascades[i];
        described[0] = (float)(-maps[i].x / maps[i].side);
        described[1] = (float)(-maps[i].y / maps[i].side);
        described[2] = (float)(1 / maps[i].side);
        described[3] = (float)maps[i].end;
    }
}

static sp_vec3 along_rays_to_level(sp_vec3 point, double level) {
    const double rise = (point.y - level) / SP_SUN_Y;
    return (sp_vec3){point.x - SP_SUN_X * rise, level, point.z - SP_SUN_Z * rise};
}

static void mark_shadow(const casting *work, sp_block block, double texel) {
    const sp_camera *camera = &work->drawing->camera;
    block.centre = along_rays_to_level(block.centre, work->drawing->level - camera->eye.y);
    for (int i = 0; i < 3; i++)
        block.half_edges[i] = along_rays_to_level(block.half_edges[i], 0);
    sp_tiles_mark(work->shaded, camera, &block, MARGIN * texel);
}

static void use_caster(const casting *work, sp_program which, const cascade *map) {
    vec4 rows[3];
    set_row(rows[0], work->light.x, map->x, map->side);
    set_row(rows[1], work->light.y, map->y, map->side);
    set_row(rows[2], work->light.z, work->casters.low.z,
            work->casters.high.z - work->casters.low.z);
    const GLuint program = sp_programs_use(work->drawing->programs, which);
    glUniformMatrix3x4fv(glGetUniformLocation(program, "to_map"), 1, GL_FALSE, rows[0]);
}

static void draw_meshes(const casting *work, const cascade *map, double texel) {
    const float tolerance = 2 * work->drawing->tier->tolerance;
    for (uint32_t i = 0; i < work->pieces->all.count; i++) {
        const sp_piece *piece = &work->pieces->all.items[i];
        if (is_empty(caster_box(work, piece, map->reach)))
            continue;
        sp_mesh_queue_add_caster(&work->shadows->meshes, piece,
                                 tolerance * MAX(texel, piece->pixel));
        mark_shadow(work, sp_piece_block(piece), texel);
    }
    use_caster(work, SP_PROGRAM_MESH_CASTER, map);
    sp_mesh_queue_draw_casters(&work->shadows->meshes);
}

static void draw_spots(const casting *work, const cascade *map, double texel) {
    sp_casters *spotted = &work->shadows->spotted;
    if (spotted->spots.count == 0)
        return;
    sp_each(block, &spotted->blocks) mark_shadow(work, *block, texel);
    use_caster(work, SP_PROGRAM_SPECK_CASTER, map);
    sp_casters_draw(spotted);
}

static void draw_maps(const casting *work, const cascade maps[]) {
    const int size = work->drawing->tier->shadow_size;
    glClear(GL_DEPTH_BUFFER_BIT);
    glPolygonOffset(1.5F, 4);
    glEnable(GL_SCISSOR_TEST); // a point may spill over its viewport
    for (int i = 0; i < work->drawing->tier->cascades; i++) {
        if (!maps[i].has_casters)
            continue;
        glViewport(i * size, 0, size, size);
        glScissor(i * size, 0, size, size);
        draw_meshes(work, &maps[i], maps[i].side / size);
        draw_spots(work, &maps[i], maps[i].side / size);
    }
    glDisable(GL_SCISSOR_TEST);
    glPolygonOffset(0, 0);
}

void sp_shadows_draw(sp_shadows *shadows, const sp_drawing *drawing, const sp_pieces *pieces,
                     sp_tiles *shaded, sp_scene *scene) {
    // Starting from the eye keeps the range of depths from ever being empty.
    casting work = {shadows, shaded, drawing, pieces, light_axes(), around((sp_vec3){0}, 1)};
    cascade maps[SP_MAX_CASCADES] = {0};
    sp_casters_gather(&shadows->spotted, drawing, pieces);
    (drawing->camera.plan ? fit_plan : fit_perspective)(&work, maps);
    describe(&work, maps, scene);
    sp_texture_bind(SP_UNIT_SHADOW, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    draw_maps(&work, maps);
    sp_texture_bind(SP_UNIT_SHADOW, shadows->texture);
}

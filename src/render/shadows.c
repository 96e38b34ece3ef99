#include "render/shadows.h"

typedef struct shadow_box {
    sp_vec3 low, high;
} shadow_box;

// One shadow map: a square of light space.
typedef struct shadow_cascade {
    shadow_box reach; // holds all that could shade the cascade's slice of the view
    double x, y, side;
    double start, end; // the depths of the slice
    sp_size used;      // the texels that the casters need, from the first corner
} shadow_cascade;

typedef struct shadow_pass {
    sp_shadows *shadows;
    sp_tile_mask *shaded;
    const sp_draw_context *context;
    const sp_mesh_instances *instances;
    const sp_gpu_terrain *terrain;
    sp_mat3 light;
    shadow_box casters; // of all cascades
    double floor;       // no shadow is seen below this height, relative to the eye
} shadow_pass;

static const shadow_box empty_box = {{INFINITY, INFINITY, INFINITY},
                                     {-INFINITY, -INFINITY, -INFINITY}};

// Texels left empty round the casters, for the filter and for snapping.
enum { MARGIN = 6 };

void sp_shadows_init(sp_shadows *shadows, const sp_quality_preset *preset) {
    shadows->texture = sp_texture_create(GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexImage2D(GL_TEXTURE_2D, 0,
                 preset->uses_processor ? SP_SILHOUETTES_FORMAT : GL_DEPTH_COMPONENT32F,
                 preset->shadow_size * preset->cascades, preset->shadow_size, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, NULL);
    shadows->framebuffer = sp_framebuffer_create(GL_DEPTH_ATTACHMENT, shadows->texture);
    glClear(GL_DEPTH_BUFFER_BIT);
    for (int i = 0; i < SP_MAX_CASCADES; i++)
        sp_mesh_queue_init(&shadows->maps[i].meshes);
    sp_splats_init(&shadows->splats);
}

void sp_shadows_forget(sp_shadows *shadows) {
    for (int i = 0; i < SP_MAX_CASCADES; i++)
        sp_silhouettes_forget(&shadows->maps[i].silhouettes);
}

void sp_shadows_release(sp_shadows *shadows) {
    sp_splats_release(&shadows->splats);
    for (int i = 0; i < SP_MAX_CASCADES; i++) {
        sp_mesh_queue_release(&shadows->maps[i].meshes);
        sp_silhouettes_release(&shadows->maps[i].silhouettes);
    }
    glDeleteFramebuffers(1, &shadows->framebuffer);
    glDeleteTextures(1, &shadows->texture);
}

// Light space is relative to the eye: x and y across the sun's rays, and z along them. light.glsl
// has the same axes.
static sp_mat3 light_axes(void) {
    const sp_vec3 sun = sp_sun_direction();
    const sp_vec3 across = sp_normalize(sp_cross((sp_vec3){0, 1, 0}, sun));
    return (sp_mat3){across, sp_cross(sun, across), sp_times(sun, -1)};
}

static shadow_box box_around(sp_vec3 centre, double radius) {
    const sp_vec3 reach = {radius, radius, radius};
    return (shadow_box){sp_subtract(centre, reach), sp_add(centre, reach)};
}

static shadow_box box_union(shadow_box a, shadow_box b) {
    return (shadow_box){sp_vec3_min(a.low, b.low), sp_vec3_max(a.high, b.high)};
}

static shadow_box box_intersection(shadow_box a, shadow_box b) {
    return (shadow_box){sp_vec3_max(a.low, b.low), sp_vec3_min(a.high, b.high)};
}

static bool is_empty(shadow_box a) {
    return a.low.x > a.high.x || a.low.y > a.high.y || a.low.z > a.high.z;
}

// The bounds of the view frustum between two depths, extended to the sun.
static shadow_box reach_of(const shadow_pass *pass, double from, double to) {
    const sp_camera *camera = &pass->context->camera;
    shadow_box reach = empty_box;
    for (int corner = 0; corner < 8; corner++) {
        const double depth = corner & 4 ? to : from;
        const double half = sp_camera_pixel(camera, depth) / 2;
        const sp_vec3 in_view = {camera->size.width * (corner & 1 ? half : -half),
                                 camera->size.height * (corner & 2 ? half : -half), depth};
        const sp_vec3 point =
            sp_apply(&(sp_mat3){camera->right, camera->up, camera->forward}, in_view);
        reach = box_union(reach, box_around(sp_apply_inverse(&pass->light, point), 0));
    }
    reach.low.z = -INFINITY;
    return reach;
}

// The ground hides all that is below it, except from an eye that is below it too.
static double floor_of(const sp_draw_context *context) {
    const sp_frame *frame = context->frame;
    double lowest = context->level + (frame->terrain ? MIN(frame->terrain->lowest, 0) : 0);
    for (size_t i = 0; i < frame->road_count; i++)
        for (size_t j = 0; j < frame->roads[i].point_count && !frame->roads[i].draped; j++)
            lowest = MIN(lowest, frame->roads[i].points[j][1]);
    return context->altitude > 0 ? lowest - context->camera.eye.y : -INFINITY;
}

static sp_vec3 project_along_sun(sp_vec3 point, double level) {
    const double rise = (point.y - level) / SP_SUN_Y;
    return (sp_vec3){point.x - SP_SUN_X * rise, level, point.z - SP_SUN_Z * rise};
}

// A bit for each side of a cascade's slice of the view that a sphere is wholly beyond.
static unsigned sides_passed(const sp_camera *camera, const shadow_cascade *map, sp_vec3 centre,
                             double radius) {
    const double depth = sp_dot(centre, camera->forward);
    const double half_pixel = sp_camera_pixel(camera, depth + radius) / 2;
    const double half_width = half_pixel * camera->size.width + radius;
    const double half_height = half_pixel * camera->size.height + radius;
    const double x = sp_dot(centre, camera->right);
    const double y = sp_dot(centre, camera->up);
    const bool passed[] = {x<-half_width, x> half_width, y<-half_height, y> half_height,
                           !camera->plan && depth + radius < map->start,
                           !camera->plan && depth - radius > map->end};
    unsigned sides = 0;
    for (unsigned i = 0; i < SP_COUNT_OF(passed); i++)
        sides |= (unsigned)passed[i] << i;
    return sides;
}

// A sphere's shadow is a capsule, from the sphere down to the floor.
static bool shadow_is_seen(const shadow_pass *pass, const shadow_cascade *map, sp_vec3 centre,
                           double radius) {
    if (isinf(pass->floor))
        return true;
    const sp_camera *camera = &pass->context->camera;
    const double reach = radius + MARGIN * sp_camera_pixel(camera, sp_length(centre));
    const sp_vec3 foot = project_along_sun(centre, MIN(centre.y, pass->floor - reach));
    return !(sides_passed(camera, map, centre, reach) & sides_passed(camera, map, foot, reach));
}

// A sphere's box in light space, or an empty box if the sphere's shadow misses the cascade's slice.
static shadow_box shading_box(const shadow_pass *pass, const float centre[3], float radius,
                              const shadow_cascade *map) {
    const sp_vec3 at = sp_vec3_widen(centre);
    const shadow_box own = box_around(sp_apply_inverse(&pass->light, at), radius);
    const bool shades =
        !is_empty(box_intersection(own, map->reach)) && shadow_is_seen(pass, map, at, radius);
    return shades ? own : empty_box;
}

static shadow_box caster_box(const shadow_pass *pass, const sp_mesh_instance *instance,
                             const shadow_cascade *map) {
    const bool casts = sp_casts_triangles(instance, pass->context->preset);
    return casts ? shading_box(pass, instance->centre, instance->radius, map) : empty_box;
}

static shadow_box patch_box(const shadow_pass *pass, const sp_terrain_patch *patch,
                            const shadow_cascade *map) {
    if (!(patch->uses & SP_PATCH_CASTER))
        return empty_box;
    const sp_vec3 *edges = patch->box.half_edges;
    float centre[3];
    sp_vec3_store_floats(centre, patch->box.centre);
    return shading_box(pass, centre,
                       (float)sp_length((sp_vec3){edges[0].x, edges[1].y, edges[2].z}), map);
}

// Sizes go in steps and corners snap to a fixed grid of texels, so that the edges of shadows hold
// still while objects and the camera move.
static void snap_cascade(shadow_cascade *map, const shadow_pass *pass, shadow_box wanted) {
    const int texels = pass->context->preset->shadow_size;
    const double extent = MAX(wanted.high.x - wanted.low.x, wanted.high.y - wanted.low.y);
    // A map much finer than the picture gains nothing, and would change size for every movement.
    const sp_camera *camera = &pass->context->camera;
    const double finest = sp_camera_pixel(camera, MIN(map->end * 0.7, camera->distance));
    const double texel = exp2(ceil(2 * log2(MAX(extent / (texels - 2 * MARGIN), finest))) / 2);
    const sp_vec3 eye = sp_apply_inverse(&pass->light, sp_eye_from_anchor(pass->context));
    map->side = texel * texels;
    map->x = (round((eye.x + wanted.low.x) / texel) - MARGIN) * texel - eye.x;
    map->y = (round((eye.y + wanted.low.y) / texel) - MARGIN) * texel - eye.y;
    map->used = (sp_size){MIN((int)((wanted.high.x - map->x) / texel) + MARGIN, texels),
                          MIN((int)((wanted.high.y - map->y) / texel) + MARGIN, texels)};
}

static shadow_cascade fit(shadow_pass *pass, double from, double to) {
    shadow_cascade map = {.reach = reach_of(pass, from, to), .side = 1, .start = from, .end = to};
    shadow_box casters = empty_box;
    for (uint32_t i = 0; i < pass->instances->all.count; i++)
        casters = box_union(casters, caster_box(pass, &pass->instances->all.items[i], &map));
    sp_each(splat, &pass->shadows->splats.points) casters =
        box_union(casters, shading_box(pass, splat->centre, splat->size, &map));
    sp_each(patch, &pass->terrain->patches) casters =
        box_union(casters, patch_box(pass, patch, &map));
    if (!is_empty(casters))
        snap_cascade(&map, pass, box_intersection(casters, map.reach));
    pass->casters = box_union(pass->casters, casters);
    return map;
}

// A plan has one scale at every depth, so the first cascade covers everything, from the ground up.
static void fit_plan(shadow_pass *pass, shadow_cascade maps[]) {
    const sp_camera *camera = &pass->context->camera;
    const double top = MAX(pass->instances->nearest, -camera->distance);
    const sp_terrain *terrain = pass->context->frame->terrain;
    const double ground = camera->eye.y - pass->context->level;
    maps[0] = fit(pass, MIN(top, ground - (terrain ? terrain->highest : 0)),
                  MAX(camera->distance, ground - (terrain ? terrain->lowest : 0)));
    maps[0].end = 2 * camera->far;
    for (int i = 1; i < SP_MAX_CASCADES; i++)
        maps[i] = (shadow_cascade){.side = 1, .end = maps[0].end};
}

static void fit_perspective(shadow_pass *pass, shadow_cascade maps[]) {
    const sp_quality_preset *preset = pass->context->preset;
    for (int i = 0; i < preset->cascades; i++) {
        // However close the target is, the rest of the site is in view behind the target.
        const double scale = MAX(sp_view_scale(pass->context), i + 1 < preset->cascades ? 3 : 12);
        maps[i] = fit(pass, i > 0 ? maps[i - 1].end : 0, preset->cascade_ends[i] * scale);
    }
}

static void set_uniforms(const shadow_pass *pass, const shadow_cascade maps[],
                         sp_frame_uniforms *uniforms) {
    const shadow_box all = pass->casters;
    uniforms->shadow_depth[0] = (float)(1 / (all.high.z - all.low.z));
    uniforms->shadow_depth[1] = (float)(-all.low.z / (all.high.z - all.low.z));
    for (int i = 0; i < pass->context->preset->cascades; i++) {
        float *uniform = uniforms->cascades[i];
        uniform[0] = (float)(-maps[i].x / maps[i].side);
        uniform[1] = (float)(-maps[i].y / maps[i].side);
        uniform[2] = (float)(1 / maps[i].side);
        uniform[3] = (float)maps[i].end;
    }
}

static void mark_shadow(const shadow_pass *pass, sp_culling_box box, double texel) {
    const sp_camera *camera = &pass->context->camera;
    box.centre = project_along_sun(box.centre, pass->context->level - camera->eye.y);
    for (int i = 0; i < 3; i++)
        box.half_edges[i] = project_along_sun(box.half_edges[i], 0);
    sp_tiles_mark(pass->shaded, camera, &box, MARGIN * texel);
}

static void queue_meshes(const shadow_pass *pass, const shadow_cascade *cascade,
                         sp_shadow_map *map) {
    const float tolerance = 2 * pass->context->preset->tolerance;
    map->has_cut_outs = false;
    sp_each(instance, &pass->instances->all) {
        if (is_empty(caster_box(pass, instance, cascade)))
            continue;
        sp_mesh_queue_add_caster(&map->meshes, instance,
                                 tolerance * MAX(map->view.texel, instance->pixel));
        mark_shadow(pass, sp_instance_box(instance), map->view.texel);
        map->has_cut_outs |= instance->mesh->info.cut_out;
    }
}

static void prepare_map(const shadow_pass *pass, const shadow_cascade *cascade,
                        sp_shadow_map *map) {
    const double texel = cascade->side / pass->context->preset->shadow_size;
    map->view = (sp_shadow_view){pass->light,   cascade->x,          cascade->y,          texel,
                                 cascade->used, pass->casters.low.z, pass->casters.high.z};
    if (cascade->used.width == 0)
        return;
    queue_meshes(pass, cascade, map);
    sp_each(box, &pass->shadows->splats.boxes) mark_shadow(pass, *box, texel);
    sp_each(patch, &pass->terrain->patches) {
        if (!is_empty(patch_box(pass, patch, cascade)))
            mark_shadow(pass, patch->box, texel);
    }
}

void sp_shadows_fit(sp_shadows *shadows, const sp_draw_context *context,
                    const sp_mesh_instances *instances, const sp_gpu_terrain *terrain,
                    sp_tile_mask *shaded, sp_frame_uniforms *uniforms) {
    // Starting from the eye keeps the range of depths from ever being empty.
    shadow_pass pass = {shadows,
                        shaded,
                        context,
                        instances,
                        terrain,
                        light_axes(),
                        box_around((sp_vec3){0}, 1),
                        floor_of(context)};
    shadow_cascade maps[SP_MAX_CASCADES] = {0};
    sp_splats_gather(&shadows->splats, context, instances);
    (context->camera.plan ? fit_plan : fit_perspective)(&pass, maps);
    set_uniforms(&pass, maps, uniforms);
    for (int i = 0; i < context->preset->cascades; i++)
        prepare_map(&pass, &maps[i], &shadows->maps[i]);
}

void sp_shadow_map_draw_silhouettes(sp_shadow_map *map) {
    sp_silhouettes_begin(&map->silhouettes, &map->view);
    sp_mesh_queue_draw_silhouettes(&map->meshes, &map->silhouettes);
    sp_silhouettes_end(&map->silhouettes);
}

static void set_row(vec4 row, sp_vec3 axis, double start, double length) {
    sp_vec3_store_floats(row, sp_times(axis, 1 / length));
    row[3] = (float)(-start / length);
}

static void use_caster(const sp_draw_context *context, sp_program which,
                       const sp_shadow_view *view) {
    const double side = view->texel * context->preset->shadow_size;
    vec4 rows[3];
    set_row(rows[0], view->light.x, view->x, side);
    set_row(rows[1], view->light.y, view->y, side);
    set_row(rows[2], view->light.z, view->near, view->far - view->near);
    const GLuint program = sp_programs_use(context->programs, which);
    glUniformMatrix3x4fv(glGetUniformLocation(program, "to_map"), 1, GL_FALSE, rows[0]);
}

static void draw_meshes(sp_shadow_map *map, const sp_draw_context *context) {
    if (map->meshes.queued.count == 0)
        return;
    if (map->has_cut_outs)
        use_caster(context, SP_PROGRAM_CUT_OUT_CASTER, &map->view);
    use_caster(context, SP_PROGRAM_MESH_CASTER, &map->view);
    sp_mesh_queue_draw(&map->meshes, context);
}

static void draw_splats(const sp_shadow_splats *splats, const sp_draw_context *context,
                        const sp_shadow_view *view) {
    if (splats->points.count == 0)
        return;
    use_caster(context, SP_PROGRAM_SPLAT_CASTER, view);
    glBindVertexArray(splats->array.id);
    glDrawArrays(GL_POINTS, 0, (GLsizei)splats->points.count);
}

// Only the faces that are turned from the sun are drawn, so sunlit ground cannot shade itself.
// They need no bias, which would part a face from its shadow.
static void draw_terrain(sp_gpu_terrain *terrain, const sp_draw_context *context,
                         const sp_shadow_view *view) {
    if (!(terrain->uses & SP_PATCH_CASTER))
        return;
    use_caster(context, SP_PROGRAM_TERRAIN_CASTER, view);
    glDisable(GL_POLYGON_OFFSET_FILL);
    sp_terrain_draw_patches(terrain, SP_PATCH_CASTER);
    glEnable(GL_POLYGON_OFFSET_FILL);
}

// Binds the maps for drawing, empty but for any silhouettes.
static void begin_maps(const sp_shadows *shadows, const sp_quality_preset *preset) {
    sp_texture_bind(SP_UNIT_SHADOW, shadows->texture);
    for (int i = 0; i < preset->cascades && preset->uses_processor; i++)
        sp_silhouettes_upload(&shadows->maps[i].silhouettes, i * preset->shadow_size);
    sp_texture_bind(SP_UNIT_SHADOW, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    if (!preset->uses_processor)
        glClear(GL_DEPTH_BUFFER_BIT);
}

void sp_shadows_draw(sp_shadows *shadows, const sp_draw_context *context, sp_gpu_terrain *terrain) {
    const int size = context->preset->shadow_size;
    begin_maps(shadows, context->preset);
    glPolygonOffset(SP_CASTER_SLOPE_BIAS, 4);
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < context->preset->cascades; i++) {
        sp_shadow_map *map = &shadows->maps[i];
        if (map->view.size.width == 0)
            continue;
        glViewport(i * size, 0, size, size);
        glScissor(i * size, 0, map->view.size.width, map->view.size.height);
        draw_meshes(map, context);
        draw_splats(&shadows->splats, context, &map->view);
        draw_terrain(terrain, context, &map->view);
    }
    glDisable(GL_SCISSOR_TEST);
    glPolygonOffset(0, 0);
    sp_texture_bind(SP_UNIT_SHADOW, shadows->texture);
}

#include "render/shadows.h"

typedef struct shadow_box {
    sp_vec3 low, high;
} shadow_box;

// One shadow map: a square of light space.
typedef struct shadow_cascade {
    shadow_box reach; // holds all that could shade the cascade's slice of the view
    double x, y, side;
    double start, end; // the depths of the slice
    int left;          // the first column in the texture
    bool has_casters;
} shadow_cascade;

typedef struct shadow_pass {
    sp_shadows *shadows;
    sp_tile_mask *shaded;
    const sp_draw_context *context;
    const sp_mesh_instances *instances;
    sp_gpu_terrain *terrain;
    sp_mat3 light;
    shadow_box casters; // of all cascades
    double floor;       // no shadow is seen below this height, relative to the eye
} shadow_pass;

static const shadow_box empty_box = {{INFINITY, INFINITY, INFINITY},
                                     {-INFINITY, -INFINITY, -INFINITY}};

// Texels left empty round the casters, for the filter and for snapping.
enum { MARGIN = 6 };

static const sp_vertex_attribute splat_fields[] = {
    {4, GL_FLOAT, offsetof(sp_shadow_splat, centre)},
    {1, GL_FLOAT, offsetof(sp_shadow_splat, variety)},
};
static const sp_vertex_layout splat_layout = {SP_LAYOUT(sp_shadow_splat, splat_fields)};

void sp_shadows_init(sp_shadows *shadows, const sp_quality_preset *preset) {
    shadows->texture = sp_texture_create(GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, preset->shadow_size * preset->cascades,
                 preset->shadow_size, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    shadows->framebuffer = sp_framebuffer_create(GL_DEPTH_ATTACHMENT, shadows->texture);
    sp_mesh_queue_init(&shadows->meshes);
    shadows->splats.array = sp_vertex_array_create(&splat_layout);
}

void sp_shadows_release(sp_shadows *shadows) {
    sp_release(&shadows->splats.points);
    sp_release(&shadows->splats.boxes);
    sp_vertex_array_release(&shadows->splats.array);
    sp_mesh_queue_release(&shadows->meshes);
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

static bool casts_shadow(const sp_fluid *fluid) {
    return fluid->visible && !fluid->surfaced && fluid->tile == 0 &&
           sp_look_is_opaque(sp_look_drawn(fluid));
}

// A particle's variety is fixed at birth, so the same particles are sampled in every frame.
static void splat_batch(sp_shadow_splats *splats, const sp_batch *batch, sp_vec3 origin,
                        float share) {
    const float growth = 1 / sqrtf(share);
    for (size_t i = 0; i < batch->count; i++) {
        const sp_particle *particle = &batch->particles[i];
        if (!(particle->variety < share * particle->color[3]))
            continue;
        sp_shadow_splat *splat = sp_push(&splats->points);
        *splat = (sp_shadow_splat){.size = particle->size * growth,
                                   .variety = particle->variety / share};
        // A splat is set back from the sun, so a stream is shaded in bulk and not grain by grain.
        const sp_vec3 back = sp_times(sp_sun_direction(), -2 * splat->size);
        sp_vec3_store_floats(splat->centre,
                             sp_add(sp_add(origin, back), sp_vec3_widen(particle->position)));
    }
}

static void bound_splats(sp_shadow_splats *splats, uint32_t first) {
    shadow_box box = empty_box;
    for (uint32_t i = first; i < splats->points.count; i++) {
        const sp_shadow_splat *splat = &splats->points.items[i];
        box = box_union(box, box_around(sp_vec3_widen(splat->centre), splat->size));
    }
    const sp_vec3 half = sp_times(sp_subtract(box.high, box.low), 0.5);
    *sp_push(&splats->boxes) =
        (sp_culling_box){sp_add(box.low, half), {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
}

static void splat_fluid(sp_shadow_splats *splats, const sp_draw_context *context,
                        const sp_fluid *fluid, float share) {
    const uint32_t first = splats->points.count;
    for (size_t i = 0; i < fluid->batch_count; i++)
        splat_batch(splats, &fluid->batches[i], sp_from_eye(context, fluid->batches[i].origin),
                    share);
    if (splats->points.count > first)
        bound_splats(splats, first);
}

static bool blocks_light(const sp_mesh_instance *instance) {
    return !instance->mesh->translucent && instance->mesh->finish != SP_FINISH_WATER &&
           instance->data.opacity > UINT8_MAX * 2 / 3;
}

// Whether an instance goes into the shadow map as triangles.
static bool casts_triangles(const sp_mesh_instance *instance, const sp_quality_preset *preset) {
    return blocks_light(instance) && instance->radius > 5 * preset->tolerance * instance->pixel;
}

// Few meshes fill their box, so the splat has about half the area that the box shows to the sun.
static void splat_instance(sp_shadow_splats *splats, const sp_mesh_instance *instance) {
    const sp_culling_box box = sp_instance_box(instance);
    const sp_vec3 *edges = box.half_edges;
    double area = 0;
    for (int i = 0; i < 3; i++)
        area += 2 * fabs(sp_dot(sp_cross(edges[i], edges[(i + 1) % 3]), sp_sun_direction()));
    const float size = MIN((float)sqrt(area), 2 * instance->radius);
    const float *at = instance->centre;
    *sp_push(&splats->points) = (sp_shadow_splat){{at[0], at[1], at[2]}, size, 0.3F};
    *sp_push(&splats->boxes) = box;
}

static void splat_particles(sp_shadow_splats *splats, const sp_draw_context *context) {
    const sp_frame *frame = context->frame;
    const size_t budget = context->preset->particle_casters;
    size_t solid = 0;
    for (size_t i = 0; i < frame->fluid_count; i++)
        solid += casts_shadow(&frame->fluids[i]) ? frame->fluids[i].live : 0;
    for (size_t i = 0; i < frame->fluid_count && budget > 0; i++)
        if (casts_shadow(&frame->fluids[i]))
            splat_fluid(splats, context, &frame->fluids[i],
                        (float)budget / (float)MAX(solid, budget));
}

static void gather_splats(sp_shadow_splats *splats, const sp_draw_context *context,
                          const sp_mesh_instances *instances) {
    splats->points.count = splats->boxes.count = 0;
    splat_particles(splats, context);
    sp_each(instance, &instances->all) {
        if (blocks_light(instance) && !casts_triangles(instance, context->preset))
            splat_instance(splats, instance);
    }
    sp_vertex_array_stream(&splats->array, splats->points.items,
                           splats->points.count * sizeof(sp_shadow_splat));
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
    const bool casts = casts_triangles(instance, pass->context->preset);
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
    map.has_casters = !is_empty(casters);
    if (map.has_casters)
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

static void set_row(vec4 row, sp_vec3 axis, double start, double length) {
    sp_vec3_store_floats(row, sp_times(axis, 1 / length));
    row[3] = (float)(-start / length);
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

static void use_caster(const shadow_pass *pass, sp_program which, const shadow_cascade *map) {
    vec4 rows[3];
    set_row(rows[0], pass->light.x, map->x, map->side);
    set_row(rows[1], pass->light.y, map->y, map->side);
    set_row(rows[2], pass->light.z, pass->casters.low.z,
            pass->casters.high.z - pass->casters.low.z);
    const GLuint program = sp_programs_use(pass->context->programs, which);
    glUniformMatrix3x4fv(glGetUniformLocation(program, "to_map"), 1, GL_FALSE, rows[0]);
}

static sp_caster_view view_of(const shadow_pass *pass, const shadow_cascade *map, double texel) {
    const int size = pass->context->preset->shadow_size;
    const sp_camera sun = {.right = pass->light.x,
                           .up = pass->light.y,
                           .forward = pass->light.z,
                           .size = {size, size},
                           .plan = true,
                           .pixel_base = texel,
                           .near = pass->casters.low.z,
                           .far = pass->casters.high.z};
    const sp_vec3 middle = {map->x + map->side / 2, map->y + map->side / 2, 0};
    return (sp_caster_view){sun, sp_apply(&pass->light, middle), pass->shadows->texture, map->left};
}

static void draw_meshes(const shadow_pass *pass, const shadow_cascade *map, double texel) {
    const float tolerance = 2 * pass->context->preset->tolerance;
    bool any_cut_out = false;
    sp_each(instance, &pass->instances->all) {
        if (is_empty(caster_box(pass, instance, map)))
            continue;
        sp_mesh_queue_add_caster(&pass->shadows->meshes, instance,
                                 tolerance * MAX(texel, instance->pixel));
        mark_shadow(pass, sp_instance_box(instance), texel);
        any_cut_out |= instance->mesh->info.cut_out;
    }
    if (any_cut_out)
        use_caster(pass, SP_PROGRAM_CUT_OUT_CASTER, map);
    use_caster(pass, SP_PROGRAM_MESH_CASTER, map);
    const sp_caster_view view = view_of(pass, map, texel);
    sp_mesh_queue_draw_casters(&pass->shadows->meshes, pass->context, &view);
}

static void draw_splats(const shadow_pass *pass, const shadow_cascade *map, double texel) {
    sp_shadow_splats *splats = &pass->shadows->splats;
    if (splats->points.count == 0)
        return;
    sp_each(box, &splats->boxes) mark_shadow(pass, *box, texel);
    use_caster(pass, SP_PROGRAM_SPLAT_CASTER, map);
    glBindVertexArray(splats->array.id);
    glDrawArrays(GL_POINTS, 0, (GLsizei)splats->points.count);
}

// Only the faces that are turned from the sun are drawn, so sunlit ground cannot shade itself.
// They need no bias, which would part a face from its shadow.
static void draw_terrain(const shadow_pass *pass, const shadow_cascade *map, double texel) {
    if (!(pass->terrain->uses & SP_PATCH_CASTER))
        return;
    sp_each(patch, &pass->terrain->patches) {
        if (!is_empty(patch_box(pass, patch, map)))
            mark_shadow(pass, patch->box, texel);
    }
    use_caster(pass, SP_PROGRAM_TERRAIN_CASTER, map);
    glDisable(GL_POLYGON_OFFSET_FILL);
    sp_terrain_draw_patches(pass->terrain, SP_PATCH_CASTER);
    glEnable(GL_POLYGON_OFFSET_FILL);
}

static void draw_maps(const shadow_pass *pass, shadow_cascade maps[]) {
    const int size = pass->context->preset->shadow_size;
    glClear(GL_DEPTH_BUFFER_BIT);
    glPolygonOffset(SP_CASTER_SLOPE_BIAS, 4);
    glEnable(GL_SCISSOR_TEST); // a point may spill over its viewport
    for (int i = 0; i < pass->context->preset->cascades; i++) {
        if (!maps[i].has_casters)
            continue;
        maps[i].left = i * size;
        glViewport(maps[i].left, 0, size, size);
        glScissor(maps[i].left, 0, size, size);
        draw_meshes(pass, &maps[i], maps[i].side / size);
        draw_splats(pass, &maps[i], maps[i].side / size);
        draw_terrain(pass, &maps[i], maps[i].side / size);
    }
    glDisable(GL_SCISSOR_TEST);
    glPolygonOffset(0, 0);
}

void sp_shadows_draw(sp_shadows *shadows, const sp_draw_context *context,
                     const sp_mesh_instances *instances, sp_gpu_terrain *terrain,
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
    gather_splats(&shadows->splats, context, instances);
    (context->camera.plan ? fit_plan : fit_perspective)(&pass, maps);
    set_uniforms(&pass, maps, uniforms);
    sp_texture_bind(SP_UNIT_SHADOW, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    draw_maps(&pass, maps);
    sp_texture_bind(SP_UNIT_SHADOW, shadows->texture);
}

#include "render/renderer.h"

#include "base/os/memory.h"
#include "render/dust_clouds.h"
#include "render/ground.h"
#include "render/patterns.h"
#include "render/sea.h"
#include "render/shadows.h"
#include "render/transparency.h"
#include "render/wet_ground.h"

// For the work that the processor takes over from a software driver, which is in few parts.
enum { MOST_THREADS = 4 };

struct sp_renderer {
    sp_quality_preset full_preset;
    sp_quality_preset preset; // of the present picture
    sp_programs programs;
    sp_jobs *jobs;
    GLuint uniform_buffer;
    sp_patterns patterns;
    sp_render_targets targets;
    sp_shadows shadows;
    sp_gpu_cache cache;
    sp_gpu_roads roads;
    sp_gpu_terrain terrain;
    // The rest are filled afresh for each picture, and kept only for their memory.
    sp_mesh_instances instances;
    sp_mesh_queue queue;
    sp_sprites sprites;
    sp_dust_clouds clouds;
    sp_transparency transparency;
    sp_tile_mask tiles;
    sp_wet_ground wet_ground;
};

// The caller shares the GL context, and may have left any state set.
static void set_state(void) {
    static const GLenum disabled[] = {GL_BLEND, GL_CULL_FACE, GL_DITHER, GL_SCISSOR_TEST,
                                      GL_STENCIL_TEST};
    for (size_t i = 0; i < SP_COUNT_OF(disabled); i++)
        glDisable(disabled[i]);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    sp_gl_encode_srgb(true);
    sp_gl_size_points_in_shaders();
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glBlendEquation(GL_FUNC_ADD);
    sp_blend_over_picture();
}

static void reset_state(void) {
    glDisable(GL_DEPTH_TEST);
    sp_gl_encode_srgb(false);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glBindVertexArray(0);
    glUseProgram(0);
    glActiveTexture(GL_TEXTURE0);
}

// Every program has the uniform block, which needs storage even where it is not read.
static void upload_uniforms(const sp_renderer *renderer, const sp_frame_uniforms *uniforms) {
    sp_buffer_stream(GL_UNIFORM_BUFFER, renderer->uniform_buffer, uniforms, sizeof *uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniform_buffer);
}

static void bind_pattern(sp_renderer *renderer, sp_pattern which) {
    sp_patterns_bind(&renderer->patterns, which, &renderer->programs, &renderer->tiles);
}

sp_renderer *sp_renderer_create(sp_quality quality, char **error) {
    sp_renderer *renderer = sp_new_zeroed(sp_renderer, 1);
    renderer->full_preset = sp_preset_for(quality, sp_gl_renderer_name());
    renderer->preset = renderer->full_preset;
    renderer->programs.preset = &renderer->preset;
    renderer->jobs = sp_jobs_create(
        renderer->preset.uses_processor ? MIN(sp_processor_count(), MOST_THREADS) : 1);
    glGenBuffers(1, &renderer->uniform_buffer);
    set_state();
    sp_shadows_init(&renderer->shadows, &renderer->preset);
    renderer->cache.preset = &renderer->preset;
    sp_gpu_terrain_init(&renderer->terrain);
    sp_mesh_queue_init(&renderer->queue);
    sp_dust_clouds_init(&renderer->clouds);
    sp_transparency_init(&renderer->transparency);
    sp_tiles_init(&renderer->tiles);
    sp_wet_ground_init(&renderer->wet_ground);
    upload_uniforms(renderer, &(sp_frame_uniforms){0});
    bind_pattern(renderer, SP_PATTERN_SOIL);
    reset_state();
    if (!sp_programs_check(&renderer->programs, error))
        sp_dispose(&renderer, sp_renderer_destroy);
    return renderer;
}

void sp_renderer_destroy(sp_renderer *renderer) {
    if (!renderer)
        return;
    sp_renderer_clear_caches(renderer);
    sp_wet_ground_release(&renderer->wet_ground);
    sp_tiles_release(&renderer->tiles);
    sp_dust_clouds_release(&renderer->clouds);
    sp_transparency_release(&renderer->transparency);
    sp_sprites_release(&renderer->sprites);
    sp_mesh_queue_release(&renderer->queue);
    sp_release(&renderer->instances.all);
    sp_gpu_terrain_release(&renderer->terrain);
    sp_shadows_release(&renderer->shadows);
    sp_targets_release(&renderer->targets);
    sp_programs_release(&renderer->programs);
    sp_patterns_release(&renderer->patterns);
    glDeleteBuffers(1, &renderer->uniform_buffer);
    sp_jobs_destroy(renderer->jobs);
    free(renderer);
}

sp_quality sp_renderer_quality(const sp_renderer *renderer) {
    return renderer->preset.quality;
}

void sp_renderer_clear_caches(sp_renderer *renderer) {
    sp_gpu_cache_clear(&renderer->cache);
    sp_shadows_forget(&renderer->shadows);
    sp_gpu_terrain_clear(&renderer->terrain);
    sp_roads_clear(&renderer->roads);
}

static void gather(sp_renderer *renderer, sp_draw_context *context) {
    sp_camera_fit_near(&context->camera, fabs(context->altitude) / 4);
    sp_instances_gather(&renderer->instances, context, &renderer->cache);
    sp_sprites_gather(&renderer->sprites, context);
    sp_camera_fit_near(&context->camera,
                       MIN(renderer->instances.nearest, renderer->sprites.nearest));
    sp_terrain_prepare(&renderer->terrain, context);
}

static void bind_patterns(sp_renderer *renderer, const sp_frame *frame) {
    const unsigned water = 1U << SP_FINISH_WATER;
    bind_pattern(renderer, SP_PATTERN_SOIL);
    if (renderer->preset.quality > SP_QUALITY_LOW)
        bind_pattern(renderer, SP_PATTERN_MOTTLES);
    if (renderer->preset.quality > SP_QUALITY_LOW || renderer->sprites.puff_count > 0)
        bind_pattern(renderer, SP_PATTERN_CLOUDS);
    if (renderer->instances.finishes & ~(water | 1U << SP_FINISH_PLAIN) ||
        renderer->terrain.uses & SP_PATCH_WORKED)
        bind_pattern(renderer, SP_PATTERN_STONES);
    if (renderer->instances.finishes & water || sp_has_water(frame) || sp_shows_sea(frame))
        bind_pattern(renderer, SP_PATTERN_RIPPLES);
    if (renderer->clouds.shown.count > 0)
        bind_pattern(renderer, SP_PATTERN_LUMPS);
}

// Leaves the tiles marked where the ground may be in shadow or wet.
static void set_up_shading(sp_renderer *renderer, const sp_draw_context *context) {
    sp_frame_uniforms uniforms = sp_uniforms_for(context);
    sp_tiles_reset(&renderer->tiles, context->camera.size);
    renderer->programs.wet_ground =
        sp_wet_ground_prepare(&renderer->wet_ground, context, &renderer->tiles, &uniforms);
    sp_shadows_fit(&renderer->shadows, context, &renderer->instances, &renderer->terrain,
                   &renderer->tiles, &uniforms);
    upload_uniforms(renderer, &uniforms);
}

// Work that calls no GL, in tasks that are independent. The last are the shadow maps' silhouettes.
enum { OPAQUE_MESHES, DUST_CLOUDS, FIRST_MAP };

typedef struct preparation {
    sp_renderer *renderer;
    const sp_draw_context *context;
} preparation;

static void run_task(void *job, size_t task, SP_UNUSED int worker) {
    const preparation *own = job;
    sp_renderer *renderer = own->renderer;
    if (task == OPAQUE_MESHES)
        sp_mesh_queue_add_opaque(&renderer->queue, own->context, &renderer->instances);
    else if (task == DUST_CLOUDS)
        sp_dust_clouds_gather(&renderer->clouds, own->context);
    else
        sp_shadow_map_draw_silhouettes(&renderer->shadows.maps[task - FIRST_MAP]);
}

static void prepare(sp_renderer *renderer, const sp_draw_context *context) {
    const int maps = context->preset->uses_processor ? context->preset->cascades : 0;
    sp_jobs_run(context->jobs, run_task, &(preparation){renderer, context},
                FIRST_MAP + (size_t)maps);
    sp_mesh_queue_finish_culling(&renderer->queue, context);
    bind_patterns(renderer, context->frame);
}

static void set_blending(bool on) {
    (on ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(!on);
}

static void draw_opaque(sp_renderer *renderer, const sp_draw_context *context) {
    const sp_ground_pass ground = {&renderer->terrain, &renderer->roads, &renderer->cache,
                                   &renderer->tiles, &renderer->queue};
    sp_ground_draw(&ground, context);
}

// Marks the tiles within `margin` pixels of a mesh, and the tiles of heaps and steep faces.
static void mark_meshes(sp_renderer *renderer, const sp_camera *camera, double margin) {
    sp_tiles_reset(&renderer->tiles, camera->size);
    sp_each(instance, &renderer->instances.all) {
        const sp_culling_box box = sp_instance_box(instance);
        sp_tiles_mark(&renderer->tiles, camera, &box,
                      margin * sp_camera_pixel(camera, instance->depth + instance->radius));
    }
    sp_each(patch, &renderer->terrain.patches) {
        if (patch->uses & (SP_PATCH_LOOSE | SP_PATCH_CASTER))
            sp_tiles_mark(&renderer->tiles, camera, &patch->box, 0);
    }
}

static void draw_transparent(sp_renderer *renderer, const sp_draw_context *context) {
    const bool water = sp_has_water(context->frame);
    const bool clouds = renderer->clouds.shown.count > 0;
    const bool sea = sp_shows_sea(context->frame);
    const bool reads_depth = renderer->sprites.puff_count > 0 || water || clouds;
    sp_mesh_queue_add_translucent(&renderer->queue, context, &renderer->instances);
    sp_transparency_upload(&renderer->transparency, context, &renderer->sprites);
    if (reads_depth || sea || renderer->preset.ssao)
        sp_targets_copy_depth(&renderer->targets);
    set_blending(true);
    if (renderer->preset.ssao) {
        mark_meshes(renderer, &context->camera, 0.09 * context->camera.size.height);
        sp_targets_apply_ssao(&renderer->targets, context->programs, &renderer->tiles);
    }
    if (sea)
        sp_sea_draw(context, &renderer->tiles);
    if (sea && reads_depth)
        sp_targets_copy_depth(&renderer->targets);
    if (water)
        sp_transparency_draw_water(&renderer->transparency, context);
    if (clouds) {
        sp_transparency_draw(&renderer->transparency, context, &renderer->queue,
                             renderer->clouds.depth);
        sp_dust_clouds_draw(&renderer->clouds, context, &renderer->targets);
    }
    sp_transparency_draw(&renderer->transparency, context, &renderer->queue, -INFINITY);
    set_blending(false);
}

static void post_process(sp_renderer *renderer, const sp_draw_context *context,
                         GLuint framebuffer) {
    if (renderer->preset.fxaa)
        mark_meshes(renderer, &context->camera, 2);
    sp_targets_resolve(&renderer->targets, framebuffer, context, &renderer->tiles);
}

static sp_draw_context context_for(sp_renderer *renderer, const sp_frame *frame,
                                   const sp_render_params *params) {
    const sp_camera camera = sp_camera_from(&params->view, sp_drawn_size(params));
    const double level = frame->terrain ? frame->terrain->origin[1] : 0;
    return (sp_draw_context){
        .frame = frame,
        .camera = camera,
        .level = level,
        .altitude = camera.eye.y - sp_terrain_height(frame->terrain, camera.eye.x, camera.eye.z),
        .anchor = {params->anchor.x, level, params->anchor.z},
        .elapsed = frame->time - params->start,
        .selected_part = params->selected_part,
        .selected = params->selected,
        .clashing = params->clashing,
        .cut_fill_range = params->cut_fill_range,
        .shrink = params->reduction.shrink,
        .preset = &renderer->preset,
        .programs = &renderer->programs,
        .jobs = renderer->jobs,
    };
}

bool sp_renderer_draw(sp_renderer *renderer, const sp_frame *frame, const sp_render_params *params,
                      char **error) {
    renderer->preset = params->reduction.fewer_effects
                           ? sp_preset_with_fewer_effects(&renderer->full_preset)
                           : renderer->full_preset;
    if (!sp_targets_resize(&renderer->targets, sp_drawn_size(params), &renderer->preset, error))
        return false;
    sp_draw_context context = context_for(renderer, frame, params);
    renderer->programs.weather =
        frame->rain > 0 || frame->snow > 0 || sp_general_wetness(frame) > 0;
    set_state();
    gather(renderer, &context);
    set_up_shading(renderer, &context);
    prepare(renderer, &context);
    sp_shadows_draw(&renderer->shadows, &context, &renderer->terrain);
    sp_targets_begin(&renderer->targets);
    draw_opaque(renderer, &context);
    draw_transparent(renderer, &context);
    post_process(renderer, &context, params->framebuffer);
    reset_state();
    return sp_programs_check(&renderer->programs, error);
}

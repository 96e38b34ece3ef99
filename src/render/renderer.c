#include "render/renderer.h"

#include "render/billows.h"
#include "render/film.h"
#include "render/land.h"
#include "render/layers.h"
#include "render/patterns.h"
#include "render/roads.h"
#include "render/shadows.h"
#include "render/soil.h"
#include "render/water.h"
#include "render/wet_ground.h"

struct sp_renderer {
    sp_tier tier;
    sp_programs programs;
    GLuint scene_buffer;
    sp_patterns patterns;
    sp_film film;
    sp_shadows shadows;
    sp_uploads uploads;
    sp_roads roads;
    sp_relief relief;
    // These are filled afresh for each picture, and kept only for their memory.
    sp_pieces pieces;
    sp_mesh_queue queue;
    sp_sprites sprites;
    sp_billows billows;
    sp_layers layers;
    sp_tiles tiles;
    sp_water_buffers water;
    sp_wet_ground wet_ground;
};

// The caller shares the context, and may have left anything set.
static void set_state(void) {
    static const GLenum unwanted[] = {GL_BLEND, GL_CULL_FACE, GL_DITHER, GL_SCISSOR_TEST,
                                      GL_STENCIL_TEST};
    static const GLenum wanted[] = {GL_DEPTH_TEST, GL_FRAMEBUFFER_SRGB, GL_POLYGON_OFFSET_FILL,
                                    GL_PROGRAM_POINT_SIZE};
    for (size_t i = 0; i < SP_COUNT_OF(unwanted); i++)
        glDisable(unwanted[i]);
    for (size_t i = 0; i < SP_COUNT_OF(wanted); i++)
        glEnable(wanted[i]);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glBlendEquation(GL_FUNC_ADD);
    // Colours come multiplied by their alpha, and the picture's own alpha stays 1.
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

static void leave_state(void) {
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glBindVertexArray(0);
    glUseProgram(0);
    glActiveTexture(GL_TEXTURE0);
}

// Every program has the scene's block, which needs storage even where it is not read.
static void upload_scene(const sp_renderer *renderer, const sp_scene *scene) {
    sp_buffer_stream(GL_UNIFORM_BUFFER, renderer->scene_buffer, scene, sizeof *scene);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->scene_buffer);
}

static void bind_pattern(sp_renderer *renderer, sp_pattern which) {
    sp_patterns_bind(&renderer->patterns, which, &renderer->programs, &renderer->tiles);
}

sp_renderer *sp_renderer_create(sp_quality quality, char **error) {
    sp_renderer *renderer = sp_new_zeroed(sp_renderer, 1);
    renderer->tier = sp_tier_for(quality, (const char *)glGetString(GL_RENDERER));
    renderer->programs.tier = &renderer->tier;
    glGenBuffers(1, &renderer->scene_buffer);
    sp_shadows_init(&renderer->shadows, &renderer->tier);
    sp_uploads_init(&renderer->uploads, &renderer->tier);
    sp_roads_init(&renderer->roads);
    sp_relief_init(&renderer->relief);
    sp_mesh_queue_init(&renderer->queue);
    sp_billows_init(&renderer->billows);
    sp_layers_init(&renderer->layers);
    sp_tiles_init(&renderer->tiles);
    sp_water_buffers_init(&renderer->water);
    sp_wet_ground_init(&renderer->wet_ground);
    set_state();
    upload_scene(renderer, &(sp_scene){0});
    bind_pattern(renderer, SP_PATTERN_SOIL);
    leave_state();
    if (!sp_programs_check(&renderer->programs, error))
        sp_dispose(&renderer, sp_renderer_destroy);
    return renderer;
}

void sp_renderer_destroy(sp_renderer *renderer) {
    if (!renderer)
        return;
    sp_wet_ground_release(&renderer->wet_ground);
    sp_water_buffers_release(&renderer->water);
    sp_tiles_release(&renderer->tiles);
    sp_billows_release(&renderer->billows);
    sp_layers_release(&renderer->layers);
    sp_sprites_release(&renderer->sprites);
    sp_mesh_queue_release(&renderer->queue);
    sp_release(&renderer->pieces.all);
    sp_relief_release(&renderer->relief);
    sp_roads_release(&renderer->roads);
    sp_uploads_release(&renderer->uploads);
    sp_shadows_release(&renderer->shadows);
    sp_film_release(&renderer->film);
    sp_programs_release(&renderer->programs);
    sp_patterns_release(&renderer->patterns);
    glDeleteBuffers(1, &renderer->scene_buffer);
    free(renderer);
}

sp_quality sp_renderer_quality(const sp_renderer *renderer) {
    return renderer->tier.quality;
}

void sp_renderer_forget(sp_renderer *renderer) {
    sp_uploads_forget(&renderer->uploads);
    sp_relief_forget(&renderer->relief);
    sp_roads_forget(&renderer->roads);
}

static void gather(sp_renderer *renderer, sp_drawing *drawing) {
    sp_camera_admit(&drawing->camera, fabs(drawing->altitude) / 4);
    sp_pieces_gather(&renderer->pieces, drawing, &renderer->uploads);
    sp_sprites_gather(&renderer->sprites, drawing);
    sp_billows_gather(&renderer->billows, drawing);
    sp_camera_admit(&drawing->camera, MIN(renderer->pieces.nearest, renderer->sprites.nearest));
}

static void bind_patterns(sp_renderer *renderer, const sp_frame *frame) {
    const unsigned water = 1U << SP_FINISH_WATER;
    bind_pattern(renderer, SP_PATTERN_SOIL);
    if (renderer->pieces.finishes & ~(water | 1U << SP_FINISH_PLAIN))
        bind_pattern(renderer, SP_PATTERN_STONES);
    if (renderer->pieces.finishes & water || sp_has_water(frame))
        bind_pattern(renderer, SP_PATTERN_RIPPLES);
    if (renderer->billows.shown.count > 0)
        bind_pattern(renderer, SP_PATTERN_LUMPS);
}

// Leaves the tiles marked where the ground may be in shadow or wet.
static void light(sp_renderer *renderer, const sp_drawing *drawing) {
    sp_scene scene = sp_scene_for(drawing);
    sp_soil_place(&scene, drawing);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->scene_buffer);
    bind_patterns(renderer, drawing->frame);
    sp_tiles_reset(&renderer->tiles, drawing->camera.size);
    renderer->programs.wet_ground =
        sp_wet_ground_prepare(&renderer->wet_ground, drawing, &renderer->tiles, &scene);
    sp_shadows_draw(&renderer->shadows, drawing, &renderer->pieces, &renderer->tiles, &scene);
    upload_scene(renderer, &scene);
}

static void set_blending(bool on) {
    (on ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(!on);
}

// Marks in the stencil where the level ground is missing, and sets the test to keep out of there.
static void cut_holes(sp_renderer *renderer, const sp_drawing *drawing) {
    glStencilFunc(GL_NEVER, 1, 1);
    glStencilOp(GL_REPLACE, GL_KEEP, GL_KEEP);
    glEnable(GL_DEPTH_CLAMP);
    // From inside a hole, it is the sky that shows through its mouth.
    if (drawing->camera.eye.y > drawing->level) {
        sp_roads_draw_openings(&renderer->roads, drawing);
        sp_terrain_draw_hole(drawing, &renderer->tiles);
    }
    glDisable(GL_DEPTH_CLAMP);
    glStencilFunc(GL_EQUAL, 0, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
}

static void draw_ground(sp_renderer *renderer, const sp_drawing *drawing) {
    sp_roads_draw_earthworks(&renderer->roads, drawing);
    sp_terrain_draw(&renderer->relief, drawing);
    glEnable(GL_STENCIL_TEST);
    cut_holes(renderer, drawing);
    sp_land_draw(drawing, &renderer->tiles);
    glDisable(GL_STENCIL_TEST);
    set_blending(true);
    sp_plans_draw(drawing, &renderer->uploads, &renderer->relief, &renderer->tiles);
    sp_roads_draw_surfaces(&renderer->roads, drawing);
    set_blending(false);
}

// Drawing meshes first saves shading the ground behind them. But on a terrain, roads come forward
// in depth, and would be painted over wheels.
static void draw_opaque(sp_renderer *renderer, const sp_drawing *drawing) {
    if (drawing->frame->terrain)
        draw_ground(renderer, drawing);
    sp_meshes_draw_opaque(&renderer->queue, drawing, &renderer->pieces);
    if (!drawing->frame->terrain)
        draw_ground(renderer, drawing);
}

// Marks the tiles within `margin` pixels of a mesh.
static void mark_meshes(sp_renderer *renderer, const sp_camera *camera, double margin) {
    sp_tiles_reset(&renderer->tiles, camera->size);
    sp_each(piece, &renderer->pieces.all) {
        const sp_block block = sp_piece_block(piece);
        sp_tiles_mark(&renderer->tiles, camera, &block,
                      margin * sp_camera_pixel(camera, piece->depth + piece->radius));
    }
}

static void draw_blended(sp_renderer *renderer, const sp_drawing *drawing) {
    const bool water = sp_has_water(drawing->frame);
    const bool billows = renderer->billows.shown.count > 0;
    if (renderer->sprites.puff_count > 0 || water || billows || renderer->tier.occlusion)
        sp_film_copy_depth(&renderer->film);
    set_blending(true);
    if (renderer->tier.occlusion) {
        mark_meshes(renderer, &drawing->camera, 0.09 * drawing->camera.size.height);
        sp_film_occlude(&renderer->film, drawing->programs, &renderer->tiles);
    }
    if (water)
        sp_water_surfaces_draw(&renderer->water, drawing);
    sp_meshes_queue_translucent(&renderer->queue, drawing, &renderer->pieces);
    sp_layers_stage(&renderer->layers, drawing, &renderer->sprites);
    if (billows) {
        sp_layers_draw(&renderer->layers, drawing, &renderer->queue, renderer->billows.depth);
        sp_billows_draw(&renderer->billows, drawing, &renderer->film);
    }
    sp_layers_draw(&renderer->layers, drawing, &renderer->queue, -INFINITY);
    set_blending(false);
}

static void finish(sp_renderer *renderer, const sp_drawing *drawing, GLuint framebuffer) {
    if (renderer->tier.smoothing) {
        mark_meshes(renderer, &drawing->camera, 2);
        sp_film_smooth(&renderer->film, drawing->programs, &renderer->tiles);
    }
    sp_film_finish(&renderer->film, framebuffer);
}

static sp_drawing drawing_for(sp_renderer *renderer, const sp_frame *frame, const sp_shot *shot) {
    const sp_camera camera = sp_camera_from(&shot->view, shot->size);
    const double level = frame->terrain ? frame->terrain->origin[1] : 0;
    return (sp_drawing){
        .frame = frame,
        .camera = camera,
        .level = level,
        .altitude = camera.eye.y - sp_terrain_height(frame->terrain, camera.eye.x, camera.eye.z),
        .anchor = {shot->anchor.x, level, shot->anchor.z},
        .elapsed = frame->time - shot->start,
        .selected = shot->selected,
        .tier = &renderer->tier,
        .programs = &renderer->programs,
    };
}

bool sp_renderer_draw(sp_renderer *renderer, const sp_frame *frame, const sp_shot *shot,
                      char **error) {
    if (!sp_film_resize(&renderer->film, shot->size, &renderer->tier, error))
        return false;
    sp_drawing drawing = drawing_for(renderer, frame, shot);
    renderer->programs.weather =
        frame->rain > 0 || frame->snow > 0 || sp_general_wetness(frame) > 0;
    set_state();
    gather(renderer, &drawing);
    light(renderer, &drawing);
    sp_film_begin(&renderer->film);
    draw_opaque(renderer, &drawing);
    draw_blended(renderer, &drawing);
    finish(renderer, &drawing, shot->framebuffer);
    leave_state();
    return sp_programs_check(&renderer->programs, error);
}

#include "render/ground.h"

#include "render/cut_fill.h"

// The bits of the stencil.
enum {
    TERRAIN = 31, // a count, which is above 0 if the terrain has a surface here, hidden or not
    HOLE = 32,    // the ground plane is open here
    LOOSE = 64,   // a heap or rubble is the nearest ground here
    MESH = 128,   // a mesh is nearer than any ground here
};

// The camera never rolls, so the horizon is a level line. Gives the line's y in clip space.
static float horizon_height(const sp_camera *camera) {
    const double rise = camera->up.y * camera->pixel_growth * camera->size.height / 2;
    if (fabs(camera->forward.y) >= rise)
        return camera->forward.y < 0 ? 1 : -1;
    return (float)(-camera->forward.y / rise);
}

static void use_band(const sp_draw_context *context, sp_program which, float bottom, float top) {
    const GLuint program = sp_programs_use(context->programs, which);
    glUniform2f(glGetUniformLocation(program, "band"), bottom, top);
}

// The sky and the ground plane fill every pixel that nothing nearer has. A depth bias lets whatever
// lies on the ground show. Only the marked tiles sample shadows and wet patches.
static void draw_background(const sp_draw_context *context, sp_tile_mask *shaded) {
    const float horizon = horizon_height(&context->camera);
    sp_gl_clamp_depth(true);
    if (horizon < 1) {
        use_band(context, SP_PROGRAM_SKY, horizon, 1);
        sp_tiles_draw_fullscreen(shaded);
    }
    glPolygonOffset(1, 12);
    use_band(context, SP_PROGRAM_UNSHADOWED_GROUND, -1, horizon);
    sp_tiles_draw(shaded, false);
    use_band(context, SP_PROGRAM_GROUND, -1, horizon);
    sp_tiles_draw(shaded, true);
    glPolygonOffset(0, 0);
    sp_gl_clamp_depth(false);
}

static GLuint use_rectangle(const sp_draw_context *context, sp_program which, sp_vec3 low,
                            sp_vec3 high) {
    const GLuint program = sp_programs_use(context->programs, which);
    glUniform4f(glGetUniformLocation(program, "corners"), (float)low.x, (float)low.z, (float)high.x,
                (float)high.z);
    return program;
}

// Lets through only the pixels where the stencil's bits in `tested` are as in `bits`, and sets the
// other bits of `bits` there.
static void use_stencil(unsigned tested, unsigned bits) {
    glStencilFunc(GL_EQUAL, (GLint)bits, tested);
    glStencilMask(bits & ~tested);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
}

// Lets opaque ground through where none of `tested` is set, and clears MESH where it is in front.
static void use_stencil_over_meshes(unsigned tested) {
    use_stencil(tested, 0);
    glStencilMask(MESH);
}

static void set_writing(bool color, bool depth) {
    glColorMask(color, color, color, color);
    glDepthMask(depth);
}

static void draw_terrain(const sp_ground_pass *pass, const sp_draw_context *context) {
    glStencilFunc(GL_ALWAYS, 1, 0);
    glStencilMask(TERRAIN | MESH);
    glStencilOp(GL_KEEP, GL_INCR, GL_REPLACE);
    sp_terrain_draw(pass->terrain, context, SP_PROGRAM_HEAPED_GROUND, SP_PATCH_HEAPED);
    sp_terrain_draw(pass->terrain, context, SP_PROGRAM_MIXED_GROUND, SP_PATCH_MIXED);
    sp_terrain_draw(pass->terrain, context, SP_PROGRAM_DUG_GROUND, SP_PATCH_DUG);
    sp_terrain_draw(pass->terrain, context, SP_PROGRAM_TERRAIN, SP_PATCH_NATURAL);
}

// A sunken road's opening also clears the level part of a terrain that is drawn there.
static void open_cuttings(const sp_ground_pass *pass, const sp_draw_context *context) {
    use_stencil(0, HOLE);
    if (!context->frame->terrain)
        glDepthFunc(GL_ALWAYS);
    sp_roads_draw_openings(pass->roads, context);
    glDepthFunc(GL_ALWAYS);
    if (!context->frame->terrain)
        return;
    use_stencil(HOLE, HOLE);
    set_writing(false, true);
    SP_GL_DEPTH_RANGE(1, 1);
    sp_roads_draw_openings(pass->roads, context);
    SP_GL_DEPTH_RANGE(0, 1);
    set_writing(false, false);
}

// The plane opens only where the terrain has a surface to show, so no crack can show at a rim.
static void cut_holes(const sp_ground_pass *pass, const sp_draw_context *context) {
    set_writing(false, false);
    sp_gl_clamp_depth(true);
    open_cuttings(pass, context);
    use_stencil(0, HOLE);
    glStencilFunc(GL_NOTEQUAL, HOLE, TERRAIN);
    sp_terrain_draw(pass->terrain, context, SP_PROGRAM_HOLE, SP_PATCH_HOLE);
    sp_gl_clamp_depth(false);
    glDepthFunc(GL_LEQUAL);
    set_writing(true, true);
}

static void draw_site_plans(const sp_ground_pass *pass, const sp_draw_context *context) {
    glPolygonOffset(0.5F, 4);
    for (size_t i = 0; i < context->frame->plan_count; i++) {
        const sp_plan *plan = &context->frame->plans[i];
        const sp_vec3 low = sp_from_eye(context, plan->low);
        const sp_vec3 high = sp_from_eye(context, plan->high);
        sp_texture_bind(SP_UNIT_IMAGE, sp_gpu_cache_image(pass->cache, plan->image));
        use_rectangle(context, SP_PROGRAM_PLAN, low, high);
        use_stencil(HOLE | LOOSE | MESH, 0);
        sp_tiles_draw_fullscreen(pass->shaded);
        if (!(pass->terrain->uses & SP_PATCH_SEEN))
            continue;
        use_rectangle(context, SP_PROGRAM_DRAPED_PLAN, low, high);
        use_stencil(LOOSE | MESH, 0);
        sp_terrain_draw_patches(pass->terrain, SP_PATCH_SEEN);
    }
    glPolygonOffset(0, 0);
}

static bool may_cover_loose(const sp_ground_pass *pass, const sp_draw_context *context) {
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    sp_each(patch, &pass->terrain->patches) {
        if (!(patch->uses & SP_PATCH_LOOSE))
            continue;
        const sp_vec3 *edges = patch->box.half_edges;
        const sp_vec3 half = {edges[0].x, edges[1].y, edges[2].z};
        low = sp_vec3_min(low, sp_subtract(patch->box.centre, half));
        high = sp_vec3_max(high, sp_add(patch->box.centre, half));
    }
    return low.x <= high.x &&
           (context->frame->plan_count > 0 || sp_roads_come_near(context, low, high));
}

// Plans and roads are biased toward the eye, so only the stencil can keep them under a heap or a
// wheel.
static void draw_markings(const sp_ground_pass *pass, const sp_draw_context *context) {
    set_writing(false, false);
    use_stencil(0, LOOSE);
    if (may_cover_loose(pass, context))
        sp_terrain_draw(pass->terrain, context, SP_PROGRAM_LOOSE_MASK, SP_PATCH_LOOSE);
    set_writing(true, false);
    glEnable(GL_BLEND);
    draw_site_plans(pass, context);
    use_stencil(LOOSE | MESH, 0);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA); // nothing has set the alpha under a road's core
    sp_roads_draw_surfaces(pass->roads, context);
    sp_blend_over_picture();
    glDisable(GL_BLEND);
    set_writing(true, true);
}

// The colours lie over site plans and roads, which would hide the very ground that has moved.
static void draw_cut_and_fill(const sp_ground_pass *pass, const sp_draw_context *context) {
    const GLuint program = sp_programs_use(context->programs, SP_PROGRAM_CUT_FILL);
    glUniform1f(glGetUniformLocation(program, "cut_fill_range"), (float)context->cut_fill_range);
    glUniform3fv(glGetUniformLocation(program, "band_colors"), 2 * SP_CUT_FILL_BANDS,
                 sp_cut_fill_colors[0]);
    use_stencil(0, 0);
    set_writing(true, false);
    glEnable(GL_BLEND);
    sp_terrain_draw(pass->terrain, context, SP_PROGRAM_CUT_FILL, SP_PATCH_SEEN);
    glDisable(GL_BLEND);
    set_writing(true, true);
}

// Saves shading the plane and the earthworks under roads. Over a terrain the depth must stay the
// terrain's, for puddles, heaps and the colours of cut and fill.
static void mask_roads(const sp_ground_pass *pass, const sp_draw_context *context) {
    use_stencil_over_meshes(TERRAIN);
    set_writing(false, true);
    sp_roads_draw_cores(pass->roads, context);
    set_writing(true, true);
}

static void draw_ground(const sp_ground_pass *pass, const sp_draw_context *context) {
    draw_terrain(pass, context);
    // From inside a hole, the sky shows through the opening.
    if (context->camera.eye.y > context->level)
        cut_holes(pass, context);
    mask_roads(pass, context);
    use_stencil_over_meshes(0);
    sp_roads_draw_earthworks(pass->roads, context);
    use_stencil_over_meshes(HOLE);
    draw_background(context, pass->shaded);
    if (context->frame->plan_count + context->frame->road_count > 0)
        draw_markings(pass, context);
    if (context->cut_fill_range > 0)
        draw_cut_and_fill(pass, context);
}

static void draw_meshes(const sp_ground_pass *pass, const sp_draw_context *context) {
    use_stencil(0, MESH);
    sp_mesh_queue_draw(pass->queue, context);
}

// Drawing meshes first saves shading the ground behind them. But a cutting clears the depth of a
// terrain, and would clear that of a truck in the cutting too.
void sp_ground_draw(const sp_ground_pass *pass, const sp_draw_context *context) {
    const bool is_ground_first =
        context->frame->terrain && sp_roads_are_sunken(pass->roads, context);
    glEnable(GL_STENCIL_TEST);
    if (!is_ground_first)
        draw_meshes(pass, context);
    draw_ground(pass, context);
    if (is_ground_first)
        draw_meshes(pass, context);
    if (context->preset->uses_processor)
        glFlush();
    glStencilMask(~0U);
    glDisable(GL_STENCIL_TEST);
}

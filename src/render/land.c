#include "render/land.h"

// The camera never rolls, so the horizon is a level line. Its height is from -1 to 1.
static float horizon_height(const sp_camera *camera) {
    const double rise = camera->up.y * camera->pixel_growth * camera->size.height / 2;
    if (fabs(camera->forward.y) >= rise)
        return camera->forward.y < 0 ? 1 : -1;
    return (float)(-camera->forward.y / rise);
}

static void use_band(const sp_drawing *drawing, sp_program which, float bottom, float top) {
    const GLuint program = sp_programs_use(drawing->programs, which);
    glUniform2f(glGetUniformLocation(program, "band"), bottom, top);
}

void sp_land_draw(const sp_drawing *drawing, sp_tiles *shaded) {
    const float horizon = horizon_height(&drawing->camera);
    glEnable(GL_DEPTH_CLAMP);
    if (horizon < 1) {
        use_band(drawing, SP_PROGRAM_SKY, horizon, 1);
        sp_tiles_draw_whole(shaded);
    }
    glPolygonOffset(1, 12);
    use_band(drawing, SP_PROGRAM_OPEN_GROUND, -1, horizon);
    sp_tiles_draw(shaded, false);
    use_band(drawing, SP_PROGRAM_GROUND, -1, horizon);
    sp_tiles_draw(shaded, true);
    glPolygonOffset(0, 0);
    glDisable(GL_DEPTH_CLAMP);
}

static GLuint use_rectangle(const sp_drawing *drawing, sp_program which, sp_vec3 low,
                            sp_vec3 high) {
    const GLuint program = sp_programs_use(drawing->programs, which);
    glUniform4f(glGetUniformLocation(program, "corners"), (float)low.x, (float)low.z, (float)high.x,
                (float)high.z);
    return program;
}

// It is pushed back by as much as it may stray, so that it does not swallow the wheels on it.
void sp_terrain_draw(sp_relief *relief, const sp_drawing *drawing) {
    if (!drawing->frame->terrain)
        return;
    sp_relief_prepare(relief, drawing);
    const GLuint program = sp_programs_use(drawing->programs, SP_PROGRAM_TERRAIN);
    glUniform1f(glGetUniformLocation(program, "setback"), 2 * drawing->tier->terrain_tolerance);
    glPolygonOffset(1, 12);
    sp_relief_draw(relief, drawing, program);
    glPolygonOffset(0, 0);
}

void sp_terrain_draw_hole(const sp_drawing *drawing, sp_tiles *tiles) {
    const sp_terrain *terrain = drawing->frame->terrain;
    if (!terrain)
        return;
    // Half a cell short of the rim, so that no crack can show between the two.
    const sp_vec3 cell = {terrain->spacing[0], 0, terrain->spacing[1]};
    const sp_vec3 low = sp_add(sp_from_eye(drawing, terrain->origin), sp_times(cell, 0.5));
    const sp_vec3 extent = sp_stretch(cell, (sp_vec3){terrain->columns - 2, 0, terrain->rows - 2});
    use_rectangle(drawing, SP_PROGRAM_HOLE, low, sp_add(low, extent));
    sp_tiles_draw_whole(tiles);
}

void sp_plans_draw(const sp_drawing *drawing, sp_uploads *uploads, const sp_relief *relief,
                   sp_tiles *tiles) {
    glPolygonOffset(0.5F, 4);
    for (size_t i = 0; i < drawing->frame->plan_count; i++) {
        const sp_plan *plan = &drawing->frame->plans[i];
        const sp_vec3 low = sp_from_eye(drawing, plan->low);
        const sp_vec3 high = sp_from_eye(drawing, plan->high);
        sp_texture_bind(SP_UNIT_IMAGE, sp_uploads_image(uploads, plan->image));
        use_rectangle(drawing, SP_PROGRAM_PLAN, low, high);
        glEnable(GL_STENCIL_TEST);
        sp_tiles_draw_whole(tiles);
        glDisable(GL_STENCIL_TEST);
        if (drawing->frame->terrain)
            sp_relief_draw(relief, drawing,
                           use_rectangle(drawing, SP_PROGRAM_DRAPED_PLAN, low, high));
    }
    glPolygonOffset(0, 0);
}

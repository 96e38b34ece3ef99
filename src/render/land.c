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

static void draw_plan(const sp_drawing *drawing, const sp_plan *plan, sp_uploads *uploads,
                      sp_tiles *tiles) {
    const sp_vec3 low = sp_from_eye(drawing, plan->low);
    const sp_vec3 high = sp_from_eye(drawing, plan->high);
    sp_texture_bind(SP_UNIT_IMAGE, sp_uploads_image(uploads, plan->image));
    const GLuint program = sp_programs_use(drawing->programs, SP_PROGRAM_PLAN);
    glUniform4f(glGetUniformLocation(program, "corners"), (float)low.x, (float)low.z, (float)high.x,
                (float)high.z);
    sp_tiles_draw_whole(tiles);
}

void sp_plans_draw(const sp_drawing *drawing, sp_uploads *uploads, sp_tiles *tiles) {
    glPolygonOffset(0.5F, 4);
    for (size_t i = 0; i < drawing->frame->plan_count; i++)
        draw_plan(drawing, &drawing->frame->plans[i], uploads, tiles);
    glPolygonOffset(0, 0);
}

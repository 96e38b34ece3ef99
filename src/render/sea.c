#include "render/sea.h"

#define WAVE_TILE 4096.0 // metres after which the waves repeat, as in water.frag

static void set_uniforms(const sp_draw_context *context, GLuint program) {
    const sp_sea *sea = context->frame->waters->sea;
    const sp_vec3 eye = sp_eye_from_anchor(context);
    sp_uniform_vec3(program, "sea_color", sp_vec3_of_floats(sea->color));
    sp_uniform_vec3(program, "sea_origin",
                    (sp_vec3){remainder(eye.x, WAVE_TILE), context->camera.eye.y - sea->level,
                              remainder(eye.z, WAVE_TILE)});
    // The colours of cut and fill must show where a dredger has worked.
    glUniform1f(glGetUniformLocation(program, "sea_opacity"),
                context->cut_fill_range > 0 ? 0.3F : 1);
    glUniform1f(glGetUniformLocation(program, "setback"),
                context->frame->terrain ? 2 * context->preset->terrain_tolerance : 0);
}

void sp_sea_draw(const sp_draw_context *context, sp_tile_mask *tiles) {
    const sp_camera *camera = &context->camera;
    if (!camera->plan && camera->eye.y <= context->frame->waters->sea->level) {
        set_uniforms(context, sp_programs_use(context->programs, SP_PROGRAM_UNDERSEA));
        glDisable(GL_DEPTH_TEST);
        sp_tiles_draw_fullscreen(tiles);
        glEnable(GL_DEPTH_TEST);
        return;
    }
    set_uniforms(context, sp_programs_use(context->programs, SP_PROGRAM_SEA));
    sp_gl_clamp_depth(true);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
    glPolygonOffset(1, 12); // as the ground has, or the sea would cover low land in the distance
    sp_tiles_draw_fullscreen(tiles);
    glPolygonOffset(0, 0);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_FALSE);
    sp_gl_clamp_depth(false);
}

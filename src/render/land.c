#include "render/land.h"

enum { SOIL_TEXELS = 512 };

// Each layer makes a whole number of repeats, along x and along z, in this many metres. So a site
// that is moved by a round number of grid squares stands on the same soil.
static const double soil_period = 100000;
static const double soil_repeats[SP_SOIL_LAYERS][2] = {
    {29989, 5003}, {1789, -421}, {97, 89}, {7, -4}};

GLuint sp_soil_create(sp_programs *programs, sp_tiles *tiles) {
    const GLuint texture = sp_texture_create(GL_LINEAR, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SOIL_TEXELS, SOIL_TEXELS, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    const GLuint framebuffer = sp_framebuffer_create(GL_COLOR_ATTACHMENT0, texture);
    glViewport(0, 0, SOIL_TEXELS, SOIL_TEXELS);
    sp_programs_use(programs, SP_PROGRAM_SOIL);
    sp_tiles_draw_whole(tiles);
    glDeleteFramebuffers(1, &framebuffer);
    sp_texture_make_mipmaps(programs->tier);
    return texture;
}

void sp_soil_place(sp_scene *scene, sp_vec3 eye) {
    const double x = fmod(eye.x, soil_period);
    const double z = fmod(eye.z, soil_period);
    for (int i = 0; i < SP_SOIL_LAYERS; i++) {
        const double a = soil_repeats[i][0] / soil_period;
        const double b = soil_repeats[i][1] / soil_period;
        const double u = a * x + b * z;
        const double v = a * z - b * x;
        memcpy(scene->soil_layers[i],
               (vec4){(float)a, (float)b, (float)(u - floor(u)), (float)(v - floor(v))},
               sizeof(vec4));
    }
}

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

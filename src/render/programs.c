#include "render/programs.h"

#include "base/embedded.h"
#include "base/error.h"

extern const sp_embedded sp_shaders[];

typedef struct recipe {
    const char *vertex, *fragment;
    const char *variant; // defined as a macro in both
} recipe;

static const recipe recipes[SP_PROGRAM_COUNT] = {
    [SP_PROGRAM_SOIL] = {"screen.vert", "soil.frag", "SOIL"},
    [SP_PROGRAM_SKY] = {"backdrop.vert", "sky.frag", "SKY"},
    [SP_PROGRAM_GROUND] = {"backdrop.vert", "ground.frag", "GROUND"},
    [SP_PROGRAM_EARTHWORK] = {"road.vert", "ground.frag", "EARTHWORK"},
    [SP_PROGRAM_ROAD] = {"road.vert", "ground.frag", "ROAD"},
    [SP_PROGRAM_PLAN] = {"plan.vert", "plan.frag", "PLAN"},
    [SP_PROGRAM_MESH] = {"mesh.vert", "mesh.frag", "PLAIN"},
    [SP_PROGRAM_TEXTURED_MESH] = {"mesh.vert", "mesh.frag", "TEXTURED"},
    [SP_PROGRAM_CASTER] = {"caster.vert", "caster.frag", "CASTER"},
    [SP_PROGRAM_SPECK] = {"speck.vert", "speck.frag", "SPECK"},
    [SP_PROGRAM_DROPLET] = {"sprite.vert", "sprite.frag", "DROPLET"},
    [SP_PROGRAM_BLOB] = {"sprite.vert", "sprite.frag", "BLOB"},
    [SP_PROGRAM_GRAIN] = {"sprite.vert", "sprite.frag", "GRAIN"},
    [SP_PROGRAM_SMOKE] = {"sprite.vert", "sprite.frag", "SMOKE"},
    [SP_PROGRAM_FLAKE] = {"sprite.vert", "sprite.frag", "FLAKE"},
    [SP_PROGRAM_STREAK] = {"sprite.vert", "sprite.frag", "STREAK"},
};

static const char *const samplers[SP_UNIT_COUNT] = {
    [SP_UNIT_IMAGE] = "image",
    [SP_UNIT_SOIL] = "soil",
    [SP_UNIT_SHADOW] = "shadow_map",
    [SP_UNIT_DEPTH] = "scene_depth",
};

static const char *source_of(const char *name) {
    return (const char *)sp_embedded_find(sp_shaders, name)->bytes;
}

static bool attach(GLuint program, GLenum stage, const char *prelude, const char *name,
                   GError **error) {
    const char *sources[] = {prelude, source_of("scene.glsl"), source_of("light.glsl"), "#line 1\n",
                             source_of(name)};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, G_N_ELEMENTS(sources), sources, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[2048] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || sp_fail(error, "OpenGL could not compile %s: %s", name, log);
}

static bool link_stages(GLuint program, const char *name, GError **error) {
    GLint linked = 0;
    char log[2048] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || sp_fail(error, "OpenGL could not link %s: %s", name, log);
}

static bool build(GLuint program, const recipe *wanted, const sp_tier *tier, GError **error) {
    g_autofree char *prelude =
        g_strdup_printf("#version 330 core\n#define %s\n#define QUALITY %d\n#define CASCADES %d\n",
                        wanted->variant, tier->quality, tier->cascades);
    if (!attach(program, GL_VERTEX_SHADER, prelude, wanted->vertex, error) ||
        !attach(program, GL_FRAGMENT_SHADER, prelude, wanted->fragment, error) ||
        !link_stages(program, wanted->fragment, error))
        return false;
    glUseProgram(program);
    for (int unit = 0; unit < SP_UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
    return true;
}

bool sp_programs_compile(sp_programs *programs, const sp_tier *tier, GError **error) {
    for (int i = 0; i < SP_PROGRAM_COUNT; i++) {
        programs->ids[i] = glCreateProgram();
        if (!build(programs->ids[i], &recipes[i], tier, error))
            return false;
    }
    return true;
}

void sp_programs_release(sp_programs *programs) {
    for (int i = 0; i < SP_PROGRAM_COUNT; i++)
        glDeleteProgram(programs->ids[i]);
}

#include "render/programs.h"

#include "base/embedded.h"
#include "base/error.h"

extern const sp_embedded sp_shaders[];

typedef struct program_source {
    const char *vertex, *fragment;
    const char *variant; // defined as a macro in both stages
} program_source;

static const program_source program_sources[SP_PROGRAM_COUNT] = {
    [SP_PROGRAM_SOIL] = {"screen.vert", "procedural.frag", "SOIL"},
    [SP_PROGRAM_MOTTLES] = {"screen.vert", "procedural.frag", "MOTTLES"},
    [SP_PROGRAM_SKY_CLOUDS] = {"screen.vert", "procedural.frag", "CLOUDS"},
    [SP_PROGRAM_STONES] = {"screen.vert", "procedural.frag", "STONES"},
    [SP_PROGRAM_RIPPLES] = {"screen.vert", "procedural.frag", "RIPPLES"},
    [SP_PROGRAM_LUMPS] = {"screen.vert", "procedural.frag", "LUMPS"},
    [SP_PROGRAM_STACKED_LEVELS] = {"screen.vert", "stacked_levels.frag", "COLOR"},
    [SP_PROGRAM_STACKED_GREY_LEVELS] = {"screen.vert", "stacked_levels.frag", "GREY"},
    [SP_PROGRAM_SKY] = {"background.vert", "sky.frag", "SKY"},
    [SP_PROGRAM_UNSHADOWED_GROUND] = {"background.vert", "ground.frag", "UNSHADOWED_GROUND"},
    [SP_PROGRAM_GROUND] = {"background.vert", "ground.frag", "GROUND"},
    [SP_PROGRAM_TERRAIN] = {"terrain.vert", "ground.frag", "TERRAIN"},
    [SP_PROGRAM_DUG_GROUND] = {"terrain.vert", "ground.frag", "DUG_GROUND"},
    [SP_PROGRAM_HEAPED_GROUND] = {"terrain.vert", "ground.frag", "HEAPED_GROUND"},
    [SP_PROGRAM_MIXED_GROUND] = {"terrain.vert", "ground.frag", "MIXED_GROUND"},
    [SP_PROGRAM_CUT_FILL] = {"terrain.vert", "cut_fill.frag", "CUT_FILL"},
    [SP_PROGRAM_LOOSE_MASK] = {"terrain.vert", "terrain_mask.frag", "LOOSE"},
    [SP_PROGRAM_HOLE] = {"terrain.vert", "depth_only.frag", "HOLE"},
    [SP_PROGRAM_EARTHWORK] = {"road.vert", "ground.frag", "EARTHWORK"},
    [SP_PROGRAM_OPENING] = {"road.vert", "road_opening.frag", "OPENING"},
    [SP_PROGRAM_ROAD_CORE] = {"road.vert", "road_core.frag", "CORE"},
    [SP_PROGRAM_ROAD] = {"road.vert", "ground.frag", "ROAD"},
    [SP_PROGRAM_PLAN] = {"site_plan.vert", "site_plan.frag", "PLAN"},
    [SP_PROGRAM_DRAPED_PLAN] = {"terrain.vert", "site_plan.frag", "DRAPED"},
    [SP_PROGRAM_MESH] = {"mesh.vert", "mesh.frag", "MIDSIZE"},
    [SP_PROGRAM_SMALL_MESH] = {"mesh.vert", "mesh.frag", "SMALL"},
    [SP_PROGRAM_LARGE_MESH] = {"mesh.vert", "mesh.frag", "LARGE"},
    [SP_PROGRAM_TEXTURED_MESH] = {"mesh.vert", "mesh.frag", "TEXTURED"},
    [SP_PROGRAM_CUT_OUT_MESH] = {"mesh.vert", "mesh.frag", "CUT_OUT"},
    [SP_PROGRAM_EARTH] = {"mesh.vert", "granular.frag", "EARTH"},
    [SP_PROGRAM_RUBBLE] = {"mesh.vert", "granular.frag", "RUBBLE"},
    [SP_PROGRAM_WET_CONCRETE] = {"mesh.vert", "granular.frag", "WET_CONCRETE"},
    [SP_PROGRAM_CONTAINED_WATER] = {"mesh.vert", "water.frag", "CONTAINED_WATER"},
    [SP_PROGRAM_SAND] = {"mesh.vert", "granular.frag", "SAND"},
    [SP_PROGRAM_OPEN_WATER] = {"water.vert", "water.frag", "OPEN_WATER"},
    [SP_PROGRAM_SEA] = {"sea.vert", "water.frag", "SEA"},
    [SP_PROGRAM_UNDERSEA] = {"sea.vert", "water.frag", "UNDERSEA"},
    [SP_PROGRAM_MESH_CASTER] = {"shadow.vert", "depth_only.frag", "MESH"},
    [SP_PROGRAM_CUT_OUT_CASTER] = {"shadow.vert", "depth_only.frag", "CUT_OUT"},
    [SP_PROGRAM_SPLAT_CASTER] = {"shadow.vert", "depth_only.frag", "SPLAT"},
    [SP_PROGRAM_TERRAIN_CASTER] = {"terrain.vert", "terrain_mask.frag", "CASTER"},
    [SP_PROGRAM_SSAO] = {"screen.vert", "ssao.frag", "SSAO"},
    [SP_PROGRAM_SSAO_BLUR] = {"screen.vert", "ssao_blur.frag", "SSAO_BLUR"},
    [SP_PROGRAM_FXAA] = {"screen.vert", "fxaa.frag", "FXAA"},
    [SP_PROGRAM_ENCODE] = {"screen.vert", "encode.frag", "ENCODE"},
    [SP_PROGRAM_UPSAMPLE] = {"screen.vert", "upsample.frag", "UPSAMPLE"},
    [SP_PROGRAM_CLOUD] = {"dust_cloud.vert", "dust_cloud.frag", "CLOUD"},
    [SP_PROGRAM_CLOUD_SHADOW] = {"cloud_shadow.vert", "cloud_shadow.frag", "SHADOW"},
    [SP_PROGRAM_POINT_SPRITE] = {"point_sprite.vert", "point_sprite.frag", "POINT"},
    [SP_PROGRAM_DUST] = {"sprite.vert", "sprite.frag", "DUST"},
    [SP_PROGRAM_DROPLET] = {"sprite.vert", "sprite.frag", "DROPLET"},
    [SP_PROGRAM_BLOB] = {"sprite.vert", "sprite.frag", "BLOB"},
    [SP_PROGRAM_GRAIN] = {"sprite.vert", "sprite.frag", "GRAIN"},
    [SP_PROGRAM_SMOKE] = {"sprite.vert", "sprite.frag", "SMOKE"},
    [SP_PROGRAM_FLAKE] = {"sprite.vert", "sprite.frag", "FLAKE"},
    [SP_PROGRAM_STREAK] = {"sprite.vert", "sprite.frag", "STREAK"},
};

static const char *const samplers[SP_UNIT_COUNT] = {
    [SP_UNIT_IMAGE] = "image",         [SP_UNIT_SOIL] = "soil",
    [SP_UNIT_SHADOW] = "shadow_map",   [SP_UNIT_DEPTH] = "scene_depth",
    [SP_UNIT_HEIGHTS] = "heights",     [SP_UNIT_SLOPES] = "slopes",
    [SP_UNIT_STONES] = "stones",       [SP_UNIT_RIPPLES] = "ripples",
    [SP_UNIT_LUMPS] = "lumps",         [SP_UNIT_WET_PAGES] = "wet_pages",
    [SP_UNIT_WET_CELLS] = "wet_cells", [SP_UNIT_COVERS] = "covers",
    [SP_UNIT_LOOSE] = "loose",         [SP_UNIT_FINISHES] = "finishes",
    [SP_UNIT_MOTTLES] = "mottles",     [SP_UNIT_CLOUDS] = "clouds",
};

static const char *source_of(const char *name) {
    return (const char *)sp_embedded_find(sp_shaders, name)->bytes;
}

static bool attach(GLuint program, GLenum stage, const char *prelude, const char *name,
                   char **error) {
    const char *earthworks = strcmp(name, "ground.frag") == 0 ? source_of("earthworks.glsl") : "";
    const bool is_fragment = stage == GL_FRAGMENT_SHADER;
    const char *textures = is_fragment ? source_of("mesh_texture.glsl") : "";
    const char *sources[] = {prelude,
                             is_fragment ? "#define FRAGMENT\n" : "",
                             source_of("common.glsl"),
                             is_fragment ? source_of("patterns.glsl") : "",
                             source_of("light.glsl"),
                             earthworks,
                             textures,
                             "#line 1\n",
                             source_of(name)};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, SP_COUNT_OF(sources), sources, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[2048] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || sp_fail(error, "OpenGL could not compile %s: %s", name, log);
}

static bool link_stages(GLuint program, const char *name, char **error) {
    GLint linked = 0;
    char log[2048] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || sp_fail(error, "OpenGL could not link %s: %s", name, log);
}

static bool is_wet_ground(const sp_programs *programs, const program_source *source) {
    return programs->wet_ground && strcmp(source->fragment, "ground.frag") == 0 &&
           source != &program_sources[SP_PROGRAM_UNSHADOWED_GROUND];
}

static char *prelude_for(const sp_programs *programs, const program_source *source) {
    const sp_quality_preset *preset = programs->preset;
    return sp_format(SP_GLSL_VERSION
                     "#define %s\n#define QUALITY %d\n#define WEATHER %d\n"
                     "#define WET_GROUND %d\n#define CASCADES %d\n#define SHADOW_TEXELS %d.0\n"
                     "#define SUN vec3(%d, %d, %d)\n#define SOFTWARE %d\n"
                     "#define STACKED_LEVELS %d\n",
                     source->variant, preset->quality, programs->weather,
                     is_wet_ground(programs, source), preset->cascades, preset->shadow_size,
                     SP_SUN_X, SP_SUN_Y, SP_SUN_Z, preset->uses_processor, preset->stacked_levels);
}

static GLuint build(sp_programs *programs, const program_source *source) {
    SP_AUTOFREE char *prelude = prelude_for(programs, source);
    char **error = &programs->failure;
    const GLuint program = glCreateProgram();
    if (attach(program, GL_VERTEX_SHADER, prelude, source->vertex, error) &&
        attach(program, GL_FRAGMENT_SHADER, prelude, source->fragment, error) &&
        link_stages(program, source->fragment, error)) {
        glUseProgram(program);
        for (int unit = 0; unit < SP_UNIT_COUNT; unit++)
            glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
    }
    return program;
}

GLuint sp_programs_use(sp_programs *programs, sp_program which) {
    const program_source *source = &program_sources[which];
    GLuint *program = &programs->ids[which][programs->weather][is_wet_ground(programs, source)];
    if (!*program)
        *program = build(programs, source);
    glUseProgram(*program);
    return *program;
}

bool sp_programs_check(const sp_programs *programs, char **error) {
    return !programs->failure || sp_fail(error, "%s", programs->failure);
}

void sp_programs_release(sp_programs *programs) {
    for (int i = 0; i < SP_PROGRAM_COUNT; i++)
        for (int set = 0; set < 4; set++)
            glDeleteProgram(programs->ids[i][set / 2][set % 2]);
    free(programs->failure);
}

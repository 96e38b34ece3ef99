#include "app/commands.h"
#include "app/export/obj.h"
#include "app/export/output.h"
#include "app/export/page.h"
#include "app/export/payload.h"
#include "app/export/terrain_mesh.h"
#include "app/input.h"
#include "app/report.h"
#include "base/array.h"
#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/interrupt.h"
#include "siteplay/water.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>

typedef struct mesh_groups {
    SP_ARRAY(sp_obj_group) list;
    GPtrArray *generated; // the terrain's and the water's meshes
    uint64_t triangles;
} mesh_groups;

// A mesh that is not among the frame's instances.
typedef struct generated_mesh {
    sp_instance instance;
    sp_part part;
    sp_mesh mesh;
    sp_vertex *vertices;
    SP_ARRAY(uint32_t) indices;
} generated_mesh;

static void free_mesh(gpointer data) {
    generated_mesh *made = data;
    free(made->vertices);
    sp_release(&made->indices);
    free(made);
}

static bool is_wanted(const char *only, const char *name) {
    return !only || g_str_equal(only, name);
}

static void add_group(mesh_groups *groups, sp_obj_group group) {
    *sp_push(&groups->list) = group;
    for (size_t i = 0; i < group.count; i++)
        for (size_t m = 0; m < group.instances[i].part->mesh_count; m++)
            groups->triangles += group.instances[i].part->meshes[m].index_count / 3;
}

// A fluid's particles may outlive its object.
static const sp_fluid *fluid_of(const sp_frame *frame, sp_id id) {
    for (size_t i = 0; frame->fluids && i < frame->fluid_count; i++)
        if (frame->fluids[i].id == id)
            return &frame->fluids[i];
    return NULL;
}

static void add_instances(mesh_groups *groups, const sp_frame *frame, const sp_instance *first,
                          size_t count, const char *only) {
    const sp_object *object = sp_frame_object(frame, first->object);
    const sp_fluid *fluid = !object || object->is_fluid ? fluid_of(frame, first->object) : NULL;
    const char *part = first->part->name && *first->part->name ? first->part->name : NULL;
    const char *owner = object ? object->name : fluid ? fluid->name : NULL;
    const bool surface = fluid && fluid->surfaced && g_strcmp0(part, "surface") == 0;
    const char *name = owner ? owner : part ? part : "site";
    if (is_wanted(only, name))
        add_group(groups,
                  (sp_obj_group){g_strjoin(":", name, owner && !surface ? part : NULL, NULL), first,
                                 count, surface});
}

static bool belong_together(const sp_instance *a, const sp_instance *b) {
    return a->object == b->object && g_strcmp0(a->part->name, b->part->name) == 0;
}

static generated_mesh *new_mesh(mesh_groups *groups, const double origin[3], size_t vertex_count) {
    generated_mesh *made = sp_new_zeroed(generated_mesh, 1);
    made->vertices = sp_new(sp_vertex, vertex_count);
    made->mesh = (sp_mesh){.vertices = made->vertices, .vertex_count = vertex_count};
    made->part = (sp_part){.meshes = &made->mesh, .mesh_count = 1};
    made->instance = (sp_instance){.part = &made->part,
                                   .position = {origin[0], origin[1], origin[2]},
                                   .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                   .opacity = 1};
    g_ptr_array_add(groups->generated, made);
    return made;
}

static void add_terrain(mesh_groups *groups, const sp_terrain *terrain) {
    sp_terrain_mesh mesh = sp_mesh_terrain(terrain);
    generated_mesh *made = new_mesh(groups, mesh.origin, mesh.vertices.count);
    memcpy(made->vertices, mesh.vertices.items, mesh.vertices.count * sizeof *made->vertices);
    sp_release(&mesh.vertices);
    made->indices.items = mesh.indices.items;
    made->indices.count = made->indices.capacity = mesh.indices.count;
    made->mesh.indices = made->indices.items;
    made->mesh.index_count = made->indices.count;
    add_group(groups, (sp_obj_group){sp_copy_text("terrain"), &made->instance, 1, false});
}

// A mesh with no triangles yet.
static generated_mesh *water_mesh(mesh_groups *groups, const double origin[3],
                                  const sp_water_vertex *vertices, size_t count,
                                  const float color[3]) {
    generated_mesh *made = new_mesh(groups, origin, count);
    sp_vertex vertex = {.normal = {0, 1, 0}, .color = {[3] = 190}, .roughness = 20};
    for (int channel = 0; channel < 3; channel++)
        vertex.color[channel] = (uint8_t)lroundf(color[channel] * UINT8_MAX);
    for (size_t i = 0; i < count; i++) {
        memcpy(vertex.position, vertices[i].position, sizeof vertex.position);
        made->vertices[i] = vertex;
    }
    return made;
}

static void add_water(mesh_groups *groups, const sp_water_surface *water) {
    generated_mesh *made =
        water_mesh(groups, water->origin, water->vertices, water->vertex_count, water->color);
    made->mesh.indices = water->indices;
    made->mesh.index_count = water->index_count;
    add_group(groups, (sp_obj_group){sp_copy_text("water"), &made->instance, 1, false});
}

// The sea over the site's bounds, as a grid without the squares that are all land.
static void add_sea(mesh_groups *groups, const sp_frame *frame, const sp_progress *site) {
    enum { SQUARES = 128, SIDE = SQUARES + 1 };
    static const uint32_t square[] = {0, SIDE + 1, 1, 0, SIDE, SIDE + 1};
    const sp_sea *sea = frame->waters->sea;
    const double origin[3] = {site->low[0], sea->level, site->low[2]};
    SP_AUTOFREE sp_water_vertex *vertices = sp_new_zeroed(sp_water_vertex, (size_t)SIDE * SIDE);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const div_t place = div((int)i, SIDE);
        const double x = (site->high[0] - origin[0]) * place.rem / SQUARES;
        const double z = (site->high[2] - origin[2]) * place.quot / SQUARES;
        const double ground = sp_terrain_height(frame->terrain, origin[0] + x, origin[2] + z);
        vertices[i] = (sp_water_vertex){.position = {(float)x, 0, (float)z},
                                        .depth = (float)(sea->level - ground)};
    }
    generated_mesh *made = water_mesh(groups, origin, vertices, (size_t)SIDE * SIDE, sea->color);
    for (uint32_t i = 0; i < SQUARES * SQUARES; i++) {
        const uint32_t first = i + i / SQUARES;
        bool wet = false;
        for (size_t corner = 0; corner < SP_COUNT_OF(square); corner++)
            wet |= vertices[first + square[corner]].depth > 0;
        for (size_t corner = 0; wet && corner < SP_COUNT_OF(square); corner++)
            *sp_push(&made->indices) = first + square[corner];
    }
    made->mesh.indices = made->indices.items;
    made->mesh.index_count = made->indices.count;
    if (made->indices.count > 0)
        add_group(groups, (sp_obj_group){sp_copy_text("sea"), &made->instance, 1, false});
}

// Every mesh of a frame, in named groups that last as long as the frame. `only` is an object's
// name, "terrain", "water", "sea", or NULL for all.
static mesh_groups groups_of(const sp_frame *frame, const sp_progress *site, const char *only) {
    mesh_groups groups = {.generated = g_ptr_array_new_with_free_func(free_mesh)};
    for (size_t first = 0, end = 0; first < frame->instance_count; first = end) {
        while (end < frame->instance_count &&
               belong_together(&frame->instances[first], &frame->instances[end]))
            end++;
        add_instances(&groups, frame, &frame->instances[first], end - first, only);
    }
    if (frame->terrain && is_wanted(only, "terrain"))
        add_terrain(&groups, frame->terrain);
    if (frame->waters && is_wanted(only, "water"))
        for (size_t i = 0; i < frame->waters->surface_count; i++)
            add_water(&groups, &frame->waters->surfaces[i]);
    if (frame->waters && frame->waters->sea && is_wanted(only, "sea"))
        add_sea(&groups, frame, site);
    return groups;
}

static void clear_groups(mesh_groups *groups) {
    sp_each(group, &groups->list) {
        free(group->name);
    }
    sp_release(&groups->list);
    g_ptr_array_unref(groups->generated);
}

enum { MOST_TRIANGLES = 15000000 };

// Beyond this coordinate, single precision loses more than a hundredth of a unit.
#define FAR_AWAY 131072

// A file that is written under a temporary name, and renamed once complete.
typedef struct partial_file {
    const char *path;
    char *temporary;
    FILE *file;
} partial_file;

static bool cannot_write(const partial_file *out, char **error) {
    return sp_fail(error, "cannot write %s: %s", out->path, g_strerror(errno));
}

static bool open_partial(partial_file *out, char **error) {
    out->temporary = sp_create_partial(out->path);
    out->file = out->temporary ? fopen(out->temporary, "w") : NULL;
    return out->file || cannot_write(out, error);
}

static bool close_partial(partial_file *out, char **error) {
    const bool failed = ferror(out->file);
    return (fclose(sp_take(&out->file)) == 0 && !failed) || cannot_write(out, error);
}

static bool commit_partial(partial_file *out, char **error) {
    if (g_rename(out->temporary, out->path) != 0)
        return cannot_write(out, error);
    sp_dispose(&out->temporary, free);
    return true;
}

static void discard_partial(partial_file *out) {
    if (out->file)
        fclose(out->file);
    if (out->temporary)
        g_unlink(out->temporary);
    free(out->temporary);
}

typedef struct export_job {
    const sp_options *options;
    sp_progress progress;
    partial_file shapes, materials;
} export_job;

static bool check_interrupt(const export_job *job, char **error) {
    return !sp_interrupt_is_waiting() ||
           sp_fail(error, "interrupted before %s was complete", job->shapes.path);
}

static bool write_groups(export_job *job, const mesh_groups *groups, char **error) {
    if (!open_partial(&job->shapes, error) || !open_partial(&job->materials, error))
        return false;
    SP_AUTOFREE char *library = g_path_get_basename(job->materials.path);
    sp_obj *obj = sp_obj_create(job->shapes.file, job->materials.file, library,
                                SP_UNITS_OF(&job->progress), sp_vec3_load(job->options->origin));
    for (uint32_t i = 0; i < groups->list.count; i++)
        if (!ferror(job->shapes.file) && !sp_interrupt_is_waiting())
            sp_obj_write(obj, &groups->list.items[i]);
    if (sp_obj_extent(obj) > FAR_AWAY)
        sp_log("warning: many programs round coordinates as large as %.0f; --origin X,Y,Z brings "
               "the site nearer",
               sp_obj_extent(obj));
    sp_obj_destroy(obj);
    return check_interrupt(job, error) && close_partial(&job->shapes, error) &&
           close_partial(&job->materials, error) && commit_partial(&job->materials, error) &&
           commit_partial(&job->shapes, error);
}

static bool check_size(const mesh_groups *groups, const sp_options *options, char **error) {
    if (groups->triangles > MOST_TRIANGLES)
        return sp_fail(error, "there are %" PRIu64 " triangles, and the limit is %d; try --only",
                       groups->triangles, MOST_TRIANGLES);
    if (groups->triangles > 0)
        return true;
    return options->only
               ? sp_fail(error, "'%s' has no mesh at time %s", options->only, options->at[0])
               : sp_fail(error, "nothing has a mesh at time %s", options->at[0]);
}

static bool write_frame(export_job *job, const sp_frame *frame, char **error) {
    for (const sp_fluid *each = frame->fluids; each && each < frame->fluids + frame->fluid_count;
         each++)
        if (each->look == SP_LOOK_SURFACE && each->visible && each->live > 0 && !each->surfaced)
            sp_log("warning: the particles of '%s' are too scattered for a surface", each->name);
    mesh_groups groups = groups_of(frame, &job->progress, job->options->only);
    const bool written =
        check_size(&groups, job->options, error) && write_groups(job, &groups, error);
    clear_groups(&groups);
    return written;
}

// Interrupts are held while the player starts its threads, so that those threads receive none.
static bool export_trace(export_job *job, sp_trace *trace, char **error) {
    job->progress = sp_trace_progress(trace);
    sp_warn_of_times(job->options, job->progress);
    const double time = sp_time_option_read(job->options->at[0], 0, &job->progress).seconds;
    sp_interrupt_hold();
    sp_player *player =
        sp_player_create(trace, &(sp_player_options){.threads = job->options->threads});
    sp_interrupt_release();
    const sp_frame *frame =
        sp_player_frame(player, time, SP_WITH_INSTANCES | SP_WITH_PARTICLES | SP_WITH_DETAIL);
    sp_interrupt_hold();
    const bool written = write_frame(job, frame, error);
    discard_partial(&job->shapes);
    discard_partial(&job->materials);
    sp_interrupt_release();
    sp_player_destroy(player);
    return written;
}

// The MTL file's path: beside the OBJ, with a name that `mtllib` can hold. NULL unless `path` ends
// in .obj.
static char *materials_path(const char *path) {
    const char *extension = strrchr(path, '.');
    if (!extension || g_ascii_strcasecmp(extension, ".obj") != 0)
        return NULL;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    SP_AUTOFREE char *stem = g_strndup(name, (gsize)(extension - name));
    SP_AUTOFREE char *word = sp_obj_word(stem);
    return sp_format("%.*s%s.mtl", (int)(name - path), path, word);
}

static bool could_write(const partial_file *out, char **error) {
    return sp_output_check(&(sp_output){.kind = SP_OUTPUT_STILL, .path = out->path}, error);
}

int sp_command_export(const sp_options *options) {
    if (g_str_equal(options->output, "-"))
        return sp_print_payloads(options);
    if (sp_is_page_name(options->output))
        return sp_export_page(options);
    if (options->compared) {
        sp_log("only a page holds several traces: name one, as in -o runs.html, or export each "
               "trace to an OBJ of its own");
        return SP_EXIT_USAGE;
    }
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *materials = materials_path(options->output);
    if (!materials) {
        sp_log("export writes a page or OBJ, so '%s' should end in .html or .obj", options->output);
        return SP_EXIT_USAGE;
    }
    export_job job = {
        .options = options, .shapes.path = options->output, .materials.path = materials};
    sp_input *input = could_write(&job.shapes, &error) && could_write(&job.materials, &error)
                          ? sp_input_open(options->operand, options, NULL, &error)
                          : NULL;
    if (!input)
        return sp_log_failure(SP_EXIT_FAILED, error);
    sp_input_read_all(input);
    const bool written =
        !sp_input_status_of(input).failure &&
        sp_input_check_outputs(input, (const char *const[]){options->output, materials, NULL},
                               &error) &&
        export_trace(&job, sp_input_trace(input), &error);
    if (error)
        sp_log("%s", error);
    return sp_input_close(input) && written ? SP_EXIT_OK : SP_EXIT_FAILED;
}

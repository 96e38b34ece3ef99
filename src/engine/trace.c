#include "engine/trace_state.h"
#include "fluid/fluids.h"
#include "ground/ground.h"
#include "scene/layout.h"
#include "scene/motion_checker.h"
#include "scene/statements.h"
#include "trace/parser.h"
#include "trace/sort.h"

enum { CHUNK_BYTES = 32 << 10, DEFAULT_MAX_PARTICLES = 20000000 };

const char *sp_version(void) {
    return SITEPLAY_VERSION;
}

static void add_figures(const sp_scene *scene, sp_diagnostic *diagnostic) {
    const sp_finding_figures *figures = scene->finding;
    diagnostic->is_finding = figures != NULL;
    diagnostic->other = figures ? figures->other : SP_NO_ID;
    diagnostic->distance = figures ? figures->distance : NAN;
    diagnostic->has_points = figures && figures->points;
    if (diagnostic->has_points)
        memcpy(diagnostic->points, figures->points, sizeof diagnostic->points);
    const sp_id objects[] = {diagnostic->object, diagnostic->other};
    for (int i = 0; i < 2; i++)
        diagnostic->names[i] =
            objects[i] < scene->entities.count ? scene->entities.items[objects[i]]->name : NULL;
}

static void report(void *context, sp_diagnostic *diagnostic) {
    sp_trace *trace = context;
    const sp_clock *clock = &trace->scene->clock;
    diagnostic->time = sp_trace_time(clock, clock->now);
    add_figures(trace->scene, diagnostic);
    ++*(diagnostic->severity == SP_ERROR ? &trace->errors : &trace->warnings);
    if (trace->on_diagnostic)
        trace->on_diagnostic(diagnostic, trace->context);
}

static void echo(void *context, sp_slice text) {
    const sp_trace *trace = context;
    trace->on_echo(text.text, text.length, trace->context);
}

static void note_file(void *context, const char *folder, sp_slice name) {
    const sp_trace *trace = context;
    sp_library_note_name(trace->scene->library, folder, name);
}

static sp_scene *create_scene(const char *folder, const char *const *model_folders) {
    SP_ARRAY(const char *) folders = {0};
    if (folder)
        *sp_push(&folders) = folder;
    for (; model_folders && *model_folders; model_folders++)
        *sp_push(&folders) = *model_folders;
    *sp_push(&folders) = NULL;
    sp_scene *scene = sp_scene_create(folders.items);
    sp_release(&folders);
    return scene;
}

sp_trace *sp_trace_create(const sp_trace_options *options) {
    static const sp_trace_options defaults = {0};
    options = options ? options : &defaults;
    const char *folder = options->folder ? options->folder : ".";
    sp_trace *trace = sp_new_zeroed(sp_trace, 1);
    trace->on_diagnostic = options->on_diagnostic;
    trace->on_echo = options->on_echo;
    trace->context = options->context;
    trace->folder = sp_copy_text(folder);
    trace->confined = options->confined;
    trace->realtime = options->realtime;
    sp_scene *scene = trace->scene =
        create_scene(options->confined ? NULL : folder, options->model_folders);
    if (options->confined)
        sp_library_confine(scene->library);
    scene->keeps_source = options->keep_source;
    scene->motion_checker = options->check_motion ? sp_motion_checker_create() : NULL;
    sp_ground_open(scene);
    sp_fluids_open(scene, options->max_particles ? options->max_particles : DEFAULT_MAX_PARTICLES);
    scene->effects = &trace->effect_records;
    trace->world.scene = scene;
    for (size_t i = 0; i < SP_EFFECT_COUNT; i++)
        if (SP_ALL_EFFECTS[i]->open)
            SP_ALL_EFFECTS[i]->open(scene, &trace->world);
    trace->statements = sp_all_statements();
    scene->parser =
        sp_parser_create(&(sp_parser_setup){.groups = trace->statements.groups,
                                            .file = options->name ? options->name : "<stdin>",
                                            .folder = folder,
                                            .confined = options->confined,
                                            .scene = scene,
                                            .run = sp_scene_run,
                                            .report = report,
                                            .echo = options->on_echo ? echo : NULL,
                                            .names_file = note_file,
                                            .context = trace});
    return trace;
}

void sp_trace_destroy(sp_trace *trace) {
    if (!trace)
        return;
    sp_parser_destroy(trace->scene->parser);
    for (size_t i = SP_EFFECT_COUNT; i-- > 0;)
        if (SP_ALL_EFFECTS[i]->close)
            SP_ALL_EFFECTS[i]->close(trace->scene, &trace->world);
    sp_fluids_close(trace->scene);
    sp_ground_close(trace->scene);
    sp_scene_destroy(trace->scene);
    sp_release(&trace->text);
    sp_release(&trace->clashes);
    free(trace->folder);
    free(trace);
}

static void finish_recording(sp_scene *scene) {
    sp_clock_finish(scene);
    for (size_t i = 0; i < SP_EFFECT_COUNT && scene->motion_checker; i++)
        if (SP_ALL_EFFECTS[i]->check)
            SP_ALL_EFFECTS[i]->check(scene);
}

// Reads text a chunk at a time, so that frames are built in between.
static void read_text(sp_trace *trace, sp_slice text) {
    for (size_t at = 0; at < text.length; at += CHUNK_BYTES) {
        const sp_slice chunk = {text.text + at, MIN(CHUNK_BYTES, text.length - at)};
        SP_LOCKED_SCENE(trace);
        sp_parser_feed(scene->parser, chunk);
        trace->bytes += chunk.length;
        if (trace->realtime)
            sp_string_append_slice(&trace->text, chunk);
        if (sp_parser_ended(scene->parser) && !scene->clock.finished)
            finish_recording(scene);
    }
}

void sp_trace_feed(sp_trace *trace, const char *bytes, size_t length) {
    if (!trace->closed)
        read_text(trace, (sp_slice){bytes, length});
}

void sp_trace_finish(sp_trace *trace) {
    SP_LOCKED_SCENE(trace);
    sp_parser_flush(scene->parser);
    if (!scene->clock.finished)
        finish_recording(scene);
    trace->closed = true;
}

static void feed_block(sp_trace *trace, const sp_time_block *block) {
    sp_parser_jump(trace->scene->parser, block->line, block->column);
    read_text(trace, block->text);
    SP_LOCKED_SCENE(trace);
    sp_parser_flush(scene->parser);
}

void sp_trace_feed_sorted(sp_trace *trace, const char *bytes, size_t length) {
    sp_time_blocks blocks = sp_find_time_blocks(trace->scene->parser, (sp_slice){bytes, length});
    feed_block(trace, &blocks.items[0]);
    sp_sort_time_blocks(&blocks, sp_parser_units(trace->scene->parser).time);
    for (uint32_t i = 1; i < blocks.count; i++)
        feed_block(trace, &blocks.items[i]);
    sp_release(&blocks);
    sp_trace_finish(trace);
}

sp_progress sp_trace_progress(sp_trace *trace) {
    SP_LOCKED_SCENE(trace);
    const sp_clock *clock = &scene->clock;
    sp_progress progress = {
        .started = clock->started,
        .finished = clock->finished,
        .start = clock->start,
        .end = sp_trace_time(clock, clock->finished ? clock->end : clock->now),
        .time_unit = sp_parser_units(scene->parser).time,
        .length_unit = sp_parser_units(scene->parser).length,
        .z_up = sp_parser_units(scene->parser).z_up,
        .timestep = clock->timestep,
        .has_epoch = clock->has_epoch,
        .echo_lacks_file = sp_parser_echo_lacks_file(scene->parser),
        .epoch = clock->epoch,
        .revision = clock->statements + clock->finished,
        .bytes = trace->bytes,
        .statements = clock->statements,
        .errors = trace->errors,
        .warnings = trace->warnings,
        .objects = scene->object_count,
        .classes = scene->classes.count,
        .paths = scene->paths.count - scene->lane_count,
        .fluids = scene->fluids->records.count,
        .bounds_settled = clock->finished || !sp_layout_is_open(scene),
    };
    const sp_outline *site = &sp_layout_summary(scene)->outline;
    sp_vec3_store(progress.low, site->low);
    sp_vec3_store(progress.high, site->high);
    return progress;
}

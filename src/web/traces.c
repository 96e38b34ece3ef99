// The entry points that load a page's traces, and answer its scripts.
#include "web/web.h"

#include "app/state/frame_json.h"
#include "app/time_option.h"
#include "engine/inspect.h"

#include <math.h>

static sp_web_trace traces[SP_MOST_WEB_TRACES];
static int trace_count;

int sp_web_trace_count(void) {
    return trace_count;
}

sp_web_trace *sp_web_trace_at(int index) {
    return &traces[index];
}

static void keep_diagnostic(const sp_diagnostic *diagnostic, void *context) {
    enum { MOST_KEPT = 100000 };
    sp_web_trace *web = context;
    if (web->diagnostics.count == MOST_KEPT)
        return;
    sp_diagnostic *kept = sp_push(&web->diagnostics);
    *kept = *diagnostic;
    kept->file = sp_copy_text(diagnostic->file);
    kept->message = sp_copy_text(diagnostic->message);
    kept->excerpt = NULL;
}

// Gives the new trace's index. A `max_particles` of 0 is the default.
SP_ENTRY int sp_web_add_trace(const char *name, bool check_motion, double max_particles) {
    sp_web_trace *web = &traces[trace_count];
    *web = (sp_web_trace){.name = sp_copy_text(name), .answers = sp_answers_create()};
    web->trace = sp_trace_create(&(sp_trace_options){.name = name,
                                                     .max_particles = (uint64_t)max_particles,
                                                     .check_motion = check_motion,
                                                     .keep_source = true,
                                                     .confined = true,
                                                     .on_diagnostic = keep_diagnostic,
                                                     .context = web});
    sp_trace_replay(web->trace, web->answers);
    return trace_count++;
}

SP_ENTRY void sp_web_close_traces(void) {
    while (trace_count > 0) {
        sp_web_trace *web = &traces[--trace_count];
        sp_player_destroy(web->script_player);
        sp_trace_destroy(web->trace);
        sp_answers_destroy(web->answers);
        sp_each(diagnostic, &web->diagnostics) {
            free((char *)diagnostic->file);
            free((char *)diagnostic->message);
        }
        sp_release(&web->diagnostics);
        sp_text_list_release(&web->names);
        free(web->name);
    }
}

// The bytes must last until the traces are closed.
SP_ENTRY void sp_web_add_answer(int index, const char *request, const char *bytes, size_t length) {
    sp_answers_add(traces[index].answers, (sp_answer){request, {bytes, length}});
}

SP_ENTRY void sp_web_add_finding(int index, sp_code code, const char *file, uint32_t line,
                                 const char *message, double time, double distance) {
    sp_trace_count_finding(traces[index].trace);
    keep_diagnostic(&(sp_diagnostic){.severity = SP_WARNING,
                                     .code = code,
                                     .file = file,
                                     .line = line,
                                     .message = message,
                                     .time = time,
                                     .is_finding = true,
                                     .distance = distance},
                    &traces[index]);
}

// Sets the last finding's first or second object. A name may be empty, and `x` may be NAN.
SP_ENTRY void sp_web_set_finding_object(int index, int which, sp_id id, const char *name, double x,
                                        double y, double z) {
    sp_web_trace *web = &traces[index];
    sp_diagnostic *finding = sp_last(&web->diagnostics);
    *(which == 0 ? &finding->object : &finding->other) = id;
    finding->names[which] = *name ? *sp_push(&web->names) = sp_copy_text(name) : NULL;
    finding->has_points = !isnan(x);
    sp_vec3_store(finding->points[which], (sp_vec3){x, y, z});
}

SP_ENTRY void sp_web_feed(int index, const char *bytes, size_t length) {
    sp_trace_feed(traces[index].trace, bytes, length);
}

SP_ENTRY void sp_web_finish(int index) {
    sp_trace_finish(traces[index].trace);
}

// Reads a time as --at does. NAN if the text is no time.
SP_ENTRY double sp_web_seconds(int index, const char *time) {
    double seconds = 0;
    const double unit = sp_trace_progress(traces[index].trace).time_unit;
    return sp_language_time(time, unit, &seconds) && isfinite(seconds) ? seconds : NAN;
}

static sp_player *script_player(sp_web_trace *web) {
    if (!web->script_player)
        web->script_player = sp_player_create(web->trace, &(sp_player_options){.threads = 1});
    return web->script_player;
}

// As sp_player_prepare, for sp_web_state.
SP_ENTRY double sp_web_prepare_state(int index, double seconds, double budget) {
    return sp_player_prepare(script_player(&traces[index]), seconds, budget);
}

// What `siteplay state --at TIME` prints, with or without --hash, for the caller to free.
SP_ENTRY char *sp_web_state(int index, const char *time, bool hash) {
    const sp_frame_query query = {.hash = hash};
    const sp_progress progress = sp_trace_progress(traces[index].trace);
    const sp_time_option moment = sp_time_option_read(time, 0, &progress);
    const sp_frame *frame = sp_player_frame(script_player(&traces[index]), moment.seconds,
                                            sp_frame_query_extras(&query));
    char *text = NULL;
    size_t length = 0;
    sp_json json = {.file = open_memstream(&text, &length), .units = SP_UNITS_OF(&progress)};
    sp_json_frame(&json, frame, moment.number, &query);
    fclose(json.file);
    return text;
}

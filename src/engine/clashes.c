#include "engine/clashes.h"

#include "engine/trace_state.h"
#include "scene/clock.h"
#include "scene/motion_checker.h"

static const char *kept_copy(sp_scene *scene, const char *text) {
    return sp_intern(scene, sp_slice_of(text ? text : ""));
}

void sp_trace_add_clash(sp_trace *trace, const sp_clash *clash) {
    SP_LOCKED_SCENE(trace);
    sp_clash *kept = sp_push(&trace->clashes);
    *kept = *clash;
    kept->text = kept_copy(scene, clash->text);
    kept->source.file = kept_copy(scene, clash->source.file);
    kept->source.text = kept_copy(scene, clash->source.text);
    sp_location place = {kept->source.file, (uint32_t)kept->source.line,
                         .column = kept->source.column};
    place.length = (uint8_t)MIN(strlen(kept->source.text), sizeof place.excerpt);
    memcpy(place.excerpt, kept->source.text, place.length);
    const sp_finding_figures figures = {clash->objects[1], clash->distance, clash->points};
    sp_report_measured_finding(scene, &place, clash->objects[0], clash->code,
                               sp_recording_time(&scene->clock, clash->time), clash->text,
                               &figures);
}

size_t sp_trace_clashes(sp_trace *trace, size_t first, sp_clash *clashes, size_t capacity) {
    SP_LOCKED_SCENE(trace);
    size_t count = 0;
    for (; count < capacity && first + count < trace->clashes.count; count++)
        clashes[count] = trace->clashes.items[first + count];
    return count;
}

// Players write only the lock, which is left out, and the view of the ground, which is NULL between
// frames. Poses then stand on the ground as statements have seen it.
void sp_trace_view_recording(sp_trace *trace, sp_scene *view) {
    SP_LOCKED_SCENE(trace);
    const size_t first = offsetof(sp_scene, parser);
    memcpy((char *)view + first, (const char *)scene + first, sizeof *view - first);
}

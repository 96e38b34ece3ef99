#include "ui/runs.h"

#include "base/names.h"
#include "base/text.h"
#include "ui/theme.h"

sp_runs sp_one_run(sp_trace *trace) {
    return (sp_runs){.items = {{.trace = trace, .progress = sp_trace_progress(trace)}}, .count = 1};
}

static bool ends_before(const sp_progress *one, const sp_progress *other) {
    return one->finished && other->started && one->end < other->start;
}

static double offset_from_first(const sp_runs *runs, uint32_t run) {
    const sp_progress *first = &runs->items[0].progress;
    const sp_progress *own = &runs->items[run].progress;
    return ends_before(first, own) || ends_before(own, first) ? own->start - first->start : 0;
}

double sp_runs_offset(const sp_runs *runs, uint32_t run) {
    return offset_from_first(runs, run) - offset_from_first(runs, runs->current);
}

double sp_runs_time(const sp_runs *runs, uint32_t run, double time) {
    return runs->count == 1 ? time
                            : fmin(time + sp_runs_offset(runs, run), runs->items[run].progress.end);
}

sp_progress sp_runs_progress(const sp_runs *runs) {
    sp_progress all = runs->items[runs->current].progress;
    bool every_start_is_known = true;
    for (uint32_t i = 0; i < runs->count; i++) {
        const sp_progress *own = &runs->items[i].progress;
        all.finished &= own->finished;
        every_start_is_known &= own->started || own->finished;
        if (own->started) {
            const double offset = sp_runs_offset(runs, i);
            all.start = fmin(all.started ? all.start : INFINITY, own->start - offset);
            all.end = fmax(all.started ? all.end : -INFINITY, own->end - offset);
            all.started = true;
        }
    }
    all.started &= every_start_is_known;
    return all;
}

double sp_runs_skip_idle(const sp_runs *runs, double time, int direction) {
    double nearest = NAN;
    for (uint32_t i = 0; i < runs->count; i++) {
        const double offset = sp_runs_offset(runs, i);
        const double busy =
            sp_trace_skip_idle(runs->items[i].trace, time + offset, direction) - offset;
        nearest = direction < 0 ? fmax(nearest, busy) : fmin(nearest, busy);
    }
    return nearest;
}

static bool shows_object(const sp_shown_trace *run, const char *name) {
    const sp_object *object = sp_find_object(run->frame, name);
    return object && object->visible;
}

static bool has_viewpoint(const sp_shown_trace *run, const char *name) {
    sp_viewpoint point;
    for (size_t i = 0; sp_trace_viewpoints(run->trace, i, &point, 1); i++)
        if (sp_same_text(point.name, name))
            return true;
    return false;
}

typedef bool run_test(const sp_shown_trace *run, const char *name);

// The current run is tried first. NULL if no run passes, or `name` is NULL.
static const sp_shown_trace *find_run(const sp_runs *runs, run_test *passes, const char *name) {
    for (uint32_t i = 0; name && i < runs->count; i++) {
        const sp_shown_trace *run = &runs->items[(runs->current + i) % runs->count];
        if (passes(run, name))
            return run;
    }
    return NULL;
}

// The first run that has a CAMERA or a FOLLOW in force, unless it has ended and another has not.
static const sp_shown_trace *directing_run(const sp_runs *runs) {
    const double rounding = 1e-3; // seconds
    const sp_shown_trace *found = NULL;
    double latest = -INFINITY;
    for (uint32_t i = 0; i < runs->count; i++) {
        const sp_frame *frame = runs->items[i].frame;
        const double time = frame->time - sp_runs_offset(runs, i);
        if ((frame->direction.has_view || frame->direction.follow != SP_NO_ID) &&
            time > latest + rounding) {
            found = &runs->items[i];
            latest = time;
        }
    }
    return found;
}

// The first run, unless another's site is so much larger that the first's view would cut it off.
static const sp_shown_trace *widest_run(const sp_runs *runs) {
    const double much_larger = 1.2;
    const sp_shown_trace *found = &runs->items[0];
    double widest = 0;
    for (uint32_t i = 0; i < runs->count; i++) {
        const sp_site_summary site = sp_trace_site_summary(runs->items[i].trace);
        const double width = sp_distance(site.outline.low, site.outline.high);
        if (width > much_larger * widest) {
            found = &runs->items[i];
            widest = width;
        }
    }
    return found;
}

const sp_shown_trace *sp_runs_director(const sp_runs *runs, const sp_framing *framing) {
    if (runs->count == 1)
        return &runs->items[0];
    const sp_shown_trace *run = find_run(runs, shows_object, framing->follow);
    run = run ? run : find_run(runs, has_viewpoint, framing->view);
    run = run || framing->view ? run : directing_run(runs);
    return run ? run : widest_run(runs);
}

bool sp_runs_check_view(const sp_runs *runs, const char *name, char **error) {
    return find_run(runs, has_viewpoint, name) ||
           sp_auto_camera_check_view(runs->items[0].trace, name, error);
}

sp_stat_names sp_runs_stat_names(const sp_runs *runs) {
    sp_stat_names list = {0};
    sp_names *seen = sp_names_create(false);
    for (uint32_t run = 0; run < runs->count; run++) {
        const char *name = NULL;
        for (size_t i = 0; (name = sp_trace_stat_name(runs->items[run].trace, i)); i++) {
            if (sp_names_find(seen, sp_slice_of(name)) == SP_NOT_FOUND) {
                sp_names_add(seen, name, list.count);
                *sp_push(&list) = name;
            }
        }
    }
    sp_names_destroy(seen);
    return list;
}

const sp_stat *sp_run_stat(const sp_shown_trace *run, const char *name) {
    for (size_t i = 0; i < run->frame->stat_count; i++)
        if (sp_same_text(run->frame->stats[i].name, name))
            return &run->frame->stats[i];
    return NULL;
}

sp_color sp_run_color(uint32_t run) {
    static const sp_color colors[SP_MOST_RUNS] = {SP_COLOR_DATA, SP_COLOR_WARNING,
                                                  SP_RGBA(0x7FE3B0U, 255), SP_RGBA(0xF08CE0U, 255)};
    return colors[run];
}

// The last `parts` names of a path.
static const char *path_ending(const char *path, int parts) {
    const char *at = path + strlen(path);
    while (at > path && (at[-1] != '/' || --parts > 0))
        at--;
    return sp_same_text(path, "-") ? "standard input" : at;
}

static bool ends_like_another(const char *const *paths, uint32_t run, int parts) {
    for (uint32_t i = 0; paths[i]; i++)
        if (i != run && sp_same_text(path_ending(paths[i], parts), path_ending(paths[run], parts)))
            return true;
    return false;
}

char *sp_run_title(const char *const *paths, uint32_t run) {
    for (int parts = 1; parts <= 2; parts++)
        if (!ends_like_another(paths, run, parts))
            return sp_valid_text(path_ending(paths[run], parts));
    SP_AUTOFREE char *numbered = sp_format("%s (%u)", path_ending(paths[run], 1), run + 1);
    return sp_valid_text(numbered);
}

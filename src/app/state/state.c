// The `state` command, which prints frames as JSON.
#include "app/commands.h"
#include "app/input.h"
#include "app/options.h"
#include "app/report.h"
#include "app/state/json.h"
#include "app/stopwatch.h"
#include "frame/description.h"

#include <float.h>
#include <glib.h>
#include <inttypes.h>
#include <math.h>

#define MOST_FRAMES 1e12

typedef struct state_printer {
    const sp_options *options;
    sp_progress progress;
    sp_player *player;
    sp_stopwatch stopwatch;
    sp_json json;
} state_printer;

// `only` is the name that --only gives, or NULL.
static bool is_wanted(const char *name, const char *only) {
    return !only || g_strcmp0(name, only) == 0;
}

static void describe_rows(sp_json *json, const sp_row *row, const sp_row *end, const char *only) {
    for (; row < end; row = sp_next_row(row)) {
        if (row->kind == SP_ROW_ITEM && !is_wanted(row->name, only))
            continue;
        if (row->name)
            sp_json_key(json, row->name);
        if (row->kind == SP_ROW_POINT) {
            sp_json_point(json, row->value);
        } else if (row->kind == SP_ROW_NULL) {
            sp_json_text(json, NULL);
        } else if (row->kind == SP_ROW_FLAG) {
            sp_json_bool(json, row->value[0] != 0);
        } else if (row->kind > SP_ROW_END) {
            sp_json_double(json, row->value[0] / sp_unit_size(row->kind, json->units));
        } else {
            sp_json_open(json, row->kind == SP_ROW_LIST ? '[' : '{');
            describe_rows(json, row + 1, sp_next_row(row) - 1, only);
            sp_json_close(json, row->kind == SP_ROW_LIST ? ']' : '}');
        }
    }
}

static void describe_stats(sp_json *json, const sp_stat *stats, size_t count, const char *only) {
    sp_json_open(sp_json_key(json, "stats"), '{');
    for (size_t i = 0; i < count; i++) {
        if (!is_wanted(stats[i].name, only))
            continue;
        sp_json_key(json, stats[i].name);
        if (stats[i].text)
            sp_json_text(json, stats[i].text);
        else
            sp_json_double(json, stats[i].number);
    }
    sp_json_close(json, '}');
}

static void describe_states(sp_json *json, const sp_frame *frame, const sp_object *object) {
    sp_json_text(sp_json_key(json, "state"),
                 object->state < 0 ? NULL : frame->states[object->state].name);
    sp_json_open(sp_json_key(json, "timeInState"), '{');
    for (size_t i = 0; i < object->state_time_count; i++) {
        const sp_state_time *spent = &object->state_times[i];
        sp_json_double(sp_json_key(json, frame->states[spent->state].name),
                       spent->seconds / json->units.time);
    }
    sp_json_close(json, '}');
}

static void describe_object(sp_json *json, const sp_frame *frame, const sp_object *object) {
    sp_json_open(sp_json_key(json, object->name), '{');
    sp_json_text(sp_json_key(json, "class"), object->class_name);
    sp_json_text(sp_json_key(json, "parent"), object->parent_name);
    sp_json_bool(sp_json_key(json, "visible"), object->visible);
    sp_json_point(sp_json_key(json, "position"), object->position);
    sp_json_double(sp_json_key(json, "heading"), object->heading);
    sp_json_double(sp_json_key(json, "pitch"), object->pitch);
    sp_json_double(sp_json_key(json, "roll"), object->roll);
    sp_json_factors(sp_json_key(json, "scale"), object->scale);
    sp_json_text(sp_json_key(json, "label"), object->label);
    describe_stats(json, object->stats, object->stat_count, NULL);
    describe_states(json, frame, object);
    sp_json_close(json, '}');
}

static void describe_particle(sp_json *json, const double origin[3], const sp_particle *particle) {
    const float *offset = particle->position;
    const double position[3] = {origin[0] + offset[0], origin[1] + offset[1],
                                origin[2] + offset[2]};
    float velocity[3];
    const float *given = particle->velocity;
    sp_vec3_store_floats(velocity,
                         sp_point_to_trace(json->units, (sp_vec3){given[0], given[1], given[2]}));
    sp_json_open(json, '{');
    sp_json_point(sp_json_key(json, "position"), position);
    sp_json_floats(sp_json_key(json, "velocity"), velocity);
    sp_json_floats(sp_json_key(json, "color"), particle->color);
    sp_json_float(sp_json_key(json, "size"), (float)(particle->size / json->units.length));
    sp_json_close(json, '}');
}

static void describe_extent(sp_json *json, const GSList *same_name) {
    double live = 0;
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (; same_name; same_name = same_name->next) {
        const sp_fluid *fluid = same_name->data;
        live += (double)fluid->live;
        for (int axis = 0; axis < 3 && fluid->live > 0; axis++) {
            low[axis] = fmin(low[axis], fluid->low[axis]);
            high[axis] = fmax(high[axis], fluid->high[axis]);
        }
    }
    sp_json_double(sp_json_key(json, "live"), live);
    if (live == 0)
        sp_json_text(sp_json_key(json, "bounds"), NULL);
    else
        sp_json_box(sp_json_key(json, "bounds"), low, high);
}

static void describe_fluid(sp_json *json, const GSList *same_name, bool with_particles) {
    sp_json_open(json, '{');
    describe_extent(json, same_name);
    if (with_particles) {
        sp_json_open(sp_json_key(json, "particles"), '[');
        for (; same_name; same_name = same_name->next) {
            const sp_fluid *fluid = same_name->data;
            for (size_t i = 0; i < fluid->batch_count; i++)
                for (size_t k = 0; k < fluid->batches[i].count; k++)
                    describe_particle(json, fluid->batches[i].origin,
                                      &fluid->batches[i].particles[k]);
        }
        sp_json_close(json, ']');
    }
    sp_json_close(json, '}');
}

// Particles outlive their object, whose name may be taken again. Fluids of one name share an entry.
static void describe_fluids(sp_json *json, const sp_frame *frame, const sp_options *options) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = frame->fluid_count; i-- > 0;) {
        const sp_fluid *fluid = &frame->fluids[i];
        if (is_wanted(fluid->name, options->only))
            g_hash_table_insert(
                by_name, (char *)fluid->name,
                g_slist_prepend(g_hash_table_lookup(by_name, fluid->name), (sp_fluid *)fluid));
    }
    sp_json_open(sp_json_key(json, "fluids"), '{');
    for (size_t i = 0; i < frame->fluid_count; i++) {
        const char *name = frame->fluids[i].name;
        g_autoptr(GSList) same_name = g_hash_table_lookup(by_name, name);
        if (g_hash_table_remove(by_name, name))
            describe_fluid(sp_json_key(json, name), same_name, options->particles);
    }
    sp_json_close(json, '}');
}

// Writes one line, as --particles, --hash and --only ask. `time` is in the trace's unit.
static void describe_frame(sp_json *json, const sp_frame *frame, double time,
                           const sp_options *options) {
    sp_json_open(json, '{');
    sp_json_double(sp_json_key(json, "time"), time);
    if (options->hash) {
        SP_AUTOFREE char *digits = sp_format("%016" PRIx64, sp_frame_hash(frame));
        sp_json_text(sp_json_key(json, "hash"), digits);
    }

    sp_json_open(sp_json_key(json, "objects"), '{');
    for (size_t i = 0; i < frame->object_count; i++)
        if (is_wanted(frame->objects[i].name, options->only))
            describe_object(json, frame, &frame->objects[i]);
    sp_json_close(json, '}');

    describe_fluids(json, frame, options);
    const sp_row *rows = frame->description->rows.items;
    describe_rows(json, rows, rows + frame->description->rows.count, options->only);
    describe_stats(json, frame->stats, frame->stat_count, options->only);
    sp_json_close(json, '}');
    sp_json_end_line(json);
}

static void print_frame(state_printer *printer, sp_time_option moment) {
    const sp_options *options = printer->options;
    const unsigned extras =
        SP_WITH_DESCRIPTION | (options->particles || options->hash ? SP_WITH_PARTICLES : 0);
    const sp_frame *frame = sp_player_frame(printer->player, moment.seconds, extras);
    sp_stopwatch_lap(&printer->stopwatch, SP_LAP_SIMULATE);
    describe_frame(&printer->json, frame, moment.number, options);
    sp_stopwatch_lap(&printer->stopwatch, SP_LAP_WRITE);
}

static int print_listed(state_printer *printer) {
    for (char **text = printer->options->at; *text && !ferror(stdout); text++)
        print_frame(printer, sp_time_option_read(*text, 0, &printer->progress));
    return SP_EXIT_OK;
}

// The sum is done in the unit that was typed, so that the result meets the trace's own times
// exactly.
static sp_time_option advance(sp_time_option from, sp_time_option every, double steps,
                              double time_unit) {
    if (every.bare) {
        const double number = from.number + steps * every.number;
        return (sp_time_option){.seconds = number * time_unit, .number = number};
    }
    const double seconds = from.seconds + steps * every.seconds;
    return (sp_time_option){.seconds = seconds, .number = seconds / time_unit};
}

static int print_range(state_printer *printer) {
    const sp_progress *progress = &printer->progress;
    const sp_time_option from =
        sp_time_option_read(printer->options->from, progress->start, progress);
    const sp_time_option to = sp_time_option_read(printer->options->to, progress->end, progress);
    const sp_time_option every = sp_time_option_read(printer->options->every, 0, progress);
    const double steps = (to.seconds - from.seconds) / every.seconds;
    if (!(steps >= 0 && steps < MOST_FRAMES)) {
        sp_log("cannot go from %.12g to %.12g %s in steps of %.12g", from.number, to.number,
               sp_time_unit_name(progress), every.number);
        return SP_EXIT_USAGE;
    }
    const double rounding = 4 * DBL_EPSILON * (fabs(from.seconds) + fabs(to.seconds));
    const bool reaches_to = fabs(steps - round(steps)) <= rounding / every.seconds + 1e-9;
    const uint64_t last = (uint64_t)(reaches_to ? round(steps) : floor(steps));
    for (uint64_t i = 0; i <= last && !ferror(stdout); i++)
        print_frame(printer, i == last && reaches_to
                                 ? to
                                 : advance(from, every, (double)i, progress->time_unit));
    return SP_EXIT_OK;
}

int sp_command_state(const sp_options *options) {
    state_printer printer = {
        .options = options, .stopwatch = sp_stopwatch_start(), .json.file = stdout};
    SP_AUTOFREE char *error = NULL;
    sp_input *input = sp_input_open(options->operand, options, NULL, &error);
    if (!input)
        return sp_log_failure(SP_EXIT_FAILED, error);
    sp_input_read_all(input);
    sp_stopwatch_lap(&printer.stopwatch, SP_LAP_READ);

    sp_trace *trace = sp_input_trace(input);
    printer.progress = sp_trace_progress(trace);
    printer.json.units = SP_UNITS_OF(&printer.progress);
    printer.player = sp_player_create(trace, &(sp_player_options){.threads = options->threads});
    int status = SP_EXIT_FAILED;
    if (sp_input_status_of(input).fed > 0)
        status = options->at ? print_listed(&printer) : print_range(&printer);
    sp_player_destroy(printer.player);
    if (options->stats)
        sp_stopwatch_print(&printer.stopwatch);
    const bool clean = sp_input_close(input);
    return status == SP_EXIT_OK && !clean ? SP_EXIT_FAILED : status;
}

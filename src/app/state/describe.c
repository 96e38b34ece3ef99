#include "app/state/describe.h"

#include "frame/description.h"

#include <glib.h>
#include <inttypes.h>

// `only` is the name that --only gives, or NULL.
static bool is_wanted(const char *name, const char *only) {
    return !only || g_strcmp0(name, only) == 0;
}

static void describe_value(sp_json *json, const sp_row *row) {
    const double value = row->value[0];
    if (row->kind == SP_ROW_POINT)
        sp_json_point(json, row->value);
    else if (row->kind == SP_ROW_FLAG)
        sp_json_bool(json, value != 0);
    else
        sp_json_double(json, value / sp_unit_size(row->kind, json->units));
}

static void describe_rows(sp_json *json, const sp_row *row, const sp_row *end, const char *only) {
    for (; row < end; row = sp_next_row(row)) {
        if (row->kind == SP_ROW_ITEM && !is_wanted(row->name, only))
            continue;
        if (row->name)
            sp_json_key(json, row->name);
        if (row->kind > SP_ROW_END) {
            describe_value(json, row);
            continue;
        }
        sp_json_open(json, row->kind == SP_ROW_LIST ? '[' : '{');
        describe_rows(json, row + 1, sp_next_row(row) - 1, only);
        sp_json_close(json, row->kind == SP_ROW_LIST ? ']' : '}');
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
    sp_json_open(json, '{');
    sp_json_point(sp_json_key(json, "position"), position);
    sp_json_float_point(sp_json_key(json, "velocity"), particle->velocity);
    sp_json_floats(sp_json_key(json, "color"), particle->color);
    sp_json_float_length(sp_json_key(json, "size"), particle->size);
    sp_json_close(json, '}');
}

static void describe_particles(sp_json *json, const sp_fluid *fluid) {
    for (size_t i = 0; i < fluid->batch_count; i++) {
        const sp_batch *batch = &fluid->batches[i];
        for (size_t k = 0; k < batch->count; k++)
            describe_particle(json, batch->origin, &batch->particles[k]);
    }
}

static void describe_extent(sp_json *json, const GSList *namesakes) {
    double live = 0;
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (; namesakes; namesakes = namesakes->next) {
        const sp_fluid *fluid = namesakes->data;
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

static void describe_fluid(sp_json *json, const GSList *namesakes, bool with_particles) {
    sp_json_open(json, '{');
    describe_extent(json, namesakes);
    if (with_particles) {
        sp_json_open(sp_json_key(json, "particles"), '[');
        for (; namesakes; namesakes = namesakes->next)
            describe_particles(json, namesakes->data);
        sp_json_close(json, ']');
    }
    sp_json_close(json, '}');
}

// Particles outlive their object, whose name may be taken again. They then share its entry.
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
        g_autoptr(GSList) namesakes = g_hash_table_lookup(by_name, name);
        if (g_hash_table_remove(by_name, name))
            describe_fluid(sp_json_key(json, name), namesakes, options->particles);
    }
    sp_json_close(json, '}');
}

static void describe_hash(sp_json *json, const sp_frame *frame) {
    char digits[2 * sizeof(uint64_t) + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, sp_frame_hash(frame));
    sp_json_text(sp_json_key(json, "hash"), digits);
}

void sp_describe_frame(sp_json *json, const sp_frame *frame, double time,
                       const sp_options *options) {
    sp_json_open(json, '{');
    sp_json_double(sp_json_key(json, "time"), time);
    if (options->hash)
        describe_hash(json, frame);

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

#include "app/state/frame_json.h"

#include "base/map.h"
#include "frame/description.h"

#include <inttypes.h>
#include <math.h>

// `only` is the name that --only gives, or NULL.
static bool is_wanted(const char *name, const char *only) {
    return !only || (name && strcmp(name, only) == 0);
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

// A list of the fluids that have one name.
typedef struct namesake {
    const sp_fluid *fluid;
    const struct namesake *next;
} namesake;

static void describe_extent(sp_json *json, const namesake *same_name) {
    double live = 0;
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (; same_name; same_name = same_name->next) {
        const sp_fluid *fluid = same_name->fluid;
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

static void describe_fluid(sp_json *json, const namesake *same_name, bool with_particles) {
    sp_json_open(json, '{');
    describe_extent(json, same_name);
    if (with_particles) {
        sp_json_open(sp_json_key(json, "particles"), '[');
        for (; same_name; same_name = same_name->next) {
            const sp_fluid *fluid = same_name->fluid;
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
static void describe_fluids(sp_json *json, const sp_frame *frame, const sp_frame_query *query) {
    SP_AUTOFREE namesake *links = sp_new(namesake, frame->fluid_count);
    struct {
        const char *key;
        const namesake *value;
    } *first = NULL;
    for (size_t i = frame->fluid_count; i-- > 0;) {
        const sp_fluid *fluid = &frame->fluids[i];
        links[i] = (namesake){fluid, shget(first, fluid->name)};
        shput(first, fluid->name, &links[i]);
    }
    sp_json_open(sp_json_key(json, "fluids"), '{');
    for (size_t i = 0; i < frame->fluid_count; i++) {
        const char *name = frame->fluids[i].name;
        if (is_wanted(name, query->only) && shget(first, name) == &links[i])
            describe_fluid(sp_json_key(json, name), &links[i], query->particles);
    }
    sp_json_close(json, '}');
    shfree(first);
}

void sp_json_frame(sp_json *json, const sp_frame *frame, double time, const sp_frame_query *query) {
    sp_json_open(json, '{');
    sp_json_double(sp_json_key(json, "time"), time);
    if (query->hash) {
        SP_AUTOFREE char *digits = sp_format("%016" PRIx64, sp_frame_hash(frame));
        sp_json_text(sp_json_key(json, "hash"), digits);
    }

    sp_json_open(sp_json_key(json, "objects"), '{');
    for (size_t i = 0; i < frame->object_count; i++)
        if (is_wanted(frame->objects[i].name, query->only))
            describe_object(json, frame, &frame->objects[i]);
    sp_json_close(json, '}');

    describe_fluids(json, frame, query);
    const sp_row *rows = frame->description->rows.items;
    describe_rows(json, rows, rows + frame->description->rows.count, query->only);
    describe_stats(json, frame->stats, frame->stat_count, query->only);
    sp_json_close(json, '}');
    sp_json_end_line(json);
}

unsigned sp_frame_query_extras(const sp_frame_query *query) {
    return SP_WITH_DESCRIPTION | (query->particles || query->hash ? SP_WITH_PARTICLES : 0);
}

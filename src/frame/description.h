// What the effects report about a frame, as rows of name, value and unit. `state` prints the rows
// as JSON, and the inspector shows them. Groups, lists and items nest: each lasts until its
// SP_ROW_END.
#pragma once

#include "base/array.h"
#include "base/units.h"
#include "siteplay/frame.h"

#include <math.h>

// With this among its extras, a frame has a `description`.
enum { SP_WITH_DESCRIPTION = 1 << 16 };

typedef enum sp_row_kind {
    SP_ROW_GROUP, // a JSON object that is always printed
    SP_ROW_LIST,  // a JSON array of items that have no names
    SP_ROW_ITEM,  // a JSON object that `--only` leaves out, unless it gives the item's name
    SP_ROW_END,
    // The rest are values, by unit. They are held in metres and seconds with +Y up, and shown in
    // the trace's length unit and axes.
    SP_ROW_NUMBER,
    SP_ROW_FLAG,
    SP_ROW_POINT,
    SP_ROW_LENGTH,
    SP_ROW_AREA,
    SP_ROW_VOLUME,
    SP_ROW_SPEED, // length a second
    SP_ROW_FLOW,  // volume a second
    SP_ROW_KILOGRAMS,
    SP_ROW_DURATION, // shown in the trace's time unit
    SP_ROW_NULL,     // a value that is not known yet
} sp_row_kind;

typedef struct sp_row {
    sp_row_kind kind;
    const char *name; // the key in JSON
    double value[3];  // for an item, the first is how full it is, from 0 to 1, or NAN
    // The window shows a group or an item that has a title, such as "pond". The item appears in the
    // inspector of its `object`, or in the list of objects if that is SP_NO_ID.
    const char *title;
    sp_id object;
} sp_row;

// The names and titles must last as long as the frame.
typedef struct sp_description {
    SP_ARRAY(sp_row) rows;
} sp_description;

// Opens a group, a list or an item. Returns its row, which lasts until the next is added.
static inline sp_row *sp_describe_open(sp_description *out, sp_row_kind kind, const char *name,
                                       const char *title, sp_id object) {
    *sp_push(&out->rows) = (sp_row){kind, name, {NAN}, title, object};
    return sp_last(&out->rows);
}

static inline void sp_describe_close(sp_description *out) {
    *sp_push(&out->rows) = (sp_row){.kind = SP_ROW_END};
}

static inline void sp_describe(sp_description *out, const char *name, double value,
                               sp_row_kind unit) {
    *sp_push(&out->rows) = (sp_row){.kind = unit, .name = name, .value = {value}};
}

static inline void sp_describe_point(sp_description *out, const char *name, const double at[3]) {
    *sp_push(&out->rows) = (sp_row){SP_ROW_POINT, name, .value = {at[0], at[1], at[2]}};
}

// The row after this one and all that it holds.
static inline const sp_row *sp_next_row(const sp_row *row) {
    for (int depth = row->kind<SP_ROW_END; depth> 0;) {
        row++;
        depth += (row->kind < SP_ROW_END) - (row->kind == SP_ROW_END);
    }
    return row + 1;
}

// The size of the unit that a value is shown in.
static inline double sp_unit_size(sp_row_kind kind, sp_units units) {
    if (kind == SP_ROW_VOLUME || kind == SP_ROW_FLOW)
        return sp_volume_unit(units);
    if (kind == SP_ROW_DURATION)
        return units.time;
    if (kind == SP_ROW_AREA)
        return units.length * units.length;
    return kind == SP_ROW_LENGTH || kind == SP_ROW_SPEED ? units.length : 1;
}

// The selection as it is at the playhead: an object, a node, or something that an effect describes.
#include "base/global_id.h"
#include "base/units.h"
#include "siteplay/stations.h"
#include "ui/chart.h"
#include "ui/interface/panels.h"
#include "ui/names.h"

#include <inttypes.h>

static const float width = 272, line_height = 20, name_width = 76;

// Lines go down from the top of `rect`. A dry run only finds how far they reach.
typedef struct inspector_page {
    sp_ui *ui;
    sp_rect rect;
    bool dry;
} inspector_page;

static void add_line(inspector_page *page, const char *name, const char *value, float name_room) {
    sp_rect line = sp_cut_top(&page->rect, line_height);
    if (page->dry)
        return;
    sp_draw_name(page->ui->canvas, sp_cut_left(&line, name_room), SP_PEN(BODY, SOFT, LEFT), name);
    sp_draw_name(page->ui->canvas, line, SP_PEN(BODY, TEXT, RIGHT), value);
}

static void add_section(inspector_page *page, const char *title) {
    sp_rect line = sp_cut_top(&page->rect, line_height + 12);
    if (page->dry)
        return;
    sp_draw_fill(page->ui->canvas, sp_inset(sp_cut_top(&line, 13), 0, 6), 0, SP_COLOR_RULE);
    sp_draw_text(page->ui->canvas, line, SP_PEN(SMALL, FAINT, LEFT), title);
}

static void add_paragraph(inspector_page *page, sp_color color, const char *text) {
    sp_rect most = page->rect;
    most.height = 6 * line_height;
    const sp_pen pen = {SP_FACE_BODY, page->dry ? 0 : color, SP_ALIGN_LEFT};
    sp_cut_top(&page->rect, sp_draw_paragraph(page->ui->canvas, most, pen, text).y);
}

// Adding 0 turns -0 into 0.
static double tidy(double value, double steps) {
    return round(value * steps) / steps + 0.0;
}

static void add_point(inspector_page *page, const char *name, const double point[3]) {
    const sp_vec3 at =
        sp_point_to_trace(SP_UNITS_OF(&page->ui->shown.progress), sp_vec3_load(point));
    add_line(
        page, name,
        sp_print("%.10g, %.10g, %.10g", tidy(at.x, 100), tidy(at.y, 100), tidy(at.z, 100)).text,
        56);
}

static void add_pose(inspector_page *page, const sp_object *object) {
    const sp_units units = SP_UNITS_OF(&page->ui->shown.progress);
    const sp_vec3 scale = sp_reorder_axes(units, sp_vec3_load(object->scale));
    add_point(page, "Position", object->position);
    add_line(page, "Heading", sp_print("%.1f°", tidy(object->heading, 10)).text, name_width);
    add_line(page, "Pitch, roll",
             sp_print("%.1f°, %.1f°", tidy(object->pitch, 10), tidy(object->roll, 10)).text,
             name_width);
    if (scale.x != 1 || scale.y != 1 || scale.z != 1)
        add_line(page, "Scale", sp_print("%.3g, %.3g, %.3g", scale.x, scale.y, scale.z).text,
                 name_width);
}

static void add_identity(inspector_page *page, const sp_object *object) {
    const sp_frame *frame = page->ui->shown.frame;
    if (object->class_name)
        add_line(page, "Class", object->class_name, name_width);
    if (*object->label)
        add_line(page, "Label", object->label, name_width);
    if (object->parent != SP_NO_ID)
        add_line(page, object->is_part ? "Part of" : "Attached to", object->parent_name,
                 name_width);
    if (!object->visible)
        add_line(page, "Visible", "no: hidden or unplaced", name_width);
    for (size_t i = 0; i < frame->fluid_count; i++) {
        if (frame->fluids[i].id != object->id)
            continue;
        add_line(page, "Particles", sp_number((double)frame->fluids[i].live).text, name_width);
        add_line(page, "Rate", sp_print("%s /s", sp_number(frame->fluids[i].rate).text).text,
                 name_width);
    }
}

static void add_element(inspector_page *page, const sp_object *object, const char *element) {
    sp_ui *ui = page->ui;
    SP_AUTOFREE char *whole = sp_written_name(object->name);
    SP_AUTOFREE char *part = sp_written_name(element);
    SP_AUTOFREE char *name = sp_format("%s:%s", whole, part);
    const sp_rect button = sp_inset(sp_cut_top(&page->rect, sp_widget_size(ui, 32)), 0, 3);
    if (!page->dry &&
        sp_widget_button(ui, "copy name", button,
                         &(sp_button){.label = "Copy the element's name", .color = SP_COLOR_ACCENT})
            .clicked) {
        ui->clipboard.set(ui->clipboard.context, name);
        sp_ui_notify(ui, "Copied %s", name);
    }
    add_paragraph(page, SP_COLOR_TEXT, name);
    const sp_slice id = sp_global_id_of(sp_slice_of(element));
    if (id.length > 0) {
        add_line(page, "IFC class", sp_print("%.*s", (int)strcspn(element, "_"), element).text,
                 name_width);
        add_line(page, "Id", id.text, 20);
    }
    add_section(page, "The whole object");
}

static void add_states(inspector_page *page, const sp_object *object) {
    sp_canvas *canvas = page->ui->canvas;
    const double total = sp_state_times_total(object->state_times, object->state_time_count);
    for (size_t i = 0; i < object->state_time_count; i++) {
        const sp_state_time *time = &object->state_times[i];
        const sp_state *state = &page->ui->shown.frame->states[time->state];
        if (i == 0)
            add_section(page, "Time in each state");
        sp_rect line = sp_cut_top(&page->rect, line_height);
        if (page->dry)
            continue;
        sp_draw_disc(canvas, sp_middle(sp_cut_left(&line, 8)), 4, sp_color_of(state->color));
        sp_draw_text(canvas, sp_cut_right(&line, 42), SP_PEN(BODY, TEXT, RIGHT),
                     sp_print("%.0f%%", total > 0 ? 100 * time->seconds / total : 0).text);
        sp_draw_text(canvas, sp_cut_right(&line, 82), SP_PEN(BODY, SOFT, RIGHT),
                     sp_clock_duration(time->seconds).text);
        const bool now = (int)time->state == object->state;
        sp_draw_name(canvas, sp_inset(line, 7, 0),
                     now ? SP_PEN(STRONG, TEXT, LEFT) : SP_PEN(BODY, SOFT, LEFT), state->name);
    }
}

static void add_stats(inspector_page *page, const sp_object *object) {
    if (object->stat_count > 0)
        add_section(page, "Stats");
    for (size_t i = 0; i < object->stat_count; i++) {
        const char *value = sp_stat_text(&object->stats[i], &(sp_text){0});
        const float room = sp_text_width(page->ui->canvas, SP_FACE_BODY, object->stats[i].name) + 8;
        add_line(page, object->stats[i].name, value, fminf(room, width / 2));
    }
}

static void add_source(inspector_page *page, const sp_object *object) {
    if (!object->source)
        return;
    const sp_source source = sp_trace_source(page->ui->shown.trace, object->source);
    SP_AUTOFREE char *file = sp_base_name(source.file ? source.file : "");
    SP_AUTOFREE char *title = sp_format("Motion, from line %" PRIu64 " of %s", source.line, file);
    add_section(page, title);
    add_paragraph(page, SP_COLOR_ACCENT, source.text ? source.text : "");
}

static void add_gauge(inspector_page *page, double share) {
    sp_rect bar = sp_inset(sp_cut_top(&page->rect, 14), 0, 4);
    if (page->dry)
        return;
    sp_draw_fill(page->ui->canvas, bar, 3, SP_COLOR_HOVER);
    if (share > 0)
        sp_draw_fill(page->ui->canvas, sp_cut_left(&bar, bar.width * (float)share), 3,
                     SP_COLOR_ACCENT);
}

static char *capitalised(const char *words) {
    char *text = sp_lower_case_text(words);
    text[0] = sp_upper(text[0]);
    return text;
}

static char *quantity_text(double value, sp_row_kind kind, sp_units units) {
    static const char *const powers[] = {[SP_ROW_LENGTH] = "",
                                         [SP_ROW_AREA] = "²",
                                         [SP_ROW_VOLUME] = "³",
                                         [SP_ROW_SPEED] = "/s",
                                         [SP_ROW_FLOW] = "³/s"};
    switch (kind) {
    case SP_ROW_FLAG: return sp_copy_text(value != 0 ? "yes" : "no");
    case SP_ROW_NUMBER: return sp_copy_text(sp_number(value).text);
    case SP_ROW_KILOGRAMS: return sp_format("%s kg", sp_number(value).text);
    default:
        return sp_format("%s %s%s", sp_number(value).text, sp_length_name(units), powers[kind]);
    }
}

static void add_value(inspector_page *page, const sp_row *row) {
    const sp_units units = SP_UNITS_OF(&page->ui->shown.progress);
    const double value = row->value[0] / sp_unit_size(row->kind, units);
    SP_AUTOFREE char *name = capitalised(row->name);
    if (row->kind == SP_ROW_POINT) {
        add_point(page, name, row->value);
    } else if (isfinite(value)) {
        SP_AUTOFREE char *text = quantity_text(value, row->kind, units);
        add_line(page, name, text, name_width);
    }
}

// Adds the values of a group or an item, and then each item of its lists.
static void add_subject(inspector_page *page, const sp_row *subject) {
    SP_AUTOFREE char *title = capitalised(subject->title);
    const bool named = subject->name && strcmp(subject->name, page->ui->selection.name) != 0;
    SP_AUTOFREE char *heading = named ? sp_format("%s: %s", subject->name, title) : NULL;
    add_section(page, heading ? heading : title);
    for (const sp_row *row = subject + 1; row->kind != SP_ROW_END; row = sp_next_row(row)) {
        if (row->kind > SP_ROW_END)
            add_value(page, row);
        for (const sp_row *item = row + 1; row->kind == SP_ROW_LIST && item->kind != SP_ROW_END;
             item = sp_next_row(item))
            add_subject(page, item);
    }
    if (isnan(subject->value[0]))
        return;
    const bool is_work = sp_same_text(subject[1].name, "planned");
    add_line(page, is_work ? "Complete" : "Full", sp_print("%.0f%%", 100 * subject->value[0]).text,
             name_width);
    add_gauge(page, subject->value[0]);
}

// Adds what the effects say of the selection. Returns whether they say anything.
static bool add_description(inspector_page *page) {
    const sp_row *row = NULL;
    bool any = false;
    while ((row = sp_ui_next_selected_row(page->ui, row))) {
        add_subject(page, row);
        any = true;
    }
    return any;
}

static void add_queue_chart(inspector_page *page, const sp_node *node) {
    const sp_shown_trace *shown = &page->ui->shown;
    const double now = shown->frame->time;
    const sp_chart chart = {NULL, (size_t)(node - shown->frame->nodes), shown->progress.start, now,
                            now};
    add_section(page, "Waiting, over time");
    const sp_rect rect = sp_cut_top(&page->rect, 116);
    const sp_runs alone = sp_one_run(shown->trace);
    if (!page->dry)
        sp_chart_draw_with_axes(page->ui->canvas, rect, &alone, &chart);
}

static void add_node(inspector_page *page, const sp_node *node) {
    if (node->placed)
        add_point(page, "Position", node->position);
    else
        add_line(page, "Position", "not laid out yet", name_width);
    if (node->kind == SP_STATION_NONE)
        return;
    add_line(page, "Waiting", sp_number((double)node->waiting).text, name_width);
    add_line(page, "Serving", sp_print("%zu of %zu", node->serving, node->servers).text,
             name_width);
    add_line(page, "Served", sp_number((double)node->served).text, name_width);
    add_line(page, "Mean wait", sp_clock_duration(node->mean_wait).text, name_width);
    add_line(page, "Utilisation", sp_print("%.0f%%", 100 * node->utilisation).text, name_width);
    add_gauge(page, node->utilisation);
    add_queue_chart(page, node);
}

// Gives the height taken.
static float fill_page(sp_ui *ui, sp_rect rect, bool dry) {
    const sp_object *object = ui->selection.object;
    inspector_page page = {ui, {rect.x + SP_MARGIN, rect.y, rect.width - 2 * SP_MARGIN, 1e6F}, dry};
    const sp_node *node = sp_ui_selected_node(ui);
    if (node)
        add_node(&page, node);
    if (node && object)
        add_section(&page, "The object of the same name");
    if (object && ui->selection.element)
        add_element(&page, object, ui->selection.element);
    if (object) {
        add_identity(&page, object);
        add_pose(&page, object);
        add_description(&page);
        add_source(&page, object);
        add_stats(&page, object);
        add_states(&page, object);
    } else if (!add_description(&page) && !node) {
        add_paragraph(&page, SP_COLOR_SOFT, "It does not exist at this time.");
    }
    return page.rect.y - rect.y;
}

static void run_buttons(sp_ui *ui, sp_rect bar) {
    const bool followed = ui->camera.framing.follow == ui->selection.name;
    const float third = bar.width / 3;
    sp_draw_fill(ui->canvas, bar, SP_ROUNDING, SP_COLOR_HOVER);
    const sp_rect focus = sp_cut_left(&bar, third);
    const sp_mouse mouse = sp_widget_button(ui, "focus", focus, &(sp_button){.label = "Focus"});
    if (mouse.hovered)
        sp_widget_tip(ui, focus, "Double-click", "Close in on it");
    if (mouse.clicked)
        ui->selection.approach = SP_APPROACH_FOCUS;
    sp_shortcut_button(ui, sp_cut_left(&bar, third), 'f',
                       &(sp_button){.label = "Follow", .on = followed && !ui->camera.riding});
    sp_shortcut_button(ui, bar, 'v',
                       &(sp_button){.label = "Ride", .on = followed && ui->camera.riding});
}

void sp_inspector_run(sp_ui *ui, sp_rect *room) {
    sp_rect column = ui->narrow ? sp_cut_bottom(room, floorf(room->height * 0.55F))
                                : sp_inset(sp_cut_right(room, width + SP_MARGIN), 0, SP_MARGIN);
    column.width = ui->narrow ? column.width : width;
    const float height = ceilf(fill_page(ui, column, true));
    // The camera goes only by objects.
    const bool buttons = ui->selection.object || !sp_ui_selection_exists(ui);
    const float header = sp_widget_size(ui, 38) + (buttons ? sp_widget_size(ui, 26) + 8 : 8);
    const sp_rect card = ui->narrow ? column : sp_cut_top(&column, header + height + 10);
    sp_rect inside = card;
    sp_draw_fill(ui->canvas, card, ui->narrow ? 0 : SP_ROUNDING, SP_COLOR_PANEL);
    const bool closed = sp_widget_heading(ui, "Close the inspector", &inside, ui->selection.name);
    if (buttons)
        run_buttons(ui, sp_inset(sp_cut_top(&inside, sp_widget_size(ui, 26)), SP_MARGIN, 0));
    sp_cut_top(&inside, 8);
    sp_cut_bottom(&inside, 10);
    fill_page(ui, sp_widget_begin_list(ui, "inspector", inside, 1, height).rect, false);
    sp_widget_end_list();
    sp_widget_mouse(ui, "inspector card", 0, card);
    if (closed)
        sp_ui_select(ui, SP_NO_ID, NULL, SP_APPROACH_NONE);
}

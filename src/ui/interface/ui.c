#include "ui/interface/ui.h"

#include "siteplay/stations.h"
#include "ui/compositor.h"

#include <string.h>

static const double notice_seconds = 4;

sp_ui *sp_ui_create(sp_transport transport, sp_framing framing, const sp_clipboard *clipboard) {
    sp_ui *ui = sp_new_zeroed(sp_ui, 1);
    ui->canvas = sp_canvas_create();
    ui->clipboard = *clipboard;
    ui->overlays = SP_OVERLAY_ALL & ~SP_OVERLAY_CLOCK;
    ui->controls.pointer = ui->pointer_pixels = (sp_point){-1, -1};
    ui->axis = (sp_axis){.span = {0, 1}, .width = 1};
    sp_toolkit_set_clipboard(clipboard);
    sp_ui_change_trace(ui, false);
    ui->transport = transport;
    sp_navigator_automate(&ui->camera, framing.view, framing.follow);
    return ui;
}

void sp_ui_destroy(sp_ui *ui) {
    sp_canvas_destroy(ui->canvas);
    sp_release(&ui->tree.open);
    sp_release(&ui->tree.rows);
    sp_release(&ui->ruler.points);
    sp_study_release(&ui->study);
    sp_release(&ui->raw_title);
    sp_release(&ui->title);
    free(ui->notice);
    free(ui);
}

void sp_ui_change_trace(sp_ui *ui, bool reload) {
    ui->shown.frame = NULL;
    ui->selection.object = NULL;
    ui->overrides.fluid = ui->chosen_fluid = ui->tree.shown = SP_NO_ID;
    for (int run = 0; run < SP_MOST_RUNS; run++) {
        ui->runs.items[run].frame = NULL;
        ui->labels[run].count = 0;
    }
    sp_study_release(&ui->study);
    if (reload)
        return;
    ui->tree.open.count = ui->runs.current = 0;
    sp_ui_select(ui, SP_NO_ID, NULL, SP_APPROACH_NONE);
    sp_navigator_automate(&ui->camera, NULL, NULL);
    ui->transport = sp_transport_create(1, true);
    ui->axis.zoomed = false;
    ui->ruler.points.count = 0;
    ui->clash.has_points = false;
}

void sp_ui_select(sp_ui *ui, sp_id id, const char *name, sp_approach approach) {
    const sp_object *object = ui->shown.frame ? sp_frame_object(ui->shown.frame, id) : NULL;
    ui->selection =
        (sp_selection){id, sp_lasting_text(object ? object->name : name), object, approach, NULL};
}

void sp_ui_pause_at(sp_ui *ui, double time) {
    sp_transport_seek(&ui->transport, &ui->shown.progress, time);
    ui->transport.playing = false;
}

void sp_ui_notify(sp_ui *ui, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *text = sp_format_list(format, arguments);
    va_end(arguments);
    free(ui->notice);
    ui->notice = sp_valid_text(text);
    ui->notice_until = ui->controls.now + notice_seconds;
}

bool sp_ui_take_request(sp_ui *ui, unsigned request) {
    const bool asked = ui->requests & request;
    ui->requests &= ~request;
    return asked;
}

bool sp_ui_is_moving(const sp_ui *ui) {
    const bool is_studying =
        ui->dock == SP_PANEL_REPORT && ui->shown.progress.finished && ui->study.count == 0;
    return ui->flying || ui->unprepared > 0 || is_studying ||
           sp_transport_is_moving(&ui->transport, &ui->shown.progress);
}

static void find_selection(sp_selection *selection, const sp_frame *frame) {
    const sp_object *object = sp_frame_object(frame, selection->id);
    if (selection->name && (!object || strcmp(object->name, selection->name) != 0))
        object = sp_find_object(frame, selection->name);
    selection->object = object;
    selection->id = object ? object->id : selection->id;
    if (object && !selection->name)
        selection->name = sp_lasting_text(object->name);
}

static bool is_seen(const sp_ui *ui, const sp_object *object) {
    const sp_vec3 centre = sp_vec3_load(object->centre);
    double x = 0;
    double y = 0;
    return sp_view_project(&ui->camera.view, ui->size, centre, &x, &y) &&
           sp_contains(sp_ui_scene_area(ui),
                       (sp_point){(float)x / ui->scale, (float)y / ui->scale});
}

void sp_ui_show(sp_ui *ui, bool is_new) {
    sp_selection *selection = &ui->selection;
    sp_ui_update_shown(ui);
    if (is_new) {
        ui->tree.current = false;
        find_selection(selection, ui->shown.frame);
    }
    if (is_new || ui->cut_fill.on != (ui->cut_fill_range > 0))
        ui->cut_fill_range = sp_runs_cut_fill_range(ui->cut_fill, &ui->runs);
    sp_navigator_update_for_runs(&ui->camera, &ui->runs, ui->size);
    const sp_object *object = selection->object;
    if (selection->approach && object && object->visible &&
        (selection->approach == SP_APPROACH_FOCUS || !is_seen(ui, object)))
        sp_navigator_focus(&ui->camera, object);
    selection->approach = SP_APPROACH_NONE;
}

sp_render_params sp_ui_render_params(const sp_ui *ui) {
    const sp_object *selected = ui->selection.object;
    const sp_problem *clash = sp_ui_shown_clash(ui);
    return (sp_render_params){.view = ui->camera.view,
                              .size = ui->size,
                              .selected = selected && !ui->camera.riding ? selected->id : SP_NO_ID,
                              .selected_part = ui->selection.element,
                              .clashing = clash ? clash->objects : NULL,
                              .cut_fill_range = ui->cut_fill_range};
}

const sp_row *sp_ui_next_selected_row(const sp_ui *ui, const sp_row *after) {
    const sp_selection *selection = &ui->selection;
    const sp_description *description = ui->shown.frame ? ui->shown.frame->description : NULL;
    for (size_t i = after && description ? (size_t)(after - description->rows.items) + 1 : 0;
         description && i < description->rows.count; i++) {
        const sp_row *row = &description->rows.items[i];
        if (row->title && row->name &&
            (sp_same_text(row->name, selection->name) ||
             (selection->object && row->object == selection->object->id)))
            return row;
    }
    return NULL;
}

const sp_node *sp_ui_selected_node(const sp_ui *ui) {
    const sp_frame *frame = ui->shown.frame;
    for (size_t i = 0; frame && i < frame->node_count; i++)
        if (sp_same_text(frame->nodes[i].name, ui->selection.name))
            return &frame->nodes[i];
    return NULL;
}

bool sp_ui_selection_exists(const sp_ui *ui) {
    return ui->selection.object || sp_ui_selected_node(ui) || sp_ui_next_selected_row(ui, NULL);
}

static void append_task(sp_string *title, const sp_ui *ui) {
    const sp_ruler *ruler = &ui->ruler;
    if (ui->unprepared > 0)
        sp_string_append(title, " | simulating");
    if (ui->video.saving)
        sp_string_append_format(title, " | saving a video, %.0f%%", floor(100 * ui->video.done));
    else if (ruler->measuring)
        sp_string_append_format(
            title, " | measuring %s",
            sp_length_text(SP_UNITS_OF(&ui->shown.progress), sp_ruler_length(ruler)).text);
}

const char *sp_ui_title(sp_ui *ui) {
    const sp_transport *transport = &ui->transport;
    const sp_progress *progress = &ui->shown.progress;
    const int decimals = sp_transport_is_moving(transport, progress) ? 0 : 3;
    sp_string *title = &ui->raw_title;
    sp_string_clear(title);
    sp_string_append(title, ui->shown.name);
    if (ui->runs.count > 1)
        sp_string_append_format(title, ", run %u of %u", ui->runs.current + 1, ui->runs.count);
    sp_string_append_format(title, " | %s %s",
                            sp_clock_time(progress, transport->time, decimals).text,
                            sp_play_state_name(sp_transport_state(transport, progress)));
    if (transport->speed != 1)
        sp_string_append_format(title, " %s", sp_speed_text(transport->speed).text);
    append_task(title, ui);
    if (ui->cut_fill.on)
        sp_string_append(title, " | cut and fill");
    if (ui->selection.name)
        sp_string_append_format(title, " | %.200s%s", ui->selection.name,
                                sp_ui_selection_exists(ui) ? "" : " (absent)");
    if (*ui->sync_label.text)
        sp_string_append_format(title, " | %s", ui->sync_label.text);
    sp_string_append(title, " | siteplay");
    sp_string_append_valid(sp_string_clear(&ui->title), title->items);
    return ui->title.items;
}

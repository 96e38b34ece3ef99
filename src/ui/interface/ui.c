#include "siteplay/deposit.h"
#include "ui/interface/panels.h"

#include <glib.h>
#include <string.h>

static const double notice_seconds = 4;
static const float side_width = 292;

sp_ui *sp_ui_create(sp_transport transport, sp_framing framing, const sp_clipboard *clipboard) {
    sp_ui *ui = sp_new_zeroed(sp_ui, 1);
    ui->canvas = sp_canvas_create();
    ui->clipboard = *clipboard;
    ui->overlays = SP_OVERLAY_ALL & ~SP_OVERLAY_CLOCK;
    ui->controls.pointer = ui->pointer_pixels = (sp_point){-1, -1};
    ui->axis = (sp_axis){.span = {0, 1}, .width = 1};
    ui->tree.open = g_hash_table_new(NULL, NULL);
    sp_toolkit_set_clipboard(clipboard);
    sp_ui_change_trace(ui, false);
    ui->transport = transport;
    sp_rig_direct(&ui->rig, framing.view, framing.follow);
    return ui;
}

void sp_ui_destroy(sp_ui *ui) {
    sp_canvas_destroy(ui->canvas);
    g_hash_table_unref(ui->tree.open);
    sp_release(&ui->tree.rows);
    free(ui->notice);
    free(ui);
}

void sp_ui_change_trace(sp_ui *ui, bool reload) {
    ui->subject.frame = NULL;
    ui->selection.object = NULL;
    ui->overrides.fluid = ui->chosen_fluid = ui->tree.shown = SP_NO_ID;
    ui->labels.count = 0;
    if (reload)
        return;
    g_hash_table_remove_all(ui->tree.open);
    sp_ui_select(ui, SP_NO_ID, NULL, SP_APPROACH_NONE);
    sp_rig_direct(&ui->rig, NULL, NULL);
    ui->transport = sp_transport_create(1, true);
    ui->axis.zoomed = false;
}

void sp_ui_select(sp_ui *ui, sp_id id, const char *name, sp_approach approach) {
    const sp_object *object = ui->subject.frame ? sp_frame_object(ui->subject.frame, id) : NULL;
    ui->selection =
        (sp_selection){id, g_intern_string(object ? object->name : name), object, approach};
}

void sp_ui_visit(sp_ui *ui, double time) {
    sp_transport_seek(&ui->transport, &ui->subject.progress, time);
    ui->transport.playing = false;
}

void sp_ui_notify(sp_ui *ui, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *text = sp_format_list(format, arguments);
    va_end(arguments);
    free(ui->notice);
    ui->notice = g_utf8_make_valid(text, -1);
    ui->notice_until = ui->controls.now + notice_seconds;
}

static void run_dock(sp_ui *ui, sp_rect *room) {
    const bool states = ui->dock == SP_PANEL_STATES;
    const float wanted = states ? sp_gantt_height(ui) : sp_charts_height(ui);
    sp_rect dock = sp_cut_bottom(room, fminf(wanted, floorf(room->height * 0.45F)));
    sp_draw_fill(ui->canvas, dock, 0, SP_COLOR_PANEL);
    sp_draw_fill(ui->canvas, sp_cut_bottom(&dock, 1), 0, SP_COLOR_RULE);
    (states ? sp_gantt_run : sp_charts_run)(ui, dock);
    sp_widget_touch(ui, "dock", 0, dock);
}

static void run_side(sp_ui *ui, sp_rect *room) {
    static const struct {
        const char *title;
        void (*run)(sp_ui *ui, sp_rect rect);
    } panels[] = {
        {"Objects", sp_tree_run}, {"Fluids", sp_fluids_run}, {"Messages", sp_messages_run}};
    const int panel = (int)ui->side - SP_PANEL_OBJECTS;
    const sp_rect side = sp_cut_left(room, fminf(side_width, room->width / 2));
    sp_rect inside = side;
    sp_draw_fill(ui->canvas, side, 0, SP_COLOR_PANEL);
    sp_draw_fill(ui->canvas, sp_cut_top(&inside, 1), 0, SP_COLOR_RULE);
    sp_draw_fill(ui->canvas, sp_cut_bottom(&inside, 1), 0, SP_COLOR_RULE);
    if (sp_widget_heading(ui, "close side", &inside, panels[panel].title))
        ui->side = SP_PANEL_NONE;
    else
        panels[panel].run(ui, inside);
    sp_widget_touch(ui, "side", 0, side);
}

// Gives what is left for the picture.
static sp_rect run_panels(sp_ui *ui, sp_rect room) {
    const sp_rect toolbar = sp_cut_top(&room, SP_TOOLBAR_HEIGHT);
    const sp_rect bottom = sp_cut_bottom(&room, SP_TIMELINE_HEIGHT + SP_PLAYBAR_HEIGHT);
    sp_rect timeline = bottom;
    sp_draw_fill(ui->canvas, toolbar, 0, SP_COLOR_PANEL);
    sp_draw_fill(ui->canvas, bottom, 0, SP_COLOR_PANEL);
    sp_toolbar_run(ui, toolbar);
    sp_playbar_run(ui, sp_cut_bottom(&timeline, SP_PLAYBAR_HEIGHT));
    sp_timeline_run(ui, timeline);
    sp_widget_touch(ui, "toolbar", 0, toolbar);
    sp_widget_touch(ui, "bottom", 0, bottom);
    if (ui->dock)
        run_dock(ui, &room);
    if (ui->side)
        run_side(ui, &room);
    if (ui->selection.name)
        sp_cut_right(&room, sp_inspector_run(ui, room));
    return room;
}

// The overlays lie under the panels, and so go by the room that those left in the last pass.
static void draw_overlays(sp_ui *ui) {
    const sp_shot shot = sp_ui_shot(ui);
    sp_overlay overlay = {ui->subject.trace, ui->subject.frame, &shot, ui->overlays, ui->free_area};
    if (ui->hidden)
        overlay.parts |= SP_OVERLAY_CLOCK;
    else if (ui->dock == SP_PANEL_CHARTS)
        overlay.parts &= ~SP_OVERLAY_STATS;
    if (ui->free_area.width < SP_LEAST_WIDTH_FOR_CARDS)
        overlay.parts &= ~(SP_OVERLAY_STATS | SP_OVERLAY_LEGEND);
    sp_overlay_draw(ui->canvas, &overlay, &ui->labels);
}

static void take_controls(sp_ui *ui, const sp_controls *controls) {
    const sp_point pointer = {controls->pointer.x / ui->scale, controls->pointer.y / ui->scale};
    sp_drag *drag = &ui->drag;
    for (int button = 0; button < SP_BUTTON_COUNT; button++)
        if (controls->buttons[button] && !ui->controls.buttons[button])
            *drag = (sp_drag){.start = pointer, .button = button, .shift = controls->shift};
    drag->moved |= hypotf(pointer.x - drag->start.x, pointer.y - drag->start.y) > 4;
    ui->motion = (sp_point){pointer.x - ui->controls.pointer.x, pointer.y - ui->controls.pointer.y};
    ui->pointer_pixels = controls->pointer;
    ui->controls = *controls;
    ui->controls.pointer = pointer;
}

// False if it must be run again before it is shown.
static bool run_pass(sp_ui *ui, const sp_controls *controls, bool with_overlays) {
    const sp_rect before = ui->free_area;
    const sp_id scrolled_to = ui->tree.shown;
    take_controls(ui, controls);
    ui->editing = ui->transport.held = false;
    ui->tip.text[0] = '\0';
    sp_canvas_begin(ui->canvas, ui->size, ui->scale, controls);
    if (with_overlays)
        draw_overlays(ui);
    ui->free_area = ui->hidden ? ui->canvas->bounds : run_panels(ui, ui->canvas->bounds);
    sp_viewport_run(ui);
    if (ui->menu) {
        sp_toolkit_begin_layer(SP_LAYER_MENU);
        (ui->menu == SP_MENU_HELP ? sp_help_run : sp_menu_run)(ui);
        sp_toolkit_end_layer();
    } else {
        sp_toolkit_begin_layer(SP_LAYER_TIP);
        sp_status_draw(ui);
        sp_widget_draw_tip(ui);
        sp_toolkit_end_layer();
    }
    return sp_canvas_end(ui->canvas) && scrolled_to == ui->tree.shown &&
           before.x == ui->free_area.x && before.width == ui->free_area.width &&
           before.height == ui->free_area.height;
}

// The mouse and keyboard as they stand, with nothing happening.
static sp_controls at_rest(const sp_ui *ui, double now) {
    sp_controls controls = ui->controls;
    controls.now = now;
    controls.pointer = ui->pointer_pixels;
    controls.wheel = 0;
    controls.key = SP_KEY_NONE;
    controls.character = 0;
    return controls;
}

// Each event has passes of its own, so that none is lost however slowly pictures come.
void sp_ui_handle(sp_ui *ui, const sp_input_event *event) {
    const bool editing = ui->editing;
    sp_viewport_note_key(ui, event);
    run_pass(ui, &event->controls, false);
    if (event->shortcut && !editing)
        sp_command_run(ui, event->shortcut | (event->controls.shift ? SP_SHIFT : 0) |
                               (event->controls.control && event->controls.key ? SP_CONTROL : 0));
    const sp_controls rest = at_rest(ui, event->controls.now);
    run_pass(ui, &rest, false);
    if (ui->editing != editing)
        run_pass(ui, &rest, false);
}

void sp_ui_draw(sp_ui *ui, double now) {
    const sp_controls rest = at_rest(ui, now);
    int passes = 0;
    while (!run_pass(ui, &rest, true) && passes < 3)
        passes++;
    sp_canvas_render(ui->canvas);
}

void sp_ui_advance(sp_ui *ui, double elapsed) {
    sp_transport_advance(&ui->transport, ui->subject.trace, &ui->subject.progress,
                         ui->unprepared > 0 ? 0 : elapsed);
    sp_viewport_fly(ui, elapsed);
}

bool sp_ui_is_moving(const sp_ui *ui) {
    return ui->flying || ui->unprepared > 0 ||
           sp_transport_is_moving(&ui->transport, &ui->subject.progress);
}

static void find_selection(sp_selection *selection, const sp_frame *frame) {
    const sp_object *object = sp_frame_object(frame, selection->id);
    if (selection->name && (!object || strcmp(object->name, selection->name) != 0))
        object = sp_director_find(frame, selection->name);
    selection->object = object;
    selection->id = object ? object->id : selection->id;
    if (object && !selection->name)
        selection->name = g_intern_string(object->name);
}

static bool is_seen(const sp_ui *ui, const sp_object *object) {
    const sp_vec3 centre = sp_vec3_load(object->centre);
    double x = 0;
    double y = 0;
    return sp_view_project(&ui->rig.view, ui->size, centre, &x, &y) &&
           sp_contains(ui->free_area, (sp_point){(float)x / ui->scale, (float)y / ui->scale});
}

void sp_ui_show(sp_ui *ui, const sp_frame *frame, bool is_new) {
    sp_selection *selection = &ui->selection;
    ui->subject.frame = frame;
    if (is_new) {
        ui->tree.current = false;
        find_selection(selection, frame);
    }
    sp_rig_update(&ui->rig, ui->subject.trace, frame, ui->size);
    const sp_object *object = selection->object;
    if (selection->approach && object && object->visible &&
        (selection->approach == SP_APPROACH_FOCUS || !is_seen(ui, object)))
        sp_rig_focus(&ui->rig, object);
    selection->approach = SP_APPROACH_NONE;
}

sp_shot sp_ui_shot(const sp_ui *ui) {
    const sp_object *selected = ui->selection.object;
    return (sp_shot){.view = ui->rig.view,
                     .size = ui->size,
                     .selected = selected && !ui->rig.riding ? selected->id : SP_NO_ID};
}

static bool selection_exists(const sp_ui *ui) {
    const sp_frame *frame = ui->subject.frame;
    return ui->selection.object || (frame && sp_frame_container(frame, ui->selection.name));
}

char *sp_ui_title(const sp_ui *ui) {
    const sp_transport *transport = &ui->transport;
    const sp_progress *progress = &ui->subject.progress;
    const int decimals = sp_transport_is_moving(transport, progress) ? 0 : 3;
    GString *title = g_string_new(ui->subject.name);
    g_string_append_printf(title, " | %s %s",
                           sp_clock_time(progress, transport->time, decimals).text,
                           sp_play_state_name(sp_transport_state(transport, progress)));
    if (transport->speed != 1)
        g_string_append_printf(title, " %s", sp_speed_text(transport->speed).text);
    if (ui->unprepared > 0)
        g_string_append(title, " | simulating");
    if (ui->selection.name)
        g_string_append_printf(title, " | %.200s%s", ui->selection.name,
                               selection_exists(ui) ? "" : " (absent)");
    if (*ui->link.text)
        g_string_append_printf(title, " | %s", ui->link.text);
    g_string_append(title, " | siteplay");
    return g_string_free(title, FALSE);
}

// One pass over the interface: lays out the bars and panels, and gives them the input.
#include "ui/interface/panels.h"

static const float side_width = 292, clock_row = 44;
static const unsigned cards = SP_OVERLAY_STATS | SP_OVERLAY_LEGEND | SP_OVERLAY_PROGRESS;

// In less than these widths, the bars have no room for all their buttons.
static const float wide_for_mouse = 600, wide_for_fingers = 660;

static void run_dock(sp_ui *ui, sp_rect *room) {
    static const struct {
        float (*height)(const sp_ui *ui);
        void (*run)(sp_ui *ui, sp_rect rect);
    } panels[] = {{sp_gantt_height, sp_gantt_run},
                  {sp_charts_height, sp_charts_run},
                  {sp_report_height, sp_report_run}};
    const int panel = (int)ui->dock - SP_PANEL_STATES;
    const float wanted = panels[panel].height(ui);
    sp_rect dock =
        sp_cut_bottom(room, fminf(wanted, floorf(room->height * (ui->narrow ? 0.55F : 0.45F))));
    sp_draw_fill(ui->canvas, dock, 0, SP_COLOR_PANEL);
    sp_draw_fill(ui->canvas, sp_cut_bottom(&dock, 1), 0, SP_COLOR_RULE);
    panels[panel].run(ui, dock);
    sp_widget_mouse(ui, "dock", 0, dock);
}

static void run_side(sp_ui *ui, sp_rect *room) {
    static const struct {
        const char *title;
        void (*run)(sp_ui *ui, sp_rect rect);
    } panels[] = {
        {"Objects", sp_tree_run}, {"Fluids", sp_fluids_run}, {"Messages", sp_messages_run}};
    const int panel = (int)ui->side - SP_PANEL_OBJECTS;
    const sp_rect side = ui->narrow ? sp_cut_bottom(room, floorf(room->height * 0.65F))
                                    : sp_cut_left(room, fminf(side_width, room->width / 2));
    sp_rect inside = side;
    sp_draw_fill(ui->canvas, side, 0, SP_COLOR_PANEL);
    sp_draw_fill(ui->canvas, sp_cut_top(&inside, 1), 0, SP_COLOR_RULE);
    sp_draw_fill(ui->canvas, sp_cut_bottom(&inside, 1), 0, SP_COLOR_RULE);
    if (sp_widget_heading(ui, "Close the panel", &inside, panels[panel].title))
        ui->side = SP_PANEL_NONE;
    else
        panels[panel].run(ui, inside);
    sp_widget_mouse(ui, "side", 0, side);
}

static void run_bars(sp_ui *ui, sp_rect *room) {
    const float playbar = sp_widget_size(ui, SP_PLAYBAR_HEIGHT);
    const sp_rect toolbar = sp_cut_top(room, sp_widget_size(ui, SP_TOOLBAR_HEIGHT));
    const sp_rect bottom =
        sp_cut_bottom(room, SP_TIMELINE_HEIGHT + playbar + (ui->narrow ? clock_row : 0));
    sp_rect timeline = bottom;
    sp_draw_fill(ui->canvas, toolbar, 0, SP_COLOR_PANEL);
    sp_draw_fill(ui->canvas, bottom, 0, SP_COLOR_PANEL);
    sp_toolbar_run(ui, toolbar);
    sp_playbar_run(ui, sp_cut_bottom(&timeline, playbar));
    if (ui->narrow)
        sp_playbar_run_clock_row(ui, sp_cut_top(&timeline, clock_row));
    sp_timeline_run(ui, timeline);
    sp_widget_mouse(ui, "toolbar", 0, toolbar);
    sp_widget_mouse(ui, "bottom", 0, bottom);
}

// One panel lies across the bottom, and the scene shrinks so that its middle stays in view.
static void run_narrow_panel(sp_ui *ui, sp_rect *room) {
    const float whole = room->height;
    if (ui->side)
        run_side(ui, room);
    else if (ui->dock)
        run_dock(ui, room);
    else if (ui->selection.name && !ui->ruler.measuring)
        sp_inspector_run(ui, room);
    if (room->height < whole)
        ui->covered = fmaxf(ui->canvas->bounds.height - sp_bottom(*room) - room->y, 0);
}

// Returns the area that is left for the scene.
static sp_rect run_panels(sp_ui *ui, sp_rect room) {
    run_bars(ui, &room);
    if (ui->narrow) {
        run_narrow_panel(ui, &room);
    } else {
        if (ui->dock)
            run_dock(ui, &room);
        if (ui->side)
            run_side(ui, &room);
        if (ui->selection.name)
            sp_inspector_run(ui, &room);
    }
    if (ui->ruler.measuring)
        sp_measure_run(ui);
    return room;
}

void sp_ui_reveal_inspector(sp_ui *ui) {
    if (ui->narrow && ui->selection.name)
        ui->side = ui->dock = SP_PANEL_NONE;
}

// A narrow area shows the card that the user chose. Until then it shows a short legend if the area
// is tall, as a phone's is, and so has room over the site.
unsigned sp_ui_shown_overlays(const sp_ui *ui) {
    const sp_rect area = sp_ui_scene_area(ui);
    if (area.width >= SP_LEAST_WIDTH_FOR_CARDS)
        return ui->overlays;
    const bool is_tall = area.height > 1.2F * area.width && ui->runs.count == 1;
    const unsigned usual = is_tall ? SP_OVERLAY_LEGEND : 0;
    return ui->chosen_card ? ui->overlays & (~cards | ui->chosen_card)
                           : (ui->overlays & (~cards | usual)) | SP_OVERLAY_SHORT_LEGEND;
}

void sp_ui_toggle_overlay(sp_ui *ui, unsigned part) {
    ui->overlays = sp_ui_shown_overlays(ui) & part ? ui->overlays & ~part : ui->overlays | part;
    if (part & cards && sp_ui_scene_area(ui).width < SP_LEAST_WIDTH_FOR_CARDS)
        ui->chosen_card = part;
}

// The overlays lie under the panels, and so use the area that the panels left in the last pass.
static void draw_overlays(sp_ui *ui, uint32_t number) {
    const sp_shown_trace *run = &ui->runs.items[number];
    const bool is_current = number == ui->runs.current;
    sp_render_params params = sp_ui_render_params(ui);
    params.selected = is_current ? params.selected : SP_NO_ID;
    sp_overlay overlay = {run->trace, run->frame, &params, sp_ui_shown_overlays(ui),
                          sp_ui_scene_area(ui)};
    if (ui->hidden && ui->runs.count == 1)
        overlay.parts |= SP_OVERLAY_CLOCK;
    else if (!ui->hidden && ui->dock == SP_PANEL_CHARTS)
        overlay.parts &= ~SP_OVERLAY_STATS;
    sp_canvas_enter_pane(ui->canvas, ui->panes.scenes[number]);
    sp_overlay_draw(ui->canvas, &overlay, &ui->labels[number]);
    sp_measure_draw_line(ui);
    if (is_current)
        sp_gap_draw(ui);
    sp_canvas_leave_pane(ui->canvas);
}

static void take_controls(sp_ui *ui, const sp_controls *controls) {
    const sp_point pointer = {controls->pointer.x / ui->scale, controls->pointer.y / ui->scale};
    sp_drag *drag = &ui->drag;
    ui->motion = (sp_point){pointer.x - ui->controls.pointer.x, pointer.y - ui->controls.pointer.y};
    for (int button = 0; button < SP_BUTTON_COUNT; button++) {
        if (controls->buttons[button] && !ui->controls.buttons[button]) {
            *drag = (sp_drag){.start = pointer, .button = button, .shift = controls->shift};
            ui->motion = (sp_point){0}; // a finger arrives from nowhere
        }
    }
    const float tremor = controls->touch ? 10 : 4;
    drag->moved |= hypotf(pointer.x - drag->start.x, pointer.y - drag->start.y) > tremor;
    ui->pointer_pixels = controls->pointer;
    ui->controls = *controls;
    ui->controls.pointer = pointer;
}

// False if the pass must be run again before its result is shown.
static bool run_pass(sp_ui *ui, const sp_controls *controls, bool with_overlays) {
    const sp_rect before = ui->free_area;
    const sp_id scrolled_to = ui->tree.shown;
    take_controls(ui, controls);
    ui->editing = ui->transport.held = false;
    ui->tip.text[0] = '\0';
    ui->covered = 0;
    sp_canvas_begin(ui->canvas, ui->screen, ui->scale, controls);
    ui->narrow = ui->canvas->bounds.width < (ui->coarse ? wide_for_fingers : wide_for_mouse);
    if (ui->video.saving) {
        sp_status_run_video(ui);
        return sp_canvas_end(ui->canvas);
    }
    for (uint32_t run = 0; with_overlays && run < ui->runs.count; run++)
        draw_overlays(ui, run);
    if (with_overlays)
        sp_measure_draw_coordinates(ui);
    ui->free_area = ui->hidden ? ui->canvas->bounds : run_panels(ui, ui->canvas->bounds);
    if (ui->runs.count > 1)
        sp_titles_run(ui);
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

// The present mouse and keyboard state, with no new event.
static sp_controls at_rest(const sp_ui *ui, double now) {
    sp_controls controls = ui->controls;
    controls.now = now;
    controls.pointer = ui->pointer_pixels;
    controls.wheel = 0;
    controls.key = SP_KEY_NONE;
    controls.character = 0;
    return controls;
}

// Each event has passes of its own, so that no event is lost however low the frame rate.
void sp_ui_handle(sp_ui *ui, const sp_input_event *event) {
    const bool editing = ui->editing;
    sp_viewport_note_key(ui, event);
    run_pass(ui, &event->controls, false);
    if (event->shortcut && !editing)
        sp_shortcut_run(ui, event->shortcut | (event->controls.shift ? SP_SHIFT : 0) |
                                (event->controls.control && event->controls.key ? SP_CONTROL : 0));
    // A key may have changed the view, and a click may come before the next picture does.
    if (event->shortcut && ui->shown.frame && !ui->video.saving)
        sp_navigator_update_for_runs(&ui->camera, &ui->runs, ui->size);
    const sp_controls rest = at_rest(ui, event->controls.now);
    run_pass(ui, &rest, false);
    if (ui->editing != editing)
        run_pass(ui, &rest, false);
}

void sp_ui_draw(sp_ui *ui, double now) {
    const sp_controls rest = at_rest(ui, now);
    ui->pointed = ui->video.saving ? (sp_surface_point){0} : sp_viewport_surface(ui);
    int passes = 0;
    while (!run_pass(ui, &rest, true) && passes < 3)
        passes++;
    sp_canvas_render(ui->canvas);
}

// The transport knows only one trace, and must not skip what another run does meanwhile.
static void advance_playhead(sp_ui *ui, double elapsed) {
    sp_transport *transport = &ui->transport;
    const sp_progress *progress = &ui->shown.progress;
    const bool skips_for_all = transport->skipping_idle && ui->runs.count > 1;
    transport->skipping_idle &= !skips_for_all;
    sp_transport_advance(transport, ui->shown.trace, progress, elapsed);
    transport->skipping_idle |= skips_for_all;
    if (skips_for_all && sp_transport_is_moving(transport, progress)) {
        const double busy =
            sp_runs_skip_idle(&ui->runs, transport->time, transport->reverse ? -1 : 1);
        const double last = transport->reverse ? progress->start : progress->end;
        transport->time = isnan(busy) ? last : CLAMP(busy, progress->start, progress->end);
    }
}

void sp_ui_advance(sp_ui *ui, double elapsed) {
    advance_playhead(ui, ui->unprepared > 0 ? 0 : elapsed);
    sp_viewport_fly(ui, elapsed);
}

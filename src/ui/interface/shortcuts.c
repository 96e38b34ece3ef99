#include "ui/interface/panels.h"

#include <limits.h>

static const double one_frame = 1.0 / 30; // seconds

typedef struct key_binding {
    int shortcut, amount;
    void (*run)(sp_ui *ui, int amount);
    const char *keys, *tip; // NULL for a shortcut with no button
} key_binding;

static void toggle_play(sp_ui *ui, int amount SP_UNUSED) {
    sp_transport_toggle(&ui->transport, &ui->shown.progress);
}

static void reverse(sp_ui *ui, int amount SP_UNUSED) {
    sp_transport_reverse(&ui->transport);
}

static void skip(sp_ui *ui, int seconds) {
    sp_transport_skip(&ui->transport, ui->shown.trace, &ui->shown.progress, seconds);
}

static void step(sp_ui *ui, int direction) {
    sp_transport_pause(&ui->transport, &ui->shown.progress);
    sp_transport_skip(&ui->transport, ui->shown.trace, &ui->shown.progress, direction * one_frame);
}

static void to_end(sp_ui *ui, int direction) {
    if (direction > 0)
        sp_transport_to_end(&ui->transport, &ui->shown.progress);
    else
        sp_transport_seek(&ui->transport, &ui->shown.progress, ui->shown.progress.start);
}

// `time` is NAN if there is no `what` in that direction.
static void jump_to(sp_ui *ui, double time, int direction, const char *what) {
    if (isnan(time))
        sp_ui_notify(ui, "There is no %s %s", direction > 0 ? "later" : "earlier", what);
    else
        sp_ui_pause_at(ui, time);
}

static void to_event(sp_ui *ui, int direction) {
    jump_to(ui, sp_trace_next_event(ui->shown.trace, ui->transport.time, direction), direction,
            "event");
}

static void to_mark(sp_ui *ui, int direction) {
    jump_to(ui, sp_trace_lists_next(ui->shown.lists, ui->transport.time, direction), direction,
            "mark or problem");
    sp_each(problem, &ui->shown.lists->problems) {
        if (problem->has_points && problem->time == ui->transport.time)
            sp_ui_show_clash(ui, problem);
    }
}

static void shift_speed(sp_ui *ui, int direction) {
    if (direction == 0)
        ui->transport.speed = 1;
    else
        sp_transport_shift_speed(&ui->transport, direction);
}

static void toggle_loop(sp_ui *ui, int amount SP_UNUSED) {
    ui->transport.looping = !ui->transport.looping;
    ui->transport.loop = (sp_time_span){0};
}

static void set_loop_end(sp_ui *ui, int side) {
    sp_transport *transport = &ui->transport;
    const double now = transport->time;
    const sp_time_span old = transport->loop;
    const bool set = old.from < old.to;
    if (side < 0)
        transport->loop = (sp_time_span){now, set && old.to > now ? old.to : INFINITY};
    else
        transport->loop = (sp_time_span){set && old.from < now ? old.from : -INFINITY, now};
    transport->looping = true;
}

static void toggle_idle(sp_ui *ui, int amount SP_UNUSED) {
    ui->transport.skipping_idle = !ui->transport.skipping_idle;
}

static void zoom_axis(sp_ui *ui, int direction) {
    if (direction == 0)
        ui->axis.zoomed = false;
    else
        sp_axis_zoom(&ui->axis, &ui->shown.progress, sp_axis_x(&ui->axis, ui->transport.time),
                     pow(2, -direction));
}

static void ask_time(sp_ui *ui, int amount SP_UNUSED) {
    ui->hidden = false;
    ui->jumping = true;
    ui->jump = (sp_field){.wants_focus = true};
}

static void search(sp_ui *ui, int amount SP_UNUSED) {
    ui->hidden = false;
    ui->side = SP_PANEL_OBJECTS;
    ui->tree.search.wants_focus = true;
}

static void toggle_panel(sp_ui *ui, int panel) {
    sp_panel *place = panel >= SP_PANEL_STATES ? &ui->dock : &ui->side;
    *place = *place == (sp_panel)panel && !ui->hidden ? SP_PANEL_NONE : (sp_panel)panel;
    if (ui->narrow)
        *(place == &ui->dock ? &ui->side : &ui->dock) = SP_PANEL_NONE;
    ui->hidden = false;
}

static void next_run(sp_ui *ui, int amount SP_UNUSED) {
    sp_ui_choose_run(ui, (ui->runs.current + 1) % ui->runs.count);
}

static void toggle_help(sp_ui *ui, int amount SP_UNUSED) {
    ui->menu = ui->menu == SP_MENU_HELP ? SP_MENU_NONE : SP_MENU_HELP;
}

static void toggle_interface(sp_ui *ui, int amount SP_UNUSED) {
    ui->hidden = !ui->hidden;
    if (ui->hidden)
        sp_ui_notify(ui, "Tab brings the controls back");
}

static void toggle_costs(sp_ui *ui, int amount SP_UNUSED) {
    ui->showing_costs = !ui->showing_costs;
}

static void toggle_overlay(sp_ui *ui, int overlay) {
    sp_ui_toggle_overlay(ui, (unsigned)overlay);
}

static void toggle_cut_fill(sp_ui *ui, int amount SP_UNUSED) {
    ui->cut_fill.on = !ui->cut_fill.on;
}

static void toggle_measuring(sp_ui *ui, int amount SP_UNUSED) {
    ui->ruler.measuring = !ui->ruler.measuring;
    ui->ruler.points.count = 0;
    ui->hidden = false;
}

static void remove_points(sp_ui *ui, int most) {
    ui->ruler.points.count -= MIN(ui->ruler.points.count, (uint32_t)most);
}

static void copy_points(sp_ui *ui, int amount SP_UNUSED) {
    sp_measure_copy(ui);
}

static void copy_camera(sp_ui *ui, int amount SP_UNUSED) {
    sp_measure_copy_camera(ui);
}

static void back_out(sp_ui *ui, int amount SP_UNUSED) {
    if (ui->menu)
        ui->menu = SP_MENU_NONE;
    else if (ui->ruler.measuring)
        toggle_measuring(ui, 0);
    else if (ui->selection.id != SP_NO_ID)
        sp_ui_select(ui, SP_NO_ID, NULL, SP_APPROACH_NONE);
    else if (ui->hidden)
        ui->hidden = false;
    else
        ui->side = ui->dock = SP_PANEL_NONE;
}

static void go_home(sp_ui *ui, int amount SP_UNUSED) {
    sp_navigator_automate(&ui->camera, "home", NULL);
}

static void toggle_plan(sp_ui *ui, int amount SP_UNUSED) {
    sp_navigator_toggle_plan(&ui->camera);
}

static void follow(sp_ui *ui, int riding) {
    const char *name = ui->selection.name ? ui->selection.name : ui->camera.framing.follow;
    if (!name) {
        sp_ui_notify(ui, "%s an object first", ui->coarse ? "Tap" : "Click");
    } else if (sp_lasting_text(name) == ui->camera.framing.follow && ui->camera.riding == riding) {
        sp_navigator_release(&ui->camera);
    } else {
        sp_navigator_automate(&ui->camera, NULL, name);
        ui->camera.riding = riding;
    }
}

static void to_viewpoint(sp_ui *ui, int number) {
    const sp_trace_lists *lists = ui->shown.lists;
    if ((uint32_t)number > lists->viewpoints.count)
        sp_ui_notify(ui, "The trace has no viewpoint %d", number);
    else
        sp_navigator_automate(&ui->camera,
                              number > 0 ? lists->viewpoints.items[number - 1].name : NULL, NULL);
}

static void request(sp_ui *ui, int what) {
    ui->requests |= (unsigned)what;
}

static const key_binding bindings[] = {
    {' ', 0, toggle_play, "Space", "Play or pause"},
    {'r', 0, reverse, "R", "Play backward"},
    {SP_KEY_LEFT, -5, skip, NULL, NULL},
    {SP_KEY_RIGHT, 5, skip, NULL, NULL},
    {SP_KEY_LEFT | SP_SHIFT, -1, skip, NULL, NULL},
    {SP_KEY_RIGHT | SP_SHIFT, 1, skip, NULL, NULL},
    {SP_KEY_DOWN, -60, skip, NULL, NULL},
    {SP_KEY_UP, 60, skip, NULL, NULL},
    {',', -1, step, NULL, NULL},
    {'.', 1, step, NULL, NULL},
    {SP_KEY_HOME, -1, to_end, "Home", "Go to the start"},
    {SP_KEY_END, 1, to_end, "End", "Go to the end, or the live edge"},
    {SP_KEY_LEFT | SP_CONTROL, -1, to_event, "Ctrl+Left", "Previous event"},
    {SP_KEY_RIGHT | SP_CONTROL, 1, to_event, "Ctrl+Right", "Next event"},
    {SP_KEY_PAGE_UP, -1, to_mark, NULL, NULL},
    {SP_KEY_PAGE_DOWN, 1, to_mark, NULL, NULL},
    {'[', -1, shift_speed, "[", "Slower"},
    {']', 1, shift_speed, "]", "Faster"},
    {SP_KEY_BACKSPACE, 0, shift_speed, "Backspace", "Normal speed"},
    {'l', 0, toggle_loop, "L", "Loop. Shift-drag on the timeline to pick a range"},
    {'i', -1, set_loop_end, NULL, NULL},
    {'o', 1, set_loop_end, NULL, NULL},
    {'k', 0, toggle_idle, "K", "Skip the time when nothing moves"},
    {'+', 1, zoom_axis, NULL, NULL},
    {'=', 1, zoom_axis, NULL, NULL},
    {'-', -1, zoom_axis, NULL, NULL},
    {'z', 0, zoom_axis, "Z", "Show the whole timeline"},
    {'j', 0, ask_time, "J", "Jump to a time"},
    {'t', SP_PANEL_OBJECTS, toggle_panel, "T", "Every object, as a tree to search"},
    {'/', 0, search, NULL, NULL},
    {'f' | SP_CONTROL, 0, search, NULL, NULL},
    {'g', SP_PANEL_STATES, toggle_panel, "G", "A Gantt chart of states"},
    {'c', SP_PANEL_CHARTS, toggle_panel, "C", "A chart of each STAT"},
    {'n', SP_PANEL_REPORT, toggle_panel, "N", "The figures of a study, and how the runs differ"},
    {'n' | SP_SHIFT, 0, next_run, NULL, NULL},
    {'u', SP_PANEL_FLUIDS, toggle_panel, "U", "Try other settings for a fluid"},
    {'m', SP_PANEL_MESSAGES, toggle_panel, "M", "Errors, warnings and marks"},
    {'b', SP_OVERLAY_LABELS, toggle_overlay, NULL, NULL},
    {'y', 0, toggle_cut_fill, NULL, NULL},
    {'h', 0, go_home, "H", "See the whole site"},
    {'p', 0, toggle_plan, "P", "Plan view"},
    {'f', false, follow, "F", "Keep the camera on it"},
    {'v', true, follow, "V", "See what it sees"},
    {'x', 0, toggle_measuring, "X", "Measure between clicks, and copy a point or a PATH"},
    {'z' | SP_CONTROL, 1, remove_points, "Ctrl+Z", "Take back the last click"},
    {SP_KEY_DELETE, INT_MAX, remove_points, "Delete", "Start a new line"},
    {'c' | SP_CONTROL, 0, copy_points, "Ctrl+C", "Copy as text to paste into the trace"},
    {'c' | SP_CONTROL | SP_SHIFT, 0, copy_camera, NULL, NULL},
    {'?', 0, toggle_help, "?", "Keys and mouse"},
    {SP_KEY_F1, 0, toggle_help, NULL, NULL},
    {SP_KEY_TAB, 0, toggle_interface, NULL, NULL},
    {SP_KEY_ESCAPE, 0, back_out, NULL, NULL},
    {SP_KEY_F3, 0, toggle_costs, NULL, NULL},
    {SP_KEY_F5, SP_REQUEST_RELOAD, request, NULL, NULL},
    {SP_KEY_F11, SP_REQUEST_FULLSCREEN, request, "F11", "Full screen"},
    {SP_KEY_F12, SP_REQUEST_SNAPSHOT, request, "F12", "Save a picture"},
    {SP_KEY_F12 | SP_SHIFT, SP_REQUEST_VIDEO, request, "Shift+F12",
     "Save the loop, or else the whole trace, as a video"},
    {'q' | SP_CONTROL, SP_REQUEST_QUIT, request, NULL, NULL},
};

static const key_binding *find(int shortcut) {
    for (size_t i = 0; i < SP_COUNT_OF(bindings); i++)
        if (bindings[i].shortcut == shortcut)
            return &bindings[i];
    return shortcut & SP_SHIFT ? find(shortcut & ~SP_SHIFT) : NULL;
}

static int digit_of(int shortcut) {
    const int digit = (shortcut & ~SP_SHIFT) - '0';
    return digit <= 9 ? digit : -1;
}

bool sp_shortcut_is_offered(const sp_ui *ui, int shortcut) {
    const key_binding *found = find(shortcut);
    return found ? found->run != request || !(ui->refused & (unsigned)found->amount)
                 : digit_of(shortcut) >= 0;
}

void sp_shortcut_run(sp_ui *ui, int shortcut) {
    const key_binding *found = find(shortcut);
    if (ui->video.saving && shortcut != ('q' | SP_CONTROL))
        request(ui, shortcut == SP_KEY_ESCAPE ? SP_REQUEST_CANCEL_VIDEO : 0);
    else if (found)
        found->run(ui, found->amount);
    else if (digit_of(shortcut) >= 0)
        to_viewpoint(ui, digit_of(shortcut));
}

void sp_shortcut_button(sp_ui *ui, sp_rect rect, int shortcut, const sp_button *button) {
    const key_binding *found = find(shortcut);
    const sp_mouse mouse = sp_widget_button(ui, found->tip, rect, button);
    if (sp_widget_is_pointed_at(ui, mouse))
        sp_widget_tip(ui, rect, found->keys, "%s", found->tip);
    if (mouse.clicked)
        found->run(ui, found->amount);
}

void sp_shortcut_at_left(sp_ui *ui, sp_rect *bar, int shortcut, const sp_button *button) {
    if (sp_shortcut_is_offered(ui, shortcut))
        sp_shortcut_button(ui, sp_cut_left(bar, sp_widget_button_width(ui, button)), shortcut,
                           button);
}

void sp_shortcut_at_right(sp_ui *ui, sp_rect *bar, int shortcut, const sp_button *button) {
    if (sp_shortcut_is_offered(ui, shortcut))
        sp_shortcut_button(ui, sp_cut_right(bar, sp_widget_button_width(ui, button)), shortcut,
                           button);
}

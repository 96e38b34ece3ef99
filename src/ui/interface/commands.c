#include "ui/interface/commands.h"

static const double one_frame = 1.0 / 30; // seconds

typedef struct command {
    int shortcut;
    const char *keys, *tip; // NULL where it has no button
    void (*run)(sp_ui *ui, int amount);
    int amount;
} command;

static void toggle_play(sp_ui *ui, int amount G_GNUC_UNUSED) {
    sp_transport_toggle(&ui->transport, &ui->subject.progress);
}

static void turn(sp_ui *ui, int amount G_GNUC_UNUSED) {
    sp_transport_turn(&ui->transport);
}

static void skip(sp_ui *ui, int seconds) {
    sp_transport_skip(&ui->transport, ui->subject.trace, &ui->subject.progress, seconds);
}

static void step(sp_ui *ui, int direction) {
    sp_transport_pause(&ui->transport, &ui->subject.progress);
    sp_transport_skip(&ui->transport, ui->subject.trace, &ui->subject.progress,
                      direction * one_frame);
}

static void to_end(sp_ui *ui, int direction) {
    if (direction > 0)
        sp_transport_to_end(&ui->transport, &ui->subject.progress);
    else
        sp_transport_seek(&ui->transport, &ui->subject.progress, ui->subject.progress.start);
}

static void to_event(sp_ui *ui, int direction) {
    const double time = sp_trace_next_event(ui->subject.trace, ui->transport.time, direction);
    if (isnan(time))
        sp_ui_notify(ui, "There is no %s event", direction > 0 ? "later" : "earlier");
    else
        sp_ui_visit(ui, time);
}

static void to_mark(sp_ui *ui, int direction) {
    const double time = sp_journal_next(ui->subject.journal, ui->transport.time, direction);
    if (isnan(time))
        sp_ui_notify(ui, "There is no %s mark or problem", direction > 0 ? "later" : "earlier");
    else
        sp_ui_visit(ui, time);
}

static void shift_speed(sp_ui *ui, int direction) {
    if (direction == 0)
        ui->transport.speed = 1;
    else
        sp_transport_shift_speed(&ui->transport, direction);
}

static void toggle_loop(sp_ui *ui, int amount G_GNUC_UNUSED) {
    ui->transport.looping = !ui->transport.looping;
    ui->transport.loop = (sp_span){0};
}

static void set_loop_end(sp_ui *ui, int side) {
    sp_transport *transport = &ui->transport;
    const double now = transport->time;
    const sp_span old = transport->loop;
    const bool set = old.from < old.to;
    if (side < 0)
        transport->loop = (sp_span){now, set && old.to > now ? old.to : INFINITY};
    else
        transport->loop = (sp_span){set && old.from < now ? old.from : -INFINITY, now};
    transport->looping = true;
}

static void toggle_idle(sp_ui *ui, int amount G_GNUC_UNUSED) {
    ui->transport.skipping_idle = !ui->transport.skipping_idle;
}

static void zoom_axis(sp_ui *ui, int direction) {
    if (direction == 0)
        ui->axis.zoomed = false;
    else
        sp_axis_zoom(&ui->axis, &ui->subject.progress, sp_axis_x(&ui->axis, ui->transport.time),
                     pow(2, -direction));
}

static void ask_time(sp_ui *ui, int amount G_GNUC_UNUSED) {
    ui->hidden = false;
    ui->jumping = true;
    ui->jump = (sp_field){.wants_focus = true};
}

static void search(sp_ui *ui, int amount G_GNUC_UNUSED) {
    ui->hidden = false;
    ui->side = SP_PANEL_OBJECTS;
    ui->tree.search.wants_focus = true;
}

static void toggle_panel(sp_ui *ui, int panel) {
    sp_panel *place = panel >= SP_PANEL_STATES ? &ui->dock : &ui->side;
    *place = *place == (sp_panel)panel && !ui->hidden ? SP_PANEL_NONE : (sp_panel)panel;
    ui->hidden = false;
}

static void toggle_help(sp_ui *ui, int amount G_GNUC_UNUSED) {
    ui->menu = ui->menu == SP_MENU_HELP ? SP_MENU_NONE : SP_MENU_HELP;
}

static void toggle_interface(sp_ui *ui, int amount G_GNUC_UNUSED) {
    ui->hidden = !ui->hidden;
    if (ui->hidden)
        sp_ui_notify(ui, "Tab brings the controls back");
}

static void toggle_costs(sp_ui *ui, int amount G_GNUC_UNUSED) {
    ui->showing_costs = !ui->showing_costs;
}

static void toggle_overlay(sp_ui *ui, int overlay) {
    ui->overlays ^= (unsigned)overlay;
}

static void back_out(sp_ui *ui, int amount G_GNUC_UNUSED) {
    if (ui->menu)
        ui->menu = SP_MENU_NONE;
    else if (ui->selection.id != SP_NO_ID)
        sp_ui_select(ui, SP_NO_ID, NULL, SP_APPROACH_NONE);
    else if (ui->hidden)
        ui->hidden = false;
    else
        ui->side = ui->dock = SP_PANEL_NONE;
}

static void go_home(sp_ui *ui, int amount G_GNUC_UNUSED) {
    sp_rig_direct(&ui->rig, "home", NULL);
}

static void toggle_plan(sp_ui *ui, int amount G_GNUC_UNUSED) {
    sp_rig_toggle_plan(&ui->rig);
}

static void follow(sp_ui *ui, int riding) {
    const char *name = ui->selection.name ? ui->selection.name : ui->rig.framing.follow;
    if (!name) {
        sp_ui_notify(ui, "Click an object first");
    } else if (g_intern_string(name) == ui->rig.framing.follow && ui->rig.riding == riding) {
        sp_rig_release(&ui->rig);
    } else {
        sp_rig_direct(&ui->rig, NULL, name);
        ui->rig.riding = riding;
    }
}

static void to_viewpoint(sp_ui *ui, int number) {
    const sp_journal *journal = ui->subject.journal;
    if ((uint32_t)number > journal->viewpoints.count)
        sp_ui_notify(ui, "The trace has no viewpoint %d", number);
    else
        sp_rig_direct(&ui->rig, number > 0 ? journal->viewpoints.items[number - 1].name : NULL,
                      NULL);
}

static void request(sp_ui *ui, int what) {
    ui->requests |= (unsigned)what;
}

static const command commands[] = {
    {' ', "Space", "Play or pause", toggle_play, 0},
    {'r', "R", "Play backward", turn, 0},
    {SP_KEY_LEFT, NULL, NULL, skip, -5},
    {SP_KEY_RIGHT, NULL, NULL, skip, 5},
    {SP_KEY_LEFT | SP_SHIFT, NULL, NULL, skip, -1},
    {SP_KEY_RIGHT | SP_SHIFT, NULL, NULL, skip, 1},
    {SP_KEY_DOWN, NULL, NULL, skip, -60},
    {SP_KEY_UP, NULL, NULL, skip, 60},
    {',', NULL, NULL, step, -1},
    {'.', NULL, NULL, step, 1},
    {SP_KEY_HOME, "Home", "Go to the start", to_end, -1},
    {SP_KEY_END, "End", "Go to the end, or the live edge", to_end, 1},
    {SP_KEY_LEFT | SP_CONTROL, "Ctrl+Left", "Previous event", to_event, -1},
    {SP_KEY_RIGHT | SP_CONTROL, "Ctrl+Right", "Next event", to_event, 1},
    {SP_KEY_PAGE_UP, NULL, NULL, to_mark, -1},
    {SP_KEY_PAGE_DOWN, NULL, NULL, to_mark, 1},
    {'[', "[", "Slower", shift_speed, -1},
    {']', "]", "Faster", shift_speed, 1},
    {SP_KEY_BACKSPACE, "Backspace", "Normal speed", shift_speed, 0},
    {'l', "L", "Loop. Shift-drag on the timeline to pick a range", toggle_loop, 0},
    {'i', NULL, NULL, set_loop_end, -1},
    {'o', NULL, NULL, set_loop_end, 1},
    {'k', "K", "Skip the time when nothing moves", toggle_idle, 0},
    {'+', NULL, NULL, zoom_axis, 1},
    {'=', NULL, NULL, zoom_axis, 1},
    {'-', NULL, NULL, zoom_axis, -1},
    {'z', "Z", "Show the whole timeline", zoom_axis, 0},
    {'j', "J", "Jump to a time", ask_time, 0},
    {'t', "T", "Every object, as a tree to search", toggle_panel, SP_PANEL_OBJECTS},
    {'/', NULL, NULL, search, 0},
    {'f' | SP_CONTROL, NULL, NULL, search, 0},
    {'g', "G", "A Gantt chart of states", toggle_panel, SP_PANEL_STATES},
    {'c', "C", "A chart of each STAT", toggle_panel, SP_PANEL_CHARTS},
    {'u', "U", "Try other settings for a fluid", toggle_panel, SP_PANEL_FLUIDS},
    {'m', "M", "Errors, warnings and marks", toggle_panel, SP_PANEL_MESSAGES},
    {'b', NULL, NULL, toggle_overlay, SP_OVERLAY_LABELS},
    {'h', "H", "See the whole site", go_home, 0},
    {'p', "P", "Plan view", toggle_plan, 0},
    {'f', "F", "Keep the camera on it", follow, false},
    {'v', "V", "See what it sees", follow, true},
    {'?', "?", "Keys and mouse", toggle_help, 0},
    {SP_KEY_F1, NULL, NULL, toggle_help, 0},
    {SP_KEY_TAB, NULL, NULL, toggle_interface, 0},
    {SP_KEY_ESCAPE, NULL, NULL, back_out, 0},
    {SP_KEY_F3, NULL, NULL, toggle_costs, 0},
    {SP_KEY_F5, NULL, NULL, request, SP_REQUEST_RELOAD},
    {SP_KEY_F11, "F11", "Full screen", request, SP_REQUEST_FULLSCREEN},
    {SP_KEY_F12, "F12", "Save a picture", request, SP_REQUEST_SNAPSHOT},
    {'q' | SP_CONTROL, NULL, NULL, request, SP_REQUEST_QUIT},
};

static const command *find(int shortcut) {
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i].shortcut == shortcut)
            return &commands[i];
    return shortcut & SP_SHIFT ? find(shortcut & ~SP_SHIFT) : NULL;
}

void sp_command_run(sp_ui *ui, int shortcut) {
    const command *found = find(shortcut);
    const int digit = (shortcut & ~SP_SHIFT) - '0';
    if (found)
        found->run(ui, found->amount);
    else if (digit >= 0 && digit <= 9)
        to_viewpoint(ui, digit);
}

void sp_command_button(sp_ui *ui, sp_rect rect, int shortcut, const sp_button *button) {
    const command *found = find(shortcut);
    const sp_touch touch = sp_widget_button(ui, found->tip, rect, button);
    if (touch.hovered && !touch.held)
        sp_widget_tip(ui, rect, found->keys, "%s", found->tip);
    if (touch.clicked)
        found->run(ui, found->amount);
}

void sp_command_at_left(sp_ui *ui, sp_rect *bar, int shortcut, const sp_button *button) {
    sp_command_button(ui, sp_cut_left(bar, sp_widget_button_width(ui, button)), shortcut, button);
}

void sp_command_at_right(sp_ui *ui, sp_rect *bar, int shortcut, const sp_button *button) {
    sp_command_button(ui, sp_cut_right(bar, sp_widget_button_width(ui, button)), shortcut, button);
}

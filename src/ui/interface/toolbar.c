// The bar along the top: panels on the left, the camera on the right, and their menus.
#include "ui/interface/panels.h"

#include <inttypes.h>

static const float roomy = 980; // in a narrower window, buttons lose their labels
static const float menu_width = 290;

typedef struct menu_item {
    const char *label, *keys;
    bool checked;
    int shortcut; // that the item runs, or 0
} menu_item;

static bool has_words(const sp_ui *ui) {
    return ui->canvas->bounds.width >= roomy || sp_widget_stacks_labels(ui);
}

// A label for a button that has none on a desktop, where a tip explains the button.
static const char *on_phone(const sp_ui *ui, const char *label) {
    return sp_widget_stacks_labels(ui) ? label : NULL;
}

static sp_button messages_button(const sp_ui *ui, sp_text *label) {
    const sp_progress *progress = &ui->shown.progress;
    const uint64_t count = progress->errors ? progress->errors : progress->warnings;
    sp_button button = {SP_ICON_FLAG, has_words(ui) ? "Messages" : NULL,
                        ui->side == SP_PANEL_MESSAGES, 0};
    if (count == 0)
        return button;
    *label = ui->narrow ? sp_print(count > 99 ? "99+" : "%" PRIu64, count)
                        : sp_print("%" PRIu64 " %s%s", count,
                                   progress->errors ? "error" : "warning", count == 1 ? "" : "s");
    return (sp_button){SP_ICON_WARNING, label->text, button.on,
                       progress->errors ? SP_COLOR_ERROR : SP_COLOR_WARNING};
}

static void run_panel_buttons(sp_ui *ui, sp_rect *bar) {
    static const struct {
        int shortcut;
        sp_icon icon;
        const char *label;
        sp_panel panel;
    } buttons[] = {{'t', SP_ICON_TREE, "Objects", SP_PANEL_OBJECTS},
                   {'g', SP_ICON_GANTT, "States", SP_PANEL_STATES},
                   {'c', SP_ICON_CHART, "Charts", SP_PANEL_CHARTS},
                   {'u', SP_ICON_DROP, "Fluids", SP_PANEL_FLUIDS}};
    const bool words = has_words(ui);
    for (size_t i = 0; i < SP_COUNT_OF(buttons) - ui->narrow; i++) {
        const bool on = ui->side == buttons[i].panel || ui->dock == buttons[i].panel;
        sp_shortcut_at_left(ui, bar, buttons[i].shortcut,
                            &(sp_button){buttons[i].icon, words ? buttons[i].label : NULL, on, 0});
    }
    sp_text label;
    const sp_button messages = messages_button(ui, &label);
    sp_shortcut_at_left(ui, bar, 'm', &messages);
    if (ui->narrow)
        return;
    sp_shortcut_at_left(
        ui, bar, 'x',
        &(sp_button){SP_ICON_RULER, words ? "Measure" : NULL, ui->ruler.measuring, 0});
    sp_shortcut_at_left(
        ui, bar, 'n',
        &(sp_button){SP_ICON_TABLE, words ? "Report" : NULL, ui->dock == SP_PANEL_REPORT, 0});
}

static bool is_automatic(const sp_navigator *camera) {
    return !camera->manual && !camera->framing.view && !camera->framing.follow;
}

static bool is_view(const sp_navigator *camera, const char *name) {
    return sp_same_text(camera->framing.view, name);
}

static sp_text camera_label(const sp_navigator *camera) {
    if (camera->framing.follow)
        return sp_print("%s %.40s", camera->riding ? "Riding" : "Following",
                        camera->framing.follow);
    if (camera->view.plan)
        return (sp_text){"Plan"};
    if (is_view(camera, "home"))
        return (sp_text){"Whole site"};
    return sp_print("%.40s", camera->framing.view ? camera->framing.view
                             : camera->manual     ? "Free"
                                                  : "Auto");
}

static void run_menu_button(sp_ui *ui, sp_rect *bar, sp_menu menu, sp_button button,
                            const char *tip) {
    button.on = ui->menu == menu;
    const sp_rect rect = sp_cut_right(bar, sp_widget_button_width(ui, &button));
    const sp_mouse mouse = sp_widget_button(ui, tip, rect, &button);
    if (mouse.hovered)
        sp_widget_tip(ui, rect, NULL, "%s", tip);
    if (mouse.clicked) {
        ui->menu = menu;
        ui->menu_button = rect;
    }
}

static void run_view_buttons(sp_ui *ui, sp_rect *bar) {
    if (ui->narrow) {
        run_menu_button(ui, bar, SP_MENU_MORE,
                        (sp_button){.icon = SP_ICON_MORE, .label = on_phone(ui, "More")}, "More");
    } else {
        sp_shortcut_at_right(ui, bar, '?', &(sp_button){.icon = SP_ICON_HELP});
        sp_shortcut_at_right(ui, bar, SP_KEY_F11, &(sp_button){.icon = SP_ICON_FULLSCREEN});
        sp_shortcut_at_right(ui, bar, SP_KEY_F12 | SP_SHIFT, &(sp_button){.icon = SP_ICON_VIDEO});
        sp_shortcut_at_right(ui, bar, SP_KEY_F12, &(sp_button){.icon = SP_ICON_PICTURE});
    }
    run_menu_button(ui, bar, SP_MENU_OVERLAYS,
                    (sp_button){.icon = SP_ICON_LABEL, .label = on_phone(ui, "Labels")},
                    "What is written over the picture");
    if (ui->narrow)
        return;
    sp_draw_fill(ui->canvas, sp_inset(sp_cut_right(bar, 13), 6, 5), 0, SP_COLOR_RULE);
    sp_shortcut_at_right(ui, bar, 'p',
                         &(sp_button){.icon = SP_ICON_PLAN, .on = ui->camera.view.plan});
    sp_shortcut_at_right(ui, bar, 'h', &(sp_button){.icon = SP_ICON_HOME});
}

void sp_toolbar_run(sp_ui *ui, sp_rect rect) {
    sp_rect bar = sp_inset(rect, 6, ui->coarse ? 0 : 5);
    run_panel_buttons(ui, &bar);
    run_view_buttons(ui, &bar);
    const sp_text label = camera_label(&ui->camera);
    run_menu_button(ui, &bar, SP_MENU_CAMERA,
                    (sp_button){.icon = SP_ICON_CAMERA,
                                .label = bar.width > 150 ? label.text : on_phone(ui, "Camera")},
                    "Cameras and viewpoints");
    const float half = fminf(sp_middle(rect).x - bar.x, sp_right(bar) - sp_middle(rect).x);
    if (2 * half > sp_text_width(ui->canvas, SP_FACE_BODY, ui->shown.name) + 24)
        bar = sp_centred(sp_middle(rect), 2 * half, bar.height);
    if (bar.width > 80)
        sp_draw_text(ui->canvas, sp_inset(bar, 8, 0), SP_PEN(BODY, FAINT, CENTRE), ui->shown.name);
}

static sp_list begin_menu(sp_ui *ui, size_t count) {
    const sp_rect bounds = sp_inset(ui->canvas->bounds, 6, 6);
    const float menu_row = sp_widget_size(ui, 28);
    const float top = sp_bottom(ui->menu_button) + 8;
    const sp_rect card =
        sp_kept_inside((sp_rect){ui->menu_button.x, top, menu_width,
                                 fminf((float)count * menu_row + 10, sp_bottom(bounds) - top)},
                       bounds);
    sp_draw_fill(ui->canvas, card, SP_ROUNDING, SP_COLOR_MENU);
    sp_draw_outline(ui->canvas, card, SP_ROUNDING, SP_COLOR_RULE);
    return sp_widget_begin_list(ui, "menu", sp_inset(card, 1, 5), count, menu_row);
}

static bool run_item(sp_ui *ui, const sp_list *list, size_t index, menu_item shown) {
    sp_rect row = sp_list_row(list, index);
    const sp_mouse mouse = sp_widget_row(ui, "item", index, row, false);
    sp_toolkit_label(shown.label, shown.checked);
    shown.keys = ui->coarse ? "" : shown.keys;
    row = sp_inset(row, 10, 0);
    sp_draw_icon(ui->canvas, sp_middle(sp_cut_left(&row, 16)),
                 shown.checked ? SP_ICON_CHECK : SP_ICON_NONE, SP_COLOR_ACCENT);
    const float keys_width = sp_text_width(ui->canvas, SP_FACE_SMALL, shown.keys) + 2;
    sp_draw_text(ui->canvas, sp_cut_right(&row, keys_width), SP_PEN(SMALL, FAINT, RIGHT),
                 shown.keys);
    sp_draw_text(ui->canvas, sp_inset(row, 8, 0), SP_PEN(BODY, TEXT, LEFT), shown.label);
    return mouse.clicked;
}

static void run_camera_menu(sp_ui *ui) {
    const sp_navigator *camera = &ui->camera;
    const sp_trace_lists *lists = ui->shown.lists;
    const menu_item items[] = {
        {"Auto, as the trace directs", "0", is_automatic(camera), '0'},
        {"Whole site", "H", is_view(camera, "home"), 'h'},
        {"Plan", "P", camera->view.plan, 'p'},
        {"Follow the selection", "F", camera->framing.follow && !camera->riding, 'f'},
        {"Ride on the selection", "V", camera->riding, 'v'},
        {"Copy view as CAMERA", "Ctrl+Shift+C", false, 'c' | SP_CONTROL | SP_SHIFT}};
    const size_t fixed = SP_COUNT_OF(items);
    const sp_list list = begin_menu(ui, fixed + lists->viewpoints.count);
    for (size_t i = list.first; i < list.end; i++) {
        const char *name = i < fixed ? NULL : lists->viewpoints.items[i - fixed].name;
        const sp_text keys = name && i - fixed < 9 ? sp_print("%zu", i - fixed + 1) : (sp_text){""};
        if (!run_item(ui, &list, i,
                      i < fixed ? items[i]
                                : (menu_item){name, keys.text, is_view(camera, name), 0}))
            continue;
        ui->menu = SP_MENU_NONE;
        if (i < fixed)
            sp_shortcut_run(ui, items[i].shortcut);
        else
            sp_navigator_automate(&ui->camera, name, NULL);
    }
}

static void run_overlay_menu(sp_ui *ui) {
    static const struct {
        const char *label, *keys;
        unsigned bit;
    } items[] = {{"Labels and state badges", "B", SP_OVERLAY_LABELS},
                 {"Legend and utilisation", "", SP_OVERLAY_LEGEND},
                 {"Stats", "", SP_OVERLAY_STATS},
                 {"Captions", "", SP_OVERLAY_CAPTION},
                 {"Scales, and north in plan", "", SP_OVERLAY_SCALE},
                 {"Clock", "", SP_OVERLAY_CLOCK},
                 {"Progress of earthworks", "", SP_OVERLAY_PROGRESS}};
    const sp_list list = begin_menu(ui, SP_COUNT_OF(items) + 1);
    for (size_t i = 0; i < SP_COUNT_OF(items); i++)
        if (run_item(ui, &list, i,
                     (menu_item){items[i].label, items[i].keys,
                                 sp_ui_shown_overlays(ui) & items[i].bit, 0}))
            sp_ui_toggle_overlay(ui, items[i].bit);
    if (run_item(ui, &list, SP_COUNT_OF(items),
                 (menu_item){"Colour by cut and fill", "Y", ui->cut_fill.on, 0}))
        sp_shortcut_run(ui, 'y');
}

// What the narrow layout's bars have no room for.
static void run_more_menu(sp_ui *ui) {
    menu_item items[] = {{"Report", "N", ui->dock == SP_PANEL_REPORT, 'n'},
                         {"Loop", "L", ui->transport.looping, 'l'},
                         {"Skip idle time", "K", ui->transport.skipping_idle, 'k'},
                         {"Previous event", "Ctrl+Left", false, SP_KEY_LEFT | SP_CONTROL},
                         {"Next event", "Ctrl+Right", false, SP_KEY_RIGHT | SP_CONTROL},
                         {"Show the whole timeline", "Z", false, 'z'},
                         {"Measure", "X", ui->ruler.measuring, 'x'},
                         {"Fluids", "U", ui->side == SP_PANEL_FLUIDS, 'u'},
                         {"Save a picture", "F12", false, SP_KEY_F12},
                         {"Save a video", "Shift+F12", false, SP_KEY_F12 | SP_SHIFT},
                         {"Full screen", "F11", false, SP_KEY_F11},
                         {"Help", "?", false, '?'}};
    size_t count = 0;
    for (size_t i = 0; i < SP_COUNT_OF(items); i++)
        if (sp_shortcut_is_offered(ui, items[i].shortcut))
            items[count++] = items[i];
    const sp_list list = begin_menu(ui, count);
    for (size_t i = list.first; i < list.end; i++) {
        if (run_item(ui, &list, i, items[i])) {
            ui->menu = SP_MENU_NONE;
            sp_shortcut_run(ui, items[i].shortcut);
        }
    }
}

void sp_menu_run(sp_ui *ui) {
    (ui->menu == SP_MENU_CAMERA ? run_camera_menu
     : ui->menu == SP_MENU_MORE ? run_more_menu
                                : run_overlay_menu)(ui);
    sp_widget_end_list();
    if (sp_widget_mouse(ui, "outside", 0, ui->canvas->bounds).clicked)
        ui->menu = SP_MENU_NONE;
}

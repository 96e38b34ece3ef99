// The help page, which lists the keys, and on a touch screen the gestures.
#include "ui/interface/panels.h"

enum { ROWS = 23, COLUMNS = 3 };

static const float column_width = 350, row_height = 25, keys_width = 128;

// Two spaces separate keys. A row with no keys is a heading.
typedef struct help_row {
    const char *keys, *action;
} help_row;

typedef help_row help_column[ROWS];

static const help_column gestures = {{NULL, "The picture"},
                                     {"Drag", "Orbit"},
                                     {"Two fingers", "Pan"},
                                     {"Pinch", "Zoom"},
                                     {"Tap", "Select an object"},
                                     {"Tap twice", "Close in on it"},
                                     {NULL, ""},
                                     {NULL, "Timeline and charts"},
                                     {"Drag", "Move through time"},
                                     {"Pinch", "Zoom and pan"},
                                     {"Tap a pin", "Go to a mark or problem"},
                                     {"Tap the clock", "Type a time"},
                                     {NULL, ""},
                                     {NULL, "Buttons"},
                                     {"Hold", "See what it does"}};

static const help_column keyboard[COLUMNS] = {
    {{NULL, "Playing"},
     {"Space", "Play or pause"},
     {"R", "Reverse"},
     {"[  ]", "Slower, faster"},
     {"Backspace", "Normal speed"},
     {"L", "Loop"},
     {"I  O", "Loop from here, to here"},
     {"K", "Skip idle time"},
     {NULL, ""},
     {NULL, "Finding a moment"},
     {"Left  Right", "5 s of play; with Shift, 1 s"},
     {"Down  Up", "A minute of play"},
     {",  .", "One frame"},
     {"Ctrl+Left  Right", "Previous, next event"},
     {"PgUp  PgDn", "Previous, next mark or problem"},
     {"Home  End", "The start; the end or live edge"},
     {"J", "Jump to a typed time"},
     {NULL, ""},
     {NULL, "Timeline"},
     {"Wheel  +  -  Z", "Zoom; show all of it"},
     {"Right drag", "Pan"},
     {"Shift+drag", "Loop a range"}},
    {{NULL, "Camera"},
     {"Drag", "Orbit"},
     {"Right drag", "Pan"},
     {"Wheel", "Zoom toward the pointer"},
     {"Click", "Select an object"},
     {"Double-click", "Close in on it"},
     {"F  V", "Follow it, ride on it"},
     {"WASD  Q  E", "Fly; with Shift, faster"},
     {"H  P", "The whole site, plan view"},
     {"1 to 9", "The trace's viewpoints"},
     {"0", "As the trace directs"},
     {NULL, ""},
     {NULL, "Laying out"},
     {"X", "Measure: click points"},
     {"Ctrl+Z  Delete", "Take back a point, all points"},
     {"Ctrl+C", "Copy the point, or the PATH"},
     {"Ctrl+Shift+C", "Copy the view as CAMERA"}},
    {{NULL, "Panels"},
     {"T  /", "Objects, search"},
     {"G", "Gantt chart of states"},
     {"C", "Charts"},
     {"N", "Report"},
     {"Shift+N", "The next run, of several"},
     {"U", "Fluids"},
     {"M", "Errors, warnings and marks"},
     {"B", "Labels and badges"},
     {"Y", "Colour by cut and fill"},
     {"Esc", "Deselect, close"},
     {NULL, ""},
     {NULL, "Window"}, // this section is last, and a web page has none
     {"Tab", "Hide the controls"},
     {"F12", "Save a picture"},
     {"Shift+F12", "Save the loop as a video"},
     {"F11", "Full screen"},
     {"F5", "Read the file again"},
     {"F3", "Where a frame's time goes"},
     {"Drop a file", "Open it"},
     {"Ctrl+Q", "Quit"}},
};

static void draw_keys(sp_canvas *canvas, sp_rect line, const char *keys) {
    for (const char *at = keys; *at; at += strspn(at, " ")) {
        const char *gap = strstr(at, "  ");
        const sp_text name = sp_print("%.*s", (int)(gap ? (size_t)(gap - at) : strlen(at)), at);
        at += strlen(name.text);
        const sp_rect cap = sp_cut_left(
            &line, fmaxf(sp_text_width(canvas, SP_FACE_SMALL, name.text) + 12, line.height));
        sp_draw_fill(canvas, cap, 4, SP_COLOR_RULE);
        sp_draw_text(canvas, cap, SP_PEN(SMALL, TEXT, CENTRE), name.text);
        sp_cut_left(&line, 4);
    }
}

static size_t count_rows(const sp_ui *ui, const help_row *rows) {
    size_t count = 0;
    while (count < ROWS && rows[count].action &&
           !(ui->refused & SP_REQUEST_QUIT && strcmp(rows[count].action, "Window") == 0))
        count++;
    return count;
}

static void draw_column(sp_ui *ui, sp_rect rect, const help_row *rows) {
    for (size_t i = 0, count = count_rows(ui, rows); i < count; i++) {
        const char *keys = rows[i].keys;
        sp_rect line = sp_cut_top(&rect, row_height);
        if (keys)
            draw_keys(ui->canvas, sp_inset(sp_cut_left(&line, keys_width), 0, 2), keys);
        sp_draw_text(ui->canvas, line,
                     keys ? SP_PEN(BODY, SOFT, LEFT) : SP_PEN(STRONG, ACCENT, LEFT),
                     rows[i].action);
    }
}

// In a narrow window the columns go under each other, and scroll.
void sp_help_run(sp_ui *ui) {
    const sp_rect bounds = sp_inset(ui->canvas->bounds, SP_MARGIN, SP_MARGIN);
    const help_column *columns = ui->coarse ? &gestures : keyboard;
    const size_t count = ui->coarse ? 1 : COLUMNS;
    const size_t across = (size_t)CLAMP((bounds.width - 40) / column_width, 1, (float)count);
    const size_t down = (count + across - 1) / across;
    const float height = (float)(ui->coarse ? count_rows(ui, gestures) + 1 : ROWS) * row_height;
    const sp_rect card =
        sp_centred(sp_middle(bounds), fminf((float)across * column_width + 40, bounds.width),
                   fminf((float)down * height + 24, bounds.height));
    sp_draw_fill(ui->canvas, ui->canvas->bounds, 0, SP_COLOR_WELL);
    sp_draw_fill(ui->canvas, card, 8, SP_COLOR_MENU);
    sp_rect inside = sp_inset(card, 4, 4);
    sp_cut_top(&inside, 16);
    const sp_list list = sp_widget_begin_list(ui, "help", inside, down, height);
    for (size_t column = 0; column < count; column++) {
        sp_rect rect = sp_list_row(&list, column / across);
        sp_cut_left(&rect, 24 + (float)(column % across) * column_width);
        draw_column(ui, sp_cut_left(&rect, column_width), columns[column]);
    }
    const bool clicked = sp_widget_mouse(ui, "sheet", 0, list.rect).clicked;
    sp_widget_end_list();
    if (sp_widget_mouse(ui, "outside", 0, ui->canvas->bounds).clicked || clicked)
        ui->menu = SP_MENU_NONE;
}

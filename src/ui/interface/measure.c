// Laying out by hand: the coordinates under the pointer, the clicked line and its card, and
// copying.
#include "ui/interface/panels.h"

static const float card_width = 236, figure_height = 20;
static const float coordinates_height = 24;

static sp_units units_of(const sp_ui *ui) {
    return SP_UNITS_OF(&ui->shown.progress);
}

// Takes the text, and frees it.
static void copy(sp_ui *ui, char *text, const char *remark) {
    enum { MOST_SHOWN = 160 };
    ui->clipboard.set(ui->clipboard.context, text);
    sp_ui_notify(ui, "Copied %.*s%s%s", MOST_SHOWN, text, strlen(text) > MOST_SHOWN ? "…" : "",
                 remark);
    free(text);
}

void sp_measure_copy(sp_ui *ui) {
    sp_ruler *ruler = &ui->ruler;
    const sp_units units = units_of(ui);
    const sp_surface_point pointed = sp_viewport_surface(ui);
    if (ruler->points.count > 1)
        copy(ui, sp_ruler_path_statement(ruler, units, ui->shown.trace), "");
    else if (ruler->points.count == 1)
        copy(ui, sp_point_literal(units, ruler->points.items[0]), "");
    else if (pointed.found)
        copy(ui, sp_point_literal(units, pointed.point), "");
    else
        sp_ui_notify(ui, "Nothing was copied: point at the ground or at an object");
}

void sp_measure_copy_camera(sp_ui *ui) {
    const sp_navigator *camera = &ui->camera;
    const sp_view *view = &camera->view;
    const bool wider = view->field_of_view > sp_look_at(view->eye, view->target).field_of_view;
    copy(ui, sp_camera_statement(units_of(ui), view),
         view->plan ? "\nA CAMERA has perspective. For a true plan, use --view plan"
         : wider    ? "\nA CAMERA has a narrower lens than this view"
                    : "");
}

bool sp_ui_project(const sp_ui *ui, sp_vec3 point, sp_point *at) {
    double x = 0;
    double y = 0;
    const bool ahead = sp_view_project(&ui->camera.view, ui->size, point, &x, &y);
    *at = (sp_point){(float)x, (float)y};
    return ahead;
}

// `end`, or else where the line from `other` to `end` is about to pass behind the eye.
static sp_vec3 clipped(const sp_camera *camera, sp_vec3 end, sp_vec3 other) {
    const double depth = sp_dot(sp_subtract(end, camera->eye), camera->forward);
    const double other_depth = sp_dot(sp_subtract(other, camera->eye), camera->forward);
    return !camera->plan && depth < camera->near && other_depth > camera->near
               ? sp_vec3_mix(end, other, (camera->near - depth) / (other_depth - depth))
               : end;
}

static sp_point in_pane(const sp_ui *ui, sp_point at) {
    return (sp_point){ui->canvas->origin.x + at.x, ui->canvas->origin.y + at.y};
}

// Shortens a line that starts or ends outside the pane. False if none of the line is inside.
static bool clip_to_pane(const sp_ui *ui, sp_point ends[2]) {
    const sp_point start = ends[0];
    const sp_point way = {ends[1].x - start.x, ends[1].y - start.y};
    const float across[] = {-start.x / way.x, ((float)ui->size.width - start.x) / way.x};
    const float down[] = {-start.y / way.y, ((float)ui->size.height - start.y) / way.y};
    const float shares[] = {fmaxf(fmaxf(fminf(across[0], across[1]), fminf(down[0], down[1])), 0),
                            fminf(fminf(fmaxf(across[0], across[1]), fmaxf(down[0], down[1])), 1)};
    for (int i = 0; i < 2; i++)
        ends[i] = in_pane(ui, (sp_point){start.x + shares[i] * way.x, start.y + shares[i] * way.y});
    return shares[0] <= shares[1];
}

void sp_measure_draw_leg(const sp_ui *ui, sp_vec3 from, sp_vec3 to, sp_color color) {
    const sp_camera camera = sp_camera_from(&ui->camera.view, ui->size);
    sp_point ends[2];
    if (!sp_ui_project(ui, clipped(&camera, from, to), &ends[0]) ||
        !sp_ui_project(ui, clipped(&camera, to, from), &ends[1]) || !clip_to_pane(ui, ends))
        return;
    sp_toolkit_line(ends, 2, false, 4 * ui->scale, SP_COLOR_CARD);
    sp_toolkit_line(ends, 2, false, 2 * ui->scale, color);
}

void sp_measure_draw_point(const sp_ui *ui, sp_vec3 point, sp_color color) {
    sp_point at;
    if (!sp_ui_project(ui, point, &at) || !sp_contains(sp_whole_pane(ui->size).scenes[0], at))
        return;
    at = in_pane(ui, at);
    sp_toolkit_disc(at, 5 * ui->scale, SP_COLOR_INK);
    sp_toolkit_disc(at, 3.5F * ui->scale, color);
}

void sp_measure_draw_line(const sp_ui *ui) {
    const sp_vec3 *points = ui->ruler.points.items;
    const uint32_t count = ui->ruler.points.count;
    if (count == 1 && ui->pointed.found)
        sp_measure_draw_leg(ui, points[0], ui->pointed.point, SP_COLOR_ACCENT);
    for (uint32_t i = 1; i < count; i++)
        sp_measure_draw_leg(ui, points[i - 1], points[i],
                            i + 1 == count ? SP_COLOR_ACCENT : SP_COLOR_TEXT);
    for (uint32_t i = 0; i < count; i++)
        sp_measure_draw_point(ui, points[i], i + 2 >= count ? SP_COLOR_ACCENT : SP_COLOR_TEXT);
}

void sp_measure_draw_coordinates(sp_ui *ui) {
    if (!ui->pointed.found || ui->hidden)
        return;
    const sp_text text = sp_coordinates_text(units_of(ui), ui->pointed.point);
    sp_rect room = sp_inset(ui->free_area, SP_MARGIN, 6);
    sp_rect card = sp_cut_bottom(&room, coordinates_height);
    card.width = sp_text_width(ui->canvas, SP_FACE_SMALL, text.text) + 20;
    sp_draw_fill(ui->canvas, card, SP_ROUNDING, SP_COLOR_PANEL);
    sp_draw_text(ui->canvas, card, SP_PEN(SMALL, TEXT, CENTRE), text.text);
}

static void draw_row(sp_ui *ui, sp_rect *card, const char *name, sp_text value) {
    const sp_rect line = sp_inset(sp_cut_top(card, figure_height), SP_MARGIN, 0);
    sp_draw_text(ui->canvas, line, SP_PEN(BODY, SOFT, LEFT), name);
    sp_draw_text(ui->canvas, line, SP_PEN(STRONG, TEXT, RIGHT), value.text);
}

static void draw_measurement(sp_ui *ui, sp_rect *card, sp_measurement leg) {
    const sp_units units = units_of(ui);
    draw_row(ui, card, "Distance", sp_length_text(units, leg.distance));
    draw_row(ui, card, "In plan", sp_length_text(units, leg.plan_distance));
    draw_row(ui, card, "Rise", sp_length_text(units, leg.rise));
    draw_row(ui, card, "Grade", sp_grade_text(leg.grade));
}

// The figures are of the last two clicks, or else from the only click to the pointer.
static void draw_figures(sp_ui *ui, sp_rect card) {
    const sp_ruler *ruler = &ui->ruler;
    const sp_vec3 *points = ruler->points.items;
    const uint32_t count = ruler->points.count;
    const sp_pen hint = SP_PEN(BODY, SOFT, LEFT);
    if (count > 1) {
        draw_measurement(ui, &card, sp_measure(points[count - 2], points[count - 1]));
        draw_row(ui, &card, sp_print("Line of %u points", count).text,
                 sp_length_text(units_of(ui), sp_ruler_length(ruler)));
    } else if (count == 1 && ui->pointed.found &&
               sp_distance(points[0], ui->pointed.point) > 0.01) {
        draw_measurement(ui, &card, sp_measure(points[0], ui->pointed.point));
    } else {
        sp_draw_paragraph(ui->canvas, sp_inset(card, SP_MARGIN, 0), hint,
                          count == 1 ? "Copy this point, or click another to measure to it."
                                     : "Click the ground or an object. One click is a point to "
                                       "copy, two are a measurement, and more are a PATH.");
    }
}

static void run_buttons(sp_ui *ui, sp_rect bar) {
    const uint32_t count = ui->ruler.points.count;
    if (count == 0)
        return;
    sp_shortcut_at_left(
        ui, &bar, 'c' | SP_CONTROL,
        &(sp_button){.label = count > 1 ? "Copy PATH" : "Copy point", .color = SP_COLOR_ACCENT});
    sp_shortcut_at_right(ui, &bar, SP_KEY_DELETE, &(sp_button){.label = "Clear"});
    sp_shortcut_at_right(ui, &bar, 'z' | SP_CONTROL, &(sp_button){.label = "Undo"});
}

void sp_measure_run(sp_ui *ui) {
    const float button_height = sp_widget_size(ui, 28);
    sp_rect room = sp_inset(ui->free_area, SP_MARGIN, 6);
    sp_cut_bottom(&room, coordinates_height + 6);
    sp_rect card =
        sp_cut_bottom(&room, sp_widget_size(ui, 38) + 5 * figure_height + button_height + 8);
    card.width = card_width;
    sp_rect inside = card;
    sp_draw_fill(ui->canvas, card, SP_ROUNDING, SP_COLOR_PANEL);
    if (sp_widget_heading(ui, "Stop measuring", &inside, "Measure"))
        sp_shortcut_run(ui, 'x');
    run_buttons(ui, sp_inset(sp_cut_bottom(&inside, button_height + 8), 4, 4));
    draw_figures(ui, inside);
    sp_widget_mouse(ui, "measure", 0, card);
}

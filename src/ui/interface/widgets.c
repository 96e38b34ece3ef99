#include "ui/interface/widgets.h"

#include "ui/names.h"

#include <stdio.h>
#include <string.h>

static const float icon_button = 30, scrollbar = 10;

sp_mouse sp_widget_mouse(const sp_ui *ui, const char *name, size_t index, sp_rect rect) {
    return sp_toolkit_mouse(name, (int)index, sp_canvas_pixels(ui->canvas, rect));
}

float sp_widget_size(const sp_ui *ui, float usual) {
    return ui->coarse ? fmaxf(usual, SP_FINGER) : usual;
}

bool sp_widget_is_pointed_at(const sp_ui *ui, sp_mouse mouse) {
    return ui->controls.touch ? mouse.held : mouse.hovered && !mouse.held;
}

bool sp_widget_stacks_labels(const sp_ui *ui) {
    return ui->coarse && ui->narrow;
}

static bool is_stacked(const sp_ui *ui, const sp_button *button) {
    return button->icon && button->label && sp_widget_stacks_labels(ui);
}

float sp_widget_button_width(const sp_ui *ui, const sp_button *button) {
    if (is_stacked(ui, button))
        return fmaxf(ceilf(sp_text_width(ui->canvas, SP_FACE_SMALL, button->label)) + 6, SP_FINGER);
    if (!button->label)
        return sp_widget_size(ui, icon_button);
    return ceilf(sp_text_width(ui->canvas, SP_FACE_BODY, button->label)) + (button->icon ? 40 : 20);
}

static void draw_face(sp_ui *ui, sp_rect rect, const sp_button *button, sp_color color) {
    if (is_stacked(ui, button)) {
        rect = sp_inset(rect, 0, 4);
        sp_draw_text(ui->canvas, sp_cut_bottom(&rect, 14),
                     (sp_pen){SP_FACE_SMALL, color, SP_ALIGN_CENTRE}, button->label);
    } else if (button->label) {
        sp_rect inside = sp_inset(rect, 9, 0);
        rect = sp_cut_left(&inside, button->icon ? 16 : 0);
        sp_draw_text(ui->canvas, inside,
                     (sp_pen){SP_FACE_BODY, color, button->icon ? SP_ALIGN_RIGHT : SP_ALIGN_CENTRE},
                     button->label);
    }
    sp_draw_icon(ui->canvas, sp_middle(rect), button->icon, color);
}

sp_mouse sp_widget_button(sp_ui *ui, const char *name, sp_rect rect, const sp_button *button) {
    if (rect.width < 16)
        return (sp_mouse){0};
    const sp_mouse mouse = sp_widget_mouse(ui, name, 0, rect);
    sp_toolkit_label(button->icon || !button->label ? name : button->label, button->on);
    const sp_color usual = mouse.hovered ? SP_COLOR_TEXT : SP_COLOR_SOFT;
    const sp_color color = button->color ? button->color : button->on ? SP_COLOR_ACCENT : usual;
    if (button->on)
        sp_draw_fill(ui->canvas, sp_inset(rect, 1, 0), SP_ROUNDING,
                     sp_color_faded(SP_COLOR_ACCENT, 30));
    if (mouse.hovered)
        sp_draw_fill(ui->canvas, sp_inset(rect, 1, 0), SP_ROUNDING, SP_COLOR_HOVER);
    draw_face(ui, rect, button, color);
    return mouse;
}

sp_mouse sp_widget_row(sp_ui *ui, const char *name, size_t index, sp_rect rect, bool chosen) {
    const sp_mouse mouse = sp_widget_mouse(ui, name, index, rect);
    if (chosen || mouse.hovered)
        sp_draw_fill(ui->canvas, sp_inset(rect, 4, 0), 4,
                     chosen ? sp_color_faded(SP_COLOR_ACCENT, 36) : SP_COLOR_HOVER);
    return mouse;
}

bool sp_widget_slider(sp_ui *ui, const char *name, sp_rect rect, double *share) {
    const sp_mouse mouse = sp_widget_mouse(ui, name, 0, rect);
    sp_rect groove = sp_inset(rect, 6, rect.height / 2 - 2);
    const bool changed = mouse.held && (mouse.pressed || ui->motion.x != 0) && groove.width > 0;
    if (changed)
        *share = (ui->controls.pointer.x - groove.x) / groove.width;
    *share = CLAMP(*share, 0, 1);
    sp_draw_fill(ui->canvas, groove, 2, SP_COLOR_RULE);
    sp_draw_fill(ui->canvas, sp_cut_left(&groove, groove.width * (float)*share), 2,
                 SP_COLOR_ACCENT);
    sp_draw_disc(ui->canvas, (sp_point){groove.x, sp_middle(rect).y},
                 mouse.hovered || mouse.held ? 7 : 6, SP_COLOR_TEXT);
    return changed;
}

sp_edit sp_widget_field(sp_ui *ui, const char *name, sp_rect rect, const char *hint,
                        sp_field *field) {
    sp_draw_fill(ui->canvas, rect, SP_ROUNDING, SP_COLOR_WELL);
    sp_font *font = sp_fonts_for(ui->canvas->fonts, SP_FACE_BODY, field->text,
                                 field->text + strlen(field->text));
    sp_edit edit = sp_toolkit_edit(name, sp_canvas_pixels(ui->canvas, sp_inset(rect, 8, 0)), font,
                                   hint, field->text, sizeof field->text, field->wants_focus);
    edit.editing |= field->wants_focus; // focus comes in the next pass
    field->wants_focus = false;
    sp_draw_outline(ui->canvas, rect, SP_ROUNDING, edit.editing ? SP_COLOR_ACCENT : SP_COLOR_RULE);
    ui->editing |= edit.editing;
    return edit;
}

bool sp_widget_heading(sp_ui *ui, const char *name, sp_rect *panel, const char *title) {
    sp_rect row = sp_inset(sp_cut_top(panel, sp_widget_size(ui, 38)), 6, ui->coarse ? 0 : 6);
    const sp_mouse close = sp_widget_button(ui, name, sp_cut_right(&row, sp_widget_size(ui, 28)),
                                            &(sp_button){.icon = SP_ICON_CLOSE});
    sp_draw_name(ui->canvas, sp_inset(row, 6, 0), SP_PEN(STRONG, TEXT, LEFT), title);
    return close.clicked;
}

void sp_widget_explain(sp_ui *ui, sp_rect rect, const char *text) {
    sp_draw_paragraph(ui->canvas, sp_inset(rect, SP_MARGIN, SP_MARGIN), SP_PEN(BODY, FAINT, LEFT),
                      text);
}

void sp_widget_end_list(void) {
    sp_toolkit_end_scroll();
}

sp_list sp_widget_begin_list(const sp_ui *ui, const char *name, sp_rect rect, size_t count,
                             float row_height) {
    const float height = (float)count * row_height;
    const bool bar = height > rect.height + 0.5F;
    const float offset =
        sp_toolkit_begin_scroll(name, sp_canvas_pixels(ui->canvas, rect),
                                floorf(height * ui->scale) - 1, bar, !ui->controls.control) /
        ui->scale;
    return (sp_list){
        .rect = {rect.x, rect.y - offset, rect.width - (bar ? scrollbar : 0), height},
        .row_height = row_height,
        .visible_height = rect.height,
        .first = (size_t)(offset / row_height),
        .end = MIN((size_t)((offset + rect.height) / row_height) + 1, count),
    };
}

sp_rect sp_list_row(const sp_list *list, size_t index) {
    return (sp_rect){list->rect.x, list->rect.y + (float)index * list->row_height, list->rect.width,
                     list->row_height};
}

void sp_list_reveal(const sp_ui *ui, const sp_list *list, size_t index) {
    if (index < list->first || index >= list->end)
        sp_toolkit_scroll_to(fmaxf((float)index * list->row_height - list->visible_height / 2, 0) *
                             ui->scale);
}

void sp_widget_tip(sp_ui *ui, sp_rect about, const char *keys, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ui->tip.text, sizeof ui->tip.text, format, arguments);
    va_end(arguments);
    ui->tip.keys = keys;
    ui->tip.about = about;
}

void sp_widget_draw_tip(sp_ui *ui) {
    const sp_tip *tip = &ui->tip;
    sp_canvas *canvas = ui->canvas;
    if (!*tip->text)
        return;
    const sp_rect most = {0, 0, fminf(380, canvas->bounds.width - 30), 240};
    const sp_point size =
        sp_draw_paragraph(canvas, most, (sp_pen){.face = SP_FACE_SMALL}, tip->text);
    const bool has_keys = tip->keys && !ui->coarse;
    const float keys = has_keys ? sp_text_width(canvas, SP_FACE_SMALL, tip->keys) + 10 : 0;
    sp_rect card = sp_centred(sp_middle(tip->about), size.x + keys + 18, size.y + 10);
    const bool above = tip->about.y > card.height + 12;
    card.y = above ? tip->about.y - card.height - 6 : sp_bottom(tip->about) + 8;
    card = sp_kept_inside(card, sp_inset(canvas->bounds, 4, 4));
    sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_MENU);
    sp_draw_outline(canvas, card, SP_ROUNDING, SP_COLOR_RULE);
    sp_draw_paragraph(canvas, (sp_rect){card.x + 9, card.y + 5, most.width, most.height},
                      SP_PEN(SMALL, TEXT, LEFT), tip->text);
    if (has_keys)
        sp_draw_text(canvas, sp_inset(card, 9, 5), SP_PEN(SMALL, ACCENT, RIGHT), tip->keys);
}

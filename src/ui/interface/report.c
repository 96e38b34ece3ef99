// The table that `siteplay report` prints, as a panel.
#include "ui/interface/panels.h"
#include "ui/names.h"

static const float line_height = 20, padding = 6;
static const float label_width = 300, value_width = 110, difference_width = 125;

// A row has one line where there is room. Otherwise its label, and then its differences too, have
// lines of their own.
typedef struct report_layout {
    bool has_label_line, has_difference_line;
    size_t lines;
    float value_width;
} report_layout;

static report_layout layout_for(const sp_ui *ui) {
    const float width = ui->canvas->bounds.width - 3 * SP_MARGIN;
    const float runs = (float)ui->runs.count;
    const float spare = width - (runs - 1) * difference_width - runs * value_width;
    const bool label = spare < label_width;
    const bool difference = spare < 0 && runs > 1;
    const float widening = fminf((label ? spare : spare - label_width) / runs, value_width / 2);
    return (report_layout){label, difference, (size_t)1 + label + difference,
                           difference ? width / runs : value_width + widening};
}

static size_t count_lines(const sp_ui *ui) {
    size_t count = ui->study.count * layout_for(ui).lines;
    sp_each(row, &ui->study) {
        count += sp_study_starts_section(&ui->study, row);
    }
    return count;
}

float sp_report_height(const sp_ui *ui) {
    return fmaxf((float)count_lines(ui) * line_height + SP_ROW + 2 * padding + 1, 3 * SP_ROW);
}

typedef struct run_cells {
    sp_rect value, difference;
} run_cells;

// Cuts the next run's cells off the left of a row.
static run_cells cut_cells(const report_layout *layout, sp_rect *row, uint32_t run) {
    sp_rect value = sp_cut_left(row, layout->value_width);
    if (layout->has_difference_line) {
        const sp_rect line = sp_cut_top(&value, line_height);
        return (run_cells){line, value};
    }
    return (run_cells){value, sp_cut_left(row, run > 0 ? difference_width : 0)};
}

// The whole row as one text, for a screen reader and for a tip where a cell is cut short.
static void describe_row(sp_ui *ui, sp_rect rect, const sp_study_row *row, const char *label) {
    sp_string text = {0};
    sp_string_append(&text, label);
    for (uint32_t run = 0; run < ui->runs.count; run++)
        sp_string_append_format(&text, "\n%s: %s%s%s", ui->runs.items[run].name,
                                sp_study_value_text(row, run).text, run > 0 ? "  " : "",
                                run > 0 ? sp_study_difference_text(row, run).text : "");
    const sp_mouse mouse =
        sp_widget_row(ui, "figure", (size_t)(row - ui->study.items), rect, false);
    sp_toolkit_label(text.items, false);
    if (sp_widget_is_pointed_at(ui, mouse) && layout_for(ui).has_label_line)
        sp_widget_tip(ui, rect, NULL, "%s", text.items);
    sp_release(&text);
}

static void run_row(sp_ui *ui, sp_rect rect, const sp_study_row *row) {
    const report_layout layout = layout_for(ui);
    SP_AUTOFREE char *label = sp_study_label(row);
    describe_row(ui, rect, row, label);
    rect = sp_inset(rect, SP_MARGIN, 0);
    sp_draw_fill(ui->canvas, (sp_rect){rect.x, rect.y, rect.width, 1}, 0, SP_COLOR_RULE);
    sp_draw_name(ui->canvas,
                 layout.has_label_line ? sp_cut_top(&rect, line_height)
                                       : sp_cut_left(&rect, label_width),
                 SP_PEN(BODY, SOFT, LEFT), label);
    for (uint32_t run = 0; run < ui->runs.count; run++) {
        const run_cells cells = cut_cells(&layout, &rect, run);
        const sp_pen pen = {SP_FACE_SMALL, sp_run_color(run), SP_ALIGN_RIGHT};
        sp_draw_text(ui->canvas, cells.value, SP_PEN(STRONG, TEXT, RIGHT),
                     sp_study_value_text(row, run).text);
        if (run > 0)
            sp_draw_text(ui->canvas, cells.difference, pen,
                         sp_study_difference_text(row, run).text);
    }
}

static void draw_run_names(sp_ui *ui, sp_rect rect) {
    const report_layout layout = layout_for(ui);
    if (!layout.has_label_line)
        sp_draw_text(ui->canvas, sp_cut_left(&rect, label_width), SP_PEN(SMALL, FAINT, LEFT),
                     ui->runs.count > 1 ? "At the end of each run" : "At the end of the run");
    for (uint32_t run = 0; run < ui->runs.count; run++) {
        const run_cells cells = cut_cells(&layout, &rect, run);
        sp_draw_name(ui->canvas, cells.value,
                     (sp_pen){SP_FACE_STRONG, sp_run_color(run), SP_ALIGN_RIGHT},
                     ui->runs.items[run].name);
        if (run > 0 && !layout.has_difference_line)
            sp_draw_text(ui->canvas, cells.difference, SP_PEN(SMALL, FAINT, RIGHT), "difference");
    }
}

static void run_rows(sp_ui *ui, sp_rect rect) {
    const size_t lines = layout_for(ui).lines;
    const sp_list list = sp_widget_begin_list(ui, "report", rect, count_lines(ui), line_height);
    size_t line = 0;
    sp_each(row, &ui->study) {
        const bool has_heading = sp_study_starts_section(&ui->study, row);
        sp_rect place = sp_list_row(&list, line);
        const bool is_seen = line < list.end && line + has_heading + lines > list.first;
        place.height *= (float)(has_heading + lines);
        line += has_heading + lines;
        if (is_seen && has_heading)
            sp_draw_text(ui->canvas, sp_inset(sp_cut_top(&place, line_height), SP_MARGIN, 0),
                         SP_PEN(STRONG, ACCENT, LEFT), sp_section_title(row->name.section));
        if (is_seen)
            run_row(ui, place, row);
    }
    sp_widget_end_list();
}

void sp_report_run(sp_ui *ui, sp_rect rect) {
    if (ui->study.count == 0) {
        sp_widget_explain(ui, rect,
                          ui->shown.progress.finished
                              ? sp_print("Simulating to the end: %.0f%%", 100 * ui->studied).text
                              : "The report comes once every trace has been read to its end.");
        return;
    }
    rect = sp_inset(rect, 0, padding);
    draw_run_names(ui, sp_inset(sp_cut_top(&rect, SP_ROW), SP_MARGIN, 0));
    run_rows(ui, rect);
}

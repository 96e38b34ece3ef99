// The table that `siteplay report` prints, as a panel.
#include "ui/interface/panels.h"
#include "ui/names.h"

static const float line_height = 20, label_width = 300, column_width = 200, padding = 6;

// The lines of a row: its label, its values and their differences share one where there is room.
typedef struct report_layout {
    bool has_label_line, has_difference_line;
    float row_height;
} report_layout;

static report_layout layout_for(const sp_ui *ui) {
    const float width = ui->canvas->bounds.width - 2 * SP_MARGIN;
    const float columns = (float)ui->runs.count * column_width;
    const bool label = width < label_width + columns;
    const bool difference = width < columns && ui->runs.count > 1;
    return (report_layout){label, difference, line_height * (float)(1 + label + difference)};
}

static bool starts_section(const sp_study *study, const sp_study_row *row) {
    return row == study->items || row[-1].name.section != row->name.section;
}

static size_t count_lines(const sp_study *study) {
    size_t count = study->count;
    sp_each(row, study) {
        count += starts_section(study, row);
    }
    return count;
}

float sp_report_height(const sp_ui *ui) {
    return fmaxf((float)count_lines(&ui->study) * layout_for(ui).row_height + SP_ROW + 2 * padding,
                 2 * SP_ROW);
}

// Cuts off the place of the label, and leaves that of the values.
static sp_rect cut_label(const sp_ui *ui, sp_rect *row) {
    return layout_for(ui).has_label_line ? sp_cut_top(row, line_height)
                                         : sp_cut_left(row, label_width);
}

static sp_rect column_of(const sp_ui *ui, sp_rect row, uint32_t run) {
    const float width =
        fminf((ui->canvas->bounds.width - SP_MARGIN - row.x) / (float)ui->runs.count,
              1.25F * column_width);
    return (sp_rect){row.x + (float)run * width, row.y, width - 10, row.height};
}

static void draw_row(sp_ui *ui, sp_rect rect, const sp_study_row *row) {
    SP_AUTOFREE char *label = sp_study_label(row);
    sp_draw_fill(ui->canvas, (sp_rect){rect.x, rect.y, rect.width, 1}, 0, SP_COLOR_RULE);
    sp_draw_name(ui->canvas, sp_inset(cut_label(ui, &rect), 4, 0), SP_PEN(BODY, SOFT, LEFT), label);
    for (uint32_t run = 0; run < ui->runs.count; run++) {
        sp_rect cell = column_of(ui, rect, run);
        const bool is_under = layout_for(ui).has_difference_line;
        sp_draw_text(ui->canvas, is_under ? sp_cut_top(&cell, line_height) : sp_cut_left(&cell, 72),
                     SP_PEN(STRONG, TEXT, RIGHT), sp_study_value_text(row, run).text);
        sp_cut_left(&cell, is_under ? 0 : 12);
        const sp_pen pen = {SP_FACE_SMALL, sp_run_color(run),
                            is_under ? SP_ALIGN_RIGHT : SP_ALIGN_LEFT};
        if (run > 0)
            sp_draw_text(ui->canvas, cell, pen, sp_study_difference_text(row, run).text);
    }
}

static void draw_run_names(sp_ui *ui, sp_rect rect) {
    const report_layout layout = layout_for(ui);
    if (!layout.has_label_line)
        sp_draw_text(ui->canvas, cut_label(ui, &rect), SP_PEN(SMALL, FAINT, LEFT),
                     ui->runs.count > 1 ? "At each run's end, with differences from the first"
                                        : "At the end of the run");
    for (uint32_t run = 0; run < ui->runs.count; run++) {
        sp_rect cell = column_of(ui, rect, run);
        const char *name = ui->runs.items[run].name;
        if (!layout.has_difference_line)
            cell = sp_cut_left(&cell, fmaxf(sp_text_width(ui->canvas, SP_FACE_STRONG, name), 72));
        sp_draw_name(ui->canvas, cell, (sp_pen){SP_FACE_STRONG, sp_run_color(run), SP_ALIGN_RIGHT},
                     name);
    }
}

static void run_rows(sp_ui *ui, sp_rect rect) {
    const sp_study *study = &ui->study;
    const sp_list list =
        sp_widget_begin_list(ui, "report", rect, count_lines(study), layout_for(ui).row_height);
    size_t line = 0;
    sp_each(row, study) {
        if (starts_section(study, row) && line++ >= list.first && line <= list.end) {
            sp_rect heading = sp_inset(sp_list_row(&list, line - 1), SP_MARGIN, 0);
            sp_draw_text(ui->canvas, sp_cut_bottom(&heading, line_height),
                         SP_PEN(STRONG, ACCENT, LEFT), sp_section_title(row->name.section));
        }
        if (line++ >= list.first && line <= list.end)
            draw_row(ui, sp_inset(sp_list_row(&list, line - 1), SP_MARGIN, 0), row);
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

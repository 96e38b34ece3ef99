// The trace's errors, warnings and marks. A click goes to the moment.
#include "ui/interface/panels.h"

#include <inttypes.h>

static const float problem_height = 84;

sp_color sp_problem_color(const sp_problem *problem) {
    return problem->severity == SP_ERROR ? SP_COLOR_ERROR : SP_COLOR_WARNING;
}

void sp_ui_go_to_problem(sp_ui *ui, const sp_problem *problem) {
    sp_ui_pause_at(ui, problem->time);
    if (problem->has_points)
        sp_ui_show_clash(ui, problem);
    else if (problem->objects[0] != SP_NO_ID)
        sp_ui_select(ui, problem->objects[0], NULL, SP_APPROACH_FOCUS);
}

static void run_problem(sp_ui *ui, sp_rect rect, size_t index) {
    const sp_problem *problem = &ui->shown.lists->problems.items[index];
    const sp_color color = sp_problem_color(problem);
    const sp_mouse mouse =
        sp_widget_row(ui, "problem", index, rect, problem->time == ui->transport.time);
    sp_toolkit_label(problem->message, false);
    sp_rect inside = sp_inset(rect, SP_MARGIN, 6);
    sp_draw_fill(ui->canvas, sp_cut_left(&inside, 2), 0, color);
    sp_cut_left(&inside, 8);
    sp_rect line = sp_cut_top(&inside, 18);
    sp_draw_text(ui->canvas, sp_cut_right(&line, 76), SP_PEN(SMALL, FAINT, RIGHT),
                 sp_clock_time(&ui->shown.progress, problem->time, 0).text);
    sp_draw_text(ui->canvas, line, (sp_pen){SP_FACE_SMALL, color, SP_ALIGN_LEFT}, problem->place);
    const sp_point used =
        sp_draw_paragraph(ui->canvas, inside, SP_PEN(SMALL, TEXT, LEFT), problem->message);
    sp_cut_top(&inside, used.y);
    sp_draw_paragraph(ui->canvas, inside, SP_PEN(SMALL, FAINT, LEFT), problem->excerpt);
    if (mouse.clicked && ui->controls.touch && inside.height < 16)
        sp_ui_notify(ui, "%s", problem->message);
    else if (mouse.hovered && inside.height < 16)
        sp_widget_tip(ui, rect, NULL, "%s\n%s", problem->message, problem->excerpt);
    if (mouse.clicked)
        sp_ui_go_to_problem(ui, problem);
}

static void run_mark(sp_ui *ui, sp_rect rect, size_t index) {
    const sp_mark *mark = &ui->shown.lists->marks.items[index];
    if (sp_widget_row(ui, "mark", index, rect, mark->time == ui->transport.time).clicked)
        sp_ui_pause_at(ui, mark->time);
    sp_toolkit_label(mark->text, false);
    sp_rect inside = sp_inset(rect, SP_MARGIN, 0);
    const sp_text time = sp_clock_time(&ui->shown.progress, mark->time, 0);
    sp_draw_text(ui->canvas,
                 sp_cut_right(&inside, sp_text_width(ui->canvas, SP_FACE_SMALL, time.text) + 8),
                 SP_PEN(SMALL, DATA, RIGHT), time.text);
    sp_draw_text(ui->canvas, inside, SP_PEN(BODY, TEXT, LEFT), mark->text);
}

static void run_section(sp_ui *ui, sp_rect rect, const char *name, const char *title, size_t count,
                        float row_height, void (*run_row)(sp_ui *, sp_rect, size_t)) {
    sp_draw_text(ui->canvas, sp_inset(sp_cut_top(&rect, SP_ROW), SP_MARGIN, 0),
                 SP_PEN(SMALL, FAINT, LEFT), title);
    if (count == 0)
        return;
    const sp_list list = sp_widget_begin_list(ui, name, rect, count, row_height);
    for (size_t i = list.first; i < list.end; i++)
        run_row(ui, sp_list_row(&list, i), i);
    sp_widget_end_list();
}

void sp_messages_run(sp_ui *ui, sp_rect rect) {
    const sp_trace_lists *lists = ui->shown.lists;
    const uint64_t all = ui->shown.progress.errors + ui->shown.progress.warnings;
    const uint32_t count = lists->problems.count;
    const sp_text title = count == 0 ? (sp_text){"No errors or warnings"}
                          : count < all
                              ? sp_print("%u of %" PRIu64 " errors and warnings", count, all)
                              : (sp_text){"Errors and warnings"};
    const float mark_height = sp_widget_size(ui, 26);
    const float for_marks =
        fminf(SP_ROW + (float)lists->marks.count * mark_height, rect.height * 0.4F);
    const float for_problems =
        fminf(SP_ROW + (float)count * problem_height, rect.height - for_marks);
    run_section(ui, sp_cut_top(&rect, for_problems), "problems", title.text, count, problem_height,
                run_problem);
    run_section(ui, rect, "marks", lists->marks.count ? "Marks" : "No marks", lists->marks.count,
                mark_height, run_mark);
}

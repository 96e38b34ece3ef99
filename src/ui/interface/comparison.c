// Several runs in the window: which pane the pointer is in, and which run the panels are about.
#include "ui/interface/panels.h"

void sp_ui_update_shown(sp_ui *ui) {
    ui->shown = ui->runs.items[ui->runs.current];
    ui->shown.progress = sp_runs_progress(&ui->runs);
}

// The clock becomes the new run's, at the same moment and the same pace.
static void change_clock(sp_ui *ui, uint32_t run) {
    sp_transport *transport = &ui->transport;
    const double offset = sp_runs_offset(&ui->runs, run);
    transport->speed *= sp_trace_view_ratio(ui->shown.trace, transport->time) /
                        sp_trace_view_ratio(ui->runs.items[run].trace, transport->time + offset);
    double *const times[] = {&transport->time,    &transport->goal,    &transport->loop.from,
                             &transport->loop.to, &ui->axis.span.from, &ui->axis.span.to};
    for (size_t i = 0; i < SP_COUNT_OF(times); i++)
        *times[i] += offset;
}

void sp_ui_choose_run(sp_ui *ui, uint32_t run) {
    if (run == ui->runs.current)
        return;
    change_clock(ui, run);
    ui->runs.current = run;
    sp_ui_update_shown(ui);
    if (ui->overrides.fluid != SP_NO_ID)
        ui->requests |= SP_REQUEST_OVERRIDES;
    ui->overrides.fluid = ui->chosen_fluid = ui->tree.shown = SP_NO_ID;
    ui->tree.open.count = 0;
    ui->tree.current = ui->clash.has_points = false;
    const char *name = ui->selection.name;
    const sp_object *same = name ? sp_find_object(ui->shown.frame, name) : NULL;
    sp_ui_select(ui, same ? same->id : SP_NO_ID, name, SP_APPROACH_NONE);
}

uint32_t sp_ui_pane_at(const sp_ui *ui, sp_point point) {
    const sp_point pixel = {point.x * ui->scale, point.y * ui->scale};
    for (uint32_t run = 0; run < ui->runs.count; run++)
        if (sp_contains(ui->panes.scenes[run], pixel))
            return run;
    return ui->runs.current;
}

sp_rect sp_ui_scene_area(const sp_ui *ui) {
    return ui->runs.count == 1 ? ui->free_area
                               : (sp_rect){0, 0, (float)ui->size.width / ui->scale,
                                           (float)ui->size.height / ui->scale};
}

void sp_ui_arrange_panes(sp_ui *ui) {
    const sp_size screen = ui->screen;
    const float scale = ui->scale;
    const sp_rect free = ui->free_area;
    if (ui->runs.count == 1) {
        ui->panes = sp_whole_pane(
            (sp_size){screen.width, MAX(screen.height - (int)(ui->covered * scale), 1)});
    } else {
        const sp_rect area = {ceilf(free.x * scale), ceilf(free.y * scale), free.width * scale,
                              free.height * scale};
        ui->panes = sp_panes_in(screen, area, ui->runs.count, 28 * scale);
    }
    ui->size = ui->panes.size;
}

void sp_titles_run(sp_ui *ui) {
    for (uint32_t run = 0; run < ui->runs.count; run++) {
        sp_rect title = sp_canvas_units(ui->canvas, ui->panes.titles[run]);
        const sp_mouse mouse = sp_widget_mouse(ui, "run", run, title);
        sp_toolkit_label(ui->runs.items[run].name, run == ui->runs.current);
        if (sp_widget_is_pointed_at(ui, mouse))
            sp_widget_tip(ui, title, "Shift+N", "Show this run's objects, states and messages");
        if (mouse.clicked)
            sp_ui_choose_run(ui, run);
        if (run == ui->runs.current) {
            sp_draw_fill(ui->canvas, title, 0, sp_color_faded(sp_run_color(run), 44));
            sp_draw_fill(ui->canvas, sp_cut_bottom(&title, 2), 0, sp_run_color(run));
        }
    }
    sp_panes_draw_titles(ui->canvas, &ui->panes, &ui->runs);
}

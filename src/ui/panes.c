#include "ui/panes.h"

#include "ui/chart.h"
#include "ui/names.h"
#include "ui/overlay.h"

enum { GAP = 2 }; // pixels

// In units of the canvas.
static const float title_height_in_picture = 28, least_chart_width = 250, chart_height = 140;

sp_panes sp_whole_pane(sp_size size) {
    return (sp_panes){size, size, .scenes = {{0, 0, (float)size.width, (float)size.height}}};
}

static uint32_t columns_for(sp_rect area, uint32_t count) {
    const float site_aspect = 1.4F; // a site is wider than it is high
    uint32_t best = 1;
    float largest = 0;
    for (uint32_t columns = count; columns > 0; columns--) {
        const float side = fminf(area.width / (float)columns / site_aspect,
                                 area.height * (float)columns / (float)count);
        if (count % columns == 0 && side > largest) {
            best = columns;
            largest = side;
        }
    }
    return best;
}

sp_panes sp_panes_in(sp_size whole, sp_rect area, uint32_t count, float title_height) {
    const uint32_t columns = columns_for(area, count);
    const uint32_t rows = count / columns;
    const float gap = title_height > 0 ? GAP : 0;
    const float title = roundf(title_height);
    const float width = fmaxf(floorf((area.width + gap) / (float)columns) - gap, 1);
    const float height = fmaxf(floorf(area.height / (float)rows) - title, 1);
    sp_panes panes = {.whole = whole, .size = {(int)width, (int)height}};
    for (uint32_t i = 0; i < count; i++) {
        const div_t place = div((int)i, (int)columns);
        const float x = area.x + (float)place.rem * (width + gap);
        const float y = area.y + (float)place.quot * (height + title);
        panes.titles[i] = (sp_rect){x, y, width, title};
        panes.scenes[i] = (sp_rect){x, y + title, width, height};
    }
    return panes;
}

// Charts that do not fit in two rows are only counted.
typedef struct chart_grid {
    uint32_t columns, rows;
} chart_grid;

static chart_grid grid_for(uint32_t charts, float width) {
    const uint32_t most = (uint32_t)fmaxf(width / least_chart_width, 1);
    const uint32_t rows = charts > most ? 2 : charts > 0;
    return (chart_grid){rows == 2 ? MIN((charts + 1) / 2, most) : charts, rows};
}

sp_panes sp_panes_of_picture(const sp_runs *runs, sp_size size, unsigned overlays) {
    if (runs->count == 1)
        return sp_whole_pane(size);
    const float scale = sp_overlay_scale(size);
    sp_rect area = sp_whole_pane(size).scenes[0];
    sp_stat_names names = sp_runs_stat_names(runs);
    const chart_grid grid =
        grid_for(overlays & SP_OVERLAY_STATS ? names.count : 0, area.width / scale);
    sp_release(&names);
    const sp_rect charts = sp_cut_bottom(
        &area, roundf(fminf((float)grid.rows * chart_height * scale, 0.4F * area.height)));
    sp_panes panes =
        sp_panes_in(size, area, runs->count, overlays ? title_height_in_picture * scale : 0);
    panes.charts = charts;
    return panes;
}

static sp_text time_of(const sp_runs *runs, uint32_t number) {
    const sp_shown_trace *run = &runs->items[number];
    const bool has_ended = run->progress.finished && run->frame->time >= run->progress.end;
    return sp_print("%s%s", has_ended ? "ended at " : "",
                    sp_clock_time(&run->progress, run->frame->time, 0).text);
}

void sp_panes_draw_titles(sp_canvas *canvas, const sp_panes *panes, const sp_runs *runs) {
    for (uint32_t i = 0; i < runs->count; i++) {
        sp_rect title = sp_inset(sp_canvas_units(canvas, panes->titles[i]), 8, 0);
        const sp_text time = time_of(runs, i);
        const float time_width = sp_text_width(canvas, SP_FACE_BODY, time.text) + 8;
        sp_draw_fill(canvas, sp_centred(sp_middle(sp_cut_left(&title, 16)), 16, 4), 2,
                     sp_run_color(i));
        sp_cut_left(&title, 8);
        if (title.width > 2 * time_width)
            sp_draw_text(canvas, sp_cut_right(&title, time_width), SP_PEN(BODY, SOFT, RIGHT),
                         time.text);
        sp_draw_name(canvas, title, (sp_pen){SP_FACE_STRONG, sp_run_color(i), SP_ALIGN_LEFT},
                     runs->items[i].name);
    }
}

static void draw_chart(sp_canvas *canvas, sp_rect cell, const sp_runs *runs,
                       const sp_chart *chart) {
    sp_draw_name(canvas, sp_cut_top(&cell, 18), SP_PEN(STRONG, TEXT, LEFT), chart->stat);
    sp_chart_draw_values(canvas, sp_cut_top(&cell, 18), runs, chart->stat, runs->count);
    if (cell.height > 2 * SP_ROW)
        sp_chart_draw_with_axes(canvas, cell, runs, chart);
}

void sp_panes_draw_charts(sp_canvas *canvas, const sp_panes *panes, const sp_runs *runs,
                          double time) {
    if (panes->charts.height <= 0)
        return;
    const sp_rect band = sp_canvas_units(canvas, panes->charts);
    const sp_progress progress = sp_runs_progress(runs);
    sp_stat_names names = sp_runs_stat_names(runs);
    const chart_grid grid = grid_for(names.count, band.width);
    const uint32_t cells = MIN(grid.columns * grid.rows, names.count);
    for (uint32_t i = 0; i < cells; i++) {
        const div_t place = div((int)i, (int)grid.columns);
        sp_rect cell = {0, 0, band.width / (float)grid.columns, band.height / (float)grid.rows};
        cell.x = band.x + (float)place.rem * cell.width;
        cell.y = band.y + (float)place.quot * cell.height;
        cell = sp_inset(cell, SP_MARGIN, 5);
        if (i + 1 == cells && cells < names.count)
            sp_draw_text(canvas, cell, SP_PEN(BODY, SOFT, CENTRE),
                         sp_print("+ %u more", names.count - i).text);
        else
            draw_chart(canvas, cell, runs,
                       &(sp_chart){names.items[i], 0, progress.start, progress.end, time});
    }
    sp_release(&names);
}

#include "ui/earthwork_progress.h"

#include "base/units.h"
#include "render/cut_fill.h"
#include "ui/clock.h"
#include "ui/names.h"

static const float row_height = 26, heading_height = 24, padding = 5;

typedef enum work_stage { UNDER_WAY, NOT_BEGUN, FINISHED, STAGE_COUNT } work_stage;

static double share_done(const sp_earthwork *work) {
    return work->planned > 0 ? CLAMP(work->done / work->planned, 0, 1) : 1;
}

static work_stage stage_of(const sp_earthwork *work) {
    if (share_done(work) > 1 - 1e-6)
        return FINISHED;
    return work->done > 0 ? UNDER_WAY : NOT_BEGUN;
}

float sp_progress_full_height(size_t count) {
    return count > 0 ? heading_height + (float)count * row_height + 2 * padding : 0;
}

static void add_total(sp_progress_rows *rows, const sp_frame *frame, bool is_cut) {
    sp_earthwork total = {.name = is_cut ? "All cut" : "All fill", .is_cut = is_cut};
    bool any = false;
    for (size_t i = 0; i < frame->earthwork_count; i++) {
        const sp_earthwork *work = &frame->earthworks[i];
        if (work->is_cut != is_cut)
            continue;
        total.planned += work->planned;
        total.done += work->done;
        any = true;
    }
    if (any)
        rows->totals[rows->total_count++] = total;
}

static void choose(sp_progress_rows *rows, const sp_frame *frame, size_t most) {
    size_t quotas[STAGE_COUNT] = {0};
    for (size_t i = 0; i < frame->earthwork_count; i++)
        quotas[stage_of(&frame->earthworks[i])]++;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        quotas[stage] = MIN(quotas[stage], most);
        most -= quotas[stage];
    }
    for (size_t i = 0; i < frame->earthwork_count; i++) {
        size_t *quota = &quotas[stage_of(&frame->earthworks[i])];
        if (*quota == 0)
            continue;
        --*quota;
        rows->shown[rows->count++] = &frame->earthworks[i];
    }
}

sp_progress_rows sp_progress_rows_for(const sp_frame *frame, float room) {
    sp_progress_rows rows = {0};
    const size_t fit = (size_t)CLAMP((room - heading_height - 2 * padding) / row_height + 1e-3F, 0,
                                     SP_MOST_PROGRESS_ROWS);
    const bool is_short = frame->earthwork_count > fit;
    if (is_short) {
        add_total(&rows, frame, true);
        add_total(&rows, frame, false);
    }
    const size_t others = rows.total_count + is_short;
    if (others > fit)
        return (sp_progress_rows){0};
    choose(&rows, frame, fit - others);
    rows.height = sp_progress_full_height(rows.count + others);
    return rows;
}

// Whole numbers, unless the earthwork is so small that they would hide its progress.
static sp_text volumes_text(const sp_earthwork *work, sp_units units) {
    const double unit = sp_volume_unit(units);
    const double steps = work->planned / unit < 20 ? 10 : 1;
    return sp_print("%s / %s", sp_number(round(work->done / unit * steps) / steps).text,
                    sp_number(round(work->planned / unit * steps) / steps).text);
}

// The bar has the colour of cut or of fill.
static void draw_row(sp_canvas *canvas, sp_rect row, const sp_earthwork *work, sp_units units,
                     sp_color name_color) {
    const sp_text volumes = volumes_text(work, units);
    sp_rect line = sp_cut_top(&row, 18);
    const float width = sp_text_width(canvas, SP_FACE_SMALL, volumes.text) + 6;
    sp_draw_text(canvas, sp_cut_right(&line, width), SP_PEN(SMALL, TEXT, RIGHT), volumes.text);
    sp_draw_name(canvas, line, (sp_pen){SP_FACE_SMALL, name_color, SP_ALIGN_LEFT}, work->name);
    sp_rect bar = sp_cut_top(&row, 4);
    sp_draw_fill(canvas, bar, 0, SP_COLOR_RULE);
    sp_draw_fill(canvas, sp_cut_left(&bar, bar.width * (float)share_done(work)), 0,
                 sp_color_of(sp_cut_fill_colors[SP_CUT_FILL_BANDS + (work->is_cut ? -2 : 1)]));
}

void sp_progress_draw(sp_canvas *canvas, sp_rect room, const sp_overlay *overlay,
                      sp_label_rects *placed) {
    const sp_progress_rows rows = sp_progress_rows_for(overlay->frame, room.height);
    if (rows.height == 0)
        return;
    const sp_progress progress = sp_trace_progress(overlay->trace);
    const sp_units units = SP_UNITS_OF(&progress);
    const sp_rect card = {room.x, room.y, SP_CARD_WIDTH, rows.height};
    sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_CARD);
    sp_rect inside = sp_inset(card, SP_MARGIN, padding);
    const sp_rect heading = sp_cut_top(&inside, heading_height);
    sp_draw_text(canvas, heading, SP_PEN(STRONG, TEXT, LEFT), "Done / planned");
    sp_draw_text(canvas, heading, SP_PEN(SMALL, SOFT, RIGHT),
                 sp_print("%s³", sp_length_name(units)).text);
    for (size_t i = 0; i < rows.total_count; i++)
        draw_row(canvas, sp_cut_top(&inside, row_height), &rows.totals[i], units, SP_COLOR_TEXT);
    for (size_t i = 0; i < rows.count; i++) {
        const sp_rect row = sp_cut_top(&inside, row_height);
        draw_row(canvas, row, rows.shown[i], units, SP_COLOR_SOFT);
        sp_label_rects_add(placed, row, (sp_label_subject){SP_NO_ID, 0, rows.shown[i]->name});
    }
    if (rows.count < overlay->frame->earthwork_count)
        sp_draw_text(canvas, inside, SP_PEN(SMALL, SOFT, LEFT),
                     sp_print("+ %zu more", overlay->frame->earthwork_count - rows.count).text);
    sp_overlay_reserve(placed, card);
}

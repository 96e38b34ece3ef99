#include "ui/overlay.h"

#include "engine/inspect.h"
#include "ui/chart.h"

static const float stat_height = 56, stats_padding = 5;

// Overlays take the same share of any picture, until they would be too small to read.
float sp_overlay_scale(sp_size size) {
    const float scale = fminf((float)size.width / 1120, (float)size.height / 630);
    return CLAMP(scale, 0.75F, 12);
}

static sp_rect draw_clock(sp_canvas *canvas, sp_rect room, const sp_overlay *overlay) {
    const sp_progress progress = sp_trace_progress(overlay->trace);
    const double now = overlay->frame->time;
    const int decimals = sp_trace_view_ratio(overlay->trace, now) < 4 && !progress.has_epoch;
    const sp_text time = sp_clock_time(&progress, now, decimals);
    const sp_text date = sp_clock_date(&progress, now);
    const float width = fmaxf(sp_text_width(canvas, SP_FACE_LARGE, time.text),
                              sp_text_width(canvas, SP_FACE_SMALL, date.text));
    const sp_rect card = {room.x, room.y, width + 2 * SP_MARGIN, *date.text ? 54 : 38};
    sp_rect inside = sp_inset(card, SP_MARGIN, 6);
    sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_CARD);
    sp_draw_text(canvas, sp_cut_top(&inside, 26), SP_PEN(LARGE, TEXT, LEFT), time.text);
    sp_draw_text(canvas, inside, SP_PEN(SMALL, SOFT, LEFT), date.text);
    return card;
}

static void draw_stat(sp_canvas *canvas, sp_rect rect, const sp_overlay *overlay,
                      const sp_stat *stat, double start) {
    SP_AUTOFREE char *value = sp_stat_text(stat);
    sp_rect line = sp_cut_top(&rect, SP_ROW);
    const float width = fminf(sp_text_width(canvas, SP_FACE_STRONG, value), line.width * 0.6F);
    sp_draw_text(canvas, sp_cut_right(&line, width + 4), SP_PEN(STRONG, TEXT, RIGHT), value);
    sp_draw_text(canvas, line, SP_PEN(SMALL, SOFT, LEFT), stat->name);
    const double now = overlay->frame->time;
    if (rect.height > 0)
        sp_chart_draw(canvas, sp_inset(rect, 0, 4), overlay->trace,
                      &(sp_chart){stat->name, start, now, now});
}

float sp_stats_full_height(size_t count) {
    return count > 0 ? (float)count * stat_height + 2 * stats_padding : 0;
}

// When there are too many for each to have a chart, none has. When there are too many even so, the
// last row counts the rest.
static sp_rect draw_stats(sp_canvas *canvas, sp_rect room, const sp_overlay *overlay) {
    const sp_frame *frame = overlay->frame;
    const size_t count = frame->stat_count;
    if (count == 0)
        return (sp_rect){0};
    const float height = (float)count * stat_height <= room.height * 0.7F ? stat_height : SP_ROW;
    const size_t rows = MIN(count, (size_t)fmaxf((room.height - 2 * stats_padding) / height, 1));
    const size_t shown = rows < count ? rows - 1 : count;
    sp_rect card = sp_cut_right(&room, SP_CARD_WIDTH);
    card.height = (float)rows * height + 2 * stats_padding;
    sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_CARD);
    sp_rect inside = sp_inset(card, SP_MARGIN, stats_padding);
    const double start = sp_trace_progress(overlay->trace).start;
    for (size_t i = 0; i < shown; i++)
        draw_stat(canvas, sp_cut_top(&inside, height), overlay, &frame->stats[i], start);
    if (shown < count)
        sp_draw_text(canvas, inside, SP_PEN(SMALL, SOFT, LEFT),
                     sp_print("+ %zu more", count - shown).text);
    return card;
}

static sp_rect draw_caption(sp_canvas *canvas, sp_rect room, const char *caption) {
    const sp_rect most = {0, 0, room.width * 0.8F, 4 * sp_face_height(SP_FACE_LARGE)};
    const sp_point size = sp_draw_paragraph(canvas, most, (sp_pen){.face = SP_FACE_LARGE}, caption);
    const sp_point centre = {sp_middle(room).x, sp_bottom(room) - size.y / 2 - 16};
    const sp_rect card = sp_centred(centre, size.x + 32, size.y + 12);
    sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_CARD);
    sp_draw_paragraph(canvas, sp_centred(centre, most.width, size.y), SP_PEN(LARGE, TEXT, CENTRE),
                      caption);
    return card;
}

static sp_rect take(sp_placed *placed, sp_rect card) {
    placed->rects[placed->count] = card;
    placed->objects[placed->count++] = SP_NO_ID;
    return card;
}

void sp_overlay_draw(sp_canvas *canvas, const sp_overlay *overlay, sp_placed *placed) {
    const sp_frame *frame = overlay->frame;
    const sp_rect room = sp_inset(overlay->area, SP_MARGIN, SP_MARGIN);
    sp_rect left = room;
    placed->count = 0;
    if (overlay->parts & SP_OVERLAY_CAPTION && *frame->caption) {
        const sp_rect caption = take(placed, draw_caption(canvas, room, frame->caption));
        if (caption.x < room.x + SP_CARD_WIDTH)
            left.height = fmaxf(caption.y - room.y - 8, 0);
    }
    if (overlay->parts & SP_OVERLAY_STATS)
        take(placed, draw_stats(canvas, left, overlay));
    if (overlay->parts & SP_OVERLAY_CLOCK)
        sp_cut_top(&left, take(placed, draw_clock(canvas, left, overlay)).height + 8);
    if (overlay->parts & SP_OVERLAY_LEGEND)
        take(placed, sp_legend_draw(canvas, left, frame));
    if (overlay->parts & SP_OVERLAY_LABELS)
        sp_labels_draw(canvas, overlay, placed);
}

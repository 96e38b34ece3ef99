#include "ui/overlay.h"

#include "ui/chart.h"
#include "ui/cut_fill_scale.h"
#include "ui/earthwork_progress.h"
#include "ui/names.h"
#include "ui/scale_bar.h"

static const float stat_height = 86, stats_padding = 5, card_gap = 8;
static const float phone_width = 420;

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
    const char *value = sp_stat_text(stat, &(sp_text){0});
    sp_rect line = sp_cut_top(&rect, SP_ROW);
    const float width = fminf(sp_text_width(canvas, SP_FACE_STRONG, value), line.width * 0.6F);
    sp_draw_text(canvas, sp_cut_right(&line, width + 4), SP_PEN(STRONG, TEXT, RIGHT), value);
    sp_draw_name(canvas, line, SP_PEN(SMALL, SOFT, LEFT), stat->name);
    const double now = overlay->frame->time;
    sp_cut_bottom(&rect, 4);
    const sp_runs alone = sp_one_run(overlay->trace);
    if (rect.height > 0)
        sp_chart_draw_with_axes(canvas, rect, &alone, &(sp_chart){stat->name, 0, start, now, now});
}

// The height of the stats' card when each stat has its chart.
static float stats_full_height(size_t count) {
    return count > 0 ? (float)count * stat_height + 2 * stats_padding : 0;
}

// If the stats are too many for each to have a chart, none has a chart. If the rows still do not
// fit, the last row counts the rest.
static sp_rect draw_stats(sp_canvas *canvas, sp_rect room, const sp_overlay *overlay) {
    const sp_frame *frame = overlay->frame;
    const size_t count = frame->stat_count;
    if (count == 0)
        return (sp_rect){0};
    const float height = (float)count * stat_height <= room.height * 0.9F ? stat_height : SP_ROW;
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
    const bool is_small = room.width < phone_width;
    const sp_face face = is_small ? SP_FACE_STRONG : SP_FACE_LARGE;
    const sp_rect most = {0, 0, is_small ? room.width - 32 : room.width * 0.8F,
                          4 * sp_face_height(face)};
    const sp_point size = sp_draw_paragraph(canvas, most, (sp_pen){.face = face}, caption);
    const sp_point centre = {sp_middle(room).x, sp_bottom(room) - size.y / 2 - 16};
    const sp_rect card = sp_centred(centre, size.x + 32, size.y + 12);
    sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_CARD);
    sp_draw_paragraph(canvas, sp_centred(centre, most.width, size.y),
                      (sp_pen){face, SP_COLOR_TEXT, SP_ALIGN_CENTRE}, caption);
    return card;
}

bool sp_label_rects_add(sp_label_rects *placed, sp_rect rect, sp_label_subject subject) {
    if (placed->count == SP_MOST_LABELS)
        return false;
    placed->rects[placed->count] = rect;
    placed->subjects[placed->count++] = subject;
    return true;
}

const sp_rect *sp_label_rects_hit(const sp_label_rects *placed, sp_rect rect) {
    const sp_rect grown = sp_inset(rect, -1, -1);
    for (size_t i = 0; i < placed->count; i++)
        if (sp_overlap(placed->rects[i], grown))
            return &placed->rects[i];
    return NULL;
}

sp_rect sp_overlay_reserve(sp_label_rects *placed, sp_rect card) {
    if (card.width > 0)
        sp_label_rects_add(placed, card, (sp_label_subject){.object = SP_NO_ID});
    return card;
}

sp_rect sp_overlay_corner(sp_rect room, sp_point size, const sp_label_rects *placed) {
    sp_rect card = {room.x + room.width - size.x, sp_bottom(room) - size.y, size.x, size.y};
    for (size_t i = 0; i < placed->count; i++) {
        const sp_rect other = placed->rects[i];
        if (sp_overlap(card, other) && other.y > room.y)
            card.y = other.y - size.y - card_gap;
        else if (sp_overlap(card, other))
            card.x = other.x - size.x - card_gap;
    }
    return sp_kept_inside(card, room);
}

// The legend leaves up to half of the column for the earthworks' progress.
static void draw_lists(sp_canvas *canvas, sp_rect column, const sp_overlay *overlay,
                       sp_label_rects *placed) {
    const bool has_progress = overlay->parts & SP_OVERLAY_PROGRESS;
    if (overlay->parts & SP_OVERLAY_LEGEND) {
        const float kept = sp_progress_rows_for(overlay->frame, column.height / 2).height;
        sp_rect room = column;
        if (overlay->parts & SP_OVERLAY_SHORT_LEGEND)
            room.height *= 0.38F;
        sp_cut_bottom(&room, has_progress && kept > 0 ? kept + card_gap + SP_ROW : 0);
        const sp_rect legend =
            sp_overlay_reserve(placed, sp_legend_draw(canvas, room, overlay->frame));
        sp_cut_top(&column, legend.width > 0 ? legend.height + card_gap : 0);
    }
    sp_cut_bottom(&column, SP_ROW); // the window has the pointer's coordinates there
    if (has_progress)
        sp_progress_draw(canvas, column, overlay, placed);
}

void sp_overlay_draw(sp_canvas *canvas, const sp_overlay *overlay, sp_label_rects *placed) {
    const sp_frame *frame = overlay->frame;
    const sp_rect room = sp_inset(overlay->area, SP_MARGIN, SP_MARGIN);
    sp_rect left = room;
    placed->count = 0;
    if (overlay->parts & SP_OVERLAY_CAPTION && *frame->caption) {
        const sp_rect caption =
            sp_overlay_reserve(placed, draw_caption(canvas, room, frame->caption));
        if (caption.x < room.x + SP_CARD_WIDTH)
            left.height = fmaxf(caption.y - room.y - 8, 0);
    }
    if (overlay->parts & SP_OVERLAY_STATS)
        sp_overlay_reserve(placed, draw_stats(canvas, left, overlay));
    if (overlay->parts & SP_OVERLAY_CLOCK)
        sp_cut_top(&left, sp_overlay_reserve(placed, draw_clock(canvas, left, overlay)).height + 8);
    draw_lists(canvas, left, overlay, placed);
    if (overlay->parts & SP_OVERLAY_SCALE && overlay->params->cut_fill_range > 0)
        sp_overlay_reserve(placed, sp_cut_fill_scale_draw(canvas, room, overlay, placed));
    if (overlay->parts & SP_OVERLAY_SCALE && overlay->params->view.plan)
        sp_overlay_reserve(placed, sp_scale_bar_draw(canvas, room, overlay, placed));
    if (overlay->parts & SP_OVERLAY_LABELS)
        sp_labels_draw(canvas, overlay, placed);
}

static const sp_size usual_window = {1280, 720};
static const double least_share = 0.4; // of each side of even the smallest picture
static const double gap = 8;           // from the site to a bar or a card
static const double label_height = 30, half_label_width = 44;
static const double caption_height = 64, clock_height = 62; // each with its margins

static double tallest_card(const sp_site_summary *opening, double clock) {
    const size_t classes = opening->classes_with_state;
    const double legend = sp_legend_full_height(classes + (classes > 1), classes * opening->states);
    const double lists = (classes > 0 ? legend : 0) + sp_progress_full_height(opening->earthworks);
    return fmax(clock + lists, stats_full_height(opening->stats));
}

static sp_safe_area inside(sp_size size, double side, double end) {
    return (sp_safe_area){size.width - 2 * side, size.height - 2 * end};
}

// The window draws bars and no clock at the desktop's scale, which is taken to give the usual
// window this size. A still has a clock and no bars, at a scale that goes by its size.
sp_safe_areas sp_safe_areas_of(const sp_site_summary *opening, sp_size size) {
    const double window = fmax(1, fmin((double)size.width / usual_window.width,
                                       (double)size.height / usual_window.height));
    const double still = sp_overlay_scale(size);
    const double scale = size.width < SP_LEAST_WIDTH_FOR_CARDS ? still : fmax(window, still);
    const double bottom = SP_TIMELINE_HEIGHT + SP_PLAYBAR_HEIGHT;
    const double end = fmin(fmax(window * (bottom + (opening->has_caption ? caption_height : gap)),
                                 still * (clock_height + SP_MARGIN + gap)),
                            size.height * (1 - least_share) / 2);
    const double cards_end =
        fmax(window * (SP_TOOLBAR_HEIGHT + SP_MARGIN + tallest_card(opening, 0) + label_height),
             still * (SP_MARGIN + tallest_card(opening, clock_height) + label_height));
    const bool has_cards =
        opening->classes_with_state > 0 || opening->stats > 0 || opening->earthworks > 0;
    const double widest = size.width * (1 - least_share) / 2;
    const double edge = fmin(scale * half_label_width, widest);
    const double cards_side = scale * (SP_MARGIN + SP_CARD_WIDTH + 2 * gap);
    return (sp_safe_areas){inside(size, has_cards ? fmin(cards_side, widest) : edge, end),
                           inside(size, edge, has_cards ? fmax(cards_end, end) : end)};
}

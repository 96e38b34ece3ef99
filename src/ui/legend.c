// Each class's states, with how many objects are in them now and their share of the time so far.
#include "ui/chart.h"
#include "ui/overlay.h"

#include <string.h>

enum { MOST_CLASSES = 6, MOST_STATES = 12 };

static const float heading_height = 34, row_height = 18, padding = 6;

typedef struct tally {
    const char *class_name;
    unsigned objects;
    sp_state_time times[MOST_STATES]; // by rising state
    unsigned now[MOST_STATES];
    size_t count;
    double total;
} tally;

typedef struct legend {
    tally classes[MOST_CLASSES];
    size_t count;
} legend;

static tally *tally_of(legend *all, const char *class_name) {
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->classes[i].class_name, class_name) == 0)
            return &all->classes[i];
    if (all->count == MOST_CLASSES)
        return NULL;
    all->classes[all->count].class_name = class_name;
    return &all->classes[all->count++];
}

static void add_time(tally *sum, sp_state_time time, unsigned now) {
    size_t at = 0;
    while (at < sum->count && sum->times[at].state < time.state)
        at++;
    sum->total += time.seconds;
    if (at == sum->count || sum->times[at].state != time.state) {
        if (sum->count == MOST_STATES)
            return;
        for (size_t i = sum->count++; i > at; i--) {
            sum->times[i] = sum->times[i - 1];
            sum->now[i] = sum->now[i - 1];
        }
        sum->times[at] = (sp_state_time){time.state, 0};
        sum->now[at] = 0;
    }
    sum->times[at].seconds += time.seconds;
    sum->now[at] += now;
}

static void add_object(legend *all, const sp_object *object) {
    tally *sum = tally_of(all, object->class_name ? object->class_name : object->name);
    if (!sum)
        return;
    sum->objects++;
    add_time(sum, (sp_state_time){(uint32_t)object->state, 0}, 1);
    for (size_t i = 0; i < object->state_time_count; i++)
        add_time(sum, object->state_times[i], 0);
}

static float height_of(const tally *sum) {
    return heading_height + (float)sum->count * row_height + padding;
}

static void draw_row(sp_canvas *canvas, sp_rect row, const sp_state *state, unsigned now,
                     double share) {
    sp_draw_disc(canvas, sp_middle(sp_cut_left(&row, 8)), 4, sp_color_of(state->color));
    sp_cut_left(&row, 7);
    sp_draw_text(canvas, sp_cut_right(&row, 36), SP_PEN(SMALL, TEXT, RIGHT),
                 sp_print("%.0f%%", 100 * share).text);
    if (now > 0) {
        const sp_text count = sp_print(" %u now", now);
        sp_draw_text(canvas, sp_cut_right(&row, sp_text_width(canvas, SP_FACE_SMALL, count.text)),
                     SP_PEN(SMALL, SOFT, RIGHT), count.text);
    }
    sp_draw_text(canvas, row, now > 0 ? SP_PEN(SMALL, TEXT, LEFT) : SP_PEN(SMALL, SOFT, LEFT),
                 state->name);
}

static void draw_tally(sp_canvas *canvas, sp_rect rect, const sp_frame *frame, const tally *sum) {
    sp_rect heading = sp_cut_top(&rect, heading_height);
    sp_chart_shares(canvas, sp_inset(sp_cut_bottom(&heading, 12), 0, 4), frame, sum->times,
                    sum->count);
    sp_draw_text(canvas, sp_cut_right(&heading, 52), SP_PEN(SMALL, SOFT, RIGHT),
                 sp_print("× %u", sum->objects).text);
    sp_draw_text(canvas, heading, SP_PEN(STRONG, TEXT, LEFT), sum->class_name);
    for (size_t i = 0; i < sum->count && rect.height >= row_height; i++)
        draw_row(canvas, sp_cut_top(&rect, row_height), &frame->states[sum->times[i].state],
                 sum->now[i], sum->total > 0 ? sum->times[i].seconds / sum->total : 0);
}

sp_rect sp_legend_draw(sp_canvas *canvas, sp_rect room, const sp_frame *frame) {
    legend all = {0};
    for (size_t i = 0; i < frame->object_count; i++)
        if (frame->objects[i].state >= 0)
            add_object(&all, &frame->objects[i]);
    if (all.count == 0 || room.height < heading_height + 2 * padding)
        return (sp_rect){0};
    // A class is shown whole or not at all, but for the first.
    sp_rect card = {room.x, room.y, SP_CARD_WIDTH,
                    fminf(2 * padding + height_of(&all.classes[0]), room.height)};
    size_t shown = 1;
    while (shown < all.count && card.height + height_of(&all.classes[shown]) <= room.height)
        card.height += height_of(&all.classes[shown++]);
    sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_CARD);
    sp_rect inside = sp_inset(card, SP_MARGIN, padding);
    for (size_t i = 0; i < shown; i++)
        draw_tally(canvas, sp_cut_top(&inside, height_of(&all.classes[i])), frame, &all.classes[i]);
    return card;
}

// The legend: the states of each class and of the whole fleet, with how many objects are in each
// now and its share of the time.
#include "ui/overlay.h"

#include "base/names.h"
#include "ui/chart.h"
#include "ui/names.h"

static const float heading_height = 34, row_height = 18, padding = 6;
static const float bar_height = 25, key_height = 16; // in the compact form

typedef struct class_totals {
    const char *class_name;
    unsigned objects;
    SP_ARRAY(sp_state_time) times; // by rising state
    SP_ARRAY(unsigned) now;        // how many objects are in each state of `times`
    double total;
} class_totals;

typedef struct legend_data {
    SP_ARRAY(class_totals) classes;
    class_totals fleet; // all the classes together
    sp_names *numbers;  // maps a class's name to its index
    size_t rows;
    uint32_t made; // how many of `classes`, even past its count, have arrays to use again
} legend_data;

static void reset_totals(class_totals *sum, const char *class_name) {
    *sum = (class_totals){.class_name = class_name, .times = sum->times, .now = sum->now};
    sum->times.count = sum->now.count = 0;
}

static class_totals *totals_of(legend_data *all, const char *class_name) {
    const uint32_t number = sp_names_find(all->numbers, sp_slice_of(class_name));
    if (number != SP_NOT_FOUND)
        return &all->classes.items[number];
    sp_names_add(all->numbers, class_name, all->classes.count);
    class_totals *sum = sp_push(&all->classes);
    if (all->made < all->classes.count) {
        all->made++;
        *sum = (class_totals){0};
    }
    reset_totals(sum, class_name);
    return sum;
}

static void add_time(class_totals *sum, sp_state_time time, unsigned now) {
    uint32_t at = sum->times.count;
    while (at > 0 && sum->times.items[at - 1].state >= time.state)
        at--;
    if (at == sum->times.count || sum->times.items[at].state != time.state) {
        (void)sp_push(&sum->times);
        (void)sp_push(&sum->now);
        for (uint32_t i = sum->times.count - 1; i > at; i--) {
            sum->times.items[i] = sum->times.items[i - 1];
            sum->now.items[i] = sum->now.items[i - 1];
        }
        sum->times.items[at] = (sp_state_time){time.state, 0};
        sum->now.items[at] = 0;
    }
    sum->total += time.seconds;
    sum->times.items[at].seconds += time.seconds;
    sum->now.items[at] += now;
}

static void add_object(legend_data *all, const sp_object *object) {
    class_totals *sum = totals_of(all, object->class_name ? object->class_name : object->name);
    sum->objects++;
    for (size_t i = 0; i < object->state_time_count; i++)
        add_time(sum, object->state_times[i], 0);
    add_time(sum, (sp_state_time){(uint32_t)object->state, 0}, 1);
}

static void add_objects(legend_data *all, const sp_frame *frame) {
    all->numbers = all->numbers ? all->numbers : sp_names_create(false);
    all->rows = all->classes.count = 0;
    for (size_t i = 0; i < frame->object_count; i++)
        if (frame->objects[i].state >= 0)
            add_object(all, &frame->objects[i]);
    reset_totals(&all->fleet, "All");
    sp_each(sum, &all->classes) {
        sp_names_remove(all->numbers, sum->class_name); // as the table may outlast the trace
        all->rows += sum->times.count;
        all->fleet.objects += sum->objects;
        for (uint32_t i = 0; i < sum->times.count; i++)
            add_time(&all->fleet, sum->times.items[i], sum->now.items[i]);
    }
}

// One class is the whole fleet already.
static bool shows_fleet(const legend_data *all) {
    return all->classes.count > 1;
}

// The fleet has rows of its own only if they add up a state from several classes.
static size_t fleet_rows(const legend_data *all) {
    return all->rows > all->fleet.times.count ? all->fleet.times.count : 0;
}

float sp_legend_full_height(size_t classes, size_t rows) {
    return 2 * padding + (float)classes * (heading_height + padding) + (float)rows * row_height;
}

// The height of the first `shown` of `count` items, with the line that counts the rest.
static float list_height(size_t shown, size_t count, float height) {
    return (float)shown * height + (shown < count ? key_height : 0);
}

static size_t most_shown(size_t count, float height, float room) {
    if (list_height(count, count, height) <= room)
        return count;
    return (size_t)(fmaxf(room - key_height, 0) / height);
}

sp_legend_layout sp_legend_layout_for(size_t classes, size_t rows, size_t states, float room) {
    if (sp_legend_full_height(classes, rows) <= room)
        return (sp_legend_layout){false, classes, states, sp_legend_full_height(classes, rows)};
    // The key has what the classes leave, and at least half of the room if it needs that.
    const float inside = room - 3 * padding;
    const float for_key = fmaxf(inside - (float)classes * bar_height, inside / 2);
    const size_t keyed = most_shown(states, key_height, for_key);
    const float key = list_height(keyed, states, key_height);
    const size_t barred = most_shown(classes, bar_height, inside - key);
    return (sp_legend_layout){true, barred, keyed,
                              3 * padding + key + list_height(barred, classes, bar_height)};
}

static void draw_swatch(sp_canvas *canvas, sp_rect *row, const sp_state *state) {
    sp_draw_disc(canvas, sp_middle(sp_cut_left(row, 8)), 4, sp_color_of(state->color));
    sp_cut_left(row, 6);
}

static void draw_count(sp_canvas *canvas, sp_rect *row, sp_text count) {
    sp_draw_text(canvas, sp_cut_right(row, sp_text_width(canvas, SP_FACE_SMALL, count.text)),
                 SP_PEN(SMALL, SOFT, RIGHT), count.text);
}

static void draw_row(sp_canvas *canvas, sp_rect row, const sp_state *state, unsigned now,
                     double share) {
    draw_swatch(canvas, &row, state);
    sp_draw_text(canvas, sp_cut_right(&row, 36), SP_PEN(SMALL, TEXT, RIGHT),
                 sp_print("%.0f%%", 100 * share).text);
    if (now > 0)
        draw_count(canvas, &row, sp_print(" %u now", now));
    sp_draw_name(canvas, row, now > 0 ? SP_PEN(SMALL, TEXT, LEFT) : SP_PEN(SMALL, SOFT, LEFT),
                 state->name);
}

static void draw_class(sp_canvas *canvas, sp_rect name, sp_rect bar, sp_face face,
                       const sp_frame *frame, const class_totals *sum) {
    sp_chart_shares(canvas, bar, frame, sum->times.items, sum->times.count);
    draw_count(canvas, &name, sp_print(" × %u", sum->objects));
    sp_draw_name(canvas, name, (sp_pen){face, SP_COLOR_TEXT, SP_ALIGN_LEFT}, sum->class_name);
}

static void draw_section(sp_canvas *canvas, sp_rect *rect, const sp_frame *frame,
                         const class_totals *sum, size_t rows) {
    sp_rect heading = sp_cut_top(rect, heading_height);
    const sp_rect bar = sp_inset(sp_cut_bottom(&heading, 12), 0, 4);
    draw_class(canvas, heading, bar, SP_FACE_STRONG, frame, sum);
    for (size_t i = 0; i < rows; i++) {
        const sp_state_time *time = &sum->times.items[i];
        draw_row(canvas, sp_cut_top(rect, row_height), &frame->states[time->state],
                 sum->now.items[i], sum->total > 0 ? time->seconds / sum->total : 0);
    }
    sp_cut_top(rect, padding);
}

static void draw_full(sp_canvas *canvas, sp_rect rect, const sp_frame *frame,
                      const legend_data *all) {
    sp_each(sum, &all->classes) {
        draw_section(canvas, &rect, frame, sum, sum->times.count);
    }
    if (shows_fleet(all))
        draw_section(canvas, &rect, frame, &all->fleet, fleet_rows(all));
}

static void draw_rest(sp_canvas *canvas, sp_rect *rect, size_t count, const char *one,
                      const char *many) {
    if (count > 0)
        sp_draw_text(canvas, sp_cut_top(rect, key_height), SP_PEN(SMALL, SOFT, LEFT),
                     sp_print("+ %zu more %s", count, count == 1 ? one : many).text);
}

// The key to the states gives how many of the whole fleet are in each now.
static void draw_key(sp_canvas *canvas, sp_rect rect, const sp_frame *frame,
                     const class_totals *fleet, size_t shown) {
    for (size_t i = 0; i < shown; i++) {
        const sp_state_time *time = &fleet->times.items[i];
        draw_row(canvas, sp_cut_top(&rect, key_height), &frame->states[time->state],
                 fleet->now.items[i], fleet->total > 0 ? time->seconds / fleet->total : 0);
    }
    draw_rest(canvas, &rect, fleet->times.count - shown, "state", "states");
}

static void draw_bar(sp_canvas *canvas, sp_rect *rect, const sp_frame *frame,
                     const class_totals *sum, sp_face face) {
    sp_rect name = sp_cut_top(rect, bar_height);
    const sp_rect bar = sp_inset(sp_cut_bottom(&name, 9), 0, 2);
    draw_class(canvas, name, bar, face, frame, sum);
}

// The fleet's bar is the last to be left out.
static void draw_compact(sp_canvas *canvas, sp_rect rect, const sp_frame *frame,
                         const legend_data *all, const sp_legend_layout *layout) {
    const bool fleet = shows_fleet(all) && layout->classes > 0;
    const size_t classes = layout->classes - fleet;
    for (size_t i = 0; i < classes; i++)
        draw_bar(canvas, &rect, frame, &all->classes.items[i], SP_FACE_SMALL);
    draw_rest(canvas, &rect, all->classes.count - classes, "class", "classes");
    sp_cut_top(&rect, padding);
    if (fleet)
        draw_bar(canvas, &rect, frame, &all->fleet, SP_FACE_STRONG);
    draw_key(canvas, rect, frame, &all->fleet, layout->states);
}

// Long names widen the card, so far as the picture has room. The counts do not, as they change.
static float card_width(sp_canvas *canvas, const sp_frame *frame, const legend_data *all,
                        float room) {
    const float beside_state = 2 * SP_MARGIN + 96;
    const float beside_class = 2 * SP_MARGIN + 40;
    float width = SP_CARD_WIDTH;
    sp_each(time, &all->fleet.times) {
        const char *name = frame->states[time->state].name;
        width = fmaxf(width, beside_state + sp_text_width(canvas, SP_FACE_SMALL, name));
    }
    sp_each(sum, &all->classes) {
        width = fmaxf(width, beside_class + sp_text_width(canvas, SP_FACE_STRONG, sum->class_name));
    }
    return ceilf(fminf(width, fmaxf(fminf(room / 4, 1.3F * SP_CARD_WIDTH), SP_CARD_WIDTH)));
}

sp_rect sp_legend_draw(sp_canvas *canvas, sp_rect room, const sp_frame *frame) {
    static legend_data all; // kept for its memory; only the thread with the GL context draws
    add_objects(&all, frame);
    sp_rect card = {0};
    if (all.classes.count > 0) {
        const sp_legend_layout layout =
            sp_legend_layout_for(all.classes.count + shows_fleet(&all), all.rows + fleet_rows(&all),
                                 all.fleet.times.count, room.height);
        card =
            (sp_rect){room.x, room.y, card_width(canvas, frame, &all, room.width), layout.height};
        sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_CARD);
        const sp_rect inside = sp_inset(card, SP_MARGIN, padding);
        if (layout.compact)
            draw_compact(canvas, inside, frame, &all, &layout);
        else
            draw_full(canvas, inside, frame, &all);
    }
    return card;
}

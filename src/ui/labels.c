// Labels and state badges. A badge stands straight above its object or crowd, and never moves
// aside. A settled badge may stack on those that have stood for longer; a travelling badge has one
// place only, and is left out while that is taken. So what passes by displaces nothing.
#include "base/spare.h"
#include "ui/clock.h"
#include "ui/crowds.h"
#include "ui/names.h"
#include "ui/signs.h"

enum {
    FEW = 16,         // up to this many figures on the site, small ones have badges too
    MOST_OWN = 200,   // badges of single objects that are tried
    MOST_CROWDS = 32, // the largest
    MOST_DOTS = 20000,
    LEVELS = 3,
    CROWD_LEVELS = 8,
    LARGE_CROWD = 10,
};

static const float padding = 7, stem = 7, widest = 200, gap = 3;
static const double fixture_seconds = 600; // at rest, after which an object counts as a landmark

// In the order in which badges choose their places.
typedef enum badge_kind { SELECTED, FIXTURE, CROWD, SETTLED, TRAVELLING } badge_kind;

typedef struct badge {
    badge_kind kind;
    double seniority;        // within a kind, the greater chooses first
    uint32_t number;         // settles ties
    const sp_figure *figure; // NULL for a crowd
    const sp_crowd *crowd;
    float text_width; // of the part before the state
    sp_rect rect;
    bool fits, shown;
} badge;

typedef struct label_layout {
    sp_canvas *canvas;
    const sp_overlay *overlay;
    sp_label_rects *placed;
    sp_figures figures;
    sp_signs signs;
    SP_ARRAY(badge) badges;
} label_layout;

static badge_kind kind_of(const label_layout *labels, const sp_figure *figure) {
    if (figure->object->id == labels->overlay->params->selected)
        return SELECTED;
    return figure->at_rest >= fixture_seconds ? FIXTURE : figure->settled ? SETTLED : TRAVELLING;
}

// On a busy site, small figures would blink in and out of each other's way, and their colours
// tell their states. Only landmarks keep their labels.
static bool has_own_badge(const label_layout *labels, const sp_figure *figure) {
    const badge_kind kind = kind_of(labels, figure);
    if (kind == SELECTED || figure->in_crowd)
        return kind == SELECTED;
    return !figure->small || labels->figures.on_site <= FEW ||
           (kind == FIXTURE && *figure->object->label);
}

// Whether the signs beside a crowd have told of as many already.
static bool is_counted_by_signs(const label_layout *labels, const sp_crowd *crowd) {
    const sp_rect beside =
        sp_inset(crowd->reach, -SP_CROWD_BADGE_WIDTH / 3, -SP_CROWD_BADGE_WIDTH / 3);
    size_t counted = 0;
    sp_each(sign, &labels->signs) {
        if (sp_contains(beside, sign->foot))
            counted += sign->node->waiting + sign->node->serving;
    }
    return counted >= crowd->count;
}

static int compare_turns(const void *one, const void *other) {
    const badge *a = one;
    const badge *b = other;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->seniority != b->seniority)
        return a->seniority > b->seniority ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

// Sorts the badges from `first` on, and keeps at most `most` of them.
static void keep_first(label_layout *labels, uint32_t first, uint32_t most) {
    const uint32_t count = labels->badges.count - first;
    if (count > 0)
        sp_sort(labels->badges.items + first, count, sizeof(badge), compare_turns);
    labels->badges.count = first + MIN(count, most);
}

static void list_badges(label_layout *labels) {
    uint32_t number = 0;
    sp_each(crowd, &labels->figures.crowds) {
        if (!is_counted_by_signs(labels, crowd))
            *sp_push(&labels->badges) = (badge){
                .kind = CROWD, .seniority = crowd->count, .number = number++, .crowd = crowd};
    }
    keep_first(labels, 0, MOST_CROWDS);
    sp_each(each, &labels->badges) {
        each->seniority = 0; // crowds do not trade places as one outgrows another
    }
    const uint32_t crowds = labels->badges.count;
    sp_each(figure, &labels->figures.all) {
        if (has_own_badge(labels, figure))
            *sp_push(&labels->badges) = (badge){.kind = kind_of(labels, figure),
                                                .seniority = figure->at_rest,
                                                .number = number++,
                                                .figure = figure};
    }
    keep_first(labels, crowds, MOST_OWN);
    keep_first(labels, 0, UINT32_MAX);
}

static const char *text_of(const badge *tag) {
    if (!tag->figure)
        return "";
    const sp_object *object = tag->figure->object;
    return !*object->label && tag->kind == SELECTED ? object->name : object->label;
}

static const sp_state *state_of(const label_layout *labels, const badge *tag) {
    const int state = tag->crowd ? tag->crowd->state : tag->figure->object->state;
    return state >= 0 ? &labels->overlay->frame->states[state] : NULL;
}

static sp_face face_of(const badge *tag) {
    if (!tag->crowd)
        return SP_FACE_SMALL;
    return tag->crowd->count >= LARGE_CROWD ? SP_FACE_LARGE : SP_FACE_STRONG;
}

static sp_text count_of(const badge *tag) {
    return tag->crowd ? sp_print("%s ", sp_number(tag->crowd->count).text) : (sp_text){""};
}

// Sets the badge's size, and its place at the lowest level.
static void measure(const label_layout *labels, badge *tag) {
    const sp_face face = face_of(tag);
    const sp_state *state = state_of(labels, tag);
    const char *text = text_of(tag);
    if (*text)
        tag->text_width = fminf(sp_text_width(labels->canvas, face, text), widest) + 2 * padding;
    float width = tag->text_width;
    if (state)
        width += fminf(sp_text_width(labels->canvas, face, count_of(tag).text) +
                           sp_text_width(labels->canvas, face, state->name) + 2 * padding,
                       tag->crowd ? SP_CROWD_BADGE_WIDTH : widest);
    const float height = sp_face_height(face) + 6;
    const sp_point foot = tag->crowd ? (sp_point){tag->crowd->middle.x, tag->crowd->top}
                                     : (sp_point){tag->figure->anchor.x, tag->figure->top};
    tag->rect = sp_kept_inside(
        (sp_rect){roundf(foot.x - width / 2), roundf(foot.y - stem - height), width, height},
        labels->overlay->area);
}

// What `rect` would touch of the cards, the signs, and the badges that come before `tag`; or NULL.
static const sp_rect *obstacle_to(const label_layout *labels, const badge *tag, sp_rect rect) {
    for (const badge *other = labels->badges.items; other < tag; other++)
        if (other->fits && sp_overlap(other->rect, sp_inset(rect, -1, -1)))
            return &other->rect;
    return sp_label_rects_hit(labels->placed, rect);
}

// The plot of a sign that `rect` would touch, or NULL. A plot does not change with the queue.
static const sp_rect *plot_under(const label_layout *labels, sp_rect rect) {
    sp_each(sign, &labels->signs) {
        if (sp_overlap(sign->plot, sp_inset(rect, -1, -1)))
            return &sign->plot;
    }
    return NULL;
}

// Moves the badge up or down past obstacles to a free place, if there is one within `levels`.
// A small object's colour says as much as a badge with no label, so that gives way to a sign.
static bool stack(const label_layout *labels, badge *tag, int levels, bool upward) {
    const sp_rect area = labels->overlay->area;
    sp_rect rect = tag->rect;
    for (; levels > 0 && rect.y >= area.y && sp_bottom(rect) <= sp_bottom(area); levels--) {
        const sp_rect *plot = tag->kind == TRAVELLING ? NULL : plot_under(labels, rect);
        const sp_rect *obstacle = plot ? plot : obstacle_to(labels, tag, rect);
        if (plot && tag->figure && tag->figure->tinted && !*text_of(tag))
            return false;
        if (!obstacle) {
            tag->rect = rect;
            return true;
        }
        rect.y = upward ? obstacle->y - gap - rect.height : sp_bottom(*obstacle) + gap;
    }
    return false;
}

// Crowds that reach the top of the picture have no room above them.
static void place(const label_layout *labels, badge *tag) {
    measure(labels, tag);
    if (tag->kind == CROWD)
        tag->fits =
            stack(labels, tag, CROWD_LEVELS, true) || stack(labels, tag, CROWD_LEVELS, false);
    else
        tag->fits = stack(labels, tag, tag->kind == TRAVELLING ? 1 : LEVELS, true);
}

static void show(const label_layout *labels, badge *tag) {
    tag->shown =
        !sp_label_rects_hit(labels->placed, tag->rect) &&
        sp_label_rects_add(labels->placed, tag->rect,
                           tag->crowd ? (sp_label_subject){SP_NO_ID, tag->crowd->count, NULL}
                                      : (sp_label_subject){tag->figure->object->id, 1, NULL});
}

// A crowd that found no free place is shown all the same, in place of what is there.
static void choose_shown(label_layout *labels) {
    sp_each(tag, &labels->badges) {
        if (tag->kind == SELECTED || tag->kind == CROWD)
            show(labels, tag);
    }
    sp_each(tag, &labels->badges) {
        if (tag->fits && !tag->shown)
            show(labels, tag);
    }
}

// An object with neither a badge nor its state's colour has a dot of that colour.
static void draw_dots(label_layout *labels) {
    static sp_spare spare;
    SP_ARRAY(bool) marks;
    bool *badged = sp_borrow_zeroed(&marks, &spare, labels->figures.all.count);
    sp_each(tag, &labels->badges) {
        if (tag->shown && tag->figure)
            badged[tag->figure - labels->figures.all.items] = true;
    }
    for (uint32_t i = 0, dots = 0; i < labels->figures.all.count && dots < MOST_DOTS; i++) {
        const sp_figure *figure = &labels->figures.all.items[i];
        const sp_rect dot = sp_centred((sp_point){figure->anchor.x, figure->anchor.y - 3}, 4, 4);
        if (badged[i] || figure->tinted || figure->object->state < 0 ||
            sp_label_rects_hit(labels->placed, dot))
            continue;
        sp_draw_fill(labels->canvas, dot, 0,
                     sp_color_of(labels->overlay->frame->states[figure->object->state].color));
        dots++;
    }
    sp_give_back(&marks, &spare);
}

static void draw_state(sp_canvas *canvas, sp_rect rect, const badge *tag, const sp_state *state) {
    const sp_color color = sp_color_of(state->color);
    const sp_pen pen = {face_of(tag), sp_color_on(color), SP_ALIGN_CENTRE};
    const sp_text count = count_of(tag);
    sp_rect inside = sp_inset(rect, padding, 0);
    if (tag->crowd)
        sp_draw_fill(canvas, sp_inset(rect, -1, -1), 5, SP_COLOR_CARD);
    sp_draw_fill(canvas, rect, 4, color);
    sp_draw_text(canvas, sp_cut_left(&inside, sp_text_width(canvas, pen.face, count.text)), pen,
                 count.text);
    sp_draw_name(canvas, inside, pen, state->name);
}

static void draw_badge(const label_layout *labels, const badge *tag) {
    sp_canvas *canvas = labels->canvas;
    const sp_state *state = state_of(labels, tag);
    sp_rect rest = tag->rect;
    sp_draw_fill(canvas, rest, 4, SP_COLOR_CARD);
    sp_draw_name(canvas, sp_inset(sp_cut_left(&rest, tag->text_width), padding, 0),
                 SP_PEN(SMALL, TEXT, CENTRE), text_of(tag));
    if (state)
        draw_state(canvas, rest, tag, state);
    if (tag->kind == SELECTED)
        sp_draw_outline(canvas, sp_inset(tag->rect, -1, -1), 5, SP_COLOR_ACCENT);
}

// Stems go first, to pass behind the badges that they cross.
static void draw_badges(const label_layout *labels) {
    sp_each(tag, &labels->badges) {
        if (tag->shown)
            sp_draw_stem(labels->canvas, tag->rect,
                         tag->crowd ? tag->crowd->anchor : tag->figure->anchor, 1, SP_COLOR_CARD);
    }
    sp_each(tag, &labels->badges) {
        if (tag->shown)
            draw_badge(labels, tag);
    }
}

void sp_labels_draw(sp_canvas *canvas, const sp_overlay *overlay, sp_label_rects *placed) {
    label_layout labels = {canvas, overlay, placed, .figures = sp_figures_of(canvas, overlay)};
    static sp_spare spare;
    sp_borrow(&labels.badges, &spare);
    labels.signs = sp_signs_place(canvas, overlay, placed);
    sp_signs_draw_posts(canvas, &labels.signs, placed);
    list_badges(&labels);
    sp_each(tag, &labels.badges) {
        place(&labels, tag);
    }
    choose_shown(&labels);
    draw_dots(&labels);
    draw_badges(&labels);
    sp_signs_draw(canvas, &labels.signs);
    sp_signs_release(&labels.signs);
    sp_give_back(&labels.badges, &spare);
    sp_figures_release(&labels.figures);
}

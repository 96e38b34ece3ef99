// Labels and state badges, placed in order of creation, not of distance, so that labels do not
// trade places from one frame to the next.
#include "ui/overlay.h"

enum { MOST_DOTS = 20000, MOST_ATTEMPTS = 400, CROWD = 200, LEVELS = 3 };

static const float height = 20, padding = 7, stem = 7, widest = 240;
static const double near_radius = 10; // of an object on the canvas that is labelled before the rest

typedef struct label_tag {
    const char *text;
    const sp_state *state; // NULL for none
    float text_width, state_width;
    sp_point anchor;
} label_tag;

typedef struct label_layout {
    sp_canvas *canvas;
    const sp_overlay *overlay;
    sp_label_rects *placed;
    label_tag tags[SP_MOST_LABELS]; // numbered as in `placed`
    int attempts, dots;
} label_layout;

static float padded_width(sp_canvas *canvas, const char *text) {
    return *text ? fminf(sp_text_width(canvas, SP_FACE_SMALL, text), widest) + 2 * padding : 0;
}

static label_tag tag_of(const label_layout *labels, const sp_object *object, sp_point anchor) {
    const bool named = !*object->label && object->id == labels->overlay->params->selected;
    label_tag result = {.text = named ? object->name : object->label, .anchor = anchor};
    result.text_width = padded_width(labels->canvas, result.text);
    if (object->state >= 0) {
        result.state = &labels->overlay->frame->states[object->state];
        result.state_width = padded_width(labels->canvas, result.state->name);
    }
    return result;
}

static bool is_free(const label_layout *labels, sp_rect rect) {
    for (size_t i = 0; i < labels->placed->count; i++)
        if (sp_overlap(labels->placed->rects[i], sp_inset(rect, -1, -1)))
            return false;
    const sp_rect area = labels->overlay->area;
    return rect.y >= area.y && rect.x >= area.x && sp_navigatorht(rect) <= sp_navigatorht(area);
}

static void draw_tag(sp_canvas *canvas, sp_rect rect, const label_tag *label, bool selected) {
    sp_rect rest = rect;
    sp_draw_fill(canvas, rect, 4, SP_COLOR_CARD);
    sp_draw_text(canvas, sp_inset(sp_cut_left(&rest, label->text_width), padding, 0),
                 SP_PEN(SMALL, TEXT, CENTRE), label->text);
    if (label->state) {
        const sp_color color = sp_color_of(label->state->color);
        sp_draw_fill(canvas, rest, 4, color);
        sp_draw_text(canvas, sp_inset(rest, padding, 0),
                     (sp_pen){SP_FACE_SMALL, sp_color_on(color), SP_ALIGN_CENTRE},
                     label->state->name);
    }
    if (selected)
        sp_draw_outline(canvas, sp_inset(rect, -1, -1), 5, SP_COLOR_ACCENT);
}

// Tries just above the object, then to either side, and then higher up on a longer stem.
static bool place_tag(label_layout *labels, const sp_object *object, sp_point anchor) {
    sp_label_rects *placed = labels->placed;
    if (placed->count == SP_MOST_LABELS || labels->attempts++ >= MOST_ATTEMPTS)
        return false;
    const label_tag label = tag_of(labels, object, anchor);
    const float width = label.text_width + label.state_width;
    const float lefts[] = {width / 2, padding, width - padding};
    for (int level = 0; level < LEVELS; level++) {
        const float top = roundf(anchor.y - stem - height - (float)level * (height + 3));
        for (size_t side = 0; side < SP_COUNT_OF(lefts); side++) {
            const sp_rect rect = {roundf(anchor.x - lefts[side]), top, width, height};
            if (!is_free(labels, rect))
                continue;
            labels->tags[placed->count] = label;
            placed->rects[placed->count] = rect;
            placed->objects[placed->count++] = object->id;
            return true;
        }
    }
    return false;
}

// Stems go first, to pass behind the labels that they cross.
static void draw_tags(const label_layout *labels, size_t first) {
    const sp_label_rects *placed = labels->placed;
    for (size_t i = first; i < placed->count; i++) {
        const sp_point foot = labels->tags[i].anchor;
        const float top = sp_bottom(placed->rects[i]);
        sp_draw_fill(labels->canvas, (sp_rect){foot.x - 0.5F, top, 1, foot.y - top}, 0,
                     SP_COLOR_CARD);
    }
    for (size_t i = first; i < placed->count; i++)
        draw_tag(labels->canvas, placed->rects[i], &labels->tags[i],
                 placed->objects[i] == labels->overlay->params->selected);
}

static void label_object(label_layout *labels, const sp_object *object) {
    const sp_render_params *params = labels->overlay->params;
    const sp_vec3 top = sp_vec3_load(object->label_point);
    double x = 0;
    double y = 0;
    if (!sp_view_project(&params->view, params->size, top, &x, &y))
        return;
    const sp_point anchor = {(float)x / labels->canvas->scale, (float)y / labels->canvas->scale};
    if (!sp_contains(labels->overlay->area, anchor) || place_tag(labels, object, anchor))
        return;
    const sp_rect dot = sp_centred((sp_point){anchor.x, anchor.y - 3}, 4, 4);
    if (object->state >= 0 && labels->dots++ < MOST_DOTS && is_free(labels, dot))
        sp_draw_fill(labels->canvas, dot, 0,
                     sp_color_of(labels->overlay->frame->states[object->state].color));
}

static bool is_near(const label_layout *labels, const sp_object *object) {
    const sp_render_params *params = labels->overlay->params;
    const double pixels =
        sp_view_pixels_per_metre(&params->view, params->size, sp_vec3_load(object->centre));
    return object->radius * pixels >= near_radius * labels->canvas->scale;
}

// Labels the near objects or the far objects, and returns how many of the other kind there are.
static size_t label_objects(label_layout *labels, bool near) {
    const sp_frame *frame = labels->overlay->frame;
    size_t others = 0;
    for (size_t i = 0; i < frame->object_count && labels->dots < MOST_DOTS; i++) {
        const sp_object *object = &frame->objects[i];
        if (!object->visible || (!*object->label && object->state < 0) ||
            object->id == labels->overlay->params->selected)
            continue;
        if (is_near(labels, object) == near)
            label_object(labels, object);
        else
            others++;
    }
    return others;
}

void sp_labels_draw(sp_canvas *canvas, const sp_overlay *overlay, sp_label_rects *placed) {
    label_layout labels = {.canvas = canvas, .overlay = overlay, .placed = placed};
    const size_t first = placed->count;
    const sp_object *selected = sp_frame_object(overlay->frame, overlay->params->selected);
    if (selected && selected->visible)
        label_object(&labels, selected);
    if (label_objects(&labels, true) > CROWD)
        labels.attempts = MOST_ATTEMPTS; // a few labels on a crowd of specks would tell nothing
    label_objects(&labels, false);
    draw_tags(&labels, first);
}

// The input half of ui/toolkit.h in a browser: hit tests, scrolling and text fields.
#include "base/array.h"
#include "ui/rect.h"
#include "web/draw_list.h"

#include <emscripten.h>

// In seconds, and in units of the interface.
static const double double_click_time = 0.5, longest_tap = 0.8;
static const float mouse_tremor = 6, finger_tremor = 10;
static const float bar_width = 10, least_thumb = 24, wheel_step = 80;

typedef uint32_t widget_id; // 0 for none

typedef struct scroll_region {
    widget_id id;
    float offset;
} scroll_region;

// The last press of a button.
typedef struct button_press {
    sp_point at;
    double time;
    int button;
    bool is_double;
    widget_id owner; // until the release
    // A finger on a list may mean to scroll. The owner hears of the press only once the finger
    // lifts, or moves sideways.
    widget_id undecided_region;
    float offset; // of the region that is being dragged, at the press
} button_press;

struct sp_toolkit {
    sp_point size;
    float scale;
    sp_color text, faint;
    sp_controls controls;
    bool down, pressed, released; // of any button; the last two in this pass
    button_press press;
    bool pointer_taken; // by a widget in this pass
    sp_layer layer;
    bool has_menu, had_menu; // in this pass, and in the last
    SP_ARRAY(scroll_region) regions;
    scroll_region *region; // that is open, or NULL
    sp_rect clip;
    widget_id last_id;
    sp_rect last_rect;
};

static sp_toolkit *kit;

enum { FIELD_EDITING = 1, FIELD_ENTERED = 2 };

// clang-format off
EM_JS(int, edit_field, (const char *name, const sp_rect *rect, const char *hint, char *text,
                        size_t capacity, bool focus),
      { return Module.host.editField(name, rect, hint, text, capacity, focus); })
EM_JS(void, end_fields, (bool covered), { Module.host.endFields(covered); })
// clang-format on

sp_toolkit *sp_toolkit_create(void) {
    kit = sp_new_zeroed(sp_toolkit, 1);
    kit->press.time = -INFINITY;
    return kit;
}

void sp_toolkit_destroy(sp_toolkit *toolkit) {
    sp_release(&toolkit->regions);
    free(toolkit);
}

void sp_toolkit_select(sp_toolkit *toolkit) {
    kit = toolkit;
}

// A field is the browser's own, and so has the browser's clipboard and selection.
void sp_toolkit_set_clipboard(SP_UNUSED const sp_clipboard *clipboard) {}

void sp_toolkit_set_style(float scale, sp_color text, sp_color faint,
                          SP_UNUSED sp_color selection) {
    kit->scale = scale;
    kit->text = text;
    kit->faint = faint;
}

static float tremor(void) {
    return kit->scale * (kit->controls.touch ? finger_tremor : mouse_tremor);
}

static sp_point dragged(void) {
    return (sp_point){kit->controls.pointer.x - kit->press.at.x,
                      kit->controls.pointer.y - kit->press.at.y};
}

static void note_press(int button) {
    const button_press *last = &kit->press;
    const bool is_double =
        button == SP_BUTTON_LEFT && last->button == button && !last->is_double &&
        kit->controls.now - last->time < double_click_time &&
        hypotf(dragged().x, dragged().y) < (kit->controls.touch ? 2 : 1) * tremor();
    kit->press =
        (button_press){kit->controls.pointer, kit->controls.now, button, is_double, 0, 0, 0};
    kit->pressed = true;
}

void sp_toolkit_begin(sp_point size, const sp_controls *controls, SP_UNUSED float elapsed) {
    const sp_controls before = kit->controls;
    const bool was_down = kit->down;
    kit->size = size;
    kit->clip = (sp_rect){0, 0, size.x, size.y};
    kit->controls = *controls;
    kit->down = kit->pressed = kit->pointer_taken = false;
    for (int button = 0; button < SP_BUTTON_COUNT; button++) {
        kit->down |= controls->buttons[button];
        if (controls->buttons[button] && !before.buttons[button])
            note_press(button);
    }
    kit->released = was_down && !kit->down;
    kit->had_menu = kit->has_menu;
    kit->has_menu = false;
    sp_draw_list_clear();
}

void sp_toolkit_end(void) {
    if (!kit->down)
        kit->press.owner = kit->press.undecided_region = 0;
    end_fields(kit->has_menu);
}

void sp_toolkit_begin_layer(sp_layer layer) {
    kit->layer = layer;
    kit->has_menu |= layer == SP_LAYER_MENU;
}

void sp_toolkit_end_layer(void) {
    kit->layer = SP_LAYER_BASE;
}

// FNV-1a, from the open region's id.
static widget_id id_of(const char *name, int index) {
    uint32_t hash = kit->region ? kit->region->id : 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 16777619U;
    hash = (hash ^ (uint32_t)index) * 16777619U;
    return hash ? hash : 1;
}

// An open menu takes the pointer from all that lies under the menu.
static bool is_under_pointer(sp_rect rect) {
    return kit->layer == (kit->had_menu ? SP_LAYER_MENU : SP_LAYER_BASE) &&
           sp_contains(rect, kit->controls.pointer) &&
           sp_contains(kit->clip, kit->controls.pointer);
}

// Neither a pinch nor a long hold, which shows a tip, ends in a click.
static bool may_click(void) {
    return !kit->controls.touch || (kit->press.button == SP_BUTTON_LEFT &&
                                    kit->controls.now - kit->press.time < longest_tap);
}

sp_mouse sp_toolkit_mouse(const char *name, int index, sp_rect rect) {
    button_press *press = &kit->press;
    const widget_id id = kit->last_id = id_of(name, index);
    kit->last_rect = rect;
    const bool hovered =
        !kit->pointer_taken && (!press->owner || press->owner == id) && is_under_pointer(rect);
    kit->pointer_taken |= hovered;
    if (hovered && kit->pressed)
        press->owner = id;
    if (press->owner != id)
        return (sp_mouse){.hovered = hovered};
    bool pressed = kit->pressed;
    if (press->undecided_region) {
        pressed = kit->region && (kit->released || fabsf(dragged().x) > tremor());
        if (!pressed)
            return (sp_mouse){.hovered = hovered};
        press->undecided_region = 0;
    }
    return (sp_mouse){hovered, pressed, kit->down || pressed,
                      hovered && kit->released && may_click(), pressed && press->is_double};
}

void sp_toolkit_label(const char *label, bool on) {
    if (sp_contains(kit->clip, sp_middle(kit->last_rect)))
        sp_draw_list_add_control(kit->last_id, kit->last_rect, label, on);
}

static scroll_region *find_region(widget_id id) {
    sp_each(region, &kit->regions) {
        if (region->id == id)
            return region;
    }
    *sp_push(&kit->regions) = (scroll_region){id, 0};
    return sp_last(&kit->regions);
}

static void drag_by_finger(scroll_region *region, sp_rect rect) {
    button_press *press = &kit->press;
    if (kit->pressed && press->button == SP_BUTTON_LEFT && is_under_pointer(rect)) {
        press->undecided_region = region->id;
        press->offset = region->offset;
    }
    if (press->undecided_region == region->id &&
        fabsf(dragged().y) > fmaxf(tremor(), fabsf(dragged().x)))
        press->owner = region->id;
    if (press->owner == region->id && kit->down)
        region->offset = press->offset - dragged().y;
}

static void run_bar(scroll_region *region, sp_rect bar, float height) {
    const float thumb = fmaxf(bar.height * bar.height / height, least_thumb * kit->scale);
    const float travel = fmaxf(bar.height - thumb, 1);
    const float most = height - bar.height;
    const sp_mouse mouse =
        kit->controls.touch ? (sp_mouse){0} : sp_toolkit_mouse("scrollbar", (int)region->id, bar);
    const float along = kit->controls.pointer.y - bar.y;
    if (mouse.pressed) {
        const float centred = (along - thumb / 2) / travel * most;
        const bool on_thumb = fabsf(centred - region->offset) < thumb / 2 / travel * most;
        kit->press.offset = on_thumb ? region->offset : centred;
    }
    if (mouse.held)
        region->offset = kit->press.offset + dragged().y / travel * most;
    bar.y += CLAMP(region->offset / most, 0, 1) * travel;
    bar.height = thumb;
    sp_toolkit_fill(sp_inset(bar, 2 * kit->scale, 2 * kit->scale), 3 * kit->scale,
                    mouse.hovered || mouse.held ? kit->text : kit->faint);
}

float sp_toolkit_begin_scroll(const char *name, sp_rect rect, float height, bool bar, bool wheel) {
    scroll_region *region = find_region(id_of(name, 0));
    const bool overflows = bar && height > rect.height;
    if (wheel && is_under_pointer(rect))
        region->offset -= kit->controls.wheel * wheel_step * kit->scale;
    if (overflows && kit->controls.touch)
        drag_by_finger(region, rect);
    if (overflows)
        run_bar(region, sp_cut_right(&rect, bar_width * kit->scale), height);
    region->offset = fmaxf(fminf(region->offset, height - rect.height), 0);
    kit->region = region;
    kit->clip = rect;
    sp_draw_list_clip(rect);
    return roundf(region->offset);
}

void sp_toolkit_scroll_to(float offset) {
    kit->region->offset = offset;
}

void sp_toolkit_end_scroll(void) {
    kit->region = NULL;
    kit->clip = (sp_rect){0, 0, kit->size.x, kit->size.y};
    sp_draw_list_unclip();
}

sp_edit sp_toolkit_edit(const char *name, sp_rect rect, SP_UNUSED sp_font *font, const char *hint,
                        char *text, size_t capacity, bool focus) {
    const int state = edit_field(name, &rect, hint, text, capacity, focus);
    return (sp_edit){state & FIELD_EDITING, state & FIELD_ENTERED};
}

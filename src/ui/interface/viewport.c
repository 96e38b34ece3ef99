// The mouse and the flight keys in the scene.
#include "ui/interface/panels.h"

#include <string.h>

static const char flight_keys[] = "daeqws"; // in pairs: right, up, ahead
static const double degrees_a_unit = 0.3, zoom_a_notch = 0.82, slack = 12;

// In canvas units, from the corner of a run's pane.
static sp_point pointer_in(const sp_ui *ui, uint32_t run) {
    const sp_rect pane = ui->panes.scenes[run];
    const sp_point at = ui->controls.pointer;
    return (sp_point){at.x - pane.x / ui->scale, at.y - pane.y / ui->scale};
}

static sp_pick pick(const sp_ui *ui) {
    const uint32_t run = sp_ui_pane_at(ui, ui->controls.pointer);
    const sp_point at = pointer_in(ui, run);
    return sp_pick_at(ui->runs.items[run].frame, &ui->camera.view, ui->size, at.x * ui->scale,
                      at.y * ui->scale, (ui->controls.touch ? 2 : 1) * slack * ui->scale);
}

static void select_under_pointer(sp_ui *ui) {
    const uint32_t run = sp_ui_pane_at(ui, ui->controls.pointer);
    const sp_label_rects *labels = &ui->labels[run];
    const sp_rect *hit = sp_label_rects_hit(labels, sp_centred(pointer_in(ui, run), 0, 0));
    sp_ui_choose_run(ui, run);
    if (hit) {
        const sp_label_subject subject = labels->subjects[hit - labels->rects];
        sp_ui_select(ui, subject.object, subject.node, SP_APPROACH_NONE);
        return;
    }
    const sp_pick picked = pick(ui);
    sp_ui_select(ui, picked.object, NULL, SP_APPROACH_NONE);
    ui->selection.element = sp_lasting_text(picked.element);
}

static void drag(sp_ui *ui) {
    const sp_point motion = ui->motion;
    if (ui->drag.button == SP_BUTTON_LEFT && !ui->drag.shift && !ui->camera.view.plan)
        sp_navigator_orbit(&ui->camera, -motion.x * degrees_a_unit, motion.y * degrees_a_unit);
    else
        sp_navigator_pan(&ui->camera, ui->size, ui->drag.grabbed, motion.x * ui->scale,
                         motion.y * ui->scale);
}

sp_surface_point sp_viewport_surface(const sp_ui *ui) {
    return ui->pointer_in_scene ? pick(ui).surface : (sp_surface_point){0};
}

static void click(sp_ui *ui) {
    if (!ui->ruler.measuring) {
        select_under_pointer(ui);
        sp_ui_reveal_inspector(ui);
        return;
    }
    const sp_surface_point surface = pick(ui).surface;
    if (surface.found)
        sp_ruler_add(&ui->ruler, SP_UNITS_OF(&ui->shown.progress), surface.point);
    else
        sp_ui_notify(ui, "That is the sky: click the ground or an object");
}

void sp_viewport_run(sp_ui *ui) {
    const sp_mouse mouse = sp_widget_mouse(ui, "scene", 0, ui->canvas->bounds);
    ui->pointer_in_scene = mouse.hovered;
    if (mouse.pressed)
        ui->drag.grabbed = pick(ui).point;
    if (mouse.held && ui->drag.moved && hypotf(ui->motion.x, ui->motion.y) > 0.01F)
        drag(ui);
    if (mouse.hovered && ui->controls.wheel != 0)
        sp_navigator_zoom(&ui->camera, pick(ui).point, pow(zoom_a_notch, ui->controls.wheel));
    if (mouse.double_clicked && !ui->ruler.measuring) {
        ui->selection.approach = SP_APPROACH_FOCUS;
        ui->drag.button = SP_BUTTON_COUNT; // the button's release is no click
    }
    if (mouse.clicked && !ui->drag.moved && ui->drag.button == SP_BUTTON_LEFT)
        click(ui);
}

static unsigned flight_bit(int key) {
    const char *found = key ? strchr(flight_keys, key) : NULL;
    return found ? 1U << (found - flight_keys) : 0;
}

void sp_viewport_note_key(sp_ui *ui, const sp_input_event *event) {
    const unsigned pressed = ui->editing || ui->video.saving || event->controls.control
                                 ? 0
                                 : flight_bit(event->controls.key);
    ui->tapped |= pressed & ~ui->flying;
    ui->flying = (ui->flying | pressed) & ~flight_bit(event->released);
}

void sp_viewport_fly(sp_ui *ui, double elapsed) {
    const unsigned keys = ui->flying | ui->tapped;
    // A key that has only just gone down was not held for the whole of `elapsed`.
    const double seconds = ui->tapped ? 1.0 / 30 : fmin(elapsed, 0.25);
    const double step = seconds * (ui->controls.shift ? 2.4 : 0.6);
    double way[3];
    for (int axis = 0; axis < 3; axis++)
        way[axis] = step * ((double)(keys >> 2 * axis & 1) - (double)(keys >> (2 * axis + 1) & 1));
    if (keys)
        sp_navigator_fly(&ui->camera, sp_vec3_load(way));
    ui->tapped = 0;
}

// The mouse and the flight keys in the scene.
#include "ui/interface/panels.h"
#include "ui/picking.h"

#include <string.h>

static const char flight_keys[] = "daeqws"; // in pairs: right, up, ahead
static const double degrees_a_unit = 0.3, zoom_a_notch = 0.82, slack = 12;

static sp_pick pick(const sp_ui *ui) {
    const sp_point at = ui->controls.pointer;
    return sp_pick_at(ui->subject.frame, &ui->rig.view, ui->size, at.x * ui->scale,
                      at.y * ui->scale, slack * ui->scale);
}

static sp_id object_under_pointer(const sp_ui *ui) {
    for (size_t i = 0; i < ui->labels.count; i++)
        if (sp_contains(ui->labels.rects[i], ui->controls.pointer))
            return ui->labels.objects[i];
    return pick(ui).object;
}

static void drag(sp_ui *ui) {
    const sp_point motion = ui->motion;
    if (ui->drag.button == SP_BUTTON_LEFT && !ui->drag.shift && !ui->rig.view.plan)
        sp_rig_orbit(&ui->rig, -motion.x * degrees_a_unit, motion.y * degrees_a_unit);
    else
        sp_rig_pan(&ui->rig, ui->size, ui->drag.grabbed, motion.x * ui->scale,
                   motion.y * ui->scale);
}

void sp_viewport_run(sp_ui *ui) {
    const sp_touch touch = sp_widget_touch(ui, "scene", 0, ui->canvas->bounds);
    if (touch.pressed)
        ui->drag.grabbed = pick(ui).point;
    if (touch.held && ui->drag.moved && hypotf(ui->motion.x, ui->motion.y) > 0.01F)
        drag(ui);
    if (touch.hovered && ui->controls.wheel != 0)
        sp_rig_zoom(&ui->rig, pick(ui).point, pow(zoom_a_notch, ui->controls.wheel));
    if (touch.double_clicked) {
        ui->selection.approach = SP_APPROACH_FOCUS;
        ui->drag.button = SP_BUTTON_COUNT; // its release is no click
    }
    if (touch.clicked && !ui->drag.moved && ui->drag.button == SP_BUTTON_LEFT)
        sp_ui_select(ui, object_under_pointer(ui), NULL, SP_APPROACH_NONE);
}

static unsigned flight_bit(int key) {
    const char *found = key ? strchr(flight_keys, key) : NULL;
    return found ? 1U << (found - flight_keys) : 0;
}

void sp_viewport_note_key(sp_ui *ui, const sp_input_event *event) {
    const unsigned pressed =
        ui->editing || event->controls.control ? 0 : flight_bit(event->controls.key);
    ui->tapped |= pressed & ~ui->flying;
    ui->flying = (ui->flying | pressed) & ~flight_bit(event->released);
}

void sp_viewport_fly(sp_ui *ui, double elapsed) {
    const unsigned keys = ui->flying | ui->tapped;
    // A key that has only just gone down was not held for the whole of `elapsed`.
    const double seconds = ui->tapped ? 1.0 / 30 : fmin(elapsed, 0.25);
    const double stride = seconds * (ui->controls.shift ? 2.4 : 0.6);
    double way[3];
    for (int axis = 0; axis < 3; axis++)
        way[axis] =
            stride * ((double)(keys >> 2 * axis & 1) - (double)(keys >> (2 * axis + 1) & 1));
    if (keys)
        sp_rig_fly(&ui->rig, sp_vec3_load(way));
    ui->tapped = 0;
}

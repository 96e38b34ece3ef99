// The bars and panels. Each handles the mouse and draws itself, in one pass.
#pragma once

#include "ui/interface/shortcuts.h"

void sp_toolbar_run(sp_ui *ui, sp_rect rect);
void sp_playbar_run(sp_ui *ui, sp_rect rect);
void sp_playbar_run_clock_row(sp_ui *ui, sp_rect rect); // over the narrow layout's timeline
void sp_tree_run(sp_ui *ui, sp_rect rect);
void sp_fluids_run(sp_ui *ui, sp_rect rect);
void sp_messages_run(sp_ui *ui, sp_rect rect);
void sp_menu_run(sp_ui *ui);
void sp_help_run(sp_ui *ui);
void sp_titles_run(sp_ui *ui); // of the panes

// The viewport gets the mouse wherever no panel has it, and so runs last.
void sp_viewport_run(sp_ui *ui);
void sp_viewport_note_key(sp_ui *ui, const sp_input_event *event);
void sp_viewport_fly(sp_ui *ui, double elapsed);

// The point under the pointer. None is found while the pointer is on a panel.
sp_surface_point sp_viewport_surface(const sp_ui *ui);

// The card of the measuring tool, the clicked line, and the coordinates under the pointer.
void sp_measure_run(sp_ui *ui);
void sp_measure_draw_line(const sp_ui *ui);
void sp_measure_draw_coordinates(sp_ui *ui);

// In pixels from the corner of a pane. False if the point is behind the eye.
bool sp_ui_project(const sp_ui *ui, sp_vec3 point, sp_point *at);
void sp_measure_draw_leg(const sp_ui *ui, sp_vec3 from, sp_vec3 to, sp_color color);
void sp_measure_draw_point(const sp_ui *ui, sp_vec3 point, sp_color color);

// Draws and measures the gap of sp_ui_shown_clash.
void sp_gap_draw(sp_ui *ui);

// Copies the clicked line as a PATH, the one clicked point, or else the point under the pointer.
void sp_measure_copy(sp_ui *ui);
void sp_measure_copy_camera(sp_ui *ui);

// Cuts a column off the right of `room`, or in the narrow layout a strip off the bottom.
void sp_inspector_run(sp_ui *ui, sp_rect *room);

// Draws notices, the progress of waits, and the cost of a frame.
void sp_status_draw(sp_ui *ui);

// The progress of a video, with a button to cancel.
void sp_status_run_video(sp_ui *ui);

// The dock's panels share the timeline's axis, and so run after the timeline.
void sp_timeline_run(sp_ui *ui, sp_rect rect);
void sp_timeline_run_clock(sp_ui *ui, sp_rect rect);
float sp_gantt_height(const sp_ui *ui);
void sp_gantt_run(sp_ui *ui, sp_rect rect);
float sp_charts_height(const sp_ui *ui);
void sp_charts_run(sp_ui *ui, sp_rect rect);
float sp_report_height(const sp_ui *ui);
void sp_report_run(sp_ui *ui, sp_rect rect);

// The part of a row of the dock that lies along the axis, and the parts before and after it. In the
// narrow layout those two are a line of SP_LANE_HEADING over the track.
#define SP_LANE_HEADING 22.0F

typedef struct sp_lane {
    sp_rect before, track, after;
} sp_lane;

sp_lane sp_timeline_lane(const sp_ui *ui, sp_rect row);
void sp_timeline_draw_playhead(const sp_ui *ui, sp_rect rect);

// Dragging moves the playhead, and the wheel with Ctrl zooms.
void sp_timeline_scrub(sp_ui *ui, sp_mouse mouse);
void sp_timeline_wheel(sp_ui *ui, sp_mouse mouse, bool needs_control);

// Pauses at a problem, and focuses the camera on the problem's object.
void sp_ui_go_to_problem(sp_ui *ui, const sp_problem *problem);
sp_color sp_problem_color(const sp_problem *problem);

// The overrides as statements, a line for each setting that is not NAN. The caller frees the text.
char *sp_overrides_statements(const sp_overrides *overrides, const char *fluid);

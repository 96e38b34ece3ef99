// The window's interface, without the window: events go in, and a picture and requests come out.
#pragma once

#include "base/string.h"
#include "base/text.h"
#include "ui/axis.h"
#include "ui/clock.h"
#include "ui/cut_fill_scale.h"
#include "ui/navigator.h"
#include "ui/overlay.h"
#include "ui/panes.h"
#include "ui/picking.h"
#include "ui/playback.h"
#include "ui/ruler.h"
#include "ui/study.h"

// One change to the mouse or keyboard, and their state afterwards.
typedef struct sp_input_event {
    sp_controls controls; // the pointer is in pixels
    int shortcut;         // an sp_key or a lower-case ASCII character, whatever the layout; or 0
    int released;         // an sp_key that has come up, or 0
} sp_input_event;

// Requests for the actions that only the host, a window or a web page, can perform.
enum {
    SP_REQUEST_QUIT = 1,
    SP_REQUEST_RELOAD = 2,
    SP_REQUEST_SNAPSHOT = 4,
    SP_REQUEST_FULLSCREEN = 8,
    SP_REQUEST_OVERRIDES = 16, // `overrides` has changed
    SP_REQUEST_VIDEO = 32,
    SP_REQUEST_CANCEL_VIDEO = 64,
};

typedef enum sp_panel {
    SP_PANEL_NONE,
    SP_PANEL_OBJECTS, // these three share the left side
    SP_PANEL_FLUIDS,
    SP_PANEL_MESSAGES,
    SP_PANEL_STATES, // these three share the dock over the timeline
    SP_PANEL_CHARTS,
    SP_PANEL_REPORT,
} sp_panel;

typedef enum sp_menu {
    SP_MENU_NONE,
    SP_MENU_CAMERA,
    SP_MENU_OVERLAYS,
    SP_MENU_MORE,
    SP_MENU_HELP,
} sp_menu;

// What to do with the camera once the next frame shows the selected object.
typedef enum sp_approach { SP_APPROACH_NONE, SP_APPROACH_IF_UNSEEN, SP_APPROACH_FOCUS } sp_approach;

typedef enum sp_cost {
    SP_COST_FRAME,
    SP_COST_SCENE,
    SP_COST_INTERFACE,
    SP_COST_PRESENT,
    SP_COST_COUNT
} sp_cost;

// The selection keeps its object's name, so that the object can be found again after a reload.
typedef struct sp_selection {
    sp_id id;
    const char *name;        // NULL for no selection, or until a frame has had the id
    const sp_object *object; // in the present frame, or NULL
    sp_approach approach;
    const char *element; // the part of a structure that was clicked, or NULL
} sp_selection;

typedef struct sp_field {
    char text[128];
    bool wants_focus;
} sp_field;

typedef struct sp_tree_row {
    uint32_t object; // an index into the frame's objects
    int depth;
    bool has_children;
} sp_tree_row;

typedef struct sp_tree {
    sp_field search;
    SP_ARRAY(sp_tree_row) rows;
    SP_ARRAY(sp_id) open; // the ids of the rows that show their children
    bool current;         // the rows match this frame, search and set of open rows
    sp_id shown;          // the selection that the list last scrolled to
} sp_tree;

// The mouse between a press and its release.
typedef struct sp_drag {
    sp_point start;
    int button;
    bool shift, moved;
    sp_vec3 grabbed; // in the scene
    double time;     // on the timeline
} sp_drag;

typedef struct sp_tip {
    char text[512]; // "" for none
    const char *keys;
    sp_rect about;
} sp_tip;

// While a video is being saved, the interface shows only this progress and a way to cancel.
typedef struct sp_video_progress {
    bool saving;
    double length; // of the whole video, in seconds
    double done;   // the share of the frames
    double left;   // seconds of work, or NAN if not yet known
} sp_video_progress;

typedef struct sp_ui {
    sp_runs runs;
    sp_shown_trace shown; // the current run, with the start and the end of all the runs
    sp_study study;       // empty until the report's panel has been opened, and is ready
    double studied;       // the share of the work on that table that is done
    sp_transport transport;
    sp_navigator camera;
    sp_selection selection;
    sp_problem clash;       // the last that was gone to, without its texts
    sp_overrides overrides; // `fluid` is SP_NO_ID when there are none
    unsigned overlays, requests;
    unsigned refused;     // the requests that the host cannot serve, whose controls are left out
    unsigned chosen_card; // the SP_OVERLAY_ card to show where there is room for only one, or 0
    sp_cut_fill_view cut_fill;
    double cut_fill_range;       // in metres, for the present frame; 0 while the view is off
    double costs[SP_COST_COUNT]; // seconds
    double unprepared; // above 0, the share of the frame's work that the playhead waits for
    sp_video_progress video;
    bool hidden, showing_costs;

    sp_canvas *canvas;
    sp_size screen; // in pixels
    sp_size size;   // of a pane; one run's is the screen less `covered` at the bottom
    sp_panes panes;
    float scale, covered;
    bool coarse;          // the controls are sized for fingers
    bool narrow;          // the bars have only the main controls, and one panel is open at a time
    sp_controls controls; // the pointer is in canvas units
    sp_point pointer_pixels;
    sp_point motion; // since the last pass
    sp_drag drag;
    bool pointer_in_scene;
    sp_surface_point pointed; // under the pointer, when the interface was last drawn
    sp_ruler ruler;
    unsigned flying, tapped; // bits for the flight keys that are down, and newly pressed
    bool editing;            // a field has the keyboard

    sp_panel side, dock;
    sp_menu menu;
    sp_rect menu_button, free_area;
    sp_label_rects labels[SP_MOST_RUNS]; // from the corner of each pane
    sp_axis axis;
    double revealed; // the time that the axis last scrolled to
    bool axis_held;  // the axis must not grow under the pointer
    sp_tree tree;
    sp_field jump;
    bool jumping;
    sp_id chosen_fluid;
    sp_clipboard clipboard;
    sp_tip tip;
    sp_string raw_title, title; // kept for their memory
    char *notice;               // NULL for none
    double notice_until;
    sp_text sync_label; // a word or two on other viewers, such as "following"; "" when alone
    bool disconnected;
} sp_ui;

// Creating and destroying need the GL context current.
sp_ui *sp_ui_create(sp_transport transport, sp_framing framing, const sp_clipboard *clipboard);
void sp_ui_destroy(sp_ui *ui);

// Drops what belonged to the last trace. A reload keeps the time, camera and selection.
void sp_ui_change_trace(sp_ui *ui, bool reload);

// Handles one event. sp_ui_show must have been called first.
void sp_ui_handle(sp_ui *ui, const sp_input_event *event);

// Whether an SP_REQUEST_ has been made since it was last taken.
bool sp_ui_take_request(sp_ui *ui, unsigned request);

// Moves the playhead and the camera on by `elapsed` seconds.
void sp_ui_advance(sp_ui *ui, double elapsed);
bool sp_ui_is_moving(const sp_ui *ui);

// Takes in the runs' frames for the playhead's time; `is_new` if one was built since the last call.
void sp_ui_show(sp_ui *ui, bool is_new);

// Brings `shown` up to date with `runs`.
void sp_ui_update_shown(sp_ui *ui);

// Makes a run the current one, and selects its object that has the selection's name.
void sp_ui_choose_run(sp_ui *ui, uint32_t run);

// Lays out `panes` and `size`. Several panes share the area that the panels last left free.
void sp_ui_arrange_panes(sp_ui *ui);

// The run whose pane holds a point of the canvas, or else the current run.
uint32_t sp_ui_pane_at(const sp_ui *ui, sp_point point);

// The part of a pane that no panel covers, in canvas units from the pane's corner.
sp_rect sp_ui_scene_area(const sp_ui *ui);

// How the scene should be drawn, but for the framebuffer.
sp_render_params sp_ui_render_params(const sp_ui *ui);

// The SP_OVERLAY_ parts that are turned on and have room.
unsigned sp_ui_shown_overlays(const sp_ui *ui);

// Turns an overlay on, or off if it is shown.
void sp_ui_toggle_overlay(sp_ui *ui, unsigned part);

// In the narrow layout, closes the panel that stands in the inspector's place.
void sp_ui_reveal_inspector(sp_ui *ui);

// Lays the overlays and the interface over the bound framebuffer.
void sp_ui_draw(sp_ui *ui, double now);

// Shows a message for a few seconds.
SP_PRINTF(2, 3) void sp_ui_notify(sp_ui *ui, const char *format, ...);

// The window's title: trace, clock, play state and selection. It lasts until the next call.
const char *sp_ui_title(sp_ui *ui);

// With an id of SP_NO_ID, selects nothing.
void sp_ui_select(sp_ui *ui, sp_id id, const char *name, sp_approach approach);

// The next group or item of the frame's description that is about the selection, or NULL. Pass NULL
// for the first.
const sp_row *sp_ui_next_selected_row(const sp_ui *ui, const sp_row *after);

// The frame's node that has the selection's name, or NULL.
const sp_node *sp_ui_selected_node(const sp_ui *ui);

// Shows a clash whose time the playhead has just gone to, for as long as the playhead stays.
void sp_ui_show_clash(sp_ui *ui, const sp_problem *clash);

// The clash that the frame shows, or NULL.
const sp_problem *sp_ui_shown_clash(const sp_ui *ui);

// Whether the frame has an object, a node or a description that is about the selection.
bool sp_ui_selection_exists(const sp_ui *ui);

void sp_ui_pause_at(sp_ui *ui, double time);

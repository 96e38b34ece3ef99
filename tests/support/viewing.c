#include "support/viewing.h"

viewing viewing_open(const char *path, sp_size size, sp_quality quality) {
    SP_AUTOFREE char *error = NULL;
    g_autofree char *text = NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    viewing view = {.headless = sp_headless_create(size, (sp_device){0}, &error),
                    .run = replay_with((sp_trace_options){.folder = folder}, text),
                    .lists = sp_trace_lists_create(),
                    .size = size};
    assert_non_null(view.headless);
    view.playback = sp_playback_create(&(sp_playback_options){.name = path,
                                                              .trace = view.run->trace,
                                                              .lists = view.lists,
                                                              .threads = 2,
                                                              .first_slice = INFINITY});
    view.viewer = sp_viewer_create(&(sp_playbacks){{view.playback}, 1},
                                   &(sp_viewer_options){.quality = quality,
                                                        .transport = sp_transport_create(1, true),
                                                        .holds_frame_rate = true},
                                   &error);
    assert_non_null(view.viewer);
    return view;
}

void viewing_close(viewing *view) {
    sp_viewer_destroy(view->viewer);
    sp_playback_destroy(view->playback);
    sp_trace_lists_destroy(view->lists);
    replay_close(view->run);
    sp_headless_destroy(view->headless);
}

void viewing_build(const viewing *view, double time) {
    sp_viewer *viewer = view->viewer;
    sp_viewer_poll(viewer, 0);
    sp_transport_seek(&viewer->ui->transport, &viewer->ui->shown.progress, time);
    sp_viewer_advance(viewer, viewer->ticked);
    sp_viewer_resize(viewer, view->size, 1);
    sp_viewer_show_time(viewer, time);
}

void viewing_draw_scene(const viewing *view) {
    SP_AUTOFREE char *error = NULL;
    assert_true(sp_viewer_draw_scene(view->viewer, &error));
}

void viewing_draw_interface(const viewing *view) {
    sp_viewer_draw_interface(view->viewer);
    assert_non_null(sp_ui_title(view->viewer->ui));
}

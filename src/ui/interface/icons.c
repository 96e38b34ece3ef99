#include "ui/interface/icons.h"

#include <stdlib.h>

enum { MOST_POINTS = 12 };

// Each figure is a letter and its points on a grid of 16: a Line, a Closed line, a Filled convex
// shape (clockwise), or a ring (O) or Disc given by its centre and a point level with it.
static const char *const drawings[] = {
    [SP_ICON_NONE] = "",
    [SP_ICON_PLAY] = "F 4 2 14 8 4 14",
    [SP_ICON_PAUSE] = "F 3 2 7 2 7 14 3 14 F 9 2 13 2 13 14 9 14",
    [SP_ICON_START] = "F 3 3 5 3 5 13 3 13 F 5 8 13 3 13 13",
    [SP_ICON_END] = "F 11 3 13 3 13 13 11 13 F 3 3 11 8 3 13",
    [SP_ICON_PREVIOUS] = "L 13 3.5 8.5 8 13 12.5 D 4 8 6 8",
    [SP_ICON_NEXT] = "L 3 3.5 7.5 8 3 12.5 D 12 8 14 8",
    [SP_ICON_REVERSE] = "F 1 8 8 3.5 8 12.5 F 8 8 15 3.5 15 12.5",
    [SP_ICON_LOOP] = ("L 2 8.5 2 6 3.5 4.5 12 4.5 F 11 1.5 15 4.5 11 7.5 "
                      "L 14 8.5 14 10 12.5 11.5 4 11.5 F 1 11.5 5 8.5 5 14.5"),
    [SP_ICON_SKIP] = "L 2 10 4 6 7 4.5 10 5 12.5 7.5 F 14.5 5 14.5 10.5 9.5 9.5 D 8 12 9.7 12",
    [SP_ICON_FIT] =
        "L 1.5 3 1.5 13 L 14.5 3 14.5 13 L 6.5 5.5 4 8 6.5 10.5 L 9.5 5.5 12 8 9.5 10.5",
    [SP_ICON_MINUS] = "L 3.5 8 12.5 8",
    [SP_ICON_PLUS] = "L 3.5 8 12.5 8 L 8 3.5 8 12.5",
    [SP_ICON_TREE] = "L 2 3.5 14 3.5 L 3.5 3.5 3.5 12.5 5.5 12.5 L 7.5 8 14 8 L 7.5 12.5 14 12.5",
    [SP_ICON_GANTT] = "F 1 2 9 2 9 5 1 5 F 5 6.5 15 6.5 15 9.5 5 9.5 F 3 11 11 11 11 14 3 14",
    [SP_ICON_CHART] = "L 1.5 2 1.5 13.5 15 13.5 L 4 10.5 7.5 6 10 8.5 14.5 3",
    [SP_ICON_TABLE] = ("C 1.5 2.5 14.5 2.5 14.5 13.5 1.5 13.5 L 1.5 6 14.5 6 "
                       "L 1.5 9.8 14.5 9.8 L 6.5 2.5 6.5 13.5"),
    [SP_ICON_DROP] = "C 8 1.5 12 7.5 12.7 10.2 11.6 13 8 14.6 4.4 13 3.3 10.2 4 7.5",
    [SP_ICON_FLAG] = "L 3.5 1.5 3.5 15 F 3.5 2 14 5.5 3.5 9.5",
    [SP_ICON_WARNING] = "C 8 2 14.8 13.8 1.2 13.8 L 8 6 8 10 D 8 11.7 8.9 11.7",
    [SP_ICON_CAMERA] = "C 1.5 4 10.5 4 10.5 12 1.5 12 F 10.5 8 15.5 4 15.5 12",
    [SP_ICON_HOME] = "L 1 8.5 8 2 15 8.5 L 3.5 6.5 3.5 13.5 12.5 13.5 12.5 6.5",
    [SP_ICON_PLAN] = "C 2 2.5 14 2.5 14 13.5 2 13.5 L 2 8.5 9.5 8.5 9.5 13.5 L 6.5 2.5 6.5 6",
    [SP_ICON_LABEL] = ("C 1.5 2.5 14.5 2.5 14.5 10.5 10.5 10.5 8 13.5 5.5 10.5 1.5 10.5 "
                       "L 4.5 6.5 11.5 6.5"),
    [SP_ICON_PICTURE] = ("C 1.5 4.5 5 4.5 6 2.5 10 2.5 11 4.5 14.5 4.5 14.5 13.5 1.5 13.5 "
                         "O 8 8.7 10.5 8.7"),
    [SP_ICON_VIDEO] = ("C 1.5 2.5 14.5 2.5 14.5 13.5 1.5 13.5 L 4.5 2.5 4.5 13.5 "
                       "L 11.5 2.5 11.5 13.5 L 1.5 6 4.5 6 L 1.5 10 4.5 10 L 11.5 6 14.5 6 "
                       "L 11.5 10 14.5 10 F 6.5 5.5 10 8 6.5 10.5"),
    [SP_ICON_RULER] = "C 1 11 11 1 15 5 5 15 L 3.5 8.5 5.5 10.5 L 6 6 8 8 L 8.5 3.5 10.5 5.5",
    [SP_ICON_FULLSCREEN] = ("L 2.5 6 2.5 2.5 6 2.5 L 10 2.5 13.5 2.5 13.5 6 "
                            "L 13.5 10 13.5 13.5 10 13.5 L 6 13.5 2.5 13.5 2.5 10"),
    [SP_ICON_HELP] = ("L 4.8 5.5 5.6 3.4 8 2.5 10.4 3.4 11.1 5.4 10.2 7.2 8.4 8.4 8 10.5 "
                      "D 8 13.2 9.2 13.2"),
    [SP_ICON_MORE] = "D 2.5 8 4.1 8 D 8 8 9.6 8 D 13.5 8 15.1 8",
    [SP_ICON_CLOSE] = "L 4 4 12 12 L 12 4 4 12",
    [SP_ICON_CHECK] = "L 3 8.5 6.5 12 13 4.5",
    [SP_ICON_SEARCH] = "O 7 7 11.5 7 L 10.3 10.3 14 14",
    [SP_ICON_CLOSED] = "L 6.5 4.5 10 8 6.5 11.5",
    [SP_ICON_OPEN] = "L 4.5 6.5 8 10 11.5 6.5",
    [SP_ICON_FOCUS] = "O 8 8 13.5 8 D 8 8 10 8",
};

static void draw_figure(char kind, const sp_point *points, int count, float width, sp_color color) {
    switch (kind) {
    case 'F': sp_toolkit_polygon(points, count, color); break;
    case 'O': sp_toolkit_ring(points[0], points[1].x - points[0].x, width, color); break;
    case 'D': sp_toolkit_disc(points[0], points[1].x - points[0].x, color); break;
    default: sp_toolkit_line(points, count, kind == 'C', width, color);
    }
}

void sp_draw_icon(const sp_canvas *canvas, sp_point centre, sp_icon icon, sp_color color) {
    const sp_rect box = sp_canvas_pixels(canvas, sp_centred(centre, 16, 16));
    for (const char *at = drawings[icon]; *at;) {
        const char kind = *at++;
        sp_point points[MOST_POINTS] = {0};
        int count = 0;
        for (char *end = NULL; *at && *at < 'A'; at = end + (*end == ' ')) {
            const float x = strtof(at, &end);
            const float y = strtof(end, &end);
            points[count++] = (sp_point){box.x + x * canvas->scale, box.y + y * canvas->scale};
        }
        draw_figure(kind, points, count, 1.4F * canvas->scale, color);
    }
}

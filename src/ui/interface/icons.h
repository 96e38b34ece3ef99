#pragma once

#include "ui/canvas.h"

typedef enum sp_icon {
    SP_ICON_NONE,
    SP_ICON_PLAY,
    SP_ICON_PAUSE,
    SP_ICON_START,
    SP_ICON_END,
    SP_ICON_PREVIOUS,
    SP_ICON_NEXT,
    SP_ICON_REVERSE,
    SP_ICON_LOOP,
    SP_ICON_SKIP,
    SP_ICON_FIT,
    SP_ICON_MINUS,
    SP_ICON_PLUS,
    SP_ICON_TREE,
    SP_ICON_GANTT,
    SP_ICON_CHART,
    SP_ICON_TABLE,
    SP_ICON_DROP,
    SP_ICON_FLAG,
    SP_ICON_WARNING,
    SP_ICON_CAMERA,
    SP_ICON_HOME,
    SP_ICON_PLAN,
    SP_ICON_LABEL,
    SP_ICON_PICTURE,
    SP_ICON_VIDEO,
    SP_ICON_RULER,
    SP_ICON_FULLSCREEN,
    SP_ICON_HELP,
    SP_ICON_MORE,
    SP_ICON_CLOSE,
    SP_ICON_CHECK,
    SP_ICON_SEARCH,
    SP_ICON_CLOSED,
    SP_ICON_OPEN,
    SP_ICON_FOCUS,
} sp_icon;

// An icon is 16 units square.
void sp_draw_icon(const sp_canvas *canvas, sp_point centre, sp_icon icon, sp_color color);

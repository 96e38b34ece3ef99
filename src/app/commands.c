#include "app/commands.h"

#include "app/window/play.h"

#include <glib.h>

const sp_command_row sp_commands[] = {
    {"play", "TRACE", "Plays it in a window; the word 'play' may be left out", SP_COMMAND_PLAY,
     sp_command_play},
    {"demo", "[NAME]", "Plays a bundled demo; --list names them", SP_COMMAND_DEMO, sp_command_demo},
    {"render", "TRACE -o FILE", "Makes a picture or a video, with no display", SP_COMMAND_RENDER,
     sp_command_render},
    {"export", "TRACE -o FILE", "Writes the meshes of one moment as OBJ, for other programs",
     SP_COMMAND_EXPORT, sp_command_export},
    {"check", "TRACE", "Reads it all, and prints its errors and a summary", SP_COMMAND_CHECK,
     sp_command_check},
    {"state", "TRACE --at T", "Prints the world at each time asked for, as a line of JSON",
     SP_COMMAND_STATE, sp_command_state},
    {"models", "[NAME|FILE]", "Lists the bundled models, or one model's parts, pivots and bounds",
     SP_COMMAND_MODELS, sp_command_models},
    {"help", "[KEYWORD]", "Lists the statements, or explains one", SP_COMMAND_HELP,
     sp_command_help},
    {0},
};

const sp_command_row *sp_command_named(const char *name) {
    for (const sp_command_row *row = sp_commands; row->name; row++)
        if (g_str_equal(name, row->name))
            return row;
    return NULL;
}

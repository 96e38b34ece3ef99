#include "app/commands.h"

#include "app/help/help.h"
#include "app/report.h"
#include "engine/language.h"

#include <glib.h>

static const sp_command_row commands[] = {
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
    for (const sp_command_row *row = commands; row->name; row++)
        if (g_str_equal(name, row->name))
            return row;
    return NULL;
}

void sp_print_usage(FILE *out) {
    fputs("siteplay turns a construction simulation's trace into a 3D animation.\n\nUsage:\n", out);
    for (const sp_command_row *each = commands; each->name; each++)
        fprintf(out, "  siteplay %-6s %-14s %s\n", each->name, each->operand, each->purpose);
    fputs("  siteplay --version\n\n"
          "TRACE is a file, or - for standard input:  python3 model.py | siteplay -\n"
          "A time is in the trace's unit, or ends in s, min, h or d.\n"
          "'siteplay COMMAND --help' lists a command's options.\n",
          out);
}

void sp_print_command_help(const sp_command_row *command) {
    printf("Usage: siteplay %s %s [OPTION...]\n%s.\n\n", command->name, command->operand,
           command->purpose);
    for (const sp_option *row = NULL; (row = sp_next_option(command->bit, row));) {
        SP_AUTOFREE char *form = g_strjoin(" ", row->name, row->value, NULL);
        printf("  --%-17s%s\n", form, row->help);
    }
}

int sp_command_help(const sp_options *options) {
    g_autoptr(GString) page = g_string_new(NULL);
    sp_string text = {0};
    if (options->markdown) {
        sp_language_reference(&text);
    } else if (options->man) {
        sp_write_man_page(page, commands);
    } else if (options->completion) {
        sp_write_bash_completion(page, commands);
    } else if (!options->operand) {
        sp_language_list(&text);
    } else if (!sp_language_explain(options->operand, &text)) {
        const sp_command_row *meant = sp_command_named(options->operand);
        if (meant)
            sp_print_command_help(meant);
        else
            sp_log("%s", g_strchomp(text.items));
        sp_release(&text);
        return meant ? SP_EXIT_OK : SP_EXIT_USAGE;
    }
    fputs(text.items ? text.items : page->str, stdout);
    sp_release(&text);
    return SP_EXIT_OK;
}

#include "app/help/help.h"

#include "app/report.h"
#include "engine/language.h"

#include <glib.h>

void sp_print_usage(FILE *out) {
    fputs("siteplay turns a construction simulation's trace into a 3D animation.\n\nUsage:\n", out);
    for (const sp_command_row *each = sp_commands; each->name; each++)
        fprintf(out, "  siteplay %-6s %-14s %s\n", each->name, each->subject, each->purpose);
    fputs("  siteplay --version\n\n"
          "TRACE is a file, or - for standard input:  python3 model.py | siteplay -\n"
          "A time is in the trace's unit, or ends in s, min, h or d.\n"
          "'siteplay COMMAND --help' lists a command's options.\n",
          out);
}

void sp_print_command_help(const sp_command_row *command) {
    printf("Usage: siteplay %s %s [OPTION...]\n%s.\n\n", command->name, command->subject,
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
        sp_write_man_page(page);
    } else if (options->completion) {
        sp_write_bash_completion(page);
    } else if (!options->subject) {
        sp_language_list(&text);
    } else if (!sp_language_explain(options->subject, &text)) {
        const sp_command_row *meant = sp_command_named(options->subject);
        if (meant)
            sp_print_command_help(meant);
        else
            sp_say("%s", g_strchomp(text.items));
        sp_release(&text);
        return meant ? SP_EXIT_OK : SP_EXIT_WRONG_CALL;
    }
    fputs(text.items ? text.items : page->str, stdout);
    sp_release(&text);
    return SP_EXIT_OK;
}

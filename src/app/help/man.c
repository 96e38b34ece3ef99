#include "app/help/help.h"
#include "siteplay/siteplay.h"

#include <glib.h>

static const char description[] =
    ".SH DESCRIPTION\n"
    "A simulation model prints text statements, and\n.B siteplay\n"
    "shows the trucks, cranes, concrete, water and dust, from a file or live from a pipe.\n"
    "What it shows depends only on the trace and the time, so it can be scrubbed and reversed.\n"
    "In the window,\n.B ?\nlists the keys.\n"
    ".PP\n.I TRACE\nis a file, or \\- for standard input.\n"
    "A time\n.I T\nor a duration\n.I D\nis in the trace's unit, or ends in s, min, h or d.\n"
    ".B siteplay help\nlists the statements of a trace.\n";

static const char ending[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone, perhaps with warnings.\n"
    ".TP\n1\nThe trace had errors, or the work failed. All that could be done was still done.\n"
    ".TP\n2\nA wrong call.\n"
    ".SH FILES\n"
    "These are under the prefix that it was installed in, such as /usr.\n"
    ".TP\n.I share/siteplay\nThe demos, the example simulations, and the Python writer.\n"
    ".TP\n.I include/siteplay/emit.h\nThe writer for C and C++.\n"
    ".TP\n.I share/doc/siteplay\nThe manual, which starts at README.md.\n"
    ".TP\n.I bin/siteplay\\-import\nReads model files for siteplay, in a process of its own.\n"
    ".SH EXAMPLES\n.EX\n"
    "siteplay demo\n"
    "python3 model.py | siteplay \\-\n"
    "siteplay check \\-\\-motion site.vtf\n"
    "siteplay render site.vtf \\-o site.mp4 \\-\\-duration 90s\n"
    ".EE\n"
    ".SH SEE ALSO\n.BR ffmpeg (1),\nwhich video needs.\n";

// `font` is R for roman, B for bold or I for italic. Its escape keeps a line from being a request.
static void append(GString *out, char font, const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_append_printf(out, "\\f%c%s\\fR", font, escaped->str);
}

static void append_options(GString *out, sp_command command) {
    for (const sp_option *row = NULL; (row = sp_next_option(command, row));) {
        SP_AUTOFREE char *flag = g_strconcat("--", row->name, NULL);
        append(g_string_append(out, ".TP\n"), 'B', flag);
        if (row->value)
            append(g_string_append_c(out, ' '), 'I', row->value);
        append(g_string_append_c(out, '\n'), 'R', row->help);
        g_string_append_c(out, '\n');
    }
}

void sp_write_man_page(GString *out, const sp_command_row *commands) {
    g_string_append_printf(out,
                           ".TH SITEPLAY 1 \"\" \"siteplay %s\" \"User Commands\"\n.nh\n.ad l\n"
                           ".SH NAME\nsiteplay \\- play a construction simulation's trace in 3D\n"
                           ".SH SYNOPSIS\n.nf\n",
                           sp_version());
    for (const sp_command_row *command = commands; command->name; command++) {
        g_string_append_printf(out, "\\fBsiteplay %s\\fR ", command->name);
        append(out, 'I', command->operand);
        g_string_append(out, " [\\fIOPTION\\fR...]\n");
    }
    g_string_append(out, ".B siteplay \\-\\-version\n.fi\n");
    g_string_append(g_string_append(out, description), ".SH COMMANDS\n");
    for (const sp_command_row *command = commands; command->name; command++) {
        g_string_append_printf(out, ".SS %s\n", command->name);
        append(out, 'R', command->purpose);
        g_string_append(out, ".\n");
        append_options(out, command->bit);
    }
    g_string_append(out, ending);
}

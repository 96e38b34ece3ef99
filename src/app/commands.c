// The table of commands, and the help that is generated from the tables of commands, options and
// statements: the usage, the man page and the completion script.
#include "app/commands.h"

#include "app/report.h"
#include "engine/language.h"
#include "trace/help.h"

static int run_help(const sp_options *options);

static const sp_command_row commands[] = {
    {"play", "TRACE...", "Plays it in a window; the word 'play' may be left out", SP_COMMAND_PLAY,
     sp_command_play},
    {"demo", "[NAME]", "Plays a bundled demo; --list names them", SP_COMMAND_DEMO, sp_command_demo},
    {"render", "TRACE -o FILE", "Makes a picture or a video, with no display", SP_COMMAND_RENDER,
     sp_command_render},
    {"export", "TRACE -o FILE", "Writes a web page that plays it, or one moment's meshes as OBJ",
     SP_COMMAND_EXPORT, sp_command_export},
    {"check", "TRACE", "Reads it all, and prints its errors and a summary", SP_COMMAND_CHECK,
     sp_command_check},
    {"report", "TRACE...", "Prints a study's figures, and the differences between runs",
     SP_COMMAND_REPORT, sp_command_report},
    {"state", "TRACE --at T", "Prints the world at each time asked for, as a line of JSON",
     SP_COMMAND_STATE, sp_command_state},
    {"import", "LOG.csv", "Prints the trace of an event log or GPS tracks, to keep and edit",
     SP_COMMAND_IMPORT, sp_command_import},
    {"models", "[NAME|FILE]", "Lists the bundled models, or one model's parts, pivots and bounds",
     SP_COMMAND_MODELS, sp_command_models},
    {"help", "[KEYWORD]", "Lists the statements, or explains one", SP_COMMAND_HELP, run_help},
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
          "An event log may stand in its place:  siteplay log.csv\n"
          "play, render and export show up to four side by side:  siteplay a.vtf b.vtf\n"
          "A time is in the trace's unit, or ends in s, min, h or d.\n"
          "'siteplay COMMAND --help' lists a command's options.\n",
          out);
}

void sp_print_command_help(const sp_command_row *command) {
    printf("Usage: siteplay %s %s [OPTION...]\n%s.\n\n", command->name, command->operand,
           command->purpose);
    for (const sp_option *row = NULL; (row = sp_next_option(command->bit, row));) {
        SP_AUTOFREE char *form = g_strjoin(" ", row->name, row->value, NULL);
        printf("  --%-16s %s\n", form, row->help);
    }
}

static const char man_description[] =
    ".SH DESCRIPTION\n"
    "A simulation model prints text statements, and\n.B siteplay\n"
    "shows the trucks, cranes, concrete, water and dust, from a file or live from a pipe.\n"
    "What it shows depends only on the trace and the time, so it can be scrubbed and reversed.\n"
    "In the window,\n.B ?\nlists the keys.\n"
    ".PP\n.I TRACE\nis a file, or \\- for standard input.\n"
    "An event log in CSV may stand in its place.\n"
    "play, render and export show up to four side by side.\n"
    "A time\n.I T\nor a duration\n.I D\nis in the trace's unit, or ends in s, min, h or d.\n"
    ".B siteplay help\nlists the statements of a trace.\n";

static const char man_ending[] =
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
    ".TP\n.I bin/siteplay\\-survey\nReads survey and map files, likewise.\n"
    ".SH EXAMPLES\n.EX\n"
    "siteplay demo\n"
    "python3 model.py | siteplay \\-\n"
    "siteplay check \\-\\-motion site.vtf\n"
    "siteplay render site.vtf \\-o site.mp4 \\-\\-duration 90s\n"
    ".EE\n"
    ".SH SEE ALSO\n.BR ffmpeg (1),\nwhich video needs.\n";

// `font` is R for roman, B for bold or I for italic. The font escape also keeps troff from taking
// the line for a request.
static void append_troff(GString *out, char font, const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_append_printf(out, "\\f%c%s\\fR", font, escaped->str);
}

static void append_man_options(GString *out, sp_command command) {
    for (const sp_option *row = NULL; (row = sp_next_option(command, row));) {
        SP_AUTOFREE char *flag = g_strconcat("--", row->name, NULL);
        append_troff(g_string_append(out, ".TP\n"), 'B', flag);
        if (row->value)
            append_troff(g_string_append_c(out, ' '), 'I', row->value);
        append_troff(g_string_append_c(out, '\n'), 'R', row->help);
        g_string_append_c(out, '\n');
    }
}

static void write_man_page(GString *out) {
    g_string_append_printf(out,
                           ".TH SITEPLAY 1 \"\" \"siteplay %s\" \"User Commands\"\n.nh\n.ad l\n"
                           ".SH NAME\nsiteplay \\- play a construction simulation's trace in 3D\n"
                           ".SH SYNOPSIS\n.nf\n",
                           sp_version());
    for (const sp_command_row *command = commands; command->name; command++) {
        g_string_append_printf(out, "\\fBsiteplay %s\\fR ", command->name);
        append_troff(out, 'I', command->operand);
        g_string_append(out, " [\\fIOPTION\\fR...]\n");
    }
    g_string_append(out, ".B siteplay \\-\\-version\n.fi\n");
    g_string_append(g_string_append(out, man_description), ".SH COMMANDS\n");
    for (const sp_command_row *command = commands; command->name; command++) {
        g_string_append_printf(out, ".SS %s\n", command->name);
        append_troff(out, 'R', command->purpose);
        g_string_append(out, ".\n");
        append_man_options(out, command->bit);
    }
    g_string_append(out, man_ending);
}

// The script asks the installed program for the names of demos, keywords and models.
static const char bash_script[] =
    "_siteplay() {\n"
    "    local word=$2 before=$3 command=${COMP_WORDS[1]} options valued words='' files=''\n"
    "    ((COMP_CWORD > 1)) || command=''\n"
    "    case $command in\n"
    "@CASES@"
    "    esac\n"
    "    if [[ \" $valued \" == *\" $before \"* ]]; then\n"
    "        case $before in\n"
    "        --quality) words='low medium high' ;;\n"
    "        --view) words='home plan' ;;\n"
    "@PATHS@"
    "        esac\n"
    "    elif [[ $word == -* ]]; then\n"
    "        words=$options\n"
    "        [[ $command ]] || words+=' --version'\n"
    "    else\n"
    "        case $command in\n"
    "        '') words='@COMMANDS@' files=-f ;;\n"
    "        demo) words=$(\"$1\" demo --list 2>/dev/null | awk '/^[a-z]/ {print $1}') ;;\n"
    "        help) words=$(\"$1\" help 2>/dev/null | grep -oE '^  [A-Z]+') word=${word^^} ;;\n"
    "        models) words=$(\"$1\" models 2>/dev/null | awk '/^[a-z]/ {print $1}') files=-f ;;\n"
    "        *) files=-f ;;\n"
    "        esac\n"
    "    fi\n"
    "    mapfile -t COMPREPLY < <(compgen $files -W \"$words\" -- \"$word\")\n"
    "}\n"
    "complete -o filenames -F _siteplay siteplay\n";

static bool is_output(const sp_option *row) {
    return g_str_equal(row->name, "output");
}

static void append_case(GString *out, const char *pattern, sp_command command) {
    g_autoptr(GString) valued = g_string_new(NULL);
    g_string_append_printf(out, "    %s)\n        options='", pattern);
    for (const sp_option *row = NULL; (row = sp_next_option(command, row));) {
        g_string_append_printf(out, " --%s", row->name);
        if (row->value)
            g_string_append_printf(valued, " --%s%s", row->name, is_output(row) ? " -o" : "");
    }
    g_string_append_printf(out, "'\n        valued='%s'\n        ;;\n", valued->str);
}

// The options whose values are files or folders.
static void append_paths(GString *out) {
    for (const sp_option *row = NULL; (row = sp_next_option(~0U, row));) {
        const bool file = g_strcmp0(row->value, "FILE") == 0;
        SP_AUTOFREE char *line = sp_format("        --%s%s) files=-%c ;;\n", row->name,
                                           is_output(row) ? " | -o" : "", file ? 'f' : 'd');
        if ((file || g_strcmp0(row->value, "FOLDER") == 0) && !strstr(out->str, line))
            g_string_append(out, line);
    }
}

static void write_bash_completion(GString *out) {
    g_autoptr(GString) cases = g_string_new(NULL);
    g_autoptr(GString) paths = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (const sp_command_row *command = commands; command->name; command++) {
        g_string_append_printf(names, " %s", command->name);
        if (command->bit != SP_COMMAND_PLAY)
            append_case(cases, command->name, command->bit);
    }
    append_case(cases, "*", SP_COMMAND_PLAY);
    append_paths(paths);
    g_string_append(out, bash_script);
    g_string_replace(out, "@CASES@", cases->str, 0);
    g_string_replace(out, "@PATHS@", paths->str, 0);
    g_string_replace(out, "@COMMANDS@", names->str, 0);
}

static int run_help(const sp_options *options) {
    g_autoptr(GString) page = g_string_new(NULL);
    sp_string text = {0};
    if (options->markdown) {
        sp_help_reference(sp_all_statements().groups, &text);
    } else if (options->man) {
        write_man_page(page);
    } else if (options->completion) {
        write_bash_completion(page);
    } else if (!options->operand) {
        sp_help_list(sp_all_statements().groups, &text);
    } else if (!sp_help_explain(sp_all_statements().groups, options->operand, &text)) {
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

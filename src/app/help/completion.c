#include "app/help/help.h"

#include <glib.h>

// Names that change with the release are asked of the program that is being completed.
static const char script[] =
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

void sp_write_bash_completion(GString *out, const sp_command_row *commands) {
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
    g_string_append(out, script);
    g_string_replace(out, "@CASES@", cases->str, 0);
    g_string_replace(out, "@PATHS@", paths->str, 0);
    g_string_replace(out, "@COMMANDS@", names->str, 0);
}

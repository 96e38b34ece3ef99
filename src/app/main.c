#include "app/commands.h"
#include "app/report.h"
#include "app/window/play.h"
#include "engine/language.h"

#include <errno.h>
#include <stdio.h>

typedef struct command {
    const char *name, *subject, *purpose;
    sp_command bit;
    int (*run)(const sp_options *options);
} command;

static int run_help(const sp_options *options);

static const command commands[] = {
    {"play", "TRACE", "Plays it in a window; the word 'play' may be left out", SP_COMMAND_PLAY,
     sp_command_play},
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
    {"help", "[KEYWORD]", "Lists the statements, or explains one", SP_COMMAND_HELP, run_help},
};

static const command *find_command(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(name, commands[i].name))
            return &commands[i];
    return NULL;
}

static void print_usage(FILE *out) {
    fputs("siteplay turns a construction simulation's trace into a 3D animation.\n\nUsage:\n", out);
    for (const command *each = commands; each < commands + G_N_ELEMENTS(commands); each++)
        fprintf(out, "  siteplay %-6s %-14s %s\n", each->name, each->subject, each->purpose);
    fputs("  siteplay --version\n\n"
          "TRACE is a file, or - for standard input:  python3 model.py | siteplay -\n"
          "A time is in the trace's unit, or ends in s, min, h or d.\n"
          "'siteplay COMMAND --help' lists a command's options.\n",
          out);
}

static int print_help(const command *chosen) {
    g_autofree char *options = sp_options_help(chosen->bit);
    printf("Usage: siteplay %s %s [OPTION...]\n%s.\n\n%s", chosen->name, chosen->subject,
           chosen->purpose, options);
    return SP_EXIT_OK;
}

static int run_help(const sp_options *options) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (options->markdown) {
        sp_language_reference(text);
    } else if (!options->subject) {
        sp_language_list(text);
    } else if (!sp_language_explain(options->subject, text)) {
        const command *meant = find_command(options->subject);
        if (meant)
            return print_help(meant);
        sp_say("%s", g_strchomp(text->str));
        return SP_EXIT_WRONG_CALL;
    }
    fputs(text->str, stdout);
    return SP_EXIT_OK;
}

static int run_command(const command *chosen, char **words) {
    g_autoptr(GError) error = NULL;
    sp_options options;
    int status = SP_EXIT_WRONG_CALL;
    if (!sp_options_parse(&options, chosen->bit, words, &error))
        sp_say("%s (see 'siteplay %s --help')", error->message, chosen->name);
    else
        status = options.help ? print_help(chosen) : chosen->run(&options);
    sp_options_clear(&options);
    return status;
}

static int run(char **words) {
    if (!*words) {
        print_usage(stderr);
        return SP_EXIT_WRONG_CALL;
    }
    if (g_str_equal(*words, "--help") || g_str_equal(*words, "-h")) {
        print_usage(stdout);
        return SP_EXIT_OK;
    }
    if (g_str_equal(*words, "--version")) {
        printf("siteplay %s\n", sp_version());
        return SP_EXIT_OK;
    }
    const command *named = find_command(*words);
    return named ? run_command(named, words + 1) : run_command(find_command("play"), words);
}

int main(int count, char **arguments) {
    const int status = run(arguments + (count > 0));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    sp_say("cannot write to standard output: %s", g_strerror(errno));
    return SP_EXIT_FAILED;
}

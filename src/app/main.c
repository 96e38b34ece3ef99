#include "app/commands.h"
#include "app/import_progress.h"
#include "app/report.h"
#include "base/os/memory.h"

#include <errno.h>

static int run_command(const sp_command_row *chosen, char **words) {
    SP_AUTOFREE char *error = NULL;
    sp_options options;
    int status = SP_EXIT_OK;
    if (!sp_options_parse(&options, chosen->bit, words, &error)) {
        sp_log("%s (see 'siteplay %s --help')", error, chosen->name);
        status = SP_EXIT_USAGE;
    } else if (options.help) {
        sp_print_command_help(chosen);
    } else {
        status = chosen->run(&options);
    }
    sp_options_clear(&options);
    return status;
}

static int run(char **words) {
    if (!*words) {
        sp_print_usage(stderr);
        return SP_EXIT_USAGE;
    }
    if (g_str_equal(*words, "--help") || g_str_equal(*words, "-h")) {
        sp_print_usage(stdout);
        return SP_EXIT_OK;
    }
    if (g_str_equal(*words, "--version")) {
        printf("siteplay %s\n", sp_version());
        return SP_EXIT_OK;
    }
    const sp_command_row *named = sp_command_named(*words);
    return named ? run_command(named, words + 1) : run_command(sp_command_named("play"), words);
}

int main(int count, char **arguments) {
    sp_map_large_blocks();
    sp_import_progress_start();
    const int status = run(arguments + (count > 0));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    sp_log("cannot write to standard output: %s", g_strerror(errno));
    return SP_EXIT_FAILED;
}

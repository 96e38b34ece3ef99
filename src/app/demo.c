#include "app/commands.h"
#include "app/report.h"
#include "assets/files.h"

#define DEFAULT_DEMO "working-day"
#define EXTENSION ".vtf"

// A build folder has a link to the demos, and an install tree has them with its other data.
static char *find_demos(void) {
    SP_AUTOFREE char *programs = sp_program_folder();
    SP_AUTOFREE char *linked = g_build_filename(programs, "siteplay-demos", NULL);
    char *found = sp_real_path(linked);
    return found ? found : g_canonicalize_filename(SITEPLAY_DATA_FROM_PROGRAM, programs);
}

// The first sentence of the comment that a demo opens with.
static char *describe(const char *path) {
    SP_AUTOFREE char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !g_str_has_prefix(text, "# "))
        return sp_copy_text("");
    GString *sentence = g_string_new(text + strlen("# "));
    g_string_replace(sentence, "\n# ", " ", 0);
    const char *stop = strstr(sentence->str, ". ");
    g_string_truncate(sentence, strcspn(sentence->str, "\n"));
    if (stop)
        g_string_truncate(sentence, stop + 1 - sentence->str);
    return g_string_free(sentence, false);
}

static int compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void print_list(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(free);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));)
        if (g_str_has_suffix(entry, EXTENSION))
            g_ptr_array_add(names, g_strndup(entry, strlen(entry) - strlen(EXTENSION)));
    g_ptr_array_sort(names, compare_names);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        SP_AUTOFREE char *path = g_strconcat(folder, "/", name, EXTENSION, NULL);
        SP_AUTOFREE char *sentence = describe(path);
        printf("%-16s %s\n", name, sentence);
    }
    printf("\nWith no name it plays " DEFAULT_DEMO ". Their traces are in %s\n", folder);
}

static int show(const char *folder, const sp_options *options) {
    const char *name = options->operand ? options->operand : DEFAULT_DEMO;
    SP_AUTOFREE char *file = g_strconcat(name, sp_file_is(name, EXTENSION) ? "" : EXTENSION, NULL);
    SP_AUTOFREE char *path = sp_file_find(NULL, folder, file);
    if (!path) {
        sp_log("there is no demo '%s' (see 'siteplay demo --list')", name);
        return SP_EXIT_USAGE;
    }
    sp_options chosen = *options;
    chosen.operand = path;
    chosen.command = options->output ? SP_COMMAND_RENDER : SP_COMMAND_PLAY;
    return options->output ? sp_command_render(&chosen) : sp_command_play(&chosen);
}

int sp_command_demo(const sp_options *options) {
    SP_AUTOFREE char *folder = find_demos();
    if (!sp_file_describe(folder).is_folder) {
        sp_log("the demos are not in %s; was the program moved without its install tree?", folder);
        return SP_EXIT_FAILED;
    }
    if (!options->list)
        return show(folder, options);
    print_list(folder);
    return SP_EXIT_OK;
}

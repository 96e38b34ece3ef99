#include "app/export/output.h"

#include "app/export/encoder.h"
#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/paths.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>

// The last %d or %05d in the file's own name. Every other character stands for itself.
static bool find_number(sp_output *output) {
    g_autoptr(GRegex) pattern =
        g_regex_new("^.*(%([0-9]{0,2})d)[^/]*$", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, output->path, 0, &match))
        return false;
    g_match_info_fetch_pos(match, 1, &output->number_start, &output->number_end);
    output->digits = (int)g_ascii_strtoll(output->path + output->number_start + 1, NULL, 10);
    return true;
}

bool sp_output_read(sp_output *output, const sp_options *options, char **error) {
    const char *path = options->output;
    const char *extension = strrchr(path, '.');
    *output = (sp_output){.kind = SP_OUTPUT_STREAM, .path = path};
    if (g_str_equal(path, "-"))
        return !sp_is_terminal(SP_STANDARD_OUTPUT) ||
               sp_fail(error, "-o - writes pictures to standard output, which is a terminal");
    if (extension && g_ascii_strcasecmp(extension, ".png") == 0) {
        output->kind = options->at ? SP_OUTPUT_STILL : SP_OUTPUT_NUMBERED;
        return options->at || find_number(output) ||
               sp_fail(error, "give --at for one picture, or a name like frame%%05d.png for many");
    }
    output->kind = SP_OUTPUT_VIDEO;
    if (!sp_encoder_takes(path))
        return sp_fail(error, "cannot tell what '%s' is to be: end it in .png, .mp4, .webm or .gif",
                       path);
    return !options->at ||
           sp_fail(error, "--at is for one picture; a video starts at --from and ends at --to");
}

bool sp_output_check(const sp_output *output, char **error) {
    if (output->kind == SP_OUTPUT_STREAM)
        return true;
    SP_AUTOFREE char *folder = g_path_get_dirname(output->path);
    if (g_file_test(output->path, G_FILE_TEST_IS_DIR))
        return sp_fail(error, "cannot write %s: it is a directory", output->path);
    if (!sp_folder_is_writable(folder))
        return sp_fail(error, "cannot write %s: %s", output->path, g_strerror(errno));
    return output->kind != SP_OUTPUT_VIDEO || sp_encoder_is_installed(error);
}

char *sp_output_path(const sp_output *output, uint64_t frame) {
    if (output->kind != SP_OUTPUT_NUMBERED)
        return sp_copy_text(output->path);
    return sp_format("%.*s%0*" PRIu64 "%s", output->number_start, output->path, output->digits,
                     frame, output->path + output->number_end);
}

static void add_if_there(GStrvBuilder *found, const sp_output *output, uint64_t frame) {
    SP_AUTOFREE char *path = sp_output_path(output, frame);
    if (sp_file_describe(path).is_regular)
        g_strv_builder_add(found, path);
}

char **sp_output_existing(const sp_output *output, uint64_t first, uint64_t end) {
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    if (output->kind == SP_OUTPUT_STILL || output->kind == SP_OUTPUT_VIDEO)
        add_if_there(found, output, 0);
    if (output->kind != SP_OUTPUT_NUMBERED)
        return g_strv_builder_end(found);
    const char *slash = strrchr(output->path, '/');
    const size_t before = (size_t)(output->number_start - (slash ? slash + 1 - output->path : 0));
    const size_t around = before + strlen(output->path + output->number_end);
    SP_AUTOFREE char *folder = g_path_get_dirname(output->path);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        SP_AUTOFREE char *digits = strlen(entry) > around
                                       ? g_strndup(entry + before, strlen(entry) - around)
                                       : sp_copy_text("");
        guint64 frame = 0;
        if (g_ascii_string_to_unsigned(digits, 10, first, end - 1, &frame, NULL))
            add_if_there(found, output, frame);
    }
    return g_strv_builder_end(found);
}

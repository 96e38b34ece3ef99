// Reads an IFC file: convert.js turns it into glTF, which is cached, and then read as any other.
#include "base/os/process.h"
#include "importer/gltf/gltf.h"
#include "importer/ifc/cache.h"

#include <errno.h>

// A build folder has the converter beside the programs, and an install tree with its other data.
static char *find_converter(void) {
    SP_AUTOFREE char *programs = sp_program_folder();
    SP_AUTOFREE char *built = g_build_filename(programs, "siteplay-ifc", "convert.js", NULL);
    SP_AUTOFREE char *installed =
        g_build_filename(programs, SITEPLAY_IFC_FROM_PROGRAM, "convert.js", NULL);
    return sp_real_path(sp_path_exists(built) ? built : installed);
}

static void pass_on_progress(const void *context, int percent) {
    sp_process_report_progress(((const sp_import_context *)context)->output, percent);
}

static GBytes *convert(sp_import_context *context) {
    char **error = &context->result.error;
    SP_AUTOFREE char *converter = find_converter();
    SP_AUTOFREE char *path = sp_real_path(context->path);
    if (!converter) {
        sp_fail(error, "IFC needs web-ifc, and this siteplay was built or installed without it");
        return NULL;
    }
    sp_exit_status ending = {0};
    size_t length = 0;
    SP_AUTOFREE char *output =
        sp_process_follow((const char *[]){"node", converter, path, NULL},
                          &(sp_progress_listener){pass_on_progress, context}, &length, &ending);
    if (!output)
        sp_fail(error, "IFC needs Node.js, and `node` cannot be run: %s", strerror(errno));
    else if (ending.out_of_time)
        sp_fail(error, "the IFC engine takes longer than the limit of %d s plus %d s a megabyte",
                SP_IMPORT_SECONDS + SP_IFC_FIXED_MEGABYTES * SP_IMPORT_SECONDS_A_MEGABYTE,
                SP_IFC_WEIGHT * SP_IMPORT_SECONDS_A_MEGABYTE);
    else if (ending.signal)
        sp_fail(error, "the IFC engine died (%s), perhaps for want of memory",
                strsignal(ending.signal));
    else if (ending.status)
        sp_fail(error, "the IFC engine failed with status %d; it needs Node.js 18 or later",
                ending.status);
    return *error ? NULL : g_bytes_new_take(sp_take(&output), length);
}

// A digest of the file and of the converter; or NULL if the file cannot be read.
static char *cache_key(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    if (!file)
        return NULL;
    g_checksum_update(sum, (const uint8_t *)SITEPLAY_IFC_DIGEST, -1);
    g_checksum_update(sum, (const uint8_t *)g_mapped_file_get_contents(file),
                      (gssize)g_mapped_file_get_length(file));
    return sp_copy_text(g_checksum_get_string(sum));
}

static void read_map_conversion(sp_json stated, sp_map_conversion *map) {
    map->crs = g_utf8_make_valid(sp_json_text(stated, "crs"), -1);
    map->rise = sp_json_number(stated, "rise", 0);
    sp_json_numbers(stated, "origin", map->origin, 3);
    sp_json_numbers(stated, "xAxis", map->x_axis, 2);
}

static void read_converted(sp_gltf *gltf) {
    sp_import_result *result = &gltf->context->result;
    sp_json extras = sp_json_member(gltf->root, "extras");
    sp_json warnings = sp_json_member(extras, "warnings");
    if (sp_json_member(extras, "error")) {
        sp_fail(&result->error, "%s", sp_json_text(extras, "error"));
        return;
    }
    for (size_t i = 0; i < sp_json_length(warnings); i++)
        sp_import_note(gltf->context, "in '%s', %s", sp_file_name(gltf->context->path),
                       sp_json_as_text(sp_json_item(warnings, i)));
    sp_gltf_read_scene(gltf);
    result->model->was_z_up = true;
    if (sp_json_member(extras, "map"))
        read_map_conversion(sp_json_member(extras, "map"), &result->model->map);
}

// A result is not kept if it is a failure, which may be this machine's, or if the file was saved
// again meanwhile.
void sp_read_ifc(sp_import_context *context) {
    sp_raise_limits_by(SP_IFC_FIXED_MEGABYTES +
                       (SP_IFC_WEIGHT - 1) * (double)sp_file_describe(context->path).size / 1e6);
    SP_AUTOFREE char *key = cache_key(context->path);
    g_autoptr(GBytes) cached = key ? sp_cache_find(key) : NULL;
    g_autoptr(GBytes) converted = cached ? g_bytes_ref(cached) : convert(context);
    if (!converted)
        return;
    sp_gltf gltf;
    if (sp_gltf_open(&gltf, context, converted, &context->result.error))
        read_converted(&gltf);
    sp_gltf_close(&gltf);
    SP_AUTOFREE char *key_now = cached || context->result.error ? NULL : cache_key(context->path);
    if (key_now && g_strcmp0(key, key_now) == 0)
        sp_cache_store(key, converted);
}

// siteplay-import --model FILE               writes the serialized model, read under limits
//                 --confined FILE FOLDER...  does so, opening no file outside the folders
//                 --bundled FILE             does so for a GLB file that the build embeds
//                 --match FOLDER NAME        writes the folder's entry that the name stands for
#include "base/os/process.h"
#include "importer/importer.h"

static void read_model(sp_import_context *context) {
    if (!sp_file_is(context->path, ".wrl .wrz .vrml") && !sp_file_starts(context->path, "#VRML"))
        sp_read_with_assimp(context);
    else
#ifdef SITEPLAY_VRML
        sp_read_vrml(context);
#else
        sp_fail(&context->result.error, "VRML needs Coin, and this siteplay was built without it");
#endif
}

int main(int count, char **arguments) {
    const char *mode = count > 2 ? arguments[1] : "";
    if (count == 4 && g_str_equal(mode, "--match")) {
        SP_AUTOFREE char *entry = sp_match_unicode_entry(arguments[2], arguments[3]);
        return fputs(entry ? entry : "", stdout) == EOF;
    }
    const bool confined = g_str_equal(mode, "--confined");
    const bool bundled = g_str_equal(mode, "--bundled");
    if (!confined && !bundled && !g_str_equal(mode, "--model")) {
        fputs("siteplay runs this program to read a model. Try: siteplay models FILE\n", stderr);
        return 2;
    }
    FILE *output = sp_process_take_output();
    sp_import_context context = {
        .path = arguments[2],
        .allowed = confined ? sp_allowed_folders((const char *const *)arguments + 3) : NULL,
        .images = sp_image_cache_create()};
    sp_import_result *result = &context.result;
    sp_raise_limits_for(context.path);
    if (sp_file_check(context.path, &result->error))
        (bundled ? sp_read_bundled_glb : read_model)(&context);
    if (!result->error && sp_raw_model_check(result->model, &result->error))
        sp_repair_model(result->model);
    if (result->error)
        result->error = g_utf8_make_valid(result->error, -1);
    if (result->error && bundled)
        fprintf(stderr, "%s: %s\n", context.path, result->error);
    // The model's reader is not trusted even to clean up.
    _Exit(!sp_serialize_model(output, result) || (result->error && bundled));
}

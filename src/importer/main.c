// siteplay-import --model FILE               writes the serialized model, read under limits
//                 --confined FILE FOLDER...  does so, opening no file outside the folders
//                 --bundled FILE             does so for a GLB file that the build embeds
//                 --match FOLDER NAME        writes the folder's entry that the name stands for
#include "base/os/process.h"
#include "importer/importer.h"

// The start of a file as text, with no byte-order mark or leading space.
static char *opening_of(const char *path) {
    enum { LENGTH = 256 };
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    char *text = file ? g_strndup(g_mapped_file_get_contents(file),
                                  MIN(g_mapped_file_get_length(file), LENGTH))
                      : NULL;
    if (text && g_str_has_prefix(text, "\xEF\xBB\xBF"))
        memset(text, ' ', 3);
    return text ? g_strchug(text) : sp_copy_text("");
}

// IFC and glTF are also told by their contents, so that assimp never gets them under another name.
static void read_model(sp_import_context *context) {
    const char *path = context->path;
    SP_AUTOFREE char *opening = opening_of(path);
    if (sp_file_is(path, ".ifc .ifczip .ifcxml .ifcx") || g_str_has_prefix(opening, "ISO-10303-21"))
        sp_read_ifc(context);
    else if (sp_file_is(path, ".gltf .glb") || g_str_has_prefix(opening, "glTF") ||
             (*opening == '{' && !sp_file_is(path, ".stl")))
        sp_read_gltf(context);
    else if (!sp_file_is(path, ".wrl .wrz .vrml") && !sp_file_starts(path, "#VRML"))
        sp_read_with_assimp(context);
    else
#ifdef SITEPLAY_VRML
        sp_read_vrml(context);
#else
        sp_fail(&context->result.error, "VRML needs Coin, and this siteplay was built without it");
#endif
}

// If nothing of a model is left to draw, the first warning says why.
static void check_model(sp_import_result *result) {
    SP_AUTOFREE char *fault = NULL;
    if (sp_raw_model_check(result->model, &fault))
        sp_repair_model(result->model);
    else if (result->warnings.count > 0)
        sp_fail(&result->error, "%s (%s)", fault, *result->warnings.items);
    else
        sp_fail(&result->error, "%s", fault);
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
        .images = sp_image_cache_create(),
        .output = output};
    sp_import_result *result = &context.result;
    sp_raise_limits_for(context.path);
    if (sp_file_check(context.path, &result->error))
        read_model(&context);
    if (!result->error)
        check_model(result);
    if (result->error)
        result->error = g_utf8_make_valid(result->error, -1);
    if (result->error && bundled)
        fprintf(stderr, "%s: %s\n", context.path, result->error);
    // The model's reader is not trusted even to clean up.
    _Exit(!sp_serialize_model(output, result) || (result->error && bundled));
}

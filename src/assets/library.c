#include "assets/library.h"

#include "assets/answers.h"
#include "assets/files.h"
#include "assets/import_process.h"
#include "assets/joints.h"
#include "assets/linkages.h"
#include "base/embedded.h"
#include "base/error.h"
#include "base/global_id.h"
#include "base/map.h"
#include "base/names.h"
#include "base/string.h"

// Serialized by the build, each under its model's name, in alphabetical order.
extern const sp_embedded sp_bundled_models[];

// No machine or building is so long, and most are longer in millimetres.
#define SUSPECT_METRES 1000

// An sp_fit without its padding.
typedef struct fit_key {
    double z_up, turn, size[3], scale;
    sp_vec3 offset;
} fit_key;

// What the library knows of one name in one folder.
typedef struct library_entry {
    char *key;
    char *folder, *name;     // NULL unless sp_library_note_name was called
    sp_import_result loaded; // on failure its model is a placeholder; all zeros until first use
    struct {
        fit_key key;
        sp_model *value;
    } * fitted;
} library_entry;

typedef struct placeholder_model {
    const sp_model *model;
    const char *failure;
} placeholder_model;

struct sp_library {
    char **folders;
    char **allowed; // NULL unless the library is confined
    sp_image_cache *images;
    library_entry *entries; // a map
    SP_ARRAY(placeholder_model) placeholders;
    struct {
        char *key; // the whole request
        sp_survey_answer *value;
    } * surveys;
    sp_text_list sidecars;           // the paths of the files that were read with surveys
    sp_answers *recorded, *replayed; // not owned; NULL unless asked for
};

sp_library *sp_library_create(const char *const *folders) {
    sp_text_list copies = {0};
    while (folders && *folders)
        *sp_push(&copies) = sp_copy_text(*folders++);
    sp_library *library = sp_new(sp_library, 1);
    *library =
        (sp_library){.folders = sp_text_list_terminate(&copies), .images = sp_image_cache_create()};
    sh_new_strdup(library->entries);
    sh_new_strdup(library->surveys);
    return library;
}

void sp_library_destroy(sp_library *library) {
    if (!library)
        return;
    for (ptrdiff_t i = 0; i < shlen(library->entries); i++) {
        library_entry *entry = &library->entries[i];
        for (ptrdiff_t j = 0; j < hmlen(entry->fitted); j++) {
            sp_release_linkages(entry->fitted[j].value);
            sp_names_destroy(entry->fitted[j].value->part_numbers);
            free(entry->fitted[j].value);
        }
        hmfree(entry->fitted);
        sp_import_result_release(&entry->loaded);
        free(entry->folder);
        free(entry->name);
    }
    shfree(library->entries);
    for (ptrdiff_t i = 0; i < shlen(library->surveys); i++) {
        sp_survey_answer_release(library->surveys[i].value);
        free(library->surveys[i].value);
    }
    shfree(library->surveys);
    sp_text_list_release(&library->sidecars);
    sp_release(&library->placeholders);
    sp_image_cache_destroy(library->images);
    sp_texts_free(library->allowed);
    sp_texts_free(library->folders);
    free(library);
}

void sp_library_confine(sp_library *library) {
    library->allowed = sp_allowed_folders((const char *const *)library->folders);
}

void sp_library_record(sp_library *library, sp_answers *answers) {
    library->recorded = answers;
}

void sp_library_replay(sp_library *library, sp_answers *answers) {
    library->replayed = answers;
}

char *sp_library_find(const sp_library *library, const char *folder, const char *name,
                      char **error) {
    if (library->replayed) {
        sp_fail(error, SP_NO_ANSWER);
        return NULL;
    }
    char *path = folder || name[0] == '/' ? sp_file_find(library->allowed, folder, name) : NULL;
    for (char **next = library->folders; !path && *next; next++)
        path = sp_file_find(library->allowed, *next, name);
    if (!path)
        sp_fail(error, "there is no such file%s",
                library->allowed
                    ? " in the --models folders, and a trace from the network may use no others"
                    : "");
    return path;
}

static sp_raw_model *load_built_in(sp_library *library, const char *name) {
    SP_AUTOFREE char *lower = sp_lower_case_name(name);
    const sp_embedded *bundled = sp_embedded_find(sp_bundled_models, lower);
    if (!bundled)
        return sp_shape_create(lower);
    sp_import_result result = {0};
    sp_deserialize_model((sp_slice){(const char *)bundled->bytes, bundled->length}, library->images,
                         &result);
    return result.model;
}

static char *describe_failure(const char *kind, const char *name, const char *error) {
    return sp_format("cannot load the %s '%s': %s; a placeholder stands in", kind, name, error);
}

// A file comes first. But a folder or a program called "excavator" does not hide the bundled model.
static void load(sp_library *library, const char *folder, const char *name,
                 sp_import_result *result) {
    SP_AUTOFREE char *missing = NULL;
    SP_AUTOFREE char *path = sp_library_find(library, folder, name, &missing);
    if (path)
        sp_importer_read(path, library->allowed, library->images, result);
    if (result->model)
        return;
    sp_text_list_release(&result->warnings);
    result->model = load_built_in(library, name);
    if (result->model) {
        sp_dispose(&result->error, free);
        return;
    }
    if (!path)
        sp_fail(&result->error, "%s%s", missing,
                strchr(name, '.') ? "" : ", and `siteplay models` lists no such name");
    *sp_push(&result->warnings) = describe_failure("model", name, result->error);
    result->model = sp_shape_create_placeholder();
}

// The pointer lasts until the next call.
static library_entry *entry_for(sp_library *library, const char *folder, sp_slice name) {
    folder = folder ? folder : "";
    SP_AUTOFREE char *key =
        sp_format("%zu:%s%.*s", strlen(folder), folder, (int)name.length, name.text);
    if (shgeti(library->entries, key) < 0)
        shputs(library->entries, (library_entry){.key = key});
    return shgetp(library->entries, key);
}

static void add_part_name(sp_names *numbers, sp_slice name, size_t part) {
    if (name.length > 0 && sp_names_find(numbers, name) == SP_NOT_FOUND)
        sp_names_add(numbers, name.text, (uint32_t)part);
}

// A part answers to its name, and an IFC element also to its GlobalId.
static sp_names *number_parts(const sp_model *model) {
    sp_names *numbers = sp_names_create(false);
    for (size_t i = 1; i < model->part_count; i++)
        add_part_name(numbers, sp_slice_of(model->parts[i].name), i);
    for (size_t i = 1; i < model->part_count; i++)
        add_part_name(numbers, sp_global_id_of(sp_slice_of(model->parts[i].name)), i);
    return numbers;
}

static void replay_model(sp_library *library, sp_slice answer, const char *name,
                         sp_import_result *result) {
    if (!sp_deserialize_model(answer, library->images, result))
        sp_fail(&result->error, "it was imported by another release");
    if (result->model)
        return;
    *sp_push(&result->warnings) = describe_failure("model", name, result->error);
    result->model = sp_shape_create_placeholder();
}

// An answer's address stands in for its folder.
static library_entry *replayed_entry(sp_library *library, const char *name) {
    const sp_slice answer = sp_answers_next(library->replayed, "model", name);
    SP_AUTOFREE char *folder = sp_format("%p", (const void *)answer.text);
    library_entry *entry = entry_for(library, folder, sp_slice_of(name));
    if (!entry->loaded.model && answer.length > 0)
        replay_model(library, answer, name, &entry->loaded);
    return entry;
}

static library_entry *loaded_entry(sp_library *library, const char *folder, const char *name) {
    library_entry *entry = library->replayed ? replayed_entry(library, name)
                                             : entry_for(library, folder, sp_slice_of(name));
    if (!entry->loaded.model)
        load(library, folder, name, &entry->loaded);
    if (library->recorded)
        sp_answers_record_model(library->recorded, name, &entry->loaded);
    return entry;
}

const sp_raw_model *sp_library_raw_model(sp_library *library, const char *folder,
                                         const char *name) {
    return loaded_entry(library, folder, name)->loaded.model;
}

const sp_model *sp_library_model(sp_library *library, const char *folder, const char *name,
                                 const sp_fit *fit, sp_text_list *warnings) {
    library_entry *entry = loaded_entry(library, folder, name);
    for (uint32_t i = 0; warnings && i < entry->loaded.warnings.count; i++)
        *sp_push(warnings) = sp_copy_text(entry->loaded.warnings.items[i]);

    const fit_key key = {fit->z_up,
                         fit->turn,
                         {fit->size[0], fit->size[1], fit->size[2]},
                         fit->scale,
                         sp_vec3_load(fit->offset)};
    sp_model *model = hmget(entry->fitted, key);
    if (model)
        return model;
    model = sp_raw_model_fit(entry->loaded.model, fit);
    model->part_numbers = number_parts(model);
    sp_find_crane_parts(model);
    sp_link_parts(model, entry->loaded.model, name, warnings);
    hmput(entry->fitted, key, model);
    if (entry->loaded.error)
        *sp_push(&library->placeholders) = (placeholder_model){model, entry->loaded.error};
    return model;
}

static const sp_image *load_image(sp_library *library, const char *folder, const char *name,
                                  char **error) {
    if (library->replayed)
        return sp_answers_next_image(library->replayed, name, library->images, error);
    SP_AUTOFREE char *path = sp_library_find(library, folder, name, error);
    const sp_image *image = path ? sp_image_cache_load(library->images, path, error) : NULL;
    if (library->recorded)
        sp_answers_record_image(library->recorded, name, path, image);
    return image;
}

const sp_image *sp_library_image(sp_library *library, const char *folder, const char *name,
                                 sp_text_list *warnings) {
    SP_AUTOFREE char *error = NULL;
    const sp_image *image = load_image(library, folder, name, &error);
    if (!image && warnings)
        *sp_push(warnings) = describe_failure("image", name, error);
    return image ? image : sp_image_cache_placeholder(library->images);
}

bool sp_library_heights(sp_library *library, const char *folder, const char *name,
                        sp_height_image *image, char **error) {
    if (library->replayed)
        return sp_answers_next_heights(library->replayed, name, image, error);
    const bool loaded = sp_height_image_load(library, folder, name, image, error);
    if (library->recorded)
        sp_answers_record_heights(library->recorded, name, loaded ? image : NULL);
    return loaded;
}

static char *survey_key(const char *folder, const char *name, const sp_survey_request *request) {
    sp_string key = {0};
    sp_string_append_format(&key, "%d %d %d %a", request->job, request->choice_is_number,
                            request->in_feet, request->cell);
    const char *texts[] = {name ? folder : NULL, name, request->choice, request->coordinates,
                           request->crs};
    for (const char *const *text = texts; text < texts + SP_COUNT_OF(texts); text++)
        sp_string_append_format(&key, " %zu:%s", *text ? strlen(*text) : 0, *text ? *text : "");
    return key.items;
}

static const sp_survey_answer *load_survey(sp_library *library, const char *folder,
                                           const char *name, const sp_survey_request *request) {
    SP_AUTOFREE char *key = survey_key(folder, name, request);
    sp_survey_answer *answer = shget(library->surveys, key);
    if (answer)
        return answer;
    answer = sp_new_zeroed(sp_survey_answer, 1);
    SP_AUTOFREE char *path = name ? sp_library_find(library, folder, name, &answer->error) : NULL;
    if (!answer->error)
        sp_importer_survey(request, path, library->allowed, answer);
    for (uint32_t i = 0; path && i < answer->sidecars.count; i++)
        *sp_push(&library->sidecars) =
            sp_format("%.*s%s", (int)(sp_file_name(path) - path), path, answer->sidecars.items[i]);
    shput(library->surveys, key, answer);
    return answer;
}

static const sp_survey_answer *replay_survey(sp_library *library, const char *name) {
    const sp_slice bytes = sp_answers_next(library->replayed, "survey", name);
    SP_AUTOFREE char *key = sp_format("%p", (const void *)bytes.text);
    sp_survey_answer *answer = shget(library->surveys, key);
    if (answer)
        return answer;
    answer = sp_new_zeroed(sp_survey_answer, 1);
    if (!sp_deserialize_survey(bytes, answer))
        sp_fail(&answer->error, SP_NO_ANSWER);
    shput(library->surveys, key, answer);
    return answer;
}

const sp_survey_answer *sp_library_survey(sp_library *library, const char *folder, const char *name,
                                          const sp_survey_request *request) {
    if (library->replayed)
        return replay_survey(library, name ? name : "");
    const sp_survey_answer *answer = load_survey(library, folder, name, request);
    if (library->recorded)
        sp_answers_record_survey(library->recorded, name ? name : "", answer);
    return answer;
}

void sp_library_note_name(sp_library *library, const char *folder, sp_slice name) {
    library_entry *entry = entry_for(library, folder, name);
    if (entry->name)
        return;
    entry->folder = sp_copy_text(folder ? folder : "");
    entry->name = sp_format("%.*s", (int)name.length, name.text);
}

char **sp_library_names(const sp_library *library) {
    sp_text_list names = {0};
    for (ptrdiff_t i = 0; i < shlen(library->entries); i++)
        if (library->entries[i].name)
            *sp_push(&names) = sp_copy_text(library->entries[i].name);
    return sp_text_list_terminate(&names);
}

char **sp_library_files(const sp_library *library) {
    sp_text_list paths = {0};
    for (ptrdiff_t i = 0; i < shlen(library->entries); i++) {
        const library_entry *entry = &library->entries[i];
        char *path =
            entry->name ? sp_library_find(library, entry->folder, entry->name, NULL) : NULL;
        if (path)
            *sp_push(&paths) = path;
        sp_each(file, &entry->loaded.files) {
            *sp_push(&paths) = sp_copy_text(*file);
        }
    }
    sp_each(sidecar, &library->sidecars) * sp_push(&paths) = sp_copy_text(*sidecar);
    return sp_text_list_terminate(&paths);
}

const char *sp_library_failure(const sp_library *library, const sp_model *model) {
    sp_each(placeholder, &library->placeholders) {
        if (placeholder->model == model)
            return placeholder->failure;
    }
    return NULL;
}

bool sp_library_is_placeholder(const sp_library *library, const sp_model *model) {
    return sp_library_failure(library, model);
}

char *sp_doubt_units(const char *name, const sp_model *model) {
    const sp_vec3 size = sp_subtract(sp_vec3_load(model->high), sp_vec3_load(model->low));
    const double across = fmax(size.x, fmax(size.y, size.z));
    if (across < SUSPECT_METRES || sp_file_is(name, ".ifc .ifczip"))
        return NULL;
    return sp_format("the model '%s' is %.6g m across; if it is in millimetres, give its CLASS "
                     "SCALE 0.001 (SCALE 1 says that it is in metres)",
                     name, across);
}

char **sp_library_bundled_names(void) {
    sp_text_list names = {0};
    for (const sp_embedded *file = sp_bundled_models; file->name; file++)
        *sp_push(&names) = sp_copy_text(file->name);
    return sp_text_list_terminate(&names);
}

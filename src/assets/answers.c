// A model and a survey are in the importers' own formats. An image is a pixels_header, and then its
// pixels or a bare JPEG. A file is never kept whole, as it may name its author, camera and folder.
#include "assets/answers.h"

#include "assets/bare_jpeg.h"
#include "assets/files.h"
#include "base/error.h"
#include "base/map.h"

#include <inttypes.h>

enum { PIXEL_BYTES = 4 }; // of an image and of a height image alike

typedef struct pixels_header {
    int32_t width, height, greys; // all 0 before a JPEG
} pixels_header;

typedef struct request_state {
    char *key;
    uint64_t count;  // of such requests so far
    sp_slice latest; // answer
} request_state;

struct sp_answers {
    struct {
        char *key;
        sp_slice value;
    } * by_request;
    request_state *requests;
    struct {
        uintptr_t key; // the address of what was loaded
        sp_slice value;
    } * serialized;
    sp_text_list owned;
};

sp_answers *sp_answers_create(void) {
    sp_answers *answers = sp_new_zeroed(sp_answers, 1);
    sh_new_strdup(answers->by_request);
    sh_new_strdup(answers->requests);
    return answers;
}

void sp_answers_destroy(sp_answers *answers) {
    shfree(answers->by_request);
    shfree(answers->requests);
    hmfree(answers->serialized);
    sp_text_list_release(&answers->owned);
    free(answers);
}

size_t sp_answers_count(const sp_answers *answers) {
    return shlenu(answers->by_request);
}

sp_answer sp_answers_at(const sp_answers *answers, size_t index) {
    return (sp_answer){answers->by_request[index].key, answers->by_request[index].value};
}

void sp_answers_add(sp_answers *answers, sp_answer answer) {
    shput(answers->by_request, answer.request, answer.bytes);
}

// The pointer lasts until the next call.
static request_state *count_request(sp_answers *answers, const char *kind, const char *name) {
    SP_AUTOFREE char *lower = sp_lower_case_name(sp_file_name(name));
    SP_AUTOFREE char *key = sp_format("%s %s", kind, lower);
    if (shgeti(answers->requests, key) < 0)
        shputs(answers->requests, (request_state){.key = key});
    request_state *request = shgetp(answers->requests, key);
    request->count++;
    return request;
}

static char *numbered(const request_state *request) {
    return request->count == 1 ? sp_copy_text(request->key)
                               : sp_format("%s/%" PRIu64, request->key, request->count);
}

sp_slice sp_answers_next(sp_answers *answers, const char *kind, const char *name) {
    request_state *request = count_request(answers, kind, name);
    SP_AUTOFREE char *key = numbered(request);
    if (shgeti(answers->by_request, key) >= 0)
        request->latest = shget(answers->by_request, key);
    return request->latest;
}

static bool are_equal(sp_slice a, sp_slice b) {
    return a.length == b.length &&
           (a.length == 0 || a.text == b.text || memcmp(a.text, b.text, a.length) == 0);
}

static void record(sp_answers *answers, const char *kind, const char *name, sp_slice bytes) {
    request_state *request = count_request(answers, kind, name);
    if (are_equal(bytes, request->latest))
        return;
    SP_AUTOFREE char *key = numbered(request);
    request->latest = bytes;
    sp_answers_add(answers, (sp_answer){key, bytes});
}

// Takes the bytes of what lies at `loaded`.
static void keep(sp_answers *answers, const void *loaded, char *bytes, size_t length) {
    *sp_push(&answers->owned) = bytes;
    hmput(answers->serialized, (uintptr_t)loaded, ((sp_slice){bytes, length}));
}

static bool is_kept(sp_answers *answers, const void *loaded) {
    return hmgeti(answers->serialized, (uintptr_t)loaded) >= 0;
}

static sp_slice bytes_of(sp_answers *answers, const void *loaded) {
    return hmget(answers->serialized, (uintptr_t)loaded);
}

static char failure[] = "it could not be loaded when the page was made";

// The empty shape cannot be serialized, and needs no answer.
void sp_answers_record_model(sp_answers *answers, const char *name,
                             const sp_import_result *result) {
    if (!is_kept(answers, result->model) && sp_raw_model_check(result->model, NULL)) {
        char *bytes = NULL;
        size_t length = 0;
        FILE *output = open_memstream(&bytes, &length);
        sp_serialize_model(output, &(sp_import_result){.model = result->model,
                                                       .error = result->error ? failure : NULL});
        fclose(output);
        keep(answers, result->model, bytes, length);
    }
    record(answers, "model", name, bytes_of(answers, result->model));
}

void sp_answers_record_survey(sp_answers *answers, const char *name,
                              const sp_survey_answer *survey) {
    if (!is_kept(answers, survey) && !survey->error) {
        sp_survey_answer bare = *survey;
        bare.warnings = bare.sidecars = (sp_text_list){0};
        char *bytes = NULL;
        size_t length = 0;
        FILE *output = open_memstream(&bytes, &length);
        sp_serialize_survey(output, &bare);
        fclose(output);
        keep(answers, survey, bytes, length);
    }
    record(answers, "survey", name, bytes_of(answers, survey));
}

static size_t pixel_bytes(pixels_header header) {
    return (size_t)header.width * (size_t)header.height * PIXEL_BYTES;
}

static void keep_pixels(sp_answers *answers, const void *loaded, pixels_header header,
                        const void *pixels) {
    char *bytes = sp_new(char, sizeof header + pixel_bytes(header));
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + sizeof header, pixels, pixel_bytes(header));
    keep(answers, loaded, bytes, sizeof header + pixel_bytes(header));
}

static void keep_image(sp_answers *answers, const sp_image *image, const char *path) {
    sp_string bytes = {0};
    sp_string_append_slice(&bytes,
                           (sp_slice){(const char *)&(pixels_header){0}, sizeof(pixels_header)});
    if (sp_append_bare_jpeg(&bytes, path)) {
        keep(answers, image, bytes.items, bytes.count);
        return;
    }
    sp_release(&bytes);
    keep_pixels(answers, image, (pixels_header){image->width, image->height, 0}, image->pixels);
}

void sp_answers_record_image(sp_answers *answers, const char *name, const char *path,
                             const sp_image *image) {
    if (image && !is_kept(answers, image))
        keep_image(answers, image, path);
    record(answers, "image", name, bytes_of(answers, image));
}

// A height image does not last, so it is serialized each time.
void sp_answers_record_heights(sp_answers *answers, const char *name,
                               const sp_height_image *image) {
    if (image)
        keep_pixels(answers, image, (pixels_header){image->width, image->height, image->greys},
                    image->pixels);
    record(answers, "heights", name, bytes_of(answers, image));
}

static const uint8_t *read_pixels(sp_slice bytes, pixels_header *header, char **error) {
    if (bytes.length > sizeof *header) {
        memcpy(header, bytes.text, sizeof *header);
        if (header->width > 0 && header->height > 0 &&
            (uint64_t)header->width * (uint64_t)header->height * PIXEL_BYTES ==
                bytes.length - sizeof *header)
            return (const uint8_t *)bytes.text + sizeof *header;
    }
    sp_fail(error, SP_NO_ANSWER);
    return NULL;
}

const sp_image *sp_answers_next_image(sp_answers *answers, const char *name, sp_image_cache *images,
                                      char **error) {
    pixels_header header = {0};
    const sp_slice bytes = sp_answers_next(answers, "image", name);
    if (bytes.length > sizeof header && memcmp(bytes.text, &header, sizeof header) == 0)
        return sp_image_cache_decode(images, (const uint8_t *)bytes.text + sizeof header,
                                     bytes.length - sizeof header, error);
    const uint8_t *pixels = read_pixels(bytes, &header, error);
    return pixels ? sp_image_cache_copy(images, &(sp_image){header.width, header.height, pixels})
                  : NULL;
}

bool sp_answers_next_heights(sp_answers *answers, const char *name, sp_height_image *image,
                             char **error) {
    pixels_header header = {0};
    const uint8_t *pixels = read_pixels(sp_answers_next(answers, "heights", name), &header, error);
    if (pixels)
        *image = (sp_height_image){header.width, header.height, header.greys,
                                   sp_duplicate(pixels, pixel_bytes(header))};
    return pixels;
}

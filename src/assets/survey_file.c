// The format is little-endian: a survey_header, and then the sections whose sizes it gives.
#include "assets/survey_file.h"

#include "assets/files.h"
#include "base/string.h"
#include "trace/characters.h"

#define SIGNATURE "siteplay survey " SITEPLAY_VERSION
#define FARTHEST 1e12 // metres

// The texts are the error, the CRS, the warnings and the sidecars, each followed by a zero.
enum { TEXTS, POINTS, TRIANGLES, HEIGHTS, PIXELS, SECTIONS };

typedef struct survey_header {
    char signature[32];
    sp_raster_layout raster;
    uint32_t bytes[SECTIONS];
    uint32_t warning_count, georeference, lacks_heights;
} survey_header;

_Static_assert(sizeof(survey_header) == 112, "the header has no padding on any platform");

bool sp_is_survey_name(const char *name) {
    return sp_file_is(name,
                      ".tif .tiff .gtif .geotiff .asc .grd .dem .hgt .xyz .csv .txt .pts .xml "
                      ".landxml .dxf .dwg .shp .geojson .json .kml .kmz .las .laz");
}

void sp_bound_raster(const sp_raster_layout *raster, sp_vec3 *low, sp_vec3 *high) {
    const sp_vec3 cell = {raster->spacing[0], 0, raster->spacing[1]};
    *low = sp_subtract(raster->first, sp_times(cell, 0.5));
    *high = sp_add(*low, (sp_vec3){raster->columns * cell.x, 0, raster->rows * cell.z});
}

void sp_survey_answer_release(sp_survey_answer *answer) {
    free(answer->error);
    free(answer->crs);
    sp_text_list_release(&answer->warnings);
    sp_text_list_release(&answer->sidecars);
    free(answer->points.items);
    free(answer->triangles.items);
    free(answer->heights.items);
    free((uint8_t *)answer->image.pixels);
    *answer = (sp_survey_answer){0};
}

static void append_text(sp_string *texts, const char *text) {
    sp_string_append_slice(texts, text ? (sp_slice){text, strlen(text) + 1} : (sp_slice){"", 1});
}

#define BYTES_OF(array)                                                                            \
    { (const char *)(array).items, (array).count * sizeof *(array).items }

bool sp_serialize_survey(FILE *output, const sp_survey_answer *answer) {
    sp_string texts = {0};
    append_text(&texts, answer->error);
    append_text(&texts, answer->crs);
    sp_each(warning, &answer->warnings) append_text(&texts, *warning);
    sp_each(sidecar, &answer->sidecars) append_text(&texts, *sidecar);
    const sp_image *image = &answer->image;
    const sp_slice sections[SECTIONS] = {
        BYTES_OF(texts),
        BYTES_OF(answer->points),
        BYTES_OF(answer->triangles),
        BYTES_OF(answer->heights),
        {(const char *)image->pixels, (size_t)image->width * (size_t)image->height * 4}};
    survey_header header = {SIGNATURE, answer->raster, .warning_count = answer->warnings.count,
                            .georeference = answer->georeference,
                            .lacks_heights = answer->lacks_heights};
    for (int i = 0; i < (answer->error ? POINTS : SECTIONS); i++)
        header.bytes[i] = (uint32_t)sections[i].length;
    fwrite(&header, sizeof header, 1, output);
    for (int i = 0; i < SECTIONS; i++)
        if (header.bytes[i] > 0)
            fwrite(sections[i].text, header.bytes[i], 1, output);
    sp_release(&texts);
    return fflush(output) == 0 && !ferror(output);
}

// A file's name may be any bytes, but a message must be UTF-8.
static bool read_texts(sp_slice texts, uint32_t warning_count, sp_survey_answer *answer) {
    if (texts.length == 0 || texts.text[texts.length - 1])
        return false;
    uint64_t number = 0;
    for (const char *at = texts.text; at < sp_slice_end(texts); at += strlen(at) + 1, number++) {
        const bool is_sidecar = number >= 2 + (uint64_t)warning_count;
        if (!is_sidecar && !sp_is_utf8(sp_slice_of(at)))
            return false;
        if (number == 0)
            answer->error = *at ? sp_copy_text(at) : NULL;
        else if (number == 1)
            answer->crs = sp_copy_text(at);
        else if (is_sidecar)
            *sp_push(&answer->sidecars) = sp_copy_text(at);
        else
            *sp_push(&answer->warnings) = sp_copy_text(at);
    }
    return answer->crs;
}

static bool is_in_reach(sp_vec3 point) {
    return sp_length(point) <= FARTHEST;
}

static bool has_sound_raster(const sp_survey_answer *answer, size_t pixel_bytes) {
    const sp_raster_layout *raster = &answer->raster;
    if (answer->heights.count + pixel_bytes == 0)
        return true;
    sp_each(height, &answer->heights) {
        if (fabsf(*height) > FARTHEST)
            return false;
    }
    const uint64_t cells = (uint64_t)raster->columns * (uint64_t)raster->rows;
    return MIN(raster->columns, raster->rows) > 0 && is_in_reach(raster->first) &&
           raster->spacing[0] > 0 && raster->spacing[1] > 0 &&
           raster->spacing[0] + raster->spacing[1] <= FARTHEST &&
           (pixel_bytes > 0 ? pixel_bytes == 4 * cells && answer->heights.count == 0
                            : answer->heights.count == cells);
}

static bool has_sound_points(const sp_survey_answer *answer) {
    bool is_sound = answer->triangles.count % 3 == 0;
    sp_each(point, &answer->points) is_sound &= is_in_reach(*point);
    sp_each(corner, &answer->triangles) is_sound &= *corner < answer->points.count;
    return is_sound;
}

#define COPY_SECTION(array, section)                                                               \
    ((array).count = (array).capacity = (uint32_t)((section).length / sizeof *(array).items),      \
     (array).items = sp_duplicate((section).text, (section).length))

bool sp_deserialize_survey(sp_slice bytes, sp_survey_answer *answer) {
    survey_header header;
    if (bytes.length < sizeof header || memcmp(bytes.text, SIGNATURE, sizeof SIGNATURE) != 0)
        return false;
    memcpy(&header, bytes.text, sizeof header);
    sp_slice sections[SECTIONS];
    size_t used = sizeof header;
    for (int i = 0; i < SECTIONS; used += header.bytes[i++]) {
        if (header.bytes[i] > bytes.length - used)
            return false;
        sections[i] = (sp_slice){bytes.text + used, header.bytes[i]};
    }
    answer->georeference = (sp_georeference)MIN(header.georeference, SP_PROJECTED_CRS);
    answer->lacks_heights = header.lacks_heights;
    answer->raster = header.raster;
    COPY_SECTION(answer->points, sections[POINTS]);
    COPY_SECTION(answer->triangles, sections[TRIANGLES]);
    COPY_SECTION(answer->heights, sections[HEIGHTS]);
    if (sections[PIXELS].length > 0)
        answer->image = (sp_image){header.raster.columns, header.raster.rows,
                                   sp_duplicate(sections[PIXELS].text, sections[PIXELS].length)};
    const bool is_sound = read_texts(sections[TEXTS], header.warning_count, answer) &&
                          has_sound_points(answer) &&
                          has_sound_raster(answer, sections[PIXELS].length);
    if (!is_sound)
        sp_survey_answer_release(answer);
    return is_sound;
}

// siteplay-survey "JOB CONFINED CHOICE_IS_NUMBER IN_FEET CELL" FILE CHOICE COORDINATES CRS
// FOLDER... writes the serialized answer to an sp_survey_request. A text that is not needed is
// empty.
#include "base/os/process.h"
#include "importer/survey/survey.h"
#include "trace/characters.h"

enum { NUMBERS = 1, FILE_PATH, CHOICE, COORDINATES, CRS, FOLDERS };

// What to do about a format that is not read, or NULL.
static const char *remedy_for(const sp_survey_import *import) {
    if (sp_file_is(import->path, ".dwg") ||
        sp_starts_with(import->contents.text, sp_slice_end(import->contents), "AutoCAD Binary DXF"))
        return "DWG and binary DXF are not read; save it as ASCII DXF";
    if (sp_file_is(import->path, ".las .laz"))
        return "LAS is not read; export its ground points as XYZ, or as a GeoTIFF";
    return sp_file_is(import->path, ".pdf") ? "PDF is not read; export it as a GeoTIFF" : NULL;
}

static bool answer_vectors(sp_survey_import *import) {
    switch (import->request.job) {
    case SP_READ_SURFACE: return sp_answer_surface(import);
    case SP_READ_LINE: return sp_answer_line(import);
    default: return sp_answer_drawing(import);
    }
}

static bool read_file(sp_survey_import *import) {
    if (remedy_for(import))
        return sp_survey_fail(import, "%s", remedy_for(import));
    if (sp_file_is(import->path, ".xml .landxml"))
        return sp_read_landxml(import) && answer_vectors(import);
    GDALDatasetH dataset = sp_open_dataset(import);
    SP_AUTOFREE char *failure = sp_take_gdal_failure();
    if (dataset && GDALGetRasterCount(dataset) > 0)
        return sp_read_raster(import, dataset);
    if (dataset)
        return sp_read_features(import, dataset) && answer_vectors(import);
    if (!failure && sp_file_is(import->path, ".xyz .csv .txt .pts .asc"))
        return sp_read_xyz(import);
    if (failure)
        return sp_survey_fail(import, "GDAL cannot read it: %s", failure);
    return sp_survey_fail(import,
                          "what it holds is in none of the formats that are read: GeoTIFF, "
                          "ASCII grid, XYZ, LandXML, DXF, GeoJSON, KML, GPX, shapefile, PNG "
                          "and JPEG");
}

static bool project_coordinates(sp_survey_import *import) {
    SP_AUTOFREE char *text = *import->path
                                 ? g_strndup(import->contents.text, import->contents.length)
                                 : g_strdup(import->request.coordinates);
    sp_survey_points *points = &import->answer.points;
    for (char *at = text, *end = NULL;; at = end) {
        sp_vec3 point = {.x = strtod(at, &end)};
        if (end == at)
            break;
        point.y = strtod(end, &end);
        point.z = strtod(end, &end);
        *sp_push(points) = point;
    }
    import->grid.crs = sp_parse_crs(import->request.choice);
    if (!import->grid.crs)
        return sp_survey_fail(import, "its CRS '%.80s' is not known", import->request.choice);
    return points->count == 0 || (sp_choose_projection(import, points->items[0]) &&
                                  sp_project_points(import, points->items, points->count));
}

static sp_vec3 in_engine_axes(sp_vec3 point) {
    return sp_axes_from_trace((sp_units){.z_up = true}, point);
}

static void answer(sp_survey_import *import) {
    sp_survey_answer *answer = &import->answer;
    sp_start_sandbox(import);
    if (import->request.job == SP_CHECK_CRS)
        sp_check_site_crs(import);
    else if (sp_mount_files(import))
        (import->request.job == SP_PROJECT ? project_coordinates : read_file)(import);
    sp_each(point, &answer->points) *point = in_engine_axes(*point);
    answer->raster.first = in_engine_axes(answer->raster.first);
    if (answer->error)
        answer->error = g_utf8_make_valid(answer->error, -1);
}

int main(int count, char **arguments) {
    if (count < FOLDERS) {
        fputs("siteplay runs this program to read a survey. See docs/survey.md.\n", stderr);
        return 2;
    }
    double numbers[5];
    char *at = arguments[NUMBERS];
    for (size_t i = 0; i < SP_COUNT_OF(numbers); i++)
        numbers[i] = strtod(at, &at);
    static sp_survey_import import;
    import.request = (sp_survey_request){.job = (sp_survey_job)numbers[0],
                                         .choice = arguments[CHOICE],
                                         .choice_is_number = numbers[2] != 0,
                                         .coordinates = arguments[COORDINATES],
                                         .crs = arguments[CRS],
                                         .in_feet = numbers[3] != 0,
                                         .cell = numbers[4]};
    import.path = arguments[FILE_PATH];
    if (numbers[1] != 0)
        import.allowed = sp_allowed_folders((const char *const *)arguments + FOLDERS);
    FILE *output = sp_process_take_output();
    answer(&import);
    _Exit(!sp_serialize_survey(output, &import.answer));
}

// siteplay-survey reads survey and map files through GDAL and libxml2. This is what its source
// files share. Here a point is (east, north, up), in the file's own numbers until it has been
// projected and in the site's metres afterwards.
#pragma once

#include "assets/files.h"
#include "assets/survey_file.h"
#include "base/error.h"
#include "base/string.h"
#include "base/units.h"

#include <gdal.h>
#include <glib.h>
#include <ogr_srs_api.h>

#define SP_US_SURVEY_FOOT (1200.0 / 3937) // metres

// What a file says of its numbers. Each member is NULL or 0 if the file does not say.
typedef struct sp_file_grid {
    OGRSpatialReferenceH crs;
    double unit, height_unit; // metres
} sp_file_grid;

// How a file's numbers become the site's metres.
typedef struct sp_projection {
    double to_crs; // from the file's numbers to the unit of its CRS
    OGRSpatialReferenceH site;
    OGRCoordinateTransformationH transformation; // NULL if the file is on the site's grid
    double plan_unit, height_unit;               // metres
} sp_projection;

typedef struct sp_map_line {
    sp_survey_points points;
    sp_text_list names; // the first is the name that messages give
    uint32_t feature;   // which the parts of one feature share; from 1
    uint32_t color;     // 0xRRGGBB; 0 for the usual ink
} sp_map_line;

// How many things of one kind a file has that are not read.
typedef struct sp_left_out {
    char *kind;
    uint32_t count; // 0 if not known
} sp_left_out;

// The import of one file. The process ends with the import, so little is freed.
typedef struct sp_survey_import {
    sp_survey_request request;
    const char *path;
    char **allowed; // as for sp_file_find
    sp_slice contents;
    sp_file_grid grid;
    sp_projection projection;
    // What a reader has found. A surface goes straight into the answer's points and triangles.
    SP_ARRAY(sp_map_line) lines;
    SP_ARRAY(sp_left_out) left_out;
    sp_survey_answer answer;
} sp_survey_import;

// The message follows the file's name, as in "has two surfaces".
SP_PRINTF(2, 3) void sp_survey_warn(sp_survey_import *import, const char *format, ...);

// Sets the answer's error, and gives false.
#define sp_survey_fail(import, ...) sp_fail(&(import)->answer.error, __VA_ARGS__)

// Adds a name to a list for a message, unless the list has it or is long already.
void sp_list_name(sp_string *list, const char *name);

void sp_note_left_out(sp_survey_import *import, const char *kind, uint32_t count);
void sp_warn_of_left_out(sp_survey_import *import);

// sandbox.c

// Leaves GDAL, PROJ and libxml2 no way to a file or a URL.
void sp_start_sandbox(sp_survey_import *import);

// Reads the file into `contents`, and shows GDAL that file and its sidecars.
bool sp_mount_files(sp_survey_import *import);

// NULL if no driver that is allowed knows the file, or if its driver fails.
GDALDatasetH sp_open_dataset(const sp_survey_import *import);

// The CRS in the .prj file beside the file, or NULL.
OGRSpatialReferenceH sp_read_prj(sp_survey_import *import);

// The first failure that GDAL has reported since the last call, or NULL. The caller frees it.
char *sp_take_gdal_failure(void);

// projection.c

// From a code such as EPSG:32633, WKT or a PROJ string. NULL if PROJ does not know it.
OGRSpatialReferenceH sp_parse_crs(const char *text);

// Sets the answer's CRS to the request's, if that can be a site's grid.
bool sp_check_site_crs(sp_survey_import *import);

// Metres in a unit such as "ft" or "USSurveyFoot", or 0.
double sp_length_unit_named(const char *name);

// Takes a file with no CRS to be in degrees if its box can be nothing else.
void sp_detect_degrees(sp_survey_import *import, sp_vec3 low, sp_vec3 high);

// Chooses the projection, once the file's grid is known, and sets the answer's CRS.
bool sp_choose_projection(sp_survey_import *import, sp_vec3 first_point);

bool sp_project_points(sp_survey_import *import, sp_vec3 *points, uint32_t count);

// Widens a box to hold the points.
void sp_bound_points(const sp_survey_points *points, sp_vec3 *low, sp_vec3 *high);

#define SP_NO_LOW ((sp_vec3){INFINITY, INFINITY, INFINITY})
#define SP_NO_HIGH ((sp_vec3){-INFINITY, -INFINITY, -INFINITY})

// The readers. Each takes from the file what the request's job needs.

bool sp_read_raster(sp_survey_import *import, GDALDatasetH dataset);
bool sp_read_features(sp_survey_import *import, GDALDatasetH dataset);
bool sp_read_landxml(sp_survey_import *import);
bool sp_read_xyz(sp_survey_import *import);

// Whether a height is one of the numbers that surveys write for "no data".
bool sp_is_no_data(double height);

// Heights, row by row, with GDAL's geotransform. Answers with them on the site's grid.
bool sp_answer_height_grid(sp_survey_import *import, const float *heights, int columns, int rows,
                           const double geotransform[6]);

// These make the answer from what a reader of vectors has found.

bool sp_answer_surface(sp_survey_import *import);
bool sp_answer_line(sp_survey_import *import);
bool sp_answer_drawing(sp_survey_import *import);

// Whether one of a line's names is this one, in either case.
bool sp_line_is_named(const sp_map_line *line, const char *name);

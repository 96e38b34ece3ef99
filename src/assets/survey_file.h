// What is asked of a survey or map file, and the answer, as the bytes that siteplay-survey writes
// and the engine reads. The bytes hold no path, and depend only on the request and the files.
#pragma once

#include "base/slice.h"
#include "base/text_list.h"
#include "base/vector.h"
#include "siteplay/model.h"

#include <stdio.h>

enum {
    SP_MOST_SURVEY_CELLS = 3072, // a side, in the ground that one file gives
    SP_MOST_PLAN_PIXELS = 4096,  // a side
};

typedef enum sp_survey_job {
    SP_READ_SURFACE, // gives a grid of heights, or triangles
    SP_READ_LINE,    // gives points
    SP_READ_PLAN,    // gives an image
    SP_CHECK_CRS,    // reads no file, and fails unless the request's CRS can be a site's grid
    SP_PROJECT,      // gives the request's `coordinates`, or else the file's, as points
} sp_survey_job;

// A text that is NULL counts as empty.
typedef struct sp_survey_request {
    sp_survey_job job;
    const char *choice;    // the name of a surface or a line; for SP_PROJECT, the coordinates' CRS
    bool choice_is_number; // the choice may count lines from 1
    // For SP_PROJECT: easting or longitude, northing or latitude, and height, of each point in
    // turn.
    const char *coordinates;
    const char *crs; // the site's grid, if the site has one
    bool in_feet;    // the trace's unit, which a file takes if neither it nor the grid has one
    double cell;     // metres between a grid's heights; 0 keeps the file's own spacing
} sp_survey_request;

// How a file's place on the site was found.
typedef enum sp_georeference {
    SP_NO_CRS,         // its coordinates were taken to be the site's
    SP_GEOGRAPHIC_CRS, // it is in longitude and latitude
    SP_PROJECTED_CRS,
} sp_georeference;

// Heights or pixels, row by row from the north-west.
typedef struct sp_raster_layout {
    sp_vec3 first; // the middle of the first cell, at the level from which heights count
    double spacing[2];
    int32_t columns, rows; // 0 unless there is a raster
} sp_raster_layout;

// The box in plan around all the cells of a raster.
void sp_bound_raster(const sp_raster_layout *raster, sp_vec3 *low, sp_vec3 *high);

typedef SP_ARRAY(sp_vec3) sp_survey_points;
typedef SP_ARRAY(uint32_t) sp_corner_list;

// Lengths are in metres, along the engine's axes.
typedef struct sp_survey_answer {
    char *error; // NULL on success
    sp_text_list warnings;
    sp_text_list sidecars; // the names of the files beside it that were read with it
    char *crs;             // the site's grid from now on; empty if the site still has none
    sp_georeference georeference;
    sp_survey_points points;
    sp_corner_list triangles; // three numbers in `points` for each
    bool lacks_heights;       // the line is drawn in plan only
    sp_raster_layout raster;
    SP_ARRAY(float) heights; // NAN where there is no data
    sp_image image;          // its pixels are NULL unless there is an image
} sp_survey_answer;

// Whether a file's name is that of a format that holds a surface at its own coordinates.
bool sp_is_survey_name(const char *name);

void sp_survey_answer_release(sp_survey_answer *answer);

// False if the bytes could not all be written.
bool sp_serialize_survey(FILE *output, const sp_survey_answer *answer);

// Fills an empty answer. False, with nothing to release, unless the bytes are a sound answer from
// this release.
bool sp_deserialize_survey(sp_slice bytes, sp_survey_answer *answer);

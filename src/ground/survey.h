// Terrain from a survey: a mesh, a height image or a survey file. Gaps in the survey are filled,
// and an apron around the survey leads to the level ground beyond.
#pragma once

#include "assets/height_image.h"
#include "base/units.h"
#include "ground/draft.h"

typedef struct sp_survey {
    sp_vec3 at;     // where a model's origin goes, or the middle of an image at the height of black
    sp_vec3 size;   // of an image, from black to white
    double scale;   // of a survey file, about its origin
    double cell;    // between samples; 0 chooses
    double level;   // of the ground beyond; NAN takes it from the survey's edge
    bool smooth;    // evens out the steps between an image's greys
    sp_units units; // for messages
} sp_survey;

// A terrain, and the box around the part of it that is not apron.
typedef struct sp_land {
    sp_terrain *terrain;
    sp_vec3 low, high;
} sp_land;

// These fail where the options ask for too much, or there is no ground in the survey.
bool sp_survey_image(const sp_height_image *image, const sp_survey *survey, sp_land *land,
                     char **error);
bool sp_survey_model(const sp_model *model, const sp_survey *survey, sp_land *land, char **error);
bool sp_survey_file(const sp_survey_answer *file, const sp_survey *survey, sp_land *land,
                    char **error);

// A survey's own samples, with no apron. Their heights count from corner.y, and a gap is NAN.
typedef struct sp_survey_grid {
    sp_grid grid;
    sp_vec3 corner, size;
    double spacing[2];
    double least_apron; // its width
    sp_units units;
} sp_survey_grid;

// On success, the caller frees the grid's values.
bool sp_sample_survey_file(const sp_survey_answer *file, const sp_survey *survey,
                           sp_survey_grid *inner, char **error);

// The samples, as heights above `level`, with a margin of unknown samples along x and along z.
sp_terrain_draft sp_draft_with_margin(const sp_survey_grid *inner, const int margin[2],
                                      double level);

// Terrain from a survey: a mesh or a height image. Gaps in the survey are filled, and an apron
// around the survey leads to the level ground beyond.
#pragma once

#include "assets/height_image.h"
#include "base/units.h"
#include "ground/draft.h"

typedef struct sp_survey {
    sp_vec3 at;     // where a model's origin goes, or the middle of an image at the height of black
    sp_vec3 size;   // of an image, from black to white
    double cell;    // between samples; 0 chooses
    double level;   // of the ground beyond; NAN takes the mean of the survey's edge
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

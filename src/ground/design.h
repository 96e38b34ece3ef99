// A design surface from a survey file, as the grid that sp_grid_shape takes.
#pragma once

#include "ground/survey.h"

// Sides that run on from a design's edge.
typedef struct sp_design_sides {
    double grade;  // the rise for each metre outward: negative for a fill, and 0 for no sides
    double ground; // the height by which the sides have certainly met the ground
} sp_design_sides;

// The land's box is around the design without its sides. Fails as sp_survey_file does.
bool sp_design_from_file(const sp_survey_answer *file, const sp_survey *survey,
                         sp_design_sides sides, sp_land *land, char **error);

// The site's grid, and the reading of survey and map files onto it.
#pragma once

#include "scene/scene.h"
#include "trace/types.h"

extern const sp_statement_group sp_crs_statements;

// The site's grid, as an EPSG code, WKT or a PROJ string; NULL while the site has none.
static inline const char *sp_site_crs(const sp_scene *scene) {
    return scene->grid.crs;
}

// Reads the file that an argument names onto the site's grid, and reports its warnings. The request
// needs no `crs` and no `in_feet`. If the answer has an error, nothing is reported or changed. The
// answer lasts as long as the trace. The scene's lock is released meanwhile.
const sp_survey_answer *sp_read_site_file(const sp_call *call, const sp_value *file,
                                          sp_survey_request request);

// Projects points from the grid `crs` to the site's, which `crs` becomes if the site has none. Each
// is given as easting, northing and height, in that grid's own unit, and is answered in metres
// along the engine's axes. Otherwise as sp_read_site_file, for the points of `file`.
const sp_survey_answer *sp_project_to_site(const sp_call *call, const sp_value *file,
                                           const char *crs, const sp_vec3 *points, uint32_t count);

// Warns if the ground has a survey, and a box in plan that a file covers is nowhere near it.
void sp_check_near_survey(const sp_call *call, const sp_value *file, sp_vec3 low, sp_vec3 high);

// Resamples a raster onto the site's grid, with its rows running east.
#pragma once

#include "importer/survey/survey.h"

// Where a file's raster lies. The geotransform is GDAL's, from a cell's corner to the file's grid.
typedef struct sp_source_raster {
    int columns, rows;
    double geotransform[6];
} sp_source_raster;

static inline sp_vec3 sp_raster_point(const sp_source_raster *source, double column, double row) {
    const double *to = source->geotransform;
    return (sp_vec3){to[0] + column * to[1] + row * to[2], to[3] + column * to[4] + row * to[5], 0};
}

// Chooses the projection and the answer's layout, with a warning if that is coarser than the file.
// `needed` becomes the source with no more cells than the answer can show.
bool sp_lay_out_raster(sp_survey_import *import, const sp_source_raster *source,
                       sp_source_raster *needed);

// These fill the answer from the source's cells, which are heights in the file's unit, or RGBA.
bool sp_warp_heights(sp_survey_import *import, const sp_source_raster *source,
                     const float *heights);
bool sp_warp_image(sp_survey_import *import, const sp_source_raster *source, const uint8_t *pixels);

// Reads a GDAL raster as heights, or as a site plan.
#include "importer/survey/warp.h"

enum { PROBE_SIDE = 256 };

bool sp_is_no_data(double height) {
    static const double usual[] = {-9999, -99999, -999999, -32767, -32768, 32767, 65535, -999};
    for (size_t i = 0; i < SP_COUNT_OF(usual); i++)
        if (height == usual[i])
            return true;
    return !(fabs(height) < 1e7);
}

static size_t cell_count(const sp_source_raster *raster) {
    return (size_t)raster->columns * (size_t)raster->rows;
}

// Reads a whole band at the size of `raster`. NULL on failure; the caller frees the values.
static float *read_band(sp_survey_import *import, GDALRasterBandH band,
                        const sp_source_raster *raster, GDALRIOResampleAlg resampling) {
    GDALRasterIOExtraArg how;
    INIT_RASTERIO_EXTRA_ARG(how);
    how.eResampleAlg = resampling;
    float *values = sp_new(float, cell_count(raster));
    if (GDALRasterIOEx(band, GF_Read, 0, 0, GDALGetRasterBandXSize(band),
                       GDALGetRasterBandYSize(band), values, raster->columns, raster->rows,
                       GDT_Float32, 0, 0, &how) == CE_None)
        return values;
    SP_AUTOFREE char *failure = sp_take_gdal_failure();
    sp_survey_fail(import, "GDAL cannot read its cells: %s",
                   failure ? failure : "no reason is given");
    free(values);
    return NULL;
}

static bool is_colour(GDALDatasetH dataset) {
    const GDALColorInterp kind = GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, 1));
    return kind == GCI_PaletteIndex || kind == GCI_RedBand;
}

// A coarse look at the heights finds a no-data value that the file does not declare, which must be
// known before cells are averaged, and shows whether the file is in degrees.
static bool probe_heights(sp_survey_import *import, GDALRasterBandH band,
                          const sp_source_raster *source) {
    const sp_source_raster probe = {.columns = MIN(source->columns, PROBE_SIDE),
                                    .rows = MIN(source->rows, PROBE_SIDE)};
    SP_AUTOFREE float *heights = read_band(import, band, &probe, GRIORA_NearestNeighbour);
    int is_declared = 0;
    const float declared = (float)GDALGetRasterNoDataValue(band, &is_declared);
    const sp_vec3 corners[] = {sp_raster_point(source, 0, 0),
                               sp_raster_point(source, source->columns, source->rows)};
    sp_vec3 low = sp_vec3_min(corners[0], corners[1]);
    sp_vec3 high = sp_vec3_max(corners[0], corners[1]);
    low.z = INFINITY;
    high.z = -INFINITY;
    for (size_t i = 0; heights && i < cell_count(&probe); i++) {
        if (!sp_is_no_data(heights[i]) && !(is_declared && heights[i] == declared)) {
            low.z = fmin(low.z, heights[i]);
            high.z = fmax(high.z, heights[i]);
        } else if (!is_declared) {
            is_declared = GDALSetRasterNoDataValue(band, heights[i]) == CE_None;
        }
    }
    sp_detect_degrees(import, low, high);
    return heights;
}

static bool read_heights(sp_survey_import *import, GDALDatasetH dataset,
                         const sp_source_raster *source) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    if (is_colour(dataset))
        return sp_survey_fail(import,
                              "it is a picture in colour, and holds no heights; to drape it, "
                              "use SITEPLAN");
    if (*import->request.choice)
        return sp_survey_fail(import, "it is one grid of heights, and has no surface '%.80s'",
                              import->request.choice);
    import->grid.height_unit = sp_length_unit_named(GDALGetRasterUnitType(band));
    sp_source_raster needed;
    if (!probe_heights(import, band, source) || !sp_lay_out_raster(import, source, &needed))
        return false;
    SP_AUTOFREE float *heights = read_band(import, band, &needed, GRIORA_Average);
    SP_AUTOFREE float *mask =
        heights && GDALGetMaskFlags(band) & GMF_PER_DATASET
            ? read_band(import, GDALGetMaskBand(band), &needed, GRIORA_NearestNeighbour)
            : NULL;
    int is_declared = 0;
    const float declared = (float)GDALGetRasterNoDataValue(band, &is_declared);
    const double scale = GDALGetRasterScale(band, NULL);
    const double offset = GDALGetRasterOffset(band, NULL);
    for (size_t i = 0; heights && i < cell_count(&needed); i++) {
        const double height = heights[i] * scale + offset;
        const bool is_gap = (is_declared && heights[i] == declared) || (mask && mask[i] == 0);
        heights[i] = is_gap || sp_is_no_data(height) ? NAN : (float)height;
    }
    return !import->answer.error && sp_warp_heights(import, &needed, heights);
}

bool sp_answer_height_grid(sp_survey_import *import, const float *heights, int columns, int rows,
                           const double geotransform[6]) {
    sp_source_raster source = {.columns = columns, .rows = rows};
    memcpy(source.geotransform, geotransform, sizeof source.geotransform);
    return sp_lay_out_raster(import, &source, &(sp_source_raster){0}) &&
           sp_warp_heights(import, &source, heights);
}

// Values of more than 8 bits are stretched from the least to the greatest.
static void store_channel(GDALRasterBandH band, const float *values, size_t count,
                          uint8_t *channel) {
    double range[] = {0, 255};
    const char *bits = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    if (GDALGetRasterDataType(band) != GDT_Byte || bits)
        GDALComputeRasterMinMax(band, true, range);
    const double factor = range[1] > range[0] ? 255 / (range[1] - range[0]) : 0;
    for (size_t i = 0; i < count; i++)
        channel[4 * i] = (uint8_t)fmin(fmax((values[i] - range[0]) * factor + 0.5, 0), 255);
}

static void store_palette(GDALColorTableH palette, const float *values, size_t count,
                          uint8_t *pixels) {
    for (size_t i = 0; i < count; i++) {
        const GDALColorEntry *entry = GDALGetColorEntry(palette, (int)values[i]);
        if (entry)
            memcpy(pixels + 4 * i, (uint8_t[]){entry->c1, entry->c2, entry->c3, entry->c4}, 4);
    }
}

// A pixel is transparent only if it is masked in every band.
static bool read_channel(sp_survey_import *import, GDALRasterBandH band,
                         const sp_source_raster *raster, int channel, uint8_t *pixels) {
    SP_AUTOFREE float *values = read_band(import, band, raster, GRIORA_Average);
    if (!values)
        return false;
    store_channel(band, values, cell_count(raster), pixels + channel);
    if (channel > 0 && GDALGetMaskFlags(band) != GMF_NODATA)
        return true;
    free(values);
    values = read_band(import, GDALGetMaskBand(band), raster, GRIORA_NearestNeighbour);
    for (size_t i = 0; values && i < cell_count(raster); i++)
        pixels[4 * i + 3] = MAX(pixels[4 * i + 3], (uint8_t)values[i]);
    return values;
}

static bool read_image(sp_survey_import *import, GDALDatasetH dataset,
                       const sp_source_raster *source) {
    sp_source_raster needed;
    if (!sp_lay_out_raster(import, source, &needed))
        return false;
    SP_AUTOFREE uint8_t *pixels = sp_new_zeroed(uint8_t, 4 * cell_count(&needed));
    GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
    GDALColorTableH palette = GDALGetRasterColorTable(first);
    SP_AUTOFREE float *entries =
        palette ? read_band(import, first, &needed, GRIORA_NearestNeighbour) : NULL;
    if (entries)
        store_palette(palette, entries, cell_count(&needed), pixels);
    for (int channel = 0; !palette && channel < 3 && !import->answer.error; channel++)
        read_channel(import,
                     GDALGetRasterCount(dataset) < 3 ? first
                                                     : GDALGetRasterBand(dataset, channel + 1),
                     &needed, channel, pixels);
    return !import->answer.error && sp_warp_image(import, &needed, pixels);
}

static bool find_georeference(sp_survey_import *import, GDALDatasetH dataset,
                              double geotransform[6]) {
    bool is_found = GDALGetGeoTransform(dataset, geotransform) == CE_None;
    import->grid.crs = GDALGetSpatialRef(dataset);
    if (!is_found && GDALGetGCPCount(dataset) > 0) {
        is_found = GDALGCPsToGeoTransform(GDALGetGCPCount(dataset), GDALGetGCPs(dataset),
                                          geotransform, true);
        import->grid.crs = GDALGetGCPSpatialRef(dataset);
    }
    if (!import->grid.crs)
        import->grid.crs = sp_read_prj(import);
    return is_found;
}

bool sp_read_raster(sp_survey_import *import, GDALDatasetH dataset) {
    if (import->request.job == SP_READ_LINE)
        return sp_survey_fail(import, "it is a raster, and has no lines");
    sp_source_raster source = {.columns = GDALGetRasterXSize(dataset),
                               .rows = GDALGetRasterYSize(dataset)};
    const bool is_placed = find_georeference(import, dataset, source.geotransform);
    if (import->request.job == SP_READ_PLAN)
        return is_placed ? read_image(import, dataset, &source)
                         : sp_survey_fail(import, "it has no georeference and no world file beside "
                                                  "it, so give two corners");
    if (!is_placed) {
        memcpy(source.geotransform, (double[]){0, 1, 0, source.rows, 0, -1},
               sizeof source.geotransform);
        sp_survey_warn(import,
                       "has no georeference and no world file beside it, so it starts at the "
                       "origin with cells of 1");
    }
    return read_heights(import, dataset, &source);
}

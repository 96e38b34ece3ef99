// From a file's own numbers to the site's metres: units, and the projection between two grids.
#include "importer/survey/survey.h"

#include <cpl_conv.h>

#define FARTHEST 1e9    // metres
#define AREA_MARGIN 5.0 // degrees by which a point may lie outside the area of a grid
#define SAME_FOOT 1e-5  // the two feet differ by less than this share

OGRSpatialReferenceH sp_parse_crs(const char *text) {
    SP_AUTOFREE char *trimmed = g_strstrip(g_strdup(text));
    const bool is_number = *trimmed && !trimmed[strspn(trimmed, "0123456789")];
    SP_AUTOFREE char *code = sp_format("%s%s", is_number ? "EPSG:" : "", trimmed);
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    if (!*code || OSRSetFromUserInput(crs, code) != OGRERR_NONE)
        sp_dispose(&crs, OSRRelease);
    free(sp_take_gdal_failure());
    return crs;
}

// Heights keep their own datum, so only a grid's plan is projected.
static OGRSpatialReferenceH plan_of(OGRSpatialReferenceH crs) {
    OGRSpatialReferenceH plan = OSRClone(crs);
    OSRDemoteTo2D(plan, NULL);
    OSRSetAxisMappingStrategy(plan, OAMS_TRADITIONAL_GIS_ORDER);
    return plan;
}

static bool is_same_grid(OGRSpatialReferenceH a, OGRSpatialReferenceH b) {
    return OSRIsSameEx(a, b, (const char *[]){"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", NULL});
}

// A code if the grid has one, so that equal grids have equal texts.
static char *text_of(OGRSpatialReferenceH plan) {
    const char *code = OSRGetAuthorityCode(plan, NULL);
    SP_AUTOFREE char *name =
        code ? sp_format("%s:%s", OSRGetAuthorityName(plan, NULL), code) : NULL;
    OGRSpatialReferenceH named = name ? sp_parse_crs(name) : NULL;
    if (named && is_same_grid(named, plan))
        return sp_take(&name);
    char *wkt = NULL;
    OSRExportToWktEx(plan, &wkt, (const char *[]){"FORMAT=WKT2", "MULTILINE=NO", NULL});
    char *text = g_utf8_make_valid(wkt ? wkt : "", -1);
    CPLFree(wkt);
    return text;
}

static void adopt_grid(sp_survey_import *import, OGRSpatialReferenceH plan) {
    import->answer.crs = text_of(plan);
    const char *method = OSRGetAttrValue(plan, "PROJECTION", 0);
    if (method && g_str_has_prefix(method, "Mercator"))
        sp_survey_warn(import,
                       "puts the site on a Mercator grid, where lengths are not true; for true "
                       "size, write a local grid first, as in CRS \"EPSG:32633\"");
}

bool sp_check_site_crs(sp_survey_import *import) {
    OGRSpatialReferenceH crs = sp_parse_crs(import->request.crs);
    if (!crs)
        return sp_survey_fail(import,
                              "no such grid is known; give a code such as EPSG:32633, WKT or "
                              "a PROJ string");
    if (!OSRIsProjected(crs))
        return sp_survey_fail(import,
                              "a site's grid has eastings and northings, and this has none; "
                              "files in longitude and latitude need no CRS statement");
    adopt_grid(import, plan_of(crs));
    return true;
}

double sp_length_unit_named(const char *name) {
    static const struct {
        const char *pattern;
        double metres;
    } units[] = {{"^(m|met(er|re)s?)$", 1},
                 {"^(ft|f[oe]{2}t|international.?f[oe]{2}t|foot.?intl)$", SP_FOOT},
                 {"^(us.?(survey.?)?(ft|f[oe]{2}t)|(ft|foot).?us)$", SP_US_SURVEY_FOOT},
                 {"^(mm|millimet(er|re)s?)$", 0.001},
                 {"^(cm|centimet(er|re)s?)$", 0.01},
                 {"^(dm|decimet(er|re)s?)$", 0.1},
                 {"^(km|kilomet(er|re)s?)$", 1000},
                 {"^inch(es)?$", 0.0254},
                 {"^miles?$", 1609.344}};
    for (size_t i = 0; name && i < SP_COUNT_OF(units); i++)
        if (g_regex_match_simple(units[i].pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return units[i].metres;
    return 0;
}

static bool may_be_degrees(sp_vec3 point) {
    return fabs(point.x) <= 361 && fabs(point.y) <= 91;
}

// No ground is a few metres across and several times as high.
void sp_detect_degrees(sp_survey_import *import, sp_vec3 low, sp_vec3 high) {
    const double across = fmax(high.x - low.x, high.y - low.y);
    if (import->grid.crs || import->grid.unit > 0 || !may_be_degrees(low) ||
        !may_be_degrees(high) || !(across > 0 && across < 5 && high.z - low.z > 10 * across))
        return;
    import->grid.crs = sp_parse_crs("EPSG:4326");
    sp_survey_warn(import,
                   "names no grid, and is only %.2g across, so it is taken to be in "
                   "longitude and latitude",
                   across);
}

// The unit of a grid if a file's own is the same but for the kind of foot, or else the file's own.
static double unit_on_grid(double own, double grid) {
    return own == 0 || fabs(own - grid) < SAME_FOOT * grid ? grid : own;
}

// GeoJSON counts as degrees unless it names a grid, and is often saved in metres all the same.
static OGRSpatialReferenceH source_grid(sp_file_grid *grid, sp_vec3 first_point) {
    if (!grid->crs)
        return NULL;
    if (grid->height_unit == 0 && OSRIsCompound(grid->crs))
        grid->height_unit = OSRGetTargetLinearUnits(grid->crs, "VERT_CS", NULL);
    OGRSpatialReferenceH plan = plan_of(grid->crs);
    if (OSRIsProjected(plan) || (OSRIsGeographic(plan) && may_be_degrees(first_point)))
        return plan;
    if (OSRIsLocal(plan) && grid->unit == 0)
        grid->unit = OSRGetLinearUnits(plan, NULL);
    return NULL;
}

static OGRSpatialReferenceH site_grid(sp_survey_import *import, OGRSpatialReferenceH source,
                                      sp_vec3 first_point) {
    if (*import->request.crs) {
        import->answer.crs = sp_copy_text(import->request.crs);
    } else if (source && OSRIsGeographic(source)) {
        import->answer.crs =
            sp_format("+proj=tmerc +lat_0=%.12g +lon_0=%.12g +datum=WGS84 +units=m",
                      CLAMP(first_point.y, -90, 90), first_point.x);
    } else if (source) {
        adopt_grid(import, source);
        return source;
    }
    OGRSpatialReferenceH site = import->answer.crs ? sp_parse_crs(import->answer.crs) : NULL;
    return site ? plan_of(site) : NULL;
}

static void check_area(sp_survey_import *import, sp_vec3 degrees) {
    double west = 0;
    double south = 0;
    double east = 0;
    double north = 0;
    if (OSRGetAreaOfUse(import->projection.site, &west, &south, &east, &north, NULL) &&
        west >= -180 && west < east &&
        fmax(fmax(west - degrees.x, degrees.x - east), fmax(south - degrees.y, degrees.y - north)) >
            AREA_MARGIN)
        sp_survey_warn(import,
                       "is at longitude %.2f and latitude %.2f, far outside the area of the "
                       "site's grid, %.80s, so it is distorted",
                       degrees.x, degrees.y, OSRGetName(import->projection.site));
}

// Under UNITS LENGTH ft, a site in US survey feet keeps its numbers: the trace's foot is the
// site's.
static void keep_survey_feet(sp_projection *projection, double site_unit) {
    if (fabs(site_unit - SP_US_SURVEY_FOOT) > 1e-9)
        return;
    projection->plan_unit = projection->plan_unit / site_unit * SP_FOOT;
    projection->height_unit = unit_on_grid(projection->height_unit, SP_FOOT);
}

bool sp_choose_projection(sp_survey_import *import, sp_vec3 first_point) {
    sp_file_grid *grid = &import->grid;
    sp_projection *projection = &import->projection;
    OGRSpatialReferenceH source = source_grid(grid, first_point);
    OGRSpatialReferenceH site = projection->site = site_grid(import, source, first_point);
    const bool in_degrees = source && OSRIsGeographic(source);
    const double trace_unit = import->request.in_feet ? SP_FOOT : 1;
    const double site_unit = site ? OSRGetLinearUnits(site, NULL) : 0;
    const double crs_unit = in_degrees ? 1 : source ? OSRGetLinearUnits(source, NULL) : site_unit;
    const double stated = unit_on_grid(grid->unit, crs_unit);
    const double unit = stated > 0 ? stated : trace_unit;
    projection->to_crs = source && !in_degrees ? unit / crs_unit : 1;
    projection->plan_unit = source ? site_unit : unit;
    projection->height_unit = unit_on_grid(grid->height_unit, unit);
    if (import->request.in_feet)
        keep_survey_feet(projection, site ? site_unit : unit);
    import->answer.georeference = in_degrees ? SP_GEOGRAPHIC_CRS
                                  : source   ? SP_PROJECTED_CRS
                                             : SP_NO_CRS;
    grid->crs = source;
    if (!source || (site && is_same_grid(source, site)))
        return true;
    if (site && in_degrees)
        check_area(import, first_point);
    projection->transformation = site ? OCTNewCoordinateTransformation(source, site) : NULL;
    return projection->transformation ||
           sp_survey_fail(import, "its grid, %.80s, cannot be projected to the site's",
                          OSRGetName(source));
}

bool sp_project_points(sp_survey_import *import, sp_vec3 *points, uint32_t count) {
    const sp_projection *projection = &import->projection;
    for (sp_vec3 *point = points; point < points + count; point++) {
        double x = point->x * projection->to_crs;
        double y = point->y * projection->to_crs;
        const bool is_projected = !projection->transformation ||
                                  OCTTransform(projection->transformation, 1, &x, &y, NULL);
        const sp_vec3 placed = {x * projection->plan_unit, y * projection->plan_unit,
                                point->z * projection->height_unit};
        if (!is_projected || !(sp_length(placed) < FARTHEST))
            return sp_survey_fail(import,
                                  "its point (%.10g, %.10g, %.10g) has no place on the site's grid",
                                  point->x, point->y, point->z);
        *point = placed;
    }
    return true;
}

void sp_bound_points(const sp_survey_points *points, sp_vec3 *low, sp_vec3 *high) {
    sp_each(point, points) {
        *low = sp_vec3_min(*low, *point);
        *high = sp_vec3_max(*high, *point);
    }
}

// Reads the features of a drawing or a map through GDAL: as lines, faces and points.
#include "importer/survey/survey.h"

#include <ogr_api.h>

#define SMALLEST_SITE 3.0     // metres across
#define SMALLEST_SURVEY 100.0 // the same, at survey coordinates
#define LARGEST_NORTHING 2e7

// The box around the faces of one of a drawing's layers.
typedef struct layer_extent {
    char *name;
    sp_vec3 low, high;
} layer_extent;

typedef struct feature_reader {
    sp_survey_import *import;
    OGRFeatureH feature;
    bool is_dxf;
    uint32_t number;     // of the feature, among those that have lines
    bool has_line;       // the feature has given a line
    bool continues_line; // the feature's parts are the segments of one track
    bool is_on_ground;   // the feature's heights are not its own
    sp_survey_points loose_points;
    SP_ARRAY(layer_extent) face_layers;
    sp_string layers;  // for a message
    sp_vec3 low, high; // around all features, whether or not they are taken
} feature_reader;

static const char *field_text(OGRFeatureH feature, const char *name) {
    const int index = OGR_F_GetFieldIndex(feature, name);
    return index >= 0 && OGR_F_IsFieldSetAndNotNull(feature, index)
               ? OGR_F_GetFieldAsString(feature, index)
               : "";
}

static void add_name(sp_text_list *names, const char *name) {
    if (*name)
        *sp_push(names) = g_utf8_make_valid(name, -1);
}

// A line answers to each of its attributes that is a text, and to its id.
static sp_text_list names_of(const feature_reader *reader) {
    sp_text_list names = {0};
    add_name(&names, field_text(reader->feature, reader->is_dxf ? "Layer" : "name"));
    if (reader->import->request.job == SP_READ_PLAN)
        return names;
    add_name(&names, field_text(reader->feature, reader->is_dxf ? "EntityHandle" : "id"));
    for (int i = 0; !reader->is_dxf && i < OGR_F_GetFieldCount(reader->feature); i++)
        if (OGR_Fld_GetType(OGR_F_GetFieldDefnRef(reader->feature, i)) == OFTString)
            add_name(&names, OGR_F_GetFieldAsString(reader->feature, i));
    return names;
}

// From a style such as PEN(c:#ff0000).
static uint32_t color_of(OGRFeatureH feature) {
    const char *style = OGR_F_GetStyleString(feature);
    const char *color = style ? strstr(style, "c:#") : NULL;
    SP_AUTOFREE char *digits = color ? g_strndup(color + strlen("c:#"), 6) : NULL;
    return digits ? (uint32_t)strtoul(digits, NULL, 16) : 0;
}

static void append_points(const feature_reader *reader, OGRGeometryH geometry,
                          sp_survey_points *points) {
    for (int i = 0; i < OGR_G_GetPointCount(geometry); i++) {
        sp_vec3 *point = sp_push(points);
        OGR_G_GetPoint(geometry, i, &point->x, &point->y, &point->z);
        point->z = reader->is_on_ground || sp_is_no_data(point->z) ? 0 : point->z;
    }
}

static void add_line(feature_reader *reader, OGRGeometryH geometry) {
    sp_survey_import *import = reader->import;
    if (OGR_G_GetPointCount(geometry) < (reader->continues_line ? 1 : 2))
        return;
    reader->number += !reader->has_line;
    if (!reader->has_line || !reader->continues_line)
        *sp_push(&import->lines) = (sp_map_line){.names = names_of(reader),
                                                 .feature = reader->number,
                                                 .color = color_of(reader->feature)};
    reader->has_line = true;
    append_points(reader, geometry, &sp_last(&import->lines)->points);
}

static void note_face_layer(feature_reader *reader, const sp_vec3 corners[3]) {
    enum { MOST_LAYERS = 100 };
    const char *name = field_text(reader->feature, "Layer");
    layer_extent *extent = NULL;
    sp_each(known, &reader->face_layers) extent = g_str_equal(known->name, name) ? known : extent;
    if (!extent && reader->face_layers.count == MOST_LAYERS)
        return;
    if (!extent)
        *(extent = sp_push(&reader->face_layers)) =
            (layer_extent){sp_copy_text(name), SP_NO_LOW, SP_NO_HIGH};
    sp_bound_points(&(sp_survey_points){(sp_vec3 *)corners, 3, 3}, &extent->low, &extent->high);
}

static double area_between(sp_vec3 low, sp_vec3 high) {
    return fmax(high.x - low.x, 0) * fmax(high.y - low.y, 0);
}

// Layers that cover much the same ground are more likely two surfaces than the parts of one.
static void warn_of_stacked_layers(const feature_reader *reader) {
    sp_string names = {0};
    sp_each(a, &reader->face_layers) {
        sp_each(b, &reader->face_layers) {
            const double shared =
                area_between(sp_vec3_max(a->low, b->low), sp_vec3_min(a->high, b->high));
            if (a != b &&
                shared > fmin(area_between(a->low, a->high), area_between(b->low, b->high)) / 2)
                sp_list_name(&names, a->name);
        }
    }
    if (names.count > 0)
        sp_survey_warn(
            reader->import,
            "has layers of faces over one another, and the highest face is taken everywhere; "
            "for one surface, name one of %s",
            names.items);
    sp_release(&names);
}

// A face has three or four corners, and its ring repeats the first.
static bool add_face(feature_reader *reader, OGRGeometryH polygon) {
    sp_survey_answer *answer = &reader->import->answer;
    OGRGeometryH ring =
        OGR_G_GetGeometryCount(polygon) == 1 ? OGR_G_GetGeometryRef(polygon, 0) : NULL;
    const int corners = ring ? OGR_G_GetPointCount(ring) - 1 : 0;
    if (corners < 3 || corners > 4 || !OGR_G_Is3D(ring))
        return false;
    const uint32_t first = answer->points.count;
    append_points(reader, ring, &answer->points);
    const sp_vec3 *p = answer->points.items + first;
    note_face_layer(reader, p);
    // A dart is split at its inner corner.
    const sp_vec3 diagonal = sp_subtract(p[2], p[0]);
    const uint32_t start = sp_cross(sp_subtract(p[1], p[0]), diagonal).z *
                               sp_cross(diagonal, sp_subtract(p[3], p[0])).z <
                           0;
    for (uint32_t i = 1; i + 1 < (uint32_t)corners; i++) {
        *sp_push(&answer->triangles) = first + start;
        *sp_push(&answer->triangles) = first + start + i;
        *sp_push(&answer->triangles) = first + (start + i + 1) % 4;
    }
    return true;
}

static void add_geometry(feature_reader *reader, OGRGeometryH geometry) {
    const OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(geometry));
    const bool for_surface = reader->import->request.job == SP_READ_SURFACE;
    if (type == wkbPoint && for_surface && !OGR_G_Is3D(geometry)) {
        sp_note_left_out(reader->import, "points with no heights", 1);
    } else if (type == wkbPoint) {
        append_points(reader, geometry, &reader->loose_points);
    } else if (type == wkbLineString) {
        add_line(reader, geometry);
    } else if (for_surface && (type == wkbPolygon || type == wkbTriangle) &&
               add_face(reader, geometry)) {
        return;
    } else if (type == wkbTIN || type == wkbPolyhedralSurface) {
        OGRGeometryH faces = OGR_G_ForceToMultiPolygon(OGR_G_Clone(geometry));
        if (OGR_GT_Flatten(OGR_G_GetGeometryType(faces)) == wkbMultiPolygon)
            add_geometry(reader, faces);
        OGR_G_DestroyGeometry(faces);
    } else {
        for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++)
            add_geometry(reader, OGR_G_GetGeometryRef(geometry, i));
    }
}

// Whether a drawing's entity is a note or a fill, which is neither ground nor a route.
static bool is_annotation(const feature_reader *reader) {
    return reader->is_dxf &&
           (*field_text(reader->feature, "Text") ||
            g_regex_match_simple("Hatch|Dimension|Leader|AcDbTrace",
                                 field_text(reader->feature, "SubClasses"), G_REGEX_RAW, 0));
}

static bool is_wanted(feature_reader *reader) {
    const sp_survey_request *request = &reader->import->request;
    if (request->job == SP_READ_PLAN)
        return *field_text(reader->feature, "PaperSpace") != '1';
    if (*field_text(reader->feature, "PaperSpace") == '1' || is_annotation(reader))
        return false;
    if (request->job != SP_READ_SURFACE || !*request->choice)
        return true;
    sp_map_line named = {.names = names_of(reader)};
    sp_list_name(&reader->layers, named.names.count > 0 ? named.names.items[0] : "");
    const bool is_chosen = sp_line_is_named(&named, request->choice);
    sp_text_list_release(&named.names);
    return is_chosen;
}

static void read_feature(feature_reader *reader) {
    OGRGeometryH geometry = OGR_F_GetGeometryRef(reader->feature);
    if (!geometry || OGR_G_IsEmpty(geometry))
        return;
    OGREnvelope box;
    OGR_G_GetEnvelope(geometry, &box);
    reader->low = sp_vec3_min(reader->low, (sp_vec3){box.MinX, box.MinY, 0});
    reader->high = sp_vec3_max(reader->high, (sp_vec3){box.MaxX, box.MaxY, 0});
    reader->has_line = false;
    reader->is_on_ground = strstr(field_text(reader->feature, "altitudeMode"), "ToGround");
    if (is_wanted(reader))
        add_geometry(reader, geometry);
}

// The unit in a DXF file's $INSUNITS, or 0.
static double stated_dxf_unit(sp_slice contents) {
    static const double units[] = {
        [1] = 0.0254, [2] = SP_FOOT, [3] = 1609.344, [4] = 0.001, [5] = 0.01,
        [6] = 1,      [7] = 1000,    [10] = 0.9144,  [14] = 0.1,  [21] = SP_US_SURVEY_FOOT};
    const char *name = g_strstr_len(contents.text, (gssize)contents.length, "$INSUNITS");
    SP_AUTOFREE char *text =
        name ? g_strndup(name, MIN(64, (gsize)(sp_slice_end(contents) - name))) : NULL;
    char *at = text ? text + strlen("$INSUNITS") : NULL;
    const unsigned long code = at && strtol(at, &at, 10) == 70 ? strtoul(at, NULL, 10) : 0;
    return code < SP_COUNT_OF(units) ? units[code] : 0;
}

// CAD templates say inches or millimetres, and surveys are drawn in them with that unchanged.
static double dxf_unit(const feature_reader *reader) {
    const double unit = stated_dxf_unit(reader->import->contents);
    const double size = sp_distance(reader->low, reader->high);
    const double distance = sp_length(sp_vec3_mix(reader->low, reader->high, 0.5));
    const bool is_surveyed = distance > 20 * size && distance < LARGEST_NORTHING;
    if ((unit != 0.0254 && unit != 0.001) ||
        !(size * unit < (is_surveyed ? SMALLEST_SURVEY : SMALLEST_SITE)))
        return unit;
    sp_survey_warn(reader->import,
                   "says that it is in %s, %s would make it %.3g m across, so it is taken to be in "
                   "the site's unit; to settle it, save it with its true unit (INSUNITS)",
                   unit == 0.001 ? "millimetres" : "inches",
                   is_surveyed ? "but it is at survey coordinates and that" : "which", size * unit);
    return 0;
}

static void read_layer(feature_reader *reader, OGRLayerH layer) {
    if (!reader->import->grid.crs)
        reader->import->grid.crs = OGR_L_GetSpatialRef(layer);
    while ((reader->feature = OGR_L_GetNextFeature(layer))) {
        read_feature(reader);
        OGR_F_Destroy(reader->feature);
    }
}

static bool finish_reading(feature_reader *reader) {
    sp_survey_import *import = reader->import;
    sp_survey_answer *answer = &import->answer;
    const uint32_t found = import->lines.count + answer->points.count + reader->loose_points.count;
    SP_AUTOFREE char *failure = sp_take_gdal_failure();
    if (failure && found == 0)
        return sp_survey_fail(import, "GDAL cannot read it: %s", failure);
    if (found == 0 && reader->layers.count > 0)
        return sp_survey_fail(import, "it has no surface '%.80s'; it has %s",
                              import->request.choice, reader->layers.items);
    if (failure)
        sp_survey_warn(import, "is read only in part: %s", failure);
    if (import->request.job == SP_READ_PLAN && reader->loose_points.count > 0)
        sp_note_left_out(import, "texts and points", reader->loose_points.count);
    if (import->request.job == SP_READ_SURFACE && answer->triangles.count == 0) {
        free(answer->points.items);
        answer->points = reader->loose_points;
    }
    warn_of_stacked_layers(reader);
    if (!import->grid.crs)
        import->grid.crs = sp_read_prj(import);
    // A .prj file is made on purpose, unlike a drawing's unit.
    if (import->grid.crs)
        import->grid.unit = 0;
    else if (reader->is_dxf && found > 0)
        import->grid.unit = dxf_unit(reader);
    return true;
}

bool sp_read_features(sp_survey_import *import, GDALDatasetH dataset) {
    const char *driver = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
    const bool is_gpx = g_str_equal(driver, "GPX");
    static feature_reader reader;
    reader = (feature_reader){import, .is_dxf = g_str_equal(driver, "DXF"),
                              .continues_line = is_gpx, .low = SP_NO_LOW, .high = SP_NO_HIGH};
    for (int i = 0; i < GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
        if (!is_gpx || !g_str_has_suffix(OGR_L_GetName(layer), "_points"))
            read_layer(&reader, layer);
    }
    return finish_reading(&reader);
}

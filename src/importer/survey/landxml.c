// Reads LandXML: its units and grid, a surface, and the elements that have lines.
#include "importer/survey/landxml.h"

#include <libxml/parser.h>

typedef SP_ARRAY(xmlNode *) element_list;

xmlNode *sp_child_named(xmlNode *parent, const char *name) {
    sp_each_element(child, parent) {
        if (sp_element_is(child, name))
            return child;
    }
    return NULL;
}

const char *sp_attribute(const xmlNode *node, const char *name) {
    for (const xmlAttr *attribute = node ? node->properties : NULL; attribute;
         attribute = attribute->next)
        if (g_str_equal(attribute->name, name) && attribute->children &&
            attribute->children->content)
            return (const char *)attribute->children->content;
    return "";
}

double sp_attribute_number(const xmlNode *node, const char *name) {
    const char *text = sp_attribute(node, name);
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    return end > text ? number : NAN;
}

// Entities are not expanded, so one counts as other text.
bool sp_read_numbers(const xmlNode *node, sp_number_list *numbers) {
    numbers->count = 0;
    for (const xmlNode *text = node ? node->children : NULL; text; text = text->next) {
        if (text->type == XML_ENTITY_REF_NODE)
            return false;
        char *at = text->type == XML_TEXT_NODE ? (char *)text->content : "";
        for (char *end = NULL; *(at += strspn(at, " \t\r\n")); at = end) {
            *sp_push(numbers) = g_ascii_strtod(at, &end);
            if (end == at || !isfinite(*sp_last(numbers)))
                return false;
        }
    }
    return true;
}

bool sp_read_landxml_point(const sp_landxml *file, const xmlNode *node, sp_vec3 *point) {
    if (node && !node->children)
        node = g_hash_table_lookup(file->named_points, sp_attribute(node, "pntRef"));
    sp_number_list numbers = {0};
    const bool is_read = node && sp_read_numbers(node, &numbers) && numbers.count >= 2;
    if (is_read)
        *point =
            (sp_vec3){numbers.items[1], numbers.items[0], numbers.count > 2 ? numbers.items[2] : 0};
    sp_release(&numbers);
    return is_read;
}

bool sp_read_point_list(const xmlNode *node, sp_survey_points *points) {
    const uint32_t size = sp_element_is(node, "PntList3D") ? 3 : 2;
    sp_number_list numbers = {0};
    const bool is_read = sp_read_numbers(node, &numbers) && numbers.count % size == 0;
    for (uint32_t i = 0; is_read && i < numbers.count; i += size)
        *sp_push(points) =
            (sp_vec3){numbers.items[i + 1], numbers.items[i], size == 3 ? numbers.items[i + 2] : 0};
    sp_release(&numbers);
    return is_read;
}

static void find_elements(xmlNode *parent, const char *name, element_list *found) {
    sp_each_element(child, parent) {
        if (sp_element_is(child, name))
            *sp_push(found) = child;
        find_elements(child, name, found);
    }
}

// The caller frees the table, whose keys and values belong to the document.
static GHashTable *index_elements(xmlNode *parent, const char *name, const char *attribute) {
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    element_list elements = {0};
    find_elements(parent, name, &elements);
    sp_each(element, &elements)
        g_hash_table_insert(table, (char *)sp_attribute(*element, attribute), *element);
    sp_release(&elements);
    return table;
}

static void read_grid(sp_landxml *file, xmlNode *root) {
    sp_file_grid *grid = &file->import->grid;
    const xmlNode *units = xmlFirstElementChild(sp_child_named(root, "Units"));
    grid->unit = sp_length_unit_named(sp_attribute(units, "linearUnit"));
    grid->height_unit = sp_length_unit_named(sp_attribute(units, "elevationUnit"));
    file->unit = grid->unit > 0 ? grid->unit : 1;
    const xmlNode *system = sp_child_named(root, "CoordinateSystem");
    const char *code = sp_attribute(system, "epsgCode");
    grid->crs = sp_parse_crs(code);
    if (!grid->crs)
        grid->crs = sp_parse_crs(sp_attribute(system, "ogcWktCode"));
    if (!grid->crs && *code && !g_str_equal(code, "0"))
        sp_survey_warn(file->import,
                       "names the grid '%.40s', which is not known, so it is not projected", code);
}

// `numbers` has each point's number from 1, by its id. False if a corner is not among them.
static bool add_face(sp_survey_answer *answer, GHashTable *numbers, const sp_number_list *ids) {
    uint32_t corners[4] = {0};
    for (uint32_t i = 0; i < ids->count && ids->count <= 4; i++) {
        corners[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, &ids->items[i]));
        if (corners[i] == 0)
            return false;
    }
    for (uint32_t i = 1; i < 3 && corners[i + 1] > 0; i++) {
        *sp_push(&answer->triangles) = corners[0] - 1;
        *sp_push(&answer->triangles) = corners[i] - 1;
        *sp_push(&answer->triangles) = corners[i + 1] - 1;
    }
    return corners[2] > 0;
}

// A face with i="1" is invisible: it lies in a hole, or outside the boundary.
static void read_definition(const sp_landxml *file, xmlNode *definition) {
    sp_survey_answer *answer = &file->import->answer;
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_double_hash, g_double_equal, free, NULL);
    sp_each_element(node, sp_child_named(definition, "Pnts")) {
        const double id = sp_attribute_number(node, "id");
        sp_vec3 point;
        if (!sp_read_landxml_point(file, node, &point))
            continue;
        *sp_push(&answer->points) = point;
        g_hash_table_insert(numbers, sp_duplicate(&id, sizeof id),
                            GUINT_TO_POINTER(answer->points.count));
    }
    element_list faces = {0};
    find_elements(definition, "F", &faces);
    sp_number_list ids = {0};
    uint32_t broken = 0;
    sp_each(face, &faces) {
        const double flags = sp_attribute_number(*face, "i");
        if (flags != 1 && !(sp_read_numbers(*face, &ids) && add_face(answer, numbers, &ids)))
            broken++;
    }
    if (broken > 0)
        sp_survey_warn(file->import,
                       "has faces whose corners are not among its points, which are left out (%u)",
                       broken);
    sp_release(&ids);
    sp_release(&faces);
}

// A surface that was saved without its triangles has the points and lines that it was made from.
static void read_source_data(const sp_landxml *file, xmlNode *source) {
    sp_survey_import *import = file->import;
    sp_each_element(node, source) {
        sp_map_line line = {0};
        const bool is_list = sp_element_is(node, "PntList3D") || sp_element_is(node, "PntList2D");
        if (!is_list && !sp_element_is(node, "Boundaries"))
            read_source_data(file, node);
        else if (is_list && sp_element_is(source, "DataPoints"))
            sp_read_point_list(node, &import->answer.points);
        else if (is_list && sp_read_point_list(node, &line.points))
            *sp_push(&import->lines) = line;
        else
            sp_release(&line.points);
        for (uint32_t i = 0; sp_element_is(source, "Contour") && i < line.points.count; i++)
            line.points.items[i].z = sp_attribute_number(source, "elev");
    }
}

static bool has_name(const xmlNode *node, const char *name) {
    char *own = (char *)sp_attribute(node, "name");
    return sp_line_is_named(&(sp_map_line){.names = {&own, 1, 1}}, name);
}

// Case matters only if a surface has exactly this name.
static xmlNode *choose_surface(const element_list *surfaces, const char *choice) {
    xmlNode *similar = NULL;
    sp_each(surface, surfaces) {
        if (!*choice || g_str_equal(sp_attribute(*surface, "name"), choice))
            return *surface;
        similar = !similar && has_name(*surface, choice) ? *surface : similar;
    }
    return similar;
}

static bool read_surface(const sp_landxml *file, xmlNode *root) {
    sp_survey_import *import = file->import;
    const char *choice = import->request.choice;
    element_list surfaces = {0};
    find_elements(root, "Surface", &surfaces);
    sp_string names = {0};
    sp_each(surface, &surfaces) sp_list_name(&names, sp_attribute(*surface, "name"));
    xmlNode *chosen = choose_surface(&surfaces, choice);
    if (surfaces.count == 0)
        sp_survey_fail(import, "it has no surface");
    else if (!chosen)
        sp_survey_fail(import, "it has no surface '%.80s'; it has %s", choice,
                       sp_string_text(&names));
    else if (!*choice && surfaces.count > 1)
        sp_survey_warn(import, "has several surfaces, and only the first is taken; name one of %s",
                       sp_string_text(&names));
    if (chosen)
        read_definition(file, sp_child_named(chosen, "Definition"));
    if (chosen && import->answer.points.count == 0)
        read_source_data(file, sp_child_named(chosen, "SourceData"));
    sp_release(&names);
    sp_release(&surfaces);
    return chosen;
}

// Only the flaws of a line that is used are reported.
static void add_line(const sp_landxml *file, xmlNode *owner) {
    enum { MOST_FLAWS = 8 };
    sp_survey_import *import = file->import;
    const char *choice = import->request.choice;
    sp_map_line line = {.feature = import->lines.count + 1};
    sp_text_list flaws = {0};
    sp_trace_alignment(file, owner, &line.points, &flaws);
    *sp_push(&line.names) = sp_copy_text(sp_attribute(owner, "name"));
    const bool is_used = import->request.job == SP_READ_PLAN || has_name(owner, choice) ||
                         line.feature == (*choice ? strtoul(choice, NULL, 10) : 1);
    for (uint32_t i = 0; is_used && i < flaws.count && import->answer.warnings.count < MOST_FLAWS;
         i++)
        sp_survey_warn(import, "has, in '%.80s', %s", line.names.items[0], flaws.items[i]);
    sp_text_list_release(&flaws);
    if (line.points.count > 1) {
        *sp_push(&import->lines) = line;
    } else {
        sp_release(&line.points);
        sp_text_list_release(&line.names);
    }
}

// Alignments come first. A path that names no feature takes nothing else if there is one.
static void read_lines(const sp_landxml *file, xmlNode *root) {
    const sp_survey_request *request = &file->import->request;
    element_list geometries = {0};
    find_elements(root, "CoordGeom", &geometries);
    for (int is_alignment = 1; is_alignment >= 0; is_alignment--) {
        sp_each(geometry, &geometries) {
            if (sp_element_is((*geometry)->parent, "Alignment") == is_alignment)
                add_line(file, (*geometry)->parent);
        }
        if (request->job == SP_READ_LINE && !*request->choice && file->import->lines.count > 0)
            break;
    }
    sp_release(&geometries);
}

bool sp_read_landxml(sp_survey_import *import) {
    if (import->contents.length > INT_MAX)
        return sp_survey_fail(import, "it is past the limit of 2 GB");
    xmlDoc *document =
        xmlReadMemory(import->contents.text, (int)import->contents.length, NULL, NULL,
                      XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOCDATA | XML_PARSE_COMPACT |
                          XML_PARSE_NOBLANKS | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    const xmlError *failure = xmlGetLastError();
    if (!document)
        return sp_survey_fail(
            import, "its XML breaks at line %d: %.*s", failure ? failure->line : 1,
            failure ? (int)strcspn(failure->message, "\n") : 0, failure ? failure->message : "");
    xmlNode *root = xmlDocGetRootElement(document);
    if (!sp_element_is(root, "LandXML"))
        return sp_survey_fail(import, "it is XML of the kind <%.40s>, and not LandXML", root->name);
    g_autoptr(GHashTable) named_points = index_elements(root, "CgPoint", "name");
    sp_landxml file = {.import = import, .named_points = named_points};
    read_grid(&file, root);
    if (import->request.job == SP_READ_SURFACE)
        return read_surface(&file, root);
    read_lines(&file, root);
    return true;
}

// What the reader of LandXML shares with its geometry of alignments.
#pragma once

#include "importer/survey/survey.h"

#include <libxml/tree.h>

typedef struct sp_landxml {
    sp_survey_import *import;
    GHashTable *named_points; // each CgPoint's node, by its name
    double unit;              // metres
} sp_landxml;

typedef SP_ARRAY(double) sp_number_list;

#define sp_each_element(child, parent)                                                             \
    for (xmlNode *child = xmlFirstElementChild(parent); child; child = xmlNextElementSibling(child))

static inline bool sp_element_is(const xmlNode *node, const char *name) {
    return g_str_equal(node->name, name);
}

// The first child with this name, or NULL. The parent may be NULL.
xmlNode *sp_child_named(xmlNode *parent, const char *name);

// An attribute's text, which lasts as long as the document; empty if there is none.
const char *sp_attribute(const xmlNode *node, const char *name);

// NAN if the attribute is no number. "INF" is infinity.
double sp_attribute_number(const xmlNode *node, const char *name);

// Replaces a list by the numbers in an element. False if the element has any other text.
bool sp_read_numbers(const xmlNode *node, sp_number_list *numbers);

// Reads "northing easting [height]", or the CgPoint that the element refers to. False for neither,
// and for a NULL element.
bool sp_read_landxml_point(const sp_landxml *file, const xmlNode *node, sp_vec3 *point);

// Appends the points of a PntList2D or a PntList3D.
bool sp_read_point_list(const xmlNode *node, sp_survey_points *points);

// Appends the points of the CoordGeom of an alignment, a parcel or a plan feature, with the heights
// of any profile. `flaws` gets a sentence for whatever is not drawn as the file says.
void sp_trace_alignment(const sp_landxml *file, xmlNode *owner, sp_survey_points *points,
                        sp_text_list *flaws);

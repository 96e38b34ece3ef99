// Reads the property by which a node declares that it is a machine's joint.
#include "assets/linkages.h"
#include "importer/importer.h"

// Reads a kind, and then perhaps the lower limit and the upper: "VERT -40 85".
static bool parse_joint(const char *text, sp_joint *joint) {
    static const char *const kinds[] = {"", "HOR", "VERT", "SLIDE", "HOIST"};
    text += strspn(text, " ");
    const size_t length = strcspn(text, " ");
    *joint = (sp_joint){SP_JOINT_NONE, -INFINITY, INFINITY};
    for (sp_joint_kind kind = SP_JOINT_HOR; kind <= SP_JOINT_HOIST; kind++)
        if (strlen(kinds[kind]) == length && g_ascii_strncasecmp(text, kinds[kind], length) == 0)
            joint->kind = kind;
    if (joint->kind == SP_JOINT_HOIST)
        joint->low = 0;
    text += length;
    for (int i = 0; i < 2; i++) {
        char *end = NULL;
        const double limit = g_ascii_strtod(text, &end);
        if (end > text)
            *(i == 0 ? &joint->low : &joint->high) = limit;
        text = end;
    }
    return joint->kind != SP_JOINT_NONE && !text[strspn(text, " ")] && sp_joint_is_valid(*joint);
}

void sp_import_joint(sp_import_context *context, const char *text, sp_raw_part *part) {
    sp_joint joint;
    if (parse_joint(text, &joint))
        part->joint = joint;
    else if (sp_linkage_kind_of(text) != SP_LINKAGE_NONE)
        part->linkage = g_utf8_make_valid(text, -1);
    else
        sp_import_warn(context, "joint", part->name,
                       "it needs HOR, VERT, SLIDE or HOIST and then the lower and upper limits, as "
                       "in \"VERT -40 85\", or else RAM, TELESCOPE, CRANK, STEER, TRACK or WALK",
                       "it is ignored");
}

// The geometry of a LandXML alignment: lines, arcs and spirals in plan, and a profile of grades and
// vertical curves.
#include "importer/survey/landxml.h"

#define SAG 0.001       // metres by which a chord may leave a curve
#define MISCLOSURE 0.05 // metres by which a file's numbers may disagree
enum { MOST_STEPS = 2000 };

typedef struct alignment_tracer {
    const sp_landxml *file;
    sp_survey_points *points;
    sp_text_list *flaws;
} alignment_tracer;

static double plan_distance(sp_vec3 a, sp_vec3 b) {
    return hypot(b.x - a.x, b.y - a.y);
}

static int steps_along(const sp_landxml *file, double length, double curvature) {
    const double steps = ceil(length * sqrt(fabs(curvature) * file->unit / (8 * SAG)));
    return (int)fmin(fmax(steps, 1), MOST_STEPS);
}

static void add_start(const alignment_tracer *tracer, sp_vec3 start) {
    const double gap = tracer->points->count ? plan_distance(*sp_last(tracer->points), start) : 0;
    if (gap * tracer->file->unit > MISCLOSURE)
        *sp_push(tracer->flaws) =
            sp_format("a gap of %.3g between two elements, which is bridged by a straight", gap);
    if (tracer->points->count == 0 || gap * tracer->file->unit > SAG)
        *sp_push(tracer->points) = start;
}

// Positive to the left.
static double turning_of(const xmlNode *element) {
    return g_str_equal(sp_attribute(element, "rot"), "cw") ? -1 : 1;
}

// With no centre, the radius gives the shorter of the two arcs, unless the length says otherwise.
static bool find_centre(const sp_landxml *file, xmlNode *curve, sp_vec3 start, sp_vec3 end,
                        sp_vec3 *centre) {
    if (sp_read_landxml_point(file, sp_child_named(curve, "Center"), centre))
        return true;
    const double radius = fabs(sp_attribute_number(curve, "radius"));
    const double chord = plan_distance(start, end);
    const double side = sp_attribute_number(curve, "length") > SP_PI * radius ? -1 : 1;
    const double share =
        side * turning_of(curve) * sqrt(fmax(radius * radius - chord * chord / 4, 0)) / chord;
    *centre = sp_add(sp_vec3_mix(start, end, 0.5),
                     sp_times((sp_vec3){start.y - end.y, end.x - start.x, 0}, share));
    return isfinite(radius) && isfinite(share);
}

static bool add_arc(const alignment_tracer *tracer, xmlNode *curve, sp_vec3 start, sp_vec3 end) {
    sp_vec3 centre;
    if (!find_centre(tracer->file, curve, start, end, &centre))
        return false;
    const double turning = turning_of(curve);
    const double radius = plan_distance(centre, start);
    const double first = atan2(start.y - centre.y, start.x - centre.x);
    double sweep = turning * (atan2(end.y - centre.y, end.x - centre.x) - first);
    sweep +=
        sweep < 0 || (sweep == 0 && sp_attribute_number(curve, "length") > radius) ? 2 * SP_PI : 0;
    const int steps = steps_along(tracer->file, radius * sweep, 1 / radius);
    for (int step = 1; step < steps; step++) {
        const double angle = first + turning * sweep * step / steps;
        *sp_push(tracer->points) =
            (sp_vec3){centre.x + radius * cos(angle), centre.y + radius * sin(angle),
                      sp_mix(start.z, end.z, (double)step / steps)};
    }
    return true;
}

// How much of its change in curvature a spiral has made, at a share of its length. The kinds that
// are not listed are close to a clothoid.
static double transition(const char *kind, double t) {
    if (g_str_equal(kind, "bloss"))
        return t * t * (3 - 2 * t);
    if (g_str_equal(kind, "sinusoid"))
        return t - sin(2 * SP_PI * t) / (2 * SP_PI);
    if (g_str_equal(kind, "cosine") || g_str_equal(kind, "sineHalfWave"))
        return (1 - cos(SP_PI * t)) / 2;
    if (g_str_has_prefix(kind, "biquadratic"))
        return t < 0.5 ? 2 * t * t : 1 - 2 * (1 - t) * (1 - t);
    return t;
}

// A radius of INF or 0, or none, is a straight's.
static double curvature_of(const xmlNode *spiral, const char *radius_name) {
    const double radius = fabs(sp_attribute_number(spiral, radius_name));
    return radius > 0 ? turning_of(spiral) / radius : 0;
}

// Integrates the spiral from the origin along +x, and then lays its chord from `start` to `end`.
static bool add_spiral(const alignment_tracer *tracer, const xmlNode *spiral, sp_vec3 start,
                       sp_vec3 end) {
    enum { SUBSTEPS = 16 };
    const double length = sp_attribute_number(spiral, "length");
    const double curvatures[] = {curvature_of(spiral, "radiusStart"),
                                 curvature_of(spiral, "radiusEnd")};
    if (!(length > 0 && isfinite(length + curvatures[0] + curvatures[1])))
        return false;
    const int steps =
        steps_along(tracer->file, length, fmax(fabs(curvatures[0]), fabs(curvatures[1])));
    const double stride = length / (steps * SUBSTEPS);
    const uint32_t first = tracer->points->count;
    sp_vec3 at = {0};
    double heading = 0;
    for (int i = 1; i <= steps * SUBSTEPS; i++) {
        const double share =
            transition(sp_attribute(spiral, "spiType"), (i - 0.5) * stride / length);
        const double turn = sp_mix(curvatures[0], curvatures[1], share) * stride;
        at = (sp_vec3){at.x + stride * cos(heading + turn / 2),
                       at.y + stride * sin(heading + turn / 2),
                       sp_mix(start.z, end.z, i * stride / length)};
        heading += turn;
        if (i % SUBSTEPS == 0 && i < steps * SUBSTEPS)
            *sp_push(tracer->points) = at;
    }
    const sp_vec3 chord = sp_times(sp_subtract(end, start), 1 / (at.x * at.x + at.y * at.y));
    const double cosine = chord.x * at.x + chord.y * at.y;
    const double sine = chord.y * at.x - chord.x * at.y;
    for (sp_vec3 *p = tracer->points->items + first;
         p < tracer->points->items + tracer->points->count; p++)
        *p = (sp_vec3){start.x + cosine * p->x - sine * p->y, start.y + sine * p->x + cosine * p->y,
                       p->z};
    if (fabs(hypot(at.x, at.y) - plan_distance(start, end)) * tracer->file->unit > MISCLOSURE)
        *sp_push(tracer->flaws) = sp_format(
            "a spiral of length %.6g that does not fit its ends, and is stretched to them", length);
    return true;
}

static bool add_chain(const alignment_tracer *tracer, const xmlNode *chain) {
    const bool has_text = chain->children && chain->children->content;
    g_auto(GStrv) names =
        g_strsplit_set(has_text ? (const char *)chain->children->content : "", " \t\r\n", 0);
    for (char **name = names; *name; name++) {
        sp_vec3 point;
        if (!**name)
            continue;
        if (!sp_read_landxml_point(tracer->file,
                                   g_hash_table_lookup(tracer->file->named_points, *name), &point))
            return false;
        *sp_push(tracer->points) = point;
    }
    return true;
}

static bool add_element(const alignment_tracer *tracer, xmlNode *element) {
    if (sp_element_is(element, "Chain"))
        return add_chain(tracer, element);
    xmlNode *list = sp_child_named(element, "PntList3D");
    list = list ? list : sp_child_named(element, "PntList2D");
    if (list)
        return sp_read_point_list(list, tracer->points);
    sp_vec3 start;
    sp_vec3 end;
    if (!sp_read_landxml_point(tracer->file, sp_child_named(element, "Start"), &start) ||
        !sp_read_landxml_point(tracer->file, sp_child_named(element, "End"), &end))
        return sp_element_is(element, "Feature");
    add_start(tracer, start);
    const bool is_read = sp_element_is(element, "Curve") ? add_arc(tracer, element, start, end)
                         : sp_element_is(element, "Spiral")
                             ? add_spiral(tracer, element, start, end)
                             : sp_element_is(element, "Line");
    *sp_push(tracer->points) = end;
    return is_read;
}

// A profile is a list of points whose x is the station and whose z is the height.

// The lengths of a vertical curve before and after its point of intersection.
static void measure_vertical_curve(const xmlNode *node, double change_of_grade, double lengths[2]) {
    double length = sp_attribute_number(node, "length");
    length = isnan(length) ? fabs(sp_attribute_number(node, "radius") * change_of_grade) : length;
    const bool is_uneven = sp_element_is(node, "UnsymParaCurve");
    lengths[0] = is_uneven ? sp_attribute_number(node, "lengthIn") : length / 2;
    lengths[1] = is_uneven ? sp_attribute_number(node, "lengthOut") : length / 2;
}

// The curve is a parabola on each side of `at[0]`. A circular curve is within a millimetre of that.
static void add_vertical_curve(const sp_landxml *file, const xmlNode *node, const sp_vec3 *at,
                               sp_survey_points *profile) {
    const double grades[] = {(at[0].z - at[-1].z) / (at[0].x - at[-1].x),
                             (at[1].z - at[0].z) / (at[1].x - at[0].x)};
    double lengths[2];
    measure_vertical_curve(node, grades[1] - grades[0], lengths);
    const double offset =
        (grades[1] - grades[0]) * lengths[0] * lengths[1] / (2 * (lengths[0] + lengths[1]));
    if (!(lengths[0] > 0 && lengths[1] > 0 && isfinite(offset))) {
        *sp_push(profile) = *at;
        return;
    }
    const int steps = steps_along(file, 1, 2 * offset);
    for (int step = -steps; step <= steps; step++) {
        const double share = (double)step / steps;
        const double run = share * lengths[step > 0];
        *sp_push(profile) = (sp_vec3){at->x + run, 0,
                                      at->z + grades[step > 0] * run +
                                          offset * (1 - fabs(share)) * (1 - fabs(share))};
    }
}

static void read_design_profile(const sp_landxml *file, xmlNode *design,
                                sp_survey_points *profile) {
    sp_survey_points intersections = {0};
    SP_ARRAY(const xmlNode *) nodes = {0};
    sp_each_element(node, design) {
        sp_vec3 read;
        if (sp_read_landxml_point(file, node, &read)) {
            *sp_push(&intersections) = (sp_vec3){read.y, 0, read.x};
            *sp_push(&nodes) = node;
        }
    }
    for (uint32_t i = 0; i < nodes.count; i++)
        if (i == 0 || i + 1 == nodes.count)
            *sp_push(profile) = intersections.items[i];
        else
            add_vertical_curve(file, nodes.items[i], &intersections.items[i], profile);
    sp_release(&intersections);
    sp_release(&nodes);
}

// The first design profile. A profile of the existing ground is no design, and is not used.
static sp_survey_points read_profile(const alignment_tracer *tracer, xmlNode *owner) {
    sp_survey_points profile = {0};
    sp_string others = {0};
    sp_each_element(group, owner) {
        sp_each_element(design, sp_element_is(group, "Profile") ? group : NULL) {
            if (sp_element_is(design, "ProfAlign") && profile.count == 0)
                read_design_profile(tracer->file, design, &profile);
            else if (sp_element_is(design, "ProfAlign"))
                sp_list_name(&others, sp_attribute(design, "name"));
        }
    }
    if (others.count > 0 && tracer->file->import->request.job == SP_READ_LINE)
        *sp_push(tracer->flaws) =
            sp_format("several profiles; the first is taken, and not %s", others.items);
    sp_release(&others);
    return profile;
}

// `next` is the profile's first point past the station. Beyond its ends a profile is level.
static double height_at(const sp_survey_points *profile, uint32_t next, double station) {
    if (next == 0 || next == profile->count)
        return profile->items[next == 0 ? 0 : next - 1].z;
    const sp_vec3 *p = &profile->items[next];
    return sp_mix(p[-1].z, p->z, (station - p[-1].x) / (p->x - p[-1].x));
}

// Gives the line the profile's heights, and a point at each of the profile's.
static void apply_profile(const alignment_tracer *tracer, const sp_survey_points *profile,
                          double station) {
    sp_survey_points plan = *tracer->points;
    *tracer->points = (sp_survey_points){0};
    const double margin = MISCLOSURE / tracer->file->unit;
    const double start = station;
    uint32_t next = 0;
    for (uint32_t i = 0; i < plan.count; i++) {
        const double length = i > 0 ? plan_distance(plan.items[i - 1], plan.items[i]) : 0;
        station += length;
        for (; next < profile->count && profile->items[next].x <= station; next++) {
            const double back = station - profile->items[next].x;
            if (back > margin && back < length - margin) {
                *sp_push(tracer->points) =
                    sp_vec3_mix(plan.items[i], plan.items[i - 1], back / length);
                sp_last(tracer->points)->z = profile->items[next].z;
            }
        }
        *sp_push(tracer->points) =
            (sp_vec3){plan.items[i].x, plan.items[i].y, height_at(profile, next, station)};
    }
    const double uncovered = fmax(profile->items[0].x - start, station - sp_last(profile)->x);
    if (uncovered * tracer->file->unit > 1 && tracer->file->import->request.job == SP_READ_LINE)
        *sp_push(tracer->flaws) =
            sp_format("a profile only from station %.1f to %.1f, beyond which the line is level",
                      profile->items[0].x, sp_last(profile)->x);
    sp_release(&plan);
}

void sp_trace_alignment(const sp_landxml *file, xmlNode *owner, sp_survey_points *points,
                        sp_text_list *flaws) {
    const alignment_tracer tracer = {file, points, flaws};
    sp_each_element(element, sp_child_named(owner, "CoordGeom")) {
        if (!add_element(&tracer, element))
            *sp_push(flaws) =
                sp_format("a <%.40s> on line %ld that cannot be read, and is drawn as a straight",
                          element->name, xmlGetLineNo(element));
    }
    sp_survey_points profile = read_profile(&tracer, owner);
    const double start = sp_attribute_number(owner, "staStart");
    if (profile.count > 0)
        apply_profile(&tracer, &profile, isfinite(start) ? start : 0);
    sp_release(&profile);
}

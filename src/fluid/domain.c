#include "fluid/domain.h"

#include "trace/types.h"

#define AT(name) SP_VALUE(name, sp_point)
#define RADII SP_VALUE("r", sp_length_or_zero), SP_MAYBE("rInner", sp_length_or_zero)

enum { BARE_POINT = SP_BLOB + 1 };

static const sp_signature forms[] = {
    [SP_POINT] = {SP_NAMED("POINT", "p", sp_point)},
    [SP_LINE] = {SP_NAMED("LINE", "p", sp_point), AT("q")},
    [SP_TRIANGLE] = {SP_NAMED("TRIANGLE", "p", sp_point), AT("q"), AT("r")},
    [SP_RECTANGLE] = {SP_NAMED("RECTANGLE", "corner", sp_point), AT("u"), AT("v")},
    [SP_DISC] = {SP_NAMED("DISC", "centre", sp_point), AT("normal"), RADII},
    [SP_PLANE] = {SP_NAMED("PLANE", "p", sp_point), AT("normal")},
    [SP_BOX] = {SP_NAMED("BOX|CUBE", "p", sp_point), AT("q")},
    [SP_SPHERE] = {SP_NAMED("SPHERE", "centre", sp_point), RADII},
    [SP_CYLINDER] = {SP_NAMED("CYLINDER", "p", sp_point), AT("q"), RADII},
    [SP_CONE] = {SP_NAMED("CONE", "apex", sp_point), AT("baseCentre"), RADII},
    [SP_BLOB] = {SP_NAMED("BLOB", "centre", sp_point), SP_VALUE("sigma", sp_length_or_zero)},
    [BARE_POINT] = {AT("p")},
    {{0}},
};

// The outer radius, followed by the inner radius, or NULL for a domain without radii.
static const sp_value *radii_of(const sp_value *value) {
    sp_assume(value->parts);
    switch (value->choice) {
    case SP_SPHERE: return &value->parts[1];
    case SP_DISC:
    case SP_CYLINDER:
    case SP_CONE: return &value->parts[2];
    default: return NULL;
    }
}

// The direction that a round or flat domain is built about; +Y for the others.
static sp_vec3 axis_of(const sp_value *value) {
    switch (value->choice) {
    case SP_DISC:
    case SP_PLANE: return value->parts[1].vector;
    case SP_CYLINDER:
    case SP_CONE: return sp_subtract(value->parts[1].vector, value->parts[0].vector);
    default: return (sp_vec3){0, 1, 0};
    }
}

static bool refuse_part(sp_cursor *cursor, const sp_value *part, const char *wanted) {
    cursor->at = cursor->failure.at = part->token;
    cursor->failure.refused = false;
    return sp_refuse(cursor, SP_CODE_OUT_OF_RANGE, "expected %s, not '%.*s'", wanted,
                     SP_QUOTE(sp_peek(cursor)->text));
}

static bool read_domain(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (!sp_read_compound(cursor, type, value))
        return false;
    const sp_value *radii = radii_of(value);
    if (radii && sp_number_or(&radii[1], 0) > radii[0].number)
        return refuse_part(cursor, &radii[1], "an inner radius no larger than the outer");
    if (sp_length(axis_of(value)) == 0)
        return refuse_part(cursor, &value->parts[1],
                           value->choice <= SP_PLANE ? "a normal with a direction"
                                                     : "an axis between two different points");
    return true;
}

const sp_type sp_domain_type = {.description = "a domain", .read = read_domain, .forms = forms};

static bool read_color_domain(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    (void)type;
    return sp_read_unconverted(cursor, &sp_domain_type, value);
}

const sp_type sp_color_domain_type = {
    .description = "a domain", .read = read_color_domain, .forms = forms};

sp_domain sp_point_domain(sp_vec3 point) {
    return (sp_domain){.kind = SP_POINT, .origin = point};
}

sp_domain sp_line_domain(sp_vec3 from, sp_vec3 to) {
    return (sp_domain){.kind = SP_LINE, .origin = from, .axes.x = sp_subtract(to, from)};
}

static sp_mat3 diagonal(sp_vec3 sides) {
    return (sp_mat3){{sides.x, 0, 0}, {0, sides.y, 0}, {0, 0, sides.z}};
}

sp_domain sp_box_domain(sp_vec3 corner, sp_vec3 opposite) {
    return (sp_domain){SP_BOX, corner, diagonal(sp_subtract(opposite, corner)), 0};
}

static sp_mat3 about_axis(sp_vec3 axis, double radius) {
    const sp_vec3 along = sp_normalize(axis);
    const sp_vec3 aside = fabs(along.x) < 0.9 ? (sp_vec3){1, 0, 0} : (sp_vec3){0, 1, 0};
    const sp_vec3 across = sp_normalize(sp_cross(along, aside));
    return (sp_mat3){sp_times(sp_cross(across, along), radius), sp_times(across, radius), axis};
}

sp_domain sp_cylinder_domain(sp_vec3 base, sp_vec3 axis, double radius) {
    return (sp_domain){SP_CYLINDER, base, about_axis(axis, radius), 0};
}

sp_domain sp_upright_box(sp_vec3 corner, sp_vec3 opposite) {
    const sp_vec3 low = sp_vec3_min(corner, opposite);
    const sp_mat3 sides = diagonal(sp_subtract(sp_vec3_max(corner, opposite), low));
    return (sp_domain){SP_BOX, low, {sides.z, sides.x, sides.y}, 0};
}

// A particle born on a surface is on its normal's side, so a floor's normal must point up.
static sp_mat3 from_edges(sp_vec3 u, sp_vec3 v) {
    const sp_vec3 normal = sp_normalize(sp_cross(u, v));
    return (sp_mat3){u, v, normal.y < 0 ? sp_times(normal, -1) : normal};
}

static sp_mat3 axes_of(const sp_value *value, double radius) {
    const sp_value *parts = value->parts;
    switch (value->choice) {
    case SP_TRIANGLE:
        return from_edges(sp_subtract(parts[1].vector, parts[0].vector),
                          sp_subtract(parts[2].vector, parts[0].vector));
    case SP_RECTANGLE: return from_edges(parts[1].vector, parts[2].vector);
    case SP_DISC:
    case SP_PLANE: return about_axis(sp_normalize(axis_of(value)), radius);
    case SP_CYLINDER:
    case SP_CONE: return about_axis(axis_of(value), radius);
    default: return diagonal((sp_vec3){parts[1].number, parts[1].number, parts[1].number});
    }
}

sp_domain sp_domain_of(const sp_value *value) {
    const sp_value *parts = value->parts;
    const sp_value *radii = radii_of(value);
    const double radius = radii ? radii[0].number : 1;
    switch (value->choice) {
    case SP_POINT:
    case BARE_POINT: return sp_point_domain(parts[0].vector);
    case SP_LINE: return sp_line_domain(parts[0].vector, parts[1].vector);
    case SP_BOX: return sp_box_domain(parts[0].vector, parts[1].vector);
    default:
        return (sp_domain){(sp_domain_kind)value->choice, parts[0].vector, axes_of(value, radius),
                           radii && radius > 0 ? sp_number_or(&radii[1], 0) / radius : 0};
    }
}

bool sp_domain_has_extent(const sp_domain *domain) {
    return sp_dot(sp_cross(domain->axes.x, domain->axes.y), domain->axes.z) != 0;
}

double sp_domain_reach(const sp_domain *domain) {
    const sp_mat3 *axes = &domain->axes;
    const double depth = sp_is_flat(domain->kind) ? 0 : sp_length(axes->z);
    return domain->kind == SP_PLANE ? 0 : fmax(fmax(sp_length(axes->x), sp_length(axes->y)), depth);
}

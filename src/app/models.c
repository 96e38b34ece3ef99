#include "app/commands.h"
#include "app/report.h"
#include "app/state/json.h"
#include "assets/linkages.h"
#include "base/global_id.h"

#include <math.h>

static const char *const joint_words[] = {"", "HOR", "VERT", "SLIDE", "HOIST"};

static const sp_model *load(sp_library *library, const char *name) {
    sp_text_list warnings = {0};
    const sp_model *model = sp_library_model(library, ".", name, &(sp_fit){.scale = 1}, &warnings);
    for (uint32_t i = 0; i < warnings.count; i++)
        sp_log("%s", warnings.items[i]);
    sp_text_list_release(&warnings);
    return model;
}

static double to_millimetre(double metres) {
    return round(metres * 1000) / 1000 + 0; // adding 0 turns -0 into 0
}

static char *format_point(double x, double y, double z) {
    return sp_format("(%.10g,%.10g,%.10g)", to_millimetre(x), to_millimetre(y), to_millimetre(z));
}

static char *format_size(const sp_model *model) {
    return sp_format("%.2f x %.2f x %.2f", model->high[0] - model->low[0],
                     model->high[1] - model->low[1], model->high[2] - model->low[2]);
}

// Whether the part only serves a ram, a crank or a track, and so is of no use in a statement.
static bool is_mechanism(const sp_model *model, const sp_part *part) {
    bool found = sp_linkage_aims(part->linkage.kind) || part->linkage.kind == SP_LINKAGE_TRACK;
    for (const sp_part *other = model->parts; other < model->parts + model->part_count; other++)
        found |=
            sp_linkage_aims(other->linkage.kind) && &model->parts[other->linkage.target] == part;
    return found;
}

static void print_line(const char *name, const sp_model *model) {
    SP_AUTOFREE char *size = format_size(model);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%-18s %-24s", name, size);
    size_t wheels = 0;
    for (const sp_part *part = model->parts + 1; part < model->parts + model->part_count; part++)
        if (part->wheel_radius > 0)
            wheels++;
        else if (!is_mechanism(model, part))
            g_string_append_printf(line, " %s", part->name);
    if (wheels > 0)
        g_string_append_printf(line, " (%zu wheel parts)", wheels);
    puts(g_strchomp(line->str));
}

static void print_list(sp_library *library) {
    g_auto(GStrv) names = sp_library_bundled_names();
    printf("%-18s %-24s %s\n", "Model", "Size in m (x, y, z)", "Parts");
    for (char **name = names; *name; name++)
        print_line(*name, load(library, *name));
    puts("\nShapes, 1 m each way: box, cylinder, cone, sphere. Nothing at all: empty.\n"
         "'siteplay models NAME' gives a model's pivots and bounds.");
}

static void print_joint(sp_joint joint) {
    if (joint.kind == SP_JOINT_NONE)
        return;
    printf(", joint %s", joint_words[joint.kind]);
    if (isfinite(joint.low))
        printf(" from %g", joint.low);
    if (isfinite(joint.high))
        printf(" to %g", joint.high);
}

static void print_part(const sp_model *model, const sp_part *part) {
    const double *at = part->pivot;
    const char *parent = part->parent > 0 ? model->parts[part->parent].name : "-";
    SP_AUTOFREE char *pivot = format_point(at[0], at[1], at[2]);
    SP_AUTOFREE char *low =
        format_point(at[0] + part->low[0], at[1] + part->low[1], at[2] + part->low[2]);
    SP_AUTOFREE char *high =
        format_point(at[0] + part->high[0], at[1] + part->high[1], at[2] + part->high[2]);
    printf("%-18s %-12s %-24s ", part->name, parent, pivot);
    if (part->mesh_count > 0)
        printf("%s to %s%s", low, high, part->wheel_radius > 0 ? ", rolls" : "");
    else
        fputs("a point", stdout);
    print_joint(part->joint);
    if (part->linkage.kind != SP_LINKAGE_NONE)
        printf(", linkage %s", sp_linkage_words[part->linkage.kind]);
    putchar('\n');
}

static size_t count_triangles(const sp_model *model) {
    size_t indices = 0;
    for (const sp_part *part = model->parts; part < model->parts + model->part_count; part++)
        for (size_t i = 0; i < part->mesh_count; i++)
            indices += part->meshes[i].index_count;
    return indices / 3;
}

static void describe_bounds(sp_json *json, const sp_part *part) {
    double low[3];
    double high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = part->pivot[axis] + part->low[axis];
        high[axis] = part->pivot[axis] + part->high[axis];
    }
    if (part->mesh_count > 0)
        sp_json_box(json, low, high);
    else
        sp_json_text(json, NULL);
}

static void describe_motion(sp_json *json, const sp_part *part) {
    if (part->wheel_radius > 0)
        sp_json_double(sp_json_key(json, "wheelRadius"), part->wheel_radius);
    if (part->linkage.kind != SP_LINKAGE_NONE)
        sp_json_text(sp_json_key(json, "linkage"), sp_linkage_words[part->linkage.kind]);
    if (part->joint.kind == SP_JOINT_NONE)
        return;
    sp_json_open(sp_json_key(json, "joint"), '{');
    sp_json_text(sp_json_key(json, "kind"), joint_words[part->joint.kind]);
    sp_json_double(sp_json_key(json, "low"), part->joint.low);
    sp_json_double(sp_json_key(json, "high"), part->joint.high);
    sp_json_close(json, '}');
}

static void describe_part(sp_json *json, const sp_model *model, const sp_part *part) {
    sp_json_open(json, '{');
    sp_json_text(sp_json_key(json, "name"), part->name);
    sp_json_text(sp_json_key(json, "parent"),
                 part->parent > 0 ? model->parts[part->parent].name : NULL);
    sp_json_point(sp_json_key(json, "pivot"), part->pivot);
    describe_bounds(sp_json_key(json, "bounds"), part);
    describe_motion(json, part);
    const sp_slice id = sp_global_id_of(sp_slice_of(part->name));
    if (id.length > 0) {
        SP_AUTOFREE char *class = sp_format("%.*s", (int)strcspn(part->name, "_"), part->name);
        sp_json_text(sp_json_key(json, "class"), class);
        sp_json_text(sp_json_key(json, "globalId"), id.text);
    }
    sp_json_close(json, '}');
}

static void describe_model(sp_json *json, const char *name, const sp_model *model) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    sp_json_open(json, '{');
    sp_json_text(sp_json_key(json, "name"), valid);
    sp_json_box(sp_json_key(json, "bounds"), model->low, model->high);
    sp_json_double(sp_json_key(json, "triangles"), (double)count_triangles(model));
    sp_json_open(sp_json_key(json, "parts"), '[');
    for (size_t i = 1; i < model->part_count; i++)
        describe_part(json, model, &model->parts[i]);
    sp_json_close(json, ']');
    sp_json_close(json, '}');
}

static void describe_list(sp_json *json, sp_library *library) {
    g_auto(GStrv) names = sp_library_bundled_names();
    sp_json_open(json, '[');
    for (char **name = names; *name; name++)
        describe_model(json, *name, load(library, *name));
    sp_json_close(json, ']');
}

// `json` is NULL for a table.
static bool print_model(sp_library *library, const char *name, sp_json *json) {
    const sp_model *model = load(library, name);
    if (sp_library_is_placeholder(library, model))
        return false;
    SP_AUTOFREE char *doubt = sp_doubt_units(name, model);
    if (doubt)
        sp_log("%s", doubt);
    if (json) {
        describe_model(json, name, model);
        return true;
    }
    SP_AUTOFREE char *size = format_size(model);
    SP_AUTOFREE char *low = format_point(model->low[0], model->low[1], model->low[2]);
    SP_AUTOFREE char *high = format_point(model->high[0], model->high[1], model->high[2]);
    printf("%s: %s m, %zu triangles\nBounds: %s to %s\n", name, size, count_triangles(model), low,
           high);
    if (model->part_count > 1)
        printf("\n%-18s %-12s %-24s %s\n", "Part", "Parent", "Pivot", "Bounds");
    for (size_t i = 1; i < model->part_count; i++)
        print_part(model, &model->parts[i]);
    return true;
}

int sp_command_models(const sp_options *options) {
    sp_library *library = sp_library_create((const char *const *)options->model_folders);
    bool found = true;
    SP_AUTOFREE sp_json *json = options->json ? sp_new(sp_json, 1) : NULL;
    if (json)
        *json = (sp_json){.file = stdout, .units = SP_PLAIN_UNITS};
    if (options->operand)
        found = print_model(library, options->operand, json);
    else if (json)
        describe_list(json, library);
    else
        print_list(library);
    if (json && found)
        sp_json_end_line(json);
    sp_library_destroy(library);
    return found ? SP_EXIT_OK : SP_EXIT_FAILED;
}

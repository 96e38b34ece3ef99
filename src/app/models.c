#include "app/commands.h"
#include "app/report.h"
#include "assets/library.h"

#include <math.h>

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

static void print_line(const char *name, const sp_model *model) {
    SP_AUTOFREE char *size = format_size(model);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%-18s %-24s", name, size);
    size_t wheels = 0;
    for (const sp_part *part = model->parts + 1; part < model->parts + model->part_count; part++)
        if (part->wheel_radius > 0)
            wheels++;
        else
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
    static const char *const kinds[] = {"", "HOR", "VERT", "SLIDE", "HOIST"};
    if (joint.kind == SP_JOINT_NONE)
        return;
    printf(", joint %s", kinds[joint.kind]);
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
    putchar('\n');
}

static size_t count_triangles(const sp_model *model) {
    size_t indices = 0;
    for (const sp_part *part = model->parts; part < model->parts + model->part_count; part++)
        for (size_t i = 0; i < part->mesh_count; i++)
            indices += part->meshes[i].index_count;
    return indices / 3;
}

static bool print_model(sp_library *library, const char *name) {
    const sp_model *model = load(library, name);
    if (sp_library_is_placeholder(library, model))
        return false;
    SP_AUTOFREE char *doubt = sp_doubt_units(name, model);
    if (doubt)
        sp_log("%s", doubt);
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
    if (options->operand)
        found = print_model(library, options->operand);
    else
        print_list(library);
    sp_library_destroy(library);
    return found ? SP_EXIT_OK : SP_EXIT_FAILED;
}

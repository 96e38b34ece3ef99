#include "assets/linkages.h"

#include "assets/track_phases.h"
#include "base/names.h"
#include "trace/number.h"

static sp_slice trimmed(const char *from, const char *to) {
    while (from < to && *from == ' ')
        from++;
    while (to > from && to[-1] == ' ')
        to--;
    return sp_slice_between(from, to);
}

// After the keyword come a number, the target's name, or both.
static sp_linkage parse(const sp_model *model, const char *text, sp_slice *target) {
    sp_linkage linkage = {.kind = sp_linkage_kind_of(text), .target = -1};
    linkage.amount = linkage.kind == SP_LINKAGE_STEER;
    text += strspn(text, " ");
    *target = trimmed(text + strcspn(text, " "), text + strlen(text));
    double number = 0;
    const char *after = sp_scan_number(*target, &number);
    if (after && (!*after || *after == ' ') &&
        sp_names_find(model->part_numbers, *target) == SP_NOT_FOUND) {
        linkage.amount = number;
        *target = trimmed(after, sp_slice_end(*target));
    }
    const uint32_t found = sp_names_find(model->part_numbers, *target);
    linkage.target = found == SP_NOT_FOUND ? -1 : (int)found;
    return linkage;
}

static int first_child_of(const sp_model *model, int node) {
    for (int i = node + 1; i < (int)model->part_count; i++)
        if (model->parts[i].parent == node)
            return i;
    return -1;
}

// Whether the pose of part `node` follows from that of `other`, by the linkages read so far.
static bool depends_on(const sp_model *model, int node, int other, bool *visited) {
    for (; node > 0 && !visited[node]; node = model->parts[node].parent) {
        const sp_linkage *linkage = &model->parts[node].linkage;
        visited[node] = true;
        if (node == other ||
            (sp_linkage_aims(linkage->kind) && depends_on(model, linkage->target, other, visited)))
            return true;
    }
    return false;
}

static const char *fault_of(const sp_model *model, int node, const sp_linkage *linkage,
                            sp_slice target) {
    const double amount = linkage->amount;
    if (linkage->kind == SP_LINKAGE_WALK)
        return target.length == 0 && amount != 0 && fabs(amount) <= 90
                   ? NULL
                   : "it needs an angle of up to 90 degrees, as in \"WALK 23\"";
    if (linkage->kind == SP_LINKAGE_TRACK)
        return target.length == 0 && amount >= 4 && amount <= 10000 &&
                       sp_has_track_shape(&model->parts[node])
                   ? NULL
                   : "it needs a loop that lies along X and its count of cleats, as in \"TRACK "
                     "40\"";
    if (linkage->target < 0 || !(fabs(amount) <= 100))
        return "it must end with the name of another part, after a number of up to 100 or none";
    if (linkage->kind == SP_LINKAGE_CRANK && linkage->pin < 0)
        return "a crank needs a child, at its pin";
    SP_AUTOFREE bool *visited = sp_new_zeroed(bool, model->part_count);
    return sp_linkage_aims(linkage->kind) && depends_on(model, linkage->target, node, visited)
               ? "the part that it names must not be moved by this one"
               : NULL;
}

void sp_link_parts(sp_model *model, const sp_raw_model *raw, const char *model_name,
                   sp_text_list *warnings) {
    sp_part *parts = (sp_part *)model->parts;
    for (int node = 1; node < (int)model->part_count; node++) {
        const char *text = raw->parts.items[node].linkage;
        if (!text || sp_linkage_kind_of(text) == SP_LINKAGE_NONE)
            continue;
        sp_slice target;
        sp_linkage linkage = parse(model, text, &target);
        linkage.pin = linkage.kind == SP_LINKAGE_CRANK ? first_child_of(model, node) : -1;
        const char *fault = fault_of(model, node, &linkage, target);
        if (fault && warnings)
            *sp_push(warnings) =
                sp_format("in the model '%s', the joint \"%.80s\" of '%s' is ignored: %s",
                          model_name, text, parts[node].name, fault);
        if (fault)
            continue;
        parts[node].linkage = linkage;
        if (linkage.kind == SP_LINKAGE_TRACK)
            parts[node].linkage.phases = sp_make_track_phases(&parts[node]);
    }
}

void sp_release_linkages(sp_model *model) {
    for (size_t i = 0; i < model->part_count; i++)
        free((sp_part *)model->parts[i].linkage.phases);
}

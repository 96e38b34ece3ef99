#include "scene/label_point.h"

static const double low_share = 0.05; // of a model's height: what is below this is its base

typedef struct bounds {
    sp_vec3 low, high;
} bounds;

static const bounds nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void enclose(bounds *box, sp_vec3 point) {
    *box = (bounds){sp_vec3_min(box->low, point), sp_vec3_max(box->high, point)};
}

static sp_vec3 place_of(const sp_part *part, const sp_vertex *vertex) {
    const float *at = vertex->position;
    return sp_add(sp_vec3_load(part->pivot), (sp_vec3){at[0], at[1], at[2]});
}

static void widen_base(bounds *base, const sp_part *part, double sole) {
    for (const sp_mesh *mesh = part->meshes; mesh < part->meshes + part->mesh_count; mesh++)
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            const sp_vec3 place = place_of(part, &mesh->vertices[i]);
            if (place.y <= sole)
                enclose(base, place);
        }
}

static double top_over(const bounds *base, const sp_part *part, const sp_mesh *mesh) {
    double top = -INFINITY;
    for (size_t i = 0; i + 2 < mesh->index_count; i += 3) {
        bounds triangle = nothing;
        for (size_t corner = i; corner < i + 3; corner++)
            enclose(&triangle, place_of(part, &mesh->vertices[mesh->indices[corner]]));
        if (triangle.high.y > top && triangle.low.x <= base->high.x &&
            triangle.high.x >= base->low.x && triangle.low.z <= base->high.z &&
            triangle.high.z >= base->low.z)
            top = triangle.high.y;
    }
    return top;
}

sp_vec3 sp_label_point_of(const sp_model *model) {
    const sp_part *const end = model->parts + model->part_count;
    bounds base = nothing;
    for (const sp_part *part = model->parts; part < end; part++)
        widen_base(&base, part, sp_mix(model->low[1], model->high[1], low_share));
    if (base.low.x > base.high.x) // it has no meshes, or is flat
        return sp_vec3_mix(sp_vec3_load(model->low), sp_vec3_load(model->high), 0.5);
    sp_vec3 point = sp_vec3_mix(base.low, base.high, 0.5);
    for (const sp_part *part = model->parts; part < end; part++)
        for (size_t i = 0; i < part->mesh_count; i++)
            point.y = fmax(point.y, top_over(&base, part, &part->meshes[i]));
    return point;
}

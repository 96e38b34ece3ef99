#include "assets/raw_model.h"

#include "base/error.h"

#include <float.h>

sp_raw_model *sp_raw_model_create(void) {
    sp_raw_model *model = sp_new_zeroed(sp_raw_model, 1);
    sp_raw_model_add_part(model, "", -1, (sp_vec3){0, 0, 0});
    return model;
}

void sp_raw_model_destroy(sp_raw_model *model) {
    if (!model)
        return;
    sp_each(part, &model->parts) {
        sp_each(mesh, &part->meshes) {
            sp_release(&mesh->vertices);
            sp_release(&mesh->indices);
        }
        sp_release(&part->meshes);
        free(part->name);
        free(part->linkage);
    }
    sp_release(&model->parts);
    free(model->map.crs);
    free(model);
}

int sp_raw_model_add_part(sp_raw_model *model, const char *name, int parent, sp_vec3 pivot) {
    *sp_push(&model->parts) =
        (sp_raw_part){.name = sp_copy_text(name), .parent = parent, .pivot = pivot};
    return (int)model->parts.count - 1;
}

sp_raw_mesh *sp_raw_mesh_for(sp_raw_model *model, int part, const sp_image *texture,
                             bool translucent) {
    sp_raw_part *owner = &model->parts.items[part];
    sp_each(mesh, &owner->meshes) {
        if (mesh->texture == texture && mesh->translucent == translucent)
            return mesh;
    }
    *sp_push(&owner->meshes) = (sp_raw_mesh){.texture = texture, .translucent = translucent};
    return sp_last(&owner->meshes);
}

void sp_raw_mesh_add_triangle(sp_raw_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    *sp_push(&mesh->indices) = a;
    *sp_push(&mesh->indices) = b;
    *sp_push(&mesh->indices) = c;
}

static bool fits_a_float(sp_vec3 v) {
    return sp_length(v) < FLT_MAX;
}

static bool is_finite(const sp_raw_part *part) {
    bool finite = fits_a_float(part->pivot);
    sp_each(mesh, &part->meshes) {
        sp_each(vertex, &mesh->vertices) {
            finite &= fits_a_float(sp_vec3_of_floats(vertex->position));
        }
    }
    return finite;
}

static bool has_valid_indices(const sp_raw_part *part, int number) {
    bool valid = part->parent < number && part->parent >= (number > 0 ? 0 : -1);
    sp_each(mesh, &part->meshes) {
        valid &= mesh->indices.count > 0 && mesh->indices.count % 3 == 0;
        sp_each(index, &mesh->indices) {
            valid &= *index < mesh->vertices.count;
        }
    }
    return valid;
}

bool sp_joint_is_valid(sp_joint joint) {
    return (unsigned)joint.kind <= SP_JOINT_HOIST && joint.low <= joint.high &&
           joint.low < INFINITY && joint.high > -INFINITY &&
           (joint.kind != SP_JOINT_HOIST || joint.low >= 0);
}

bool sp_raw_model_check(const sp_raw_model *model, char **error) {
    bool has_surfaces = false;
    sp_each(part, &model->parts) {
        if (!has_valid_indices(part, (int)(part - model->parts.items)) ||
            !sp_joint_is_valid(part->joint))
            return sp_fail(error, "it is damaged");
        if (!is_finite(part))
            return sp_fail(error, "it has coordinates that are not finite");
        has_surfaces |= part->meshes.count > 0;
    }
    return has_surfaces || sp_fail(error, "it has no surfaces");
}

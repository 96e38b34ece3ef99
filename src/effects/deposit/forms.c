#include "effects/deposit/forms.h"

#include "base/map.h"
#include "base/random.h"

static void free_form(sp_form *form) {
    sp_release(&form->vertices);
    sp_release(&form->indices);
    free(form);
}

void sp_forms_release(sp_forms *forms) {
    for (ptrdiff_t i = 0; i < hmlen(forms->by_digest); i++)
        free_form(forms->by_digest[i].value);
    hmfree(forms->by_digest);
}

sp_form *sp_forms_get(sp_forms *forms, uint64_t digest) {
    digest |= 1;
    sp_form *form = hmget(forms->by_digest, digest);
    if (!form) {
        form = sp_new_zeroed(sp_form, 1);
        form->mesh.digest = digest;
        hmput(forms->by_digest, digest, form);
    }
    form->wanted = true;
    return form;
}

void sp_forms_sweep(sp_forms *forms) {
    for (ptrdiff_t i = hmlen(forms->by_digest); i-- > 0;) {
        sp_form *form = forms->by_digest[i].value;
        if (form->wanted) {
            form->wanted = false;
            continue;
        }
        (void)hmdel(forms->by_digest, form->mesh.digest);
        free_form(form);
    }
}

void sp_form_add_vertex(sp_form *form, sp_vec3 position, sp_vec3 normal, const float color[3],
                        sp_finish finish) {
    sp_vertex *vertex = sp_push(&form->vertices);
    *vertex = (sp_vertex){.color[3] = 255, .roughness = sp_is_loose(finish) ? 245 : 90};
    sp_vec3_store_floats(vertex->position, position);
    sp_vec3_store_floats(vertex->normal, sp_normalize(normal));
    for (int i = 0; i < 3; i++)
        vertex->color[i] = (uint8_t)lroundf(255 * CLAMP(color[i], 0, 1));
}

void sp_form_add_quad(sp_form *form, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[] = {a, b, c, a, c, d};
    for (size_t i = 0; i < SP_COUNT_OF(corners); i++)
        *sp_push(&form->indices) = corners[i];
}

void sp_form_finish(sp_form *form, const char *name, sp_finish finish) {
    sp_mesh *mesh = &form->mesh;
    mesh->vertices = form->vertices.items;
    mesh->vertex_count = form->vertices.count;
    mesh->indices = form->indices.items;
    mesh->index_count = form->indices.count;
    mesh->finish = finish;
    form->part = (sp_part){.name = name, .parent = -1, .meshes = mesh, .mesh_count = 1};
    sp_each(index, &form->indices) {
        const float *position = form->vertices.items[*index].position;
        const bool first = index == form->indices.items;
        for (int axis = 0; axis < 3; axis++) {
            form->part.low[axis] =
                first ? position[axis] : MIN(form->part.low[axis], position[axis]);
            form->part.high[axis] =
                first ? position[axis] : MAX(form->part.high[axis], position[axis]);
        }
    }
}

uint64_t sp_hash_look(uint64_t hash, const sp_stuff *stuff) {
    for (int i = 0; i < 3; i++)
        hash = sp_hash_number(hash, stuff->color[i]);
    return sp_hash_number(sp_hash_word(hash, stuff->finish), stuff->slope);
}

static double lump_at(double column, double row) {
    return (double)(sp_hash_number(sp_hash_number(0, column + 0), row + 0) >> 40) / (1 << 23) - 1;
}

double sp_lumps(double x, double z) {
    const double column = floor(x);
    const double row = floor(z);
    const double across = sp_ease(x - column);
    return sp_mix(sp_mix(lump_at(column, row), lump_at(column + 1, row), across),
                  sp_mix(lump_at(column, row + 1), lump_at(column + 1, row + 1), across),
                  sp_ease(z - row));
}

#include "assets/draft.h"

#include <glib.h>

sp_draft *sp_draft_create(void) {
    sp_draft *draft = sp_new_zeroed(sp_draft, 1);
    sp_draft_add_part(draft, "", -1, (sp_vec3){0, 0, 0});
    return draft;
}

void sp_draft_destroy(sp_draft *draft) {
    if (!draft)
        return;
    sp_each(part, &draft->parts) {
        sp_each(mesh, &part->meshes) {
            sp_release(&mesh->vertices);
            sp_release(&mesh->indices);
        }
        sp_release(&part->meshes);
        free(part->name);
    }
    sp_release(&draft->parts);
    free(draft);
}

int sp_draft_add_part(sp_draft *draft, const char *name, int parent, sp_vec3 pivot) {
    *sp_push(&draft->parts) =
        (sp_draft_part){.name = g_utf8_make_valid(name, -1), .parent = parent, .pivot = pivot};
    return (int)draft->parts.count - 1;
}

sp_draft_mesh *sp_draft_mesh_for(sp_draft *draft, int part, const sp_image *texture,
                                 bool translucent) {
    sp_draft_part *owner = &draft->parts.items[part];
    sp_each(mesh, &owner->meshes) {
        if (mesh->texture == texture && mesh->translucent == translucent)
            return mesh;
    }
    *sp_push(&owner->meshes) = (sp_draft_mesh){.texture = texture, .translucent = translucent};
    return sp_last(&owner->meshes);
}

void sp_draft_add_triangle(sp_draft_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    *sp_push(&mesh->indices) = a;
    *sp_push(&mesh->indices) = b;
    *sp_push(&mesh->indices) = c;
}

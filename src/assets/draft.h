// A model as its source gives it, before a class fits it.
#pragma once

#include "assets/library.h"
#include "base/array.h"
#include "base/vector.h"

typedef struct sp_draft_mesh {
    SP_ARRAY(sp_vertex) vertices; // from the part's pivot
    SP_ARRAY(uint32_t) indices;
    const sp_image *texture;
    bool translucent;
} sp_draft_mesh;

typedef struct sp_draft_part {
    char *name;
    int parent;
    sp_vec3 pivot;
    SP_ARRAY(sp_draft_mesh) meshes;
} sp_draft_part;

typedef struct sp_draft {
    SP_ARRAY(sp_draft_part) parts;
    bool stood_up; // its file said that +Z was up, and it has been turned
} sp_draft;

// It starts with the root, part 0.
sp_draft *sp_draft_create(void);
void sp_draft_destroy(sp_draft *draft);

// Gives the new part's index.
int sp_draft_add_part(sp_draft *draft, const char *name, int parent, sp_vec3 pivot);

// The part's one mesh of this kind, made on first use. It lasts until the next call.
sp_draft_mesh *sp_draft_mesh_for(sp_draft *draft, int part, const sp_image *texture,
                                 bool translucent);

void sp_draft_add_triangle(sp_draft_mesh *mesh, uint32_t a, uint32_t b, uint32_t c);

// Gives it back; or destroys it and fails, if it has no surfaces or they make no sense.
sp_draft *sp_draft_if_sound(sp_draft *draft, char **error);

// The same, and then mends its normals and gives each part a name of its own.
sp_draft *sp_draft_finish(sp_draft *draft, char **error);

// One block, to be freed with free. It borrows the draft's names and indices.
sp_model *sp_draft_fit(const sp_draft *draft, const sp_fit *fit);

// The meshes of contents and heaps. Each is kept for as long as frames go on asking for it.
#pragma once

#include "effects/deposit/stuff.h"

typedef struct sp_form {
    sp_part part;
    sp_mesh mesh;
    SP_ARRAY(sp_vertex) vertices;
    SP_ARRAY(uint32_t) indices;
    bool wanted;
} sp_form;

// All zeros is an empty one.
typedef struct sp_forms {
    struct {
        uint64_t key;
        sp_form *value;
    } * by_digest; // an stb_ds map
} sp_forms;

void sp_forms_release(sp_forms *forms);

// The one with this digest. If it is new, it has no meshes until sp_form_finish.
sp_form *sp_forms_get(sp_forms *forms, uint64_t digest);

// Drops those that have not been asked for since the last call.
void sp_forms_sweep(sp_forms *forms);

void sp_form_add_vertex(sp_form *form, sp_vec3 position, sp_vec3 normal, const float color[3],
                        sp_finish finish);

// The corners go anticlockwise, seen from outside.
void sp_form_add_quad(sp_form *form, uint32_t a, uint32_t b, uint32_t c, uint32_t d);

void sp_form_finish(sp_form *form, const char *name, sp_finish finish);

uint64_t sp_hash_look(uint64_t hash, const sp_stuff *stuff);

// Smooth lumps from -1 to 1, about a unit across.
double sp_lumps(double x, double z);

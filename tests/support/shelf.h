// A scratch folder of model files, and a library that reads it.
#pragma once

#include "assets/raw_model.h"
#include "support/check.h"

#include <glib.h>

typedef struct shelf {
    char *folder;
    sp_library *library;
    sp_text_list *warnings;
} shelf;

static const sp_fit as_is = {.scale = 1};

int put_up_shelf(void **state);
int take_down_shelf(void **state);
#define ON_SHELF(test) cmocka_unit_test_setup_teardown(test, put_up_shelf, take_down_shelf)

// Writes a file, and the folders that lead to it.
void shelve(const shelf *at, const char *name, const char *text);

const sp_model *take(const shelf *at, const char *name, const sp_fit *fit);

// By the divergence theorem. It also checks that each triangle winds about its normals.
double enclosed_volume(const sp_mesh *mesh);

void assert_warning(const shelf *at, unsigned number, const char *words);

#include "support/shelf.h"

#include <glib/gstdio.h>

int put_up_shelf(void **state) {
    shelf *at = g_new(shelf, 1);
    at->folder = g_dir_make_tmp("siteplay Grúa 現場 %20-XXXXXX", NULL);
    at->library = sp_library_create((const char *[]){at->folder, NULL});
    at->warnings = g_new0(sp_text_list, 1);
    *state = at;
    return 0;
}

static void remove_all(const char *path) {
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_all(inner);
    }
    g_remove(path);
}

int take_down_shelf(void **state) {
    shelf *at = *state;
    remove_all(at->folder);
    g_free(at->folder);
    sp_library_destroy(at->library);
    sp_text_list_release(at->warnings);
    g_free(at->warnings);
    g_free(at);
    return 0;
}

void shelve(const shelf *at, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(at->folder, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

const sp_model *take(const shelf *at, const char *name, const sp_fit *fit) {
    return sp_library_model(at->library, NULL, name, fit, at->warnings);
}

double enclosed_volume(const sp_mesh *mesh) {
    double volume = 0;
    for (const uint32_t *i = mesh->indices; i < mesh->indices + mesh->index_count; i += 3) {
        const sp_vec3 a = sp_vec3_of_floats(mesh->vertices[i[0]].position);
        const sp_vec3 b = sp_vec3_of_floats(mesh->vertices[i[1]].position);
        const sp_vec3 c = sp_vec3_of_floats(mesh->vertices[i[2]].position);
        const sp_vec3 facing = sp_normalize(sp_cross(sp_subtract(b, a), sp_subtract(c, a)));
        assert_true(sp_dot(facing, sp_vec3_of_floats(mesh->vertices[i[0]].normal)) > 0.9);
        volume += sp_dot(a, sp_cross(b, c)) / 6;
    }
    return volume;
}

void assert_warning(const shelf *at, unsigned number, const char *words) {
    const char *warning = number < at->warnings->count ? at->warnings->items[number] : "";
    if (!strstr(warning, words))
        fail_msg("warning %u is \"%s\", which lacks \"%s\"", number, warning, words);
}

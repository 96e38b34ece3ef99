#include "effects/paste/paste.h"

const sp_statement_group sp_paste_statements = {"Paste", NULL, 0};

void sp_paste_open(sp_scene *scene) {
    scene->paste = NULL;
}

void sp_paste_close(sp_scene *scene) {
    scene->paste = NULL;
}

sp_simulator *sp_paste_simulator(sp_resources resources) {
    (void)resources;
    return NULL;
}

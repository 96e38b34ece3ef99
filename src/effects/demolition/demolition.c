#include "effects/demolition/demolition.h"

const sp_statement_group sp_demolition_statements = {"Demolition", NULL, 0};

void sp_demolition_open(sp_scene *scene) {
    scene->demolition = NULL;
}

void sp_demolition_close(sp_scene *scene) {
    scene->demolition = NULL;
}

sp_simulator *sp_demolition_simulator(sp_resources resources) {
    (void)resources;
    return NULL;
}

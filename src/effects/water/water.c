#include "effects/water/water.h"

const sp_statement_group sp_water_statements = {"Water", NULL, 0};

void sp_water_open(sp_scene *scene) {
    scene->water = NULL;
}

void sp_water_close(sp_scene *scene) {
    scene->water = NULL;
}

sp_simulator *sp_water_simulator(sp_resources resources) {
    (void)resources;
    return NULL;
}

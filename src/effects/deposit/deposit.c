#include "effects/deposit/deposit.h"

const sp_statement_group sp_deposit_statements = {"Containers and heaps", NULL, 0};

void sp_deposit_open(sp_scene *scene) {
    scene->deposit = NULL;
}

void sp_deposit_close(sp_scene *scene) {
    scene->deposit = NULL;
}

sp_simulator *sp_deposit_simulator(sp_resources resources) {
    (void)resources;
    return NULL;
}

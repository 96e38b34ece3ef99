// Which way is up in a file that says so.
#pragma once

#include "base/vector.h"

#include <assimp/scene.h>

typedef struct sp_upright {
    bool had_z_up;
    sp_mat3 turn; // what is left to do, to have +Y up
} sp_upright;

sp_upright sp_upright_of(const struct aiScene *scene);

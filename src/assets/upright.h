// Which way is up in a file that says so.
#pragma once

#include <assimp/scene.h>
#include <stdbool.h>

// Turns the scene's root so that +Y is up. True if the file said that Z was up.
bool sp_stand_up(const struct aiScene *scene);

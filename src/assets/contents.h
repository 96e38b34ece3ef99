// A model file's bytes, with what is legal but trips its reader taken out.
#pragma once

#include "base/memory.h"

#include <glib.h>

// NULL if it cannot be read.
GBytes *sp_contents_of(const char *path);

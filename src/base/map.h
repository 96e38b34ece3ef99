// Hash maps are stb_ds's. Its macros need `typeof`, which standard C17 spells with underscores.
#pragma once

#include "base/memory.h"

#define typeof __typeof__ // NOLINT(clang-diagnostic-keyword-macro)
#include <stb_ds.h>

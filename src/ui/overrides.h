// Writes settings that have been tried as statements.
#pragma once

#include "engine/inspect.h"

// One line for each setting that is not NAN. Free it with free.
char *sp_overrides_statements(const sp_overrides *overrides, const char *fluid);

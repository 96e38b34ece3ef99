// Writes settings that have been tried as statements.
#pragma once

#include "engine/inspect.h"

// One line for each setting that is not NAN. Free it with g_free.
char *sp_tryout_statements(const sp_tryout *tryout, const char *fluid);

// The names by which `check --json` and a report give codes. Scripts rely on them, so they never
// change.
#pragma once

#include "siteplay/diagnostic.h"

// Such as "unknown-name". The caller frees the text.
char *sp_code_name(sp_code code);

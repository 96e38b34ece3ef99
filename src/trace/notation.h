// Numbers and vectors as other programs print them, which a trace does not take.
#pragma once

#include "trace/cursor.h"

// Why the token at the cursor is no number or vector, in words that follow the token; or NULL.
// Sets `written` to the text to quote.
const char *sp_foreign_notation(const sp_cursor *cursor, sp_slice *written);

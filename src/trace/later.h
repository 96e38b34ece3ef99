// Statements kept to be run later.
#pragma once

#include "trace/statement.h"

typedef struct sp_saved sp_saved;

// The rest of a statement, as a statement of its own. Only its form is checked now. `text` and
// `member` are its first argument, `choice` has its row's flags, and `number` is how many
// statements it stands for.
extern const sp_type sp_inner_statement;

// Keeps an sp_inner_statement argument, or the call itself when that is NULL. Returns NULL, having
// reported it, if that passes a limit.
sp_saved *sp_call_save(const sp_call *call, const sp_value *inner);

// Returns false if it has passed a limit, and will never run again.
bool sp_saved_run(sp_parser *parser, const sp_saved *saved);

// NULL is ignored.
void sp_saved_free(sp_saved *saved);

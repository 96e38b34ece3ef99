// Deferred statements, which are kept to be run later.
#pragma once

#include "trace/statement.h"

typedef struct sp_deferred sp_deferred;

// The rest of a statement, as an inner statement of which only the form is checked now. The value's
// `text` and `member` are the inner statement's first argument, `choice` is its flags, and `number`
// is how many statements it expands to.
extern const sp_type sp_inner_statement;

// Keeps an sp_inner_statement argument, or the call itself if `inner` is NULL. Past the limit
// on statements, reports an error and returns NULL.
sp_deferred *sp_call_defer(const sp_call *call, const sp_value *inner);

// Returns false if the statement has passed a limit, and will never run again.
bool sp_deferred_run(sp_parser *parser, const sp_deferred *saved);

// Runs the handler of a call that siteplay has made up, as part of the work of a kept statement, at
// which any findings are reported. Returns false, with no message, if the handler rejects the call.
bool sp_deferred_try(const sp_deferred *saved, sp_call *call);

// NULL is ignored.
void sp_deferred_free(sp_deferred *saved);

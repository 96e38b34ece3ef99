// DEFINE: macros that make new statements from existing statements.
#pragma once

#include "trace/parser_state.h"

// The type of a DEFINE's parameters and body, and the handler of DEFINE.
extern const sp_type sp_definition_rest;
void sp_define(sp_call *call);

// NULL is ignored.
void sp_definition_free(sp_definition *definition);

// Substitutes the arguments at the cursor, and passes each statement of the body to `run`.
void sp_definition_expand(const sp_definition *definition, sp_cursor *arguments,
                          void (*run)(sp_parser *, const sp_token *, uint32_t));

// DEFINE: new statements from old.
#pragma once

#include "trace/parser_state.h"

#include <glib.h>

// A long statement counts against SP_MOST_STATEMENTS once for each this many bytes.
enum { SP_BYTES_A_STATEMENT = 1024 };

typedef struct sp_formal {
    sp_slice name;
    const char *wanted;                    // "an argument for width"
    uint32_t default_first, default_count; // in the definition's tokens; none if it is required
} sp_formal;

struct sp_definition {
    const char *name;
    uint32_t number; // how many came before it
    SP_ARRAY(sp_formal) parameters;
    sp_tokens tokens;       // those of the DEFINE
    uint32_t body;          // the first of them after '{'
    double statement_count; // that one use leads to, without counting repeats
    unsigned flags;         // as a row's, for when it is put off
};

// The parameters and the body of a DEFINE.
extern const sp_type sp_definition_rest;

// The handler of DEFINE.
void sp_define(sp_call *call);

// NULL is ignored.
void sp_definition_free(sp_definition *definition);

// Runs the body, with the arguments that start at the cursor.
void sp_definition_expand(const sp_definition *definition, sp_cursor *arguments);

// How many tokens of the body, from `first`, make one statement. A ';' or an unclosed quote
// ends it.
uint32_t sp_definition_statement_length(const sp_definition *definition, uint32_t first);

static inline bool sp_is_parameter_character(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

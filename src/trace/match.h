// Finds the row or the definition that a statement's tokens fit.
#pragma once

#include "trace/parser_state.h"

typedef struct sp_match {
    const sp_statement *row; // NULL for a defined statement
    const sp_definition *definition;
    uint32_t first_argument;
} sp_match;

// Readies a cursor on these tokens.
void sp_cursor_start(sp_cursor *cursor, sp_parser *parser, const sp_token *tokens, uint32_t count);

// What the statement that starts at the cursor begins with, or NULL. Leaves the cursor at its
// first argument, which in Name.Keyword is the name.
const sp_keyword *sp_take_keyword(sp_cursor *cursor);

// Reads a statement that runs from the cursor to its end.
bool sp_match_statement(sp_cursor *cursor, sp_value *args, sp_match *match);

// Moves past one argument of a defined statement: a token, or several joined by colons.
bool sp_skip_argument(sp_cursor *cursor);

// Finds the row or the definition that a statement's tokens fit, and looks ahead for error
// recovery. Nothing here runs a statement or reports a diagnostic.
#pragma once

#include "trace/parser_state.h"

typedef struct sp_match {
    const sp_statement *row; // NULL for a defined statement
    const sp_definition *definition;
    uint32_t first_argument;
} sp_match;

void sp_cursor_start(sp_cursor *cursor, sp_parser *parser, const sp_token *tokens, uint32_t count);

// Reads a statement that runs from the cursor to its end.
bool sp_match_statement(sp_cursor *cursor, sp_value *args, sp_match *match);

// Moves past one argument of a defined statement: a token, or several joined by colons.
bool sp_skip_argument(sp_cursor *cursor);

// The keyword that the tokens start with, or NULL.
const sp_keyword *sp_leading_keyword(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Whether the tokens have the form of one statement, even if its names are unknown.
bool sp_has_form(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Whether a statement of valid form starts a line here, so that parsing can resume after an error.
// An option or a name that starts a line may look like a keyword, but is no second error.
bool sp_can_resume(sp_parser *parser, const sp_token *tokens, uint32_t count);

// The first token, at `from` or later, where parsing can resume; or `count`.
uint32_t sp_resume_point(sp_parser *parser, const sp_token *tokens, uint32_t count, uint32_t from);

// The last token, no later than the cursor's failure, that starts a line with a keyword; or 0.
uint32_t sp_likely_end(const sp_cursor *failed);

// How many of the tokens before a ';' the first statement would take, if its names were right.
uint32_t sp_statement_length(sp_parser *parser, const sp_token *tokens, uint32_t count);

// The parser's sp_quote_resolver, which tells multi-line text from an unclosed quote.
bool sp_quote_fits(sp_parser *parser, const sp_ambiguous_quote *ambiguity);

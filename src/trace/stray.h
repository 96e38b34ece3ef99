// Tells a model's own log lines from statements that are merely wrong.
#pragma once

#include "trace/parser_state.h"

// False for the usual statement, which has its ';' on the line of its first token.
static inline bool sp_may_be_stray(const sp_stream *stream, const sp_token *first) {
    const sp_token *last = sp_last(&stream->tokens);
    return stream->cut_short || last->kind == SP_TOKEN_UNCLOSED || last->line != first->line;
}

// How many of these tokens, from the first, are whole lines that are no attempt at a statement.
// The tokens are the last of those that the parser's stream holds.
uint32_t sp_count_stray(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Reports such lines, if none has been reported yet, and returns how many tokens they have.
uint32_t sp_skip_stray(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Sets the parser's lettering, if the tokens start with a keyword.
void sp_note_lettering(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Tells a model's own log lines from invalid statements, and refuses text that is not UTF-8.
#pragma once

#include "trace/parser_state.h"

// False for the usual statement, which has its ';' on the line of its first token.
static inline bool sp_may_be_log_line(const sp_stream *stream, const sp_token *first) {
    const sp_token *last = sp_last(&stream->tokens);
    return stream->cut_short || last->kind == SP_TOKEN_UNCLOSED || last->line != first->line;
}

// Returns how many of the leading tokens belong to log lines, and reports the trace's first log
// line. `tokens` must be a suffix of the tokens in the parser's stream.
uint32_t sp_skip_log_lines(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Sets the parser's `keyword_case`, if the tokens start with a keyword.
void sp_detect_keyword_case(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Whether any token is not UTF-8. Only the trace's first such token is reported.
bool sp_refuse_encoding(sp_parser *parser, const sp_token *tokens, uint32_t count);

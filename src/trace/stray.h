// Tells a model's own log lines from statements that are merely wrong.
#pragma once

#include "trace/parser_state.h"

// How many of these tokens, from the first, are whole lines that are no attempt at a statement.
// `unended` says that no ';' follows the last token, and a line end does.
uint32_t sp_count_stray(sp_parser *parser, const sp_token *tokens, uint32_t count, bool unended);

// Whether a word has a capital letter and no small one.
bool sp_is_in_capitals(sp_slice word);

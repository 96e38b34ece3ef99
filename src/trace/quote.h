// Where quoted text begins and ends.
#pragma once

#include "trace/lexer.h"

// Whether a quote mark is here, and starts a text. The bytes around are as a lexer's.
bool sp_opens_quote(const char *at, const char *end);

// Gives a token that opens a quote its kind and text, and returns where it ends.
const char *sp_read_quote(const sp_lexer *lexer, sp_token *token);

// Makes a token that opens a quote an unclosed one, and returns where it then ends.
const char *sp_leave_unclosed(const sp_lexer *lexer, sp_token *token);

static inline bool sp_is_escape(const char *at) {
    return at[0] == '\\' && (at[1] == '\\' || at[1] == '"' || at[1] == '\'');
}

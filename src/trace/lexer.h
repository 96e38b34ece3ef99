// Cuts text into statements of tokens.
#pragma once

#include "base/array.h"
#include "base/string.h"

#include <glib.h>

typedef enum sp_token_kind {
    SP_TOKEN_WORD,
    SP_TOKEN_QUOTED, // its text is what stands between the quotes
    SP_TOKEN_VECTOR, // its text has the brackets, though the closing one may be missing
    SP_TOKEN_COLON,
    SP_TOKEN_OPEN, // these three occur only in a DEFINE
    SP_TOKEN_CLOSE,
    SP_TOKEN_SEMICOLON,
    SP_TOKEN_UNCLOSED, // a quote that never closes, with the rest of its line; it ends a statement
    SP_TOKEN_STRAY,
} sp_token_kind;

enum {
    SP_TOKEN_STARTS_LINE = 1,
    SP_TOKEN_JOINED = 2,    // nothing stands between it and the token before
    SP_TOKEN_COMMA = 4,     // a word with a comma, so not a name
    SP_TOKEN_FOREIGN = 8,   // it may hold bytes outside printable ASCII
    SP_TOKEN_RESPELT = 16,  // quoted text with an escape, or a word with U+2212; see sp_respell
    SP_TOKEN_DOUBTFUL = 32, // text of several lines, whose quote may really be unclosed
};

typedef struct sp_token {
    sp_slice text;
    const char *at; // where it stands in its stream
    uint32_t width, line;
    uint8_t kind, flags;
} sp_token;

typedef SP_ARRAY(sp_token) sp_tokens;

typedef struct sp_parser sp_parser;

// A doubtful quote, and the tokens so far.
typedef struct sp_doubt {
    const sp_token *tokens;
    uint32_t count, quote;
    bool whole;   // the quote's statement ends with the last token
    bool in_body; // of a DEFINE
} sp_doubt;

// Whether the quote's statement has a valid form, as far as it goes.
typedef bool sp_quote_judge(sp_parser *parser, const sp_doubt *doubt);

enum { SP_LEXER_OVERREAD = 16 };

typedef struct sp_lexer {
    const char *at;  // the byte before it must be readable
    const char *end; // must point to SP_LEXER_OVERREAD zeros
    uint32_t line;
    bool final;       // no text will follow `end`
    uint8_t flags;    // those of the last statement's tokens, together
    int depth;        // of braces, in a DEFINE
    uint32_t doubted; // one more than the index of a doubtful quote that is yet to be judged, or 0
    sp_quote_judge *judge;
    sp_parser *parser; // the judge's
} sp_lexer;

// Reads the next statement that is not empty. If the text stops first, returns false with the
// tokens so far, and leaves the lexer where it must start again.
bool sp_lex(sp_lexer *lexer, sp_tokens *tokens);

// The next place that is neither white space nor a comment, inside a vector's text.
const char *sp_skip_blank(const char *at, const char *end);

// How many lines end in this text. The byte before it must be readable.
uint32_t sp_count_lines(sp_slice text);

// Replaces a token's text with a copy in `store`: quoted text with no escapes, or a word with '-'
// for each U+2212.
void sp_respell(sp_token *token, sp_string *store);

// Whether a new statement of a DEFINE's body starts after this token.
static inline bool sp_parts_statements(const sp_token *token) {
    return token->kind >= SP_TOKEN_OPEN && token->kind <= SP_TOKEN_UNCLOSED;
}

static inline bool sp_is_line_end(char c) {
    return c == '\n' || c == '\r';
}

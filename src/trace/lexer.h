// Splits text into statements of tokens.
#pragma once

#include "base/string.h"

typedef enum sp_token_kind {
    SP_TOKEN_WORD,
    SP_TOKEN_QUOTED, // the token's text leaves out the quote marks
    SP_TOKEN_VECTOR, // the text includes the brackets; the closing bracket may be missing
    SP_TOKEN_COLON,
    SP_TOKEN_OPEN, // '{', '}' and ';' are tokens only in a DEFINE
    SP_TOKEN_CLOSE,
    SP_TOKEN_SEMICOLON,
    SP_TOKEN_UNCLOSED, // an unclosed quote and the rest of its line, which ends a statement
    SP_TOKEN_STRAY,
} sp_token_kind;

enum {
    SP_TOKEN_STARTS_LINE = 1,
    SP_TOKEN_JOINED = 2,     // no space separates the token from the previous token
    SP_TOKEN_COMMA = 4,      // a word with a comma, so not a name
    SP_TOKEN_NON_ASCII = 8,  // the token may hold bytes outside printable ASCII
    SP_TOKEN_ESCAPED = 16,   // quoted text with an escape, or a word with U+2212; see sp_unescape
    SP_TOKEN_AMBIGUOUS = 32, // multi-line text whose quote may really be unclosed
};

typedef struct sp_token {
    sp_slice text;
    const char *at; // the first byte, in the stream's buffer
    uint32_t width, line;
    uint8_t kind, flags;
} sp_token;

typedef SP_ARRAY(sp_token) sp_tokens;

typedef struct sp_parser sp_parser;

// The tokens read so far, and the index of an ambiguous quote among them.
typedef struct sp_ambiguous_quote {
    const sp_token *tokens;
    uint32_t count, quote;
    bool whole;   // the quote's statement ends with the last token
    bool in_body; // of a DEFINE
} sp_ambiguous_quote;

// Whether the quote's statement has a valid form, up to the last token.
typedef bool sp_quote_resolver(sp_parser *parser, const sp_ambiguous_quote *ambiguity);

enum { SP_LEXER_OVERREAD = 16 };

typedef struct sp_lexer {
    const char *at;  // the previous byte must be readable
    const char *end; // must point to SP_LEXER_OVERREAD zeros
    uint32_t line;
    bool final;         // no text will follow `end`
    uint8_t flags;      // of all the last statement's tokens, or-ed
    int depth;          // of braces, in a DEFINE
    uint32_t ambiguous; // 1 + the index of an unresolved ambiguous quote, or 0
    sp_quote_resolver *resolver;
    sp_parser *parser; // passed to `resolver`
} sp_lexer;

// Reads the next statement that is not empty. If the text stops first, returns false with the
// tokens so far, and rewinds the lexer to the statement's start.
bool sp_lex(sp_lexer *lexer, sp_tokens *tokens);

// Skips white space and comments inside a vector's text.
const char *sp_skip_blank(const char *at, const char *end);

// How many lines end in this text. The byte before the text must be readable.
uint32_t sp_count_lines(sp_slice text);

// Replaces a token's text with a copy in `store`: quoted text with no escapes, or a word with '-'
// for each U+2212. `store` must already have room for the copy.
void sp_unescape(sp_token *token, sp_string *store);

// Whether a new statement of a DEFINE's body starts after this token.
static inline bool sp_is_separator(const sp_token *token) {
    return token->kind >= SP_TOKEN_OPEN && token->kind <= SP_TOKEN_UNCLOSED;
}

static inline bool sp_is_line_end(char c) {
    return c == '\n' || c == '\r';
}

// A position in a statement's tokens while arguments are read. Of all the forms that are tried, the
// cursor remembers the failure at the furthest token, which gives the best message.
#pragma once

#include "base/units.h"
#include "trace/statement.h"

enum { SP_MOST_EXPECTED = 24 };

// State and buffers that last from one statement to the next.
typedef struct sp_workspace {
    sp_units units;
    sp_string refusal;
    sp_string file_name;
    SP_ARRAY(sp_vec3) points;
    bool suggests; // whether to look for "did you mean" suggestions
} sp_workspace;

typedef struct sp_failure {
    uint32_t at;
    sp_slice keyword;
    bool refused; // the message is the workspace's `refusal`, and not built from `expected`
    sp_code code;
    int expected_count;
    const char *expected[SP_MOST_EXPECTED];
} sp_failure;

enum { SP_MOST_PARTS = 3 * SP_MOST_PARAMETERS };

struct sp_cursor {
    sp_scene *scene;
    sp_parser *parser;
    sp_workspace *workspace;
    const sp_token *tokens;
    uint32_t at, end;
    sp_slice keyword;
    int nesting; // above 0 in a statement that runs later, where any name will do
    // In Name.Keyword, the token at this index reads as `stem`, without its keyword.
    uint32_t stem_at;
    sp_token stem;
    sp_failure failure;
    uint32_t part_count;
    sp_value parts[SP_MOST_PARTS];
};

// The current token, or NULL at the end.
static inline const sp_token *sp_peek(const sp_cursor *cursor) {
    if (cursor->at >= cursor->end)
        return NULL;
    return cursor->at == cursor->stem_at ? &cursor->stem : &cursor->tokens[cursor->at];
}

static inline const sp_token *sp_peek_kind(const sp_cursor *cursor, sp_token_kind kind) {
    const sp_token *token = sp_peek(cursor);
    return token && token->kind == kind ? token : NULL;
}

// Returns true, so that a reader can end with `return sp_advance(cursor)`.
static inline bool sp_advance(sp_cursor *cursor) {
    cursor->at++;
    cursor->at += cursor->at == cursor->stem_at && cursor->stem.text.length == 0;
    return true;
}

// sp_expect, sp_refuse and sp_refuse_name record a failure at the current token, and return false.
// `what` describes a token that would have fitted.
bool sp_expect(sp_cursor *cursor, const char *what);

// For a token of the right kind with a wrong value.
SP_PRINTF(3, 4) bool sp_refuse(sp_cursor *cursor, sp_code code, const char *format, ...);

// There is no `kind` of this name; the suggestion comes from `names`.
bool sp_refuse_name(sp_cursor *cursor, const char *kind, sp_slice name, const sp_names *names);

// Takes one of the '|'-separated words, and returns its index, or -1.
int sp_take_word(sp_cursor *cursor, const char *words);

// Reads an argument for each parameter into `values`. Tokens may remain afterwards.
bool sp_read_signature(sp_cursor *cursor, const sp_parameter *parameters, sp_value *values);

// If the current token is a number or vector in another program's notation, returns the words that
// follow the token in a message, and sets `written` to the text to quote. Otherwise NULL.
const char *sp_foreign_notation(const sp_cursor *cursor, sp_slice *written);

#define SP_NEVER_CLOSED "the quote that opens %.*s is never closed"

// Appends the reason for the failure.
void sp_explain_failure(sp_cursor *cursor, sp_string *message);

// Walks a statement's tokens while its arguments are read, and remembers the best reason for
// failing: the one furthest along.
#pragma once

#include "base/units.h"
#include "trace/statement.h"

#include <glib.h>

enum { SP_MOST_EXPECTED = 24 };

// What reading needs that outlasts one statement.
typedef struct sp_workspace {
    sp_units units;
    sp_string refusal;
    sp_string joined;
    SP_ARRAY(sp_vec3) points;
    bool guessing; // whether a near miss is worth looking for
} sp_workspace;

typedef struct sp_failure {
    uint32_t at;
    sp_slice keyword;
    bool refused; // the workspace has the message; otherwise it comes from `expected`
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

// The token here, or NULL at the end.
static inline const sp_token *sp_peek(const sp_cursor *cursor) {
    if (cursor->at >= cursor->end)
        return NULL;
    return cursor->at == cursor->stem_at ? &cursor->stem : &cursor->tokens[cursor->at];
}

static inline const sp_token *sp_peek_kind(const sp_cursor *cursor, sp_token_kind kind) {
    const sp_token *token = sp_peek(cursor);
    return token && token->kind == kind ? token : NULL;
}

// Returns true, for a reader to end on.
static inline bool sp_advance(sp_cursor *cursor) {
    cursor->at++;
    cursor->at += cursor->at == cursor->stem_at && cursor->stem.text.length == 0;
    return true;
}

// These three return false. The first says that `what` would have fitted here.
bool sp_expect(sp_cursor *cursor, const char *what);

// The token here is of the right kind, and still wrong.
SP_PRINTF(3, 4) bool sp_refuse(sp_cursor *cursor, sp_code code, const char *format, ...);

// There is no `kind` of this name; `names` holds those that there are.
bool sp_refuse_name(sp_cursor *cursor, const char *kind, sp_slice name, const sp_names *names);

// Takes one of the '|'-separated words, and returns which, or -1.
int sp_take_word(sp_cursor *cursor, const char *words);

// Reads parameters into `values`, as far as they go.
bool sp_read_signature(sp_cursor *cursor, const sp_parameter *parameters, sp_value *values);

#define SP_NEVER_CLOSED "the quote that opens %.*s is never closed"

// Appends the reason for the failure.
void sp_explain_failure(sp_cursor *cursor, sp_string *message);

#include "trace/lexer.h"

// A quote that has run over a line end for longer than this is taken never to close.
enum { LONGEST_SPANNING_QUOTE = 64 * 1024 };

enum { ENDS_WORD = 32, NEEDS_LOOK = 64 };

// What each byte means inside a word; SP_TOKEN_ flags among them.
// clang-format off
static const uint8_t in_word[256] = {
    ['\t' ... '\r'] = ENDS_WORD, [' '] = ENDS_WORD, [';'] = ENDS_WORD, [':'] = ENDS_WORD,
    ['('] = ENDS_WORD, [')'] = ENDS_WORD, ['['] = ENDS_WORD, [']'] = ENDS_WORD,
    ['{'] = ENDS_WORD, ['}'] = ENDS_WORD, ['"'] = ENDS_WORD, ['\''] = ENDS_WORD,
    [0] = NEEDS_LOOK, ['$'] = NEEDS_LOOK, [0xEF] = NEEDS_LOOK,
    [','] = SP_TOKEN_COMMA,
    [1 ... 8] = SP_TOKEN_FOREIGN, [14 ... 31] = SP_TOKEN_FOREIGN,
    [0x7F ... 0xEE] = SP_TOKEN_FOREIGN, [0xF0 ... 0xFF] = SP_TOKEN_FOREIGN,
};
// clang-format on

static uint8_t meaning(const char *at) {
    return in_word[(unsigned char)*at];
}

static bool ends_a_line(const char *at) {
    return *at == '\r' || (*at == '\n' && at[-1] != '\r');
}

static bool is_byte_order_mark(const char *at, const char *end) {
    return *at == '\xEF' && end - at >= 3 && at[1] == '\xBB' && at[2] == '\xBF';
}

static bool starts_comment(const char *at, const char *end) {
    return *at == '#' || (*at == '/' && end - at >= 2 && at[1] == '/');
}

static const char *line_end(const char *at, const char *end) {
    while (at < end && !sp_is_line_end(*at))
        at++;
    return at;
}

uint32_t sp_count_lines(sp_slice text) {
    uint32_t lines = 0;
    for (size_t i = 0; i < text.length; i++)
        lines += ends_a_line(text.text + i);
    return lines;
}

const char *sp_skip_blank(const char *at, const char *end) {
    while (at < end) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r'))
            at++;
        else if (is_byte_order_mark(at, end))
            at += 3;
        else if (starts_comment(at, end))
            at = line_end(at, end);
        else
            break;
    }
    return at;
}

// Moves to the next token, and returns its flags. A comment that the text stops in is left unread.
static inline uint8_t skip_to_token(sp_lexer *lexer, bool statement_begins, bool *stopped) {
    uint8_t flags = SP_TOKEN_JOINED;
    const char *at = lexer->at;
    for (; (signed char)*at <= '/'; flags &= ~SP_TOKEN_JOINED) {
        if (*at == ' ') {
            at++;
        } else if (*at >= '\t' && *at <= '\r') {
            lexer->line += ends_a_line(at);
            flags |= sp_is_line_end(*at++) ? SP_TOKEN_STARTS_LINE : 0;
        } else if (is_byte_order_mark(at, lexer->end)) {
            at += 3;
        } else if (starts_comment(at, lexer->end) || (*at == '/' && statement_begins)) {
            const char *after = line_end(at, lexer->end);
            *stopped = after == lexer->end && !lexer->final;
            if (*stopped)
                break;
            at = after;
        } else {
            *stopped = at == lexer->end;
            break;
        }
    }
    lexer->at = at;
    return flags;
}

// Steps over a '$', and over the whole of a ${…} if one starts there.
static const char *after_dollar(const char *at, const char *end) {
    if (at[1] != '{')
        return at + 1;
    while (at < end && *at != '}' && *at != ';' && !sp_is_line_end(*at))
        at++;
    return at + (*at == '}');
}

// Passes letters, digits and most marks, up to 16 at once, with no branch for each.
static inline const char *past_plain_bytes(const char *at) {
    typedef int8_t bytes __attribute__((vector_size(SP_LEXER_OVERREAD)));
    bytes text;
    memcpy(&text, at, sizeof text);
    const bytes odd = (text < '-') | ((text | 1) == ';') | (((text & 0x1F) > 26) & (text > 'Z'));
    uint64_t halves[2];
    memcpy(halves, &odd, sizeof halves);
    if (halves[0])
        return at + __builtin_ctzll(GUINT64_FROM_LE(halves[0])) / 8;
    return at + (halves[1] ? 8 + __builtin_ctzll(GUINT64_FROM_LE(halves[1])) / 8 : 16);
}

static inline const char *word_end(const char *at, const char *end, uint8_t *flags) {
    for (at = past_plain_bytes(at);;) {
        while (meaning(at) == 0)
            at++;

        if (meaning(at) == ENDS_WORD || at == end || is_byte_order_mark(at, end))
            return at;
        *flags |= meaning(at) == SP_TOKEN_COMMA ? SP_TOKEN_COMMA : SP_TOKEN_FOREIGN;
        at = *at == '$' ? after_dollar(at, end) : at + 1;
    }
}

// A vector with no closing bracket stops before whatever cannot be in it, or a line of words.
static const char *vector_end(const char *at, const char *end) {
    bool word_begins = true;
    for (at++; at < end;) {
        const char *next = word_begins || meaning(at) ? sp_skip_blank(at, end) : at;
        if (next > at && g_ascii_isalpha(*next) && sp_count_lines(sp_slice_between(at, next)))
            return at;
        if (next > at) {
            word_begins = true;
            at = next;
        } else if (*at == ')' || *at == ']') {
            return at + 1;
        } else if (meaning(at) == ENDS_WORD) {
            return at;
        } else {
            word_begins = *at == ',';
            at = *at == '$' ? after_dollar(at, end) : at + 1;
        }
    }
    return end;
}

static bool is_escape(const char *at) {
    return at[0] == '\\' && (at[1] == '\\' || at[1] == '"' || at[1] == '\'');
}

// Text may span lines. But if the quote that would close it runs straight into a word, that one
// opens some later text, and this one was never closed.
static const char *quote_end(const sp_lexer *lexer, sp_token *token) {
    const char *first_break = NULL;
    const char *at = token->at + 1;
    for (; at < lexer->end && *at != *token->at; at++) {
        if (is_escape(at)) {
            token->flags |= SP_TOKEN_ESCAPED;
            at++;
        } else if (!first_break && sp_is_line_end(*at)) {
            first_break = at;
        } else if (first_break && at - first_break > LONGEST_SPANNING_QUOTE) {
            break;
        }
    }
    if (lexer->end - at <= 1 && !lexer->final)
        return lexer->end;
    const bool closed = at < lexer->end && *at == *token->at;
    if (closed && (!first_break || meaning(at + 1) == ENDS_WORD || at[1] == '.'))
        return at + 1;
    token->kind = SP_TOKEN_UNCLOSED;
    return first_break ? first_break : lexer->end;
}

// A mark at the end of a word, as in can't, trucks' or 6", must not swallow the lines after it.
static bool opens_quote(const char *at, const char *end) {
    if (*at != '"' && *at != '\'')
        return false;
    if (!g_ascii_isalnum(at[-1]))
        return true;
    if (*at == '\'' && g_ascii_isalpha(at[-1]) && g_ascii_isalpha(at[1]))
        return false;
    const char *next = at + 1;
    while (next < end && *next != *at && !sp_is_line_end(*next))
        next++;
    return !sp_is_line_end(*next);
}

static const char *mark_end(const sp_lexer *lexer, sp_token *token) {
    const char *at = token->at;
    if (opens_quote(at, lexer->end)) {
        token->kind = SP_TOKEN_QUOTED;
        token->flags |= SP_TOKEN_FOREIGN;
        return quote_end(lexer, token);
    }
    switch (*at) {
    case '(':
    case '[': token->kind = SP_TOKEN_VECTOR; return vector_end(at, lexer->end);
    case ':': token->kind = SP_TOKEN_COLON; break;
    case ';': token->kind = SP_TOKEN_SEMICOLON; break;
    case '{': token->kind = SP_TOKEN_OPEN; break;
    case '}': token->kind = SP_TOKEN_CLOSE; break;
    default: token->kind = SP_TOKEN_STRAY;
    }
    return at + 1;
}

static inline void read_token(sp_lexer *lexer, sp_token *token, uint8_t flags) {
    const char *at = lexer->at;
    token->at = at;
    token->line = lexer->line;
    token->kind = SP_TOKEN_WORD;
    token->flags = flags;
    const bool word = meaning(at) != ENDS_WORD;
    lexer->at = word ? word_end(at, lexer->end, &token->flags) : mark_end(lexer, token);
    token->text = sp_slice_between(at, lexer->at);
    token->width = (uint32_t)token->text.length;
    lexer->flags |= token->flags;
    if (word)
        return;
    lexer->line += sp_count_lines(token->text);
    if (token->kind == SP_TOKEN_QUOTED && token->text.length >= 2)
        token->text = sp_slice_between(at + 1, lexer->at - 1);
}

// Only a DEFINE has a body, so a stray brace elsewhere does not swallow what follows.
static bool opens_body(const sp_tokens *tokens) {
    for (uint32_t i = tokens->count - 1; i > 0 && tokens->items[i - 1].kind != SP_TOKEN_STRAY; i--)
        if (tokens->items[i - 1].kind == SP_TOKEN_WORD &&
            sp_slice_is(tokens->items[i - 1].text, "DEFINE"))
            return true;
    return false;
}

// Follows the nesting of braces, and says whether the last token ends the statement.
static bool closes(sp_tokens *tokens, int *depth) {
    sp_token *token = sp_last(tokens);
    if (token->kind == SP_TOKEN_OPEN && (*depth > 0 || opens_body(tokens)))
        ++*depth;
    else if (token->kind == SP_TOKEN_CLOSE && *depth > 0)
        return --*depth == 0;
    else if (token->kind == SP_TOKEN_OPEN || token->kind == SP_TOKEN_CLOSE)
        token->kind = SP_TOKEN_STRAY;
    return token->kind == SP_TOKEN_UNCLOSED && *depth == 0;
}

bool sp_lex(sp_lexer *lexer, sp_tokens *tokens) {
    tokens->count = 0;
    lexer->flags = 0;
    bool stopped = false;
    bool begins = true;
    for (int depth = 0;;) {
        const uint8_t flags = skip_to_token(lexer, begins, &stopped);
        if (stopped)
            break;
        if (*lexer->at == ';' && depth == 0) {
            lexer->at++;
            if (tokens->count > 0)
                return true;
            continue;
        }
        sp_token *token = sp_push(tokens);
        read_token(lexer, token, flags);
        if (token->kind != SP_TOKEN_WORD && closes(tokens, &depth))
            return true;
        begins = token->kind == SP_TOKEN_SEMICOLON || token->kind == SP_TOKEN_OPEN;
    }
    if (tokens->count > 0) {
        lexer->at = tokens->items[0].at;
        lexer->line = tokens->items[0].line;
    }
    return false;
}

void sp_unescape(sp_token *token, GStringChunk *store) {
    char *copy = g_string_chunk_insert_len(store, token->text.text, (gssize)token->text.length);
    size_t length = 0;
    for (size_t i = 0; i < token->text.length; i++) {
        i += is_escape(copy + i);
        copy[length++] = copy[i];
    }
    token->text = (sp_slice){copy, length};
    token->flags &= ~SP_TOKEN_ESCAPED;
}

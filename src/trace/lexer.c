#include "trace/lexer.h"

#include "trace/characters.h"
#include "trace/quote.h"

#include <glib.h>

enum { ENDS_WORD = 32, NEEDS_LOOK = 64 };

// What each byte means inside a word; SP_TOKEN_ flags among them.
// clang-format off
static const uint8_t in_word[256] = {
    ['\t' ... '\r'] = ENDS_WORD, [' '] = ENDS_WORD, [';'] = ENDS_WORD, [':'] = ENDS_WORD,
    ['('] = ENDS_WORD, [')'] = ENDS_WORD, ['['] = ENDS_WORD, [']'] = ENDS_WORD,
    ['{'] = ENDS_WORD, ['}'] = ENDS_WORD, ['"'] = ENDS_WORD, ['\''] = ENDS_WORD,
    [0] = NEEDS_LOOK, ['$'] = NEEDS_LOOK, [0x80 ... 0xFF] = NEEDS_LOOK,
    [','] = SP_TOKEN_COMMA,
    [1 ... 8] = SP_TOKEN_FOREIGN, [14 ... 31] = SP_TOKEN_FOREIGN, [0x7F] = SP_TOKEN_FOREIGN,
};
// clang-format on

static uint8_t meaning(const char *at) {
    return in_word[(unsigned char)*at];
}

static bool ends_a_line(const char *at) {
    return *at == '\r' || (*at == '\n' && at[-1] != '\r');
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
        else if (*at & 0x80 && sp_wide_space(at, end))
            at += sp_wide_space(at, end);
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
        } else if (*at & 0x80 && sp_wide_space(at, lexer->end)) {
            at += sp_wide_space(at, lexer->end);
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

        if (meaning(at) == ENDS_WORD || at == end)
            return at;
        if (*at & 0x80) {
            if (sp_wide_space(at, end) || sp_is_curly_double(at, end))
                return at;
            *flags |= sp_starts_with(at, end, SP_MINUS_SIGN) ? SP_TOKEN_RESPELT : 0;
        }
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

static const char *mark_end(const sp_lexer *lexer, sp_token *token) {
    const char *at = token->at;
    switch (*at) {
    case '(':
    case '[': token->kind = SP_TOKEN_VECTOR; return vector_end(at, lexer->end);
    case ':': token->kind = SP_TOKEN_COLON; break;
    case ';': token->kind = SP_TOKEN_SEMICOLON; break;
    case '{': token->kind = SP_TOKEN_OPEN; break;
    case '}': token->kind = SP_TOKEN_CLOSE; break;
    default: token->kind = SP_TOKEN_STRAY; return at + (*at & 0x80 ? 3 : 1);
    }
    return at + 1;
}

static void pass_marks(sp_lexer *lexer, sp_token *token, const char *end) {
    token->width = (uint32_t)(end - token->at);
    lexer->at = end;
    lexer->line = token->line + sp_count_lines(sp_slice_between(token->at, end));
}

static inline bool starts_word(const char *at, const char *end) {
    return meaning(at) != ENDS_WORD &&
           (*at != '\xE2' || !(sp_is_curly_double(at, end) || sp_is_curly_single(at, end)));
}

static inline void read_token(sp_lexer *lexer, sp_token *token, uint8_t flags) {
    const char *at = lexer->at;
    token->at = at;
    token->line = lexer->line;
    token->kind = SP_TOKEN_WORD;
    token->flags = flags;
    if (starts_word(at, lexer->end)) {
        lexer->at = word_end(at, lexer->end, &token->flags);
        token->text = sp_slice_between(at, lexer->at);
        token->width = (uint32_t)token->text.length;
    } else if (*at != '(' && sp_opens_quote(at, lexer->end)) {
        pass_marks(lexer, token, sp_read_quote(lexer, token));
    } else {
        pass_marks(lexer, token, mark_end(lexer, token));
        token->text = sp_slice_between(at, lexer->at);
    }
    lexer->flags |= token->flags;
}

// Only a DEFINE has a body, so a stray brace elsewhere does not swallow what follows.
static bool opens_body(const sp_tokens *tokens) {
    for (uint32_t i = tokens->count - 1; i > 0 && tokens->items[i - 1].kind != SP_TOKEN_STRAY; i--)
        if (tokens->items[i - 1].kind == SP_TOKEN_WORD &&
            sp_slice_is(tokens->items[i - 1].text, "DEFINE"))
            return true;
    return false;
}

// Drops the tokens after the doubted quote, and goes back to read its later lines as statements.
static void unclose_doubted(sp_lexer *lexer, sp_tokens *tokens) {
    tokens->count = lexer->doubted;
    lexer->doubted = 0;
    pass_marks(lexer, sp_last(tokens), sp_leave_unclosed(lexer, sp_last(tokens)));
}

// Judges the doubted quote by the first `count` tokens, and says whether it stands.
static bool settle_doubt(sp_lexer *lexer, sp_tokens *tokens, uint32_t count, bool whole) {
    const sp_doubt doubt = {tokens->items, count, lexer->doubted - 1, whole, lexer->depth > 0};
    const bool stands = lexer->judge(lexer->parser, &doubt);
    if (stands)
        lexer->doubted = 0;
    else
        unclose_doubted(lexer, tokens);
    return stands;
}

// A quote is judged where its statement ends, or sooner if another quote is in doubt.
static void follow_doubt(sp_lexer *lexer, sp_tokens *tokens) {
    const uint8_t kind = sp_last(tokens)->kind;
    const bool ends = kind == SP_TOKEN_SEMICOLON || kind == SP_TOKEN_CLOSE;
    if (lexer->doubted && (ends || (kind == SP_TOKEN_OPEN && lexer->depth == 0)))
        settle_doubt(lexer, tokens, tokens->count - 1, ends);
    else if (lexer->doubted &&
             (sp_parts_statements(sp_last(tokens)) || sp_last(tokens)->flags & SP_TOKEN_DOUBTFUL))
        settle_doubt(lexer, tokens, tokens->count, false);
    if (sp_last(tokens)->flags & SP_TOKEN_DOUBTFUL)
        lexer->doubted = tokens->count;
}

// Follows braces and quotes, and says whether the last token ends the statement.
static bool closes(sp_lexer *lexer, sp_tokens *tokens) {
    sp_token *token = sp_last(tokens);
    if (lexer->depth == 0 &&
        (token->kind == SP_TOKEN_CLOSE || (token->kind == SP_TOKEN_OPEN && !opens_body(tokens))))
        token->kind = SP_TOKEN_STRAY;
    if (lexer->flags & SP_TOKEN_DOUBTFUL)
        follow_doubt(lexer, tokens);
    const uint8_t kind = sp_last(tokens)->kind;
    lexer->depth += (kind == SP_TOKEN_OPEN) - (kind == SP_TOKEN_CLOSE);
    return lexer->depth == 0 && (kind == SP_TOKEN_CLOSE || kind == SP_TOKEN_UNCLOSED);
}

// Reads tokens to the end of a statement, or returns false where the text stops.
static inline bool read_tokens(sp_lexer *lexer, sp_tokens *tokens) {
    bool stopped = false;
    for (bool begins = true;;) {
        const uint8_t flags = skip_to_token(lexer, begins, &stopped);
        if (stopped)
            return false;
        if (*lexer->at == ';' && lexer->depth == 0) {
            if (lexer->doubted && !settle_doubt(lexer, tokens, tokens->count, true))
                return true;
            lexer->at++;
            if (tokens->count > 0)
                return true;
            continue;
        }
        sp_token *token = sp_push(tokens);
        read_token(lexer, token, flags);
        begins = false;
        if (token->kind == SP_TOKEN_WORD)
            continue;
        if (closes(lexer, tokens))
            return true;
        begins = sp_parts_statements(sp_last(tokens));
    }
}

bool sp_lex(sp_lexer *lexer, sp_tokens *tokens) {
    tokens->count = 0;
    lexer->flags = 0;
    lexer->depth = 0;
    lexer->doubted = 0;
    while (!read_tokens(lexer, tokens)) {
        if (!lexer->doubted || !lexer->final) {
            if (tokens->count > 0) {
                lexer->at = tokens->items[0].at;
                lexer->line = tokens->items[0].line;
            }
            return false;
        }
        unclose_doubted(lexer, tokens);
        if (lexer->depth == 0)
            break;
    }
    return true;
}

void sp_respell(sp_token *token, sp_string *store) {
    char *copy = store->items + store->count;
    sp_string_append_slice(store, token->text);
    const char *end = copy + token->text.length;
    size_t length = 0;
    for (const char *at = copy; at < end; at++) {
        if (token->kind == SP_TOKEN_WORD && sp_starts_with(at, end, SP_MINUS_SIGN)) {
            at += strlen(SP_MINUS_SIGN) - 1;
            copy[length++] = '-';
        } else {
            at += token->kind == SP_TOKEN_QUOTED && sp_is_escape(at);
            copy[length++] = *at;
        }
    }
    token->text = (sp_slice){copy, length};
    token->flags &= ~SP_TOKEN_RESPELT;
}

#include "trace/lexer.h"

#include "trace/characters.h"

enum { ENDS_WORD = 32, NEEDS_CHECK = 64 };

// A quote that runs past a line end for more bytes than this counts as unclosed.
enum { LONGEST_SPANNING_QUOTE = 64 * 1024, WIDEST_MARK = 3 };

// The class of each byte inside a word: ENDS_WORD, NEEDS_CHECK, or a flag for the word's token.
// clang-format off
static const uint8_t byte_classes[256] = {
    ['\t' ... '\r'] = ENDS_WORD, [' '] = ENDS_WORD, [';'] = ENDS_WORD, [':'] = ENDS_WORD,
    ['('] = ENDS_WORD, [')'] = ENDS_WORD, ['['] = ENDS_WORD, [']'] = ENDS_WORD,
    ['{'] = ENDS_WORD, ['}'] = ENDS_WORD, ['"'] = ENDS_WORD, ['\''] = ENDS_WORD,
    [0] = NEEDS_CHECK, ['$'] = NEEDS_CHECK, [0x80 ... 0xFF] = NEEDS_CHECK,
    [','] = SP_TOKEN_COMMA,
    [1 ... 8] = SP_TOKEN_NON_ASCII, [14 ... 31] = SP_TOKEN_NON_ASCII, [0x7F] = SP_TOKEN_NON_ASCII,
};
// clang-format on

static uint8_t byte_class(const char *at) {
    return byte_classes[(unsigned char)*at];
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
        else if (*at & 0x80 && sp_unicode_space(at, end))
            at += sp_unicode_space(at, end);
        else if (starts_comment(at, end))
            at = line_end(at, end);
        else
            break;
    }
    return at;
}

// Moves to the next token, and returns its flags. If the text ends inside a comment, the
// comment is left unread.
static inline uint8_t skip_to_token(sp_lexer *lexer, bool statement_begins, bool *stopped) {
    uint8_t flags = SP_TOKEN_JOINED;
    const char *at = lexer->at;
    for (; (signed char)*at <= '/'; flags &= ~SP_TOKEN_JOINED) {
        if (*at == ' ') {
            at++;
        } else if (*at >= '\t' && *at <= '\r') {
            lexer->line += ends_a_line(at);
            flags |= sp_is_line_end(*at++) ? SP_TOKEN_STARTS_LINE : 0;
        } else if (*at & 0x80 && sp_unicode_space(at, lexer->end)) {
            at += sp_unicode_space(at, lexer->end);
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

// Steps over a '$', or over a whole ${…}.
static const char *after_dollar(const char *at, const char *end) {
    if (at[1] != '{')
        return at + 1;
    while (at < end && *at != '}' && *at != ';' && !sp_is_line_end(*at))
        at++;
    return at + (*at == '}');
}

static inline int first_nonzero_byte(uint64_t bytes) {
    return (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_clzll(bytes)
                                                   : __builtin_ctzll(bytes)) /
           8;
}

// Skips letters, digits and most punctuation, up to 16 bytes at once, with no branch per byte.
static inline const char *skip_plain_bytes(const char *at) {
    typedef int8_t bytes __attribute__((vector_size(SP_LEXER_OVERREAD)));
    bytes text;
    memcpy(&text, at, sizeof text);
    const bytes special =
        (text < '-') | ((text | 1) == ';') | (((text & 0x1F) > 26) & (text > 'Z'));
    uint64_t halves[2];
    memcpy(halves, &special, sizeof halves);
    if (halves[0])
        return at + first_nonzero_byte(halves[0]);
    return at + (halves[1] ? 8 + first_nonzero_byte(halves[1]) : 16);
}

static inline const char *word_end(const char *at, const char *end, uint8_t *flags) {
    for (at = skip_plain_bytes(at);;) {
        while (byte_class(at) == 0)
            at++;

        if (byte_class(at) == ENDS_WORD || at == end)
            return at;
        if (*at & 0x80) {
            if (sp_unicode_space(at, end) || sp_is_curly_double(at, end))
                return at;
            *flags |= sp_starts_with(at, end, SP_MINUS_SIGN) ? SP_TOKEN_ESCAPED : 0;
        }
        *flags |= byte_class(at) == SP_TOKEN_COMMA ? SP_TOKEN_COMMA : SP_TOKEN_NON_ASCII;
        at = *at == '$' ? after_dollar(at, end) : at + 1;
    }
}

// A vector with no closing bracket ends before a delimiter, or a line that starts with a letter.
static const char *vector_end(const char *at, const char *end) {
    bool word_begins = true;
    for (at++; at < end;) {
        const char *next = word_begins || byte_class(at) ? sp_skip_blank(at, end) : at;
        if (next > at && sp_is_letter(*next) && sp_count_lines(sp_slice_between(at, next)))
            return at;
        if (next > at) {
            word_begins = true;
            at = next;
        } else if (*at == ')' || *at == ']') {
            return at + 1;
        } else if (byte_class(at) == ENDS_WORD) {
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

static bool is_straight(const char *mark) {
    return *mark == '"' || *mark == '\'';
}

static size_t mark_width(const char *mark) {
    return is_straight(mark) ? 1 : WIDEST_MARK;
}

// Whether a word follows a closing quote mark directly, with no space or delimiter between.
static bool runs_into_word(const char *after, const char *end) {
    return after < end && !(*after && strchr(";:.()[]{}\"'", *after)) &&
           sp_skip_spaces(after, end) == after;
}

// A straight quote mark is closed only by the same mark. A curly double or single mark is closed by
// any double or single mark respectively, except the apostrophe in ‘O’Brien’.
static inline bool closes_quote(const char *opener, const char *at, const char *end) {
    if (is_straight(opener))
        return *at == *opener;
    if (sp_is_curly_double(opener, end))
        return *at == '"' || sp_is_curly_double(at, end);
    return (*at == '\'' || sp_is_curly_single(at, end)) &&
           !runs_into_word(at + mark_width(at), end);
}

// Whether quoted text starts here. A quote mark that follows a word, as in can't, trucks' or 6",
// must not swallow the following lines.
__attribute__((noinline)) static bool opens_quote(const char *at, const char *end) {
    if (!is_straight(at) && !sp_is_curly_double(at, end) && !sp_is_curly_single(at, end))
        return false;
    if (!sp_is_letter(at[-1]) && !sp_is_digit(at[-1]))
        return true;
    if (*at == '\'' && sp_is_letter(at[-1]) && sp_is_letter(at[1]))
        return false;
    const char *next = at + 1;
    while (next < end && !closes_quote(at, next, end) && !sp_is_line_end(*next))
        next++;
    return !sp_is_line_end(*next);
}

// Makes the token SP_TOKEN_UNCLOSED, and returns its end: the end of the line, or in the body of a
// DEFINE the next ';' or '}'.
static const char *leave_unclosed(const sp_lexer *lexer, sp_token *token) {
    const char *at = token->at + 1;
    for (bool in_expression = false; at < lexer->end && !sp_is_line_end(*at); at++) {
        if (lexer->depth > 0 && (*at == ';' || (*at == '}' && !in_expression)))
            break;
        in_expression = *at == '{' || (in_expression && *at != '}');
    }
    token->kind = SP_TOKEN_UNCLOSED;
    token->flags &= ~SP_TOKEN_AMBIGUOUS;
    token->text = sp_slice_between(token->at, at);
    return at;
}

// Whether multi-line quoted text may really be statements or comments after an unclosed quote.
static bool is_ambiguous(sp_slice text) {
    const char *end = sp_slice_end(text);
    for (const char *at = text.text; at < end; at++)
        if (*at == ';' || *at == '#' || *at == '/')
            return true;
    const char *last = end - 1;
    while (last > text.text && sp_is_continuation_byte(*last))
        last--;
    return *last == ':' || *last == '=' || sp_skip_spaces(last, end) == end;
}

// Whether the character after a closing mark has arrived whole.
static bool has_arrived(const sp_lexer *lexer, const char *at) {
    return lexer->final || lexer->end - at >= ((uint8_t)*at < 0x80 ? 1 : WIDEST_MARK);
}

// Sets the token's kind and text, and returns its end. Quoted text may span lines. But if the
// closing mark runs straight into a word, that mark opens a later text, and this token is unclosed.
// Inlined, this rare path would take registers from the loop over words.
__attribute__((noinline)) static const char *read_quote(const sp_lexer *lexer, sp_token *token) {
    const char *const opener = token->at;
    const char *const end = lexer->end;
    const char *first_break = NULL;
    const char *at = opener + mark_width(opener);
    for (; at < end && !closes_quote(opener, at, end); at++) {
        if (is_escape(at)) {
            token->flags |= SP_TOKEN_ESCAPED;
            at++;
        } else if (!first_break && sp_is_line_end(*at)) {
            first_break = at;
        } else if (first_break && at - first_break > LONGEST_SPANNING_QUOTE) {
            break;
        }
    }
    token->kind = SP_TOKEN_QUOTED;
    token->flags |= SP_TOKEN_NON_ASCII;
    token->text = sp_slice_between(opener + mark_width(opener), at);
    const bool closed = at < end && closes_quote(opener, at, end);
    if (!closed)
        return lexer->final || end - at > 2 * WIDEST_MARK ? leave_unclosed(lexer, token) : end;
    const char *after = at + mark_width(at);
    if (!first_break)
        return after;
    if (!has_arrived(lexer, after))
        return end;
    if (runs_into_word(after, end))
        return leave_unclosed(lexer, token);
    token->flags |= is_ambiguous(token->text) ? SP_TOKEN_AMBIGUOUS : 0;
    return after;
}

static const char *punctuation_end(const sp_lexer *lexer, sp_token *token) {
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

static void advance_past(sp_lexer *lexer, sp_token *token, const char *end) {
    token->width = (uint32_t)(end - token->at);
    lexer->at = end;
    lexer->line = token->line + sp_count_lines(sp_slice_between(token->at, end));
}

static inline bool starts_word(const char *at, const char *end) {
    return byte_class(at) != ENDS_WORD &&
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
    } else if (*at != '(' && opens_quote(at, lexer->end)) {
        advance_past(lexer, token, read_quote(lexer, token));
    } else {
        advance_past(lexer, token, punctuation_end(lexer, token));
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

// Treats the ambiguous quote as unclosed: drops the tokens after the quote, and goes back to read
// its later lines as statements.
static void unclose_ambiguous(sp_lexer *lexer, sp_tokens *tokens) {
    tokens->count = lexer->ambiguous;
    lexer->ambiguous = 0;
    advance_past(lexer, sp_last(tokens), leave_unclosed(lexer, sp_last(tokens)));
}

// Resolves the ambiguous quote from the first `count` tokens. Returns whether the quote is closed.
static bool resolve_quote(sp_lexer *lexer, sp_tokens *tokens, uint32_t count, bool whole) {
    const sp_ambiguous_quote ambiguity = {tokens->items, count, lexer->ambiguous - 1, whole,
                                          lexer->depth > 0};
    const bool closed = lexer->resolver(lexer->parser, &ambiguity);
    if (closed)
        lexer->ambiguous = 0;
    else
        unclose_ambiguous(lexer, tokens);
    return closed;
}

// An ambiguous quote is resolved where its statement ends, or at the next ambiguous quote.
static void track_ambiguous_quote(sp_lexer *lexer, sp_tokens *tokens) {
    const uint8_t kind = sp_last(tokens)->kind;
    const bool ends = kind == SP_TOKEN_SEMICOLON || kind == SP_TOKEN_CLOSE;
    if (lexer->ambiguous && (ends || (kind == SP_TOKEN_OPEN && lexer->depth == 0)))
        resolve_quote(lexer, tokens, tokens->count - 1, ends);
    else if (lexer->ambiguous &&
             (sp_is_separator(sp_last(tokens)) || sp_last(tokens)->flags & SP_TOKEN_AMBIGUOUS))
        resolve_quote(lexer, tokens, tokens->count, false);
    if (sp_last(tokens)->flags & SP_TOKEN_AMBIGUOUS)
        lexer->ambiguous = tokens->count;
}

// Tracks braces and quotes, and returns whether the last token ends the statement.
static bool ends_statement(sp_lexer *lexer, sp_tokens *tokens) {
    sp_token *token = sp_last(tokens);
    if (lexer->depth == 0 &&
        (token->kind == SP_TOKEN_CLOSE || (token->kind == SP_TOKEN_OPEN && !opens_body(tokens))))
        token->kind = SP_TOKEN_STRAY;
    if (lexer->flags & SP_TOKEN_AMBIGUOUS)
        track_ambiguous_quote(lexer, tokens);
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
            if (lexer->ambiguous && !resolve_quote(lexer, tokens, tokens->count, true))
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
        if (ends_statement(lexer, tokens))
            return true;
        begins = sp_is_separator(sp_last(tokens));
    }
}

bool sp_lex(sp_lexer *lexer, sp_tokens *tokens) {
    tokens->count = 0;
    lexer->flags = 0;
    lexer->depth = 0;
    lexer->ambiguous = 0;
    while (!read_tokens(lexer, tokens)) {
        if (!lexer->ambiguous || !lexer->final) {
            if (tokens->count > 0) {
                lexer->at = tokens->items[0].at;
                lexer->line = tokens->items[0].line;
            }
            return false;
        }
        unclose_ambiguous(lexer, tokens);
        if (lexer->depth == 0)
            break;
    }
    return true;
}

void sp_unescape(sp_token *token, sp_string *store) {
    char *copy = store->items + store->count;
    sp_string_append_slice(store, token->text);
    const char *end = copy + token->text.length;
    size_t length = 0;
    for (const char *at = copy; at < end; at++) {
        if (token->kind == SP_TOKEN_WORD && sp_starts_with(at, end, SP_MINUS_SIGN)) {
            at += strlen(SP_MINUS_SIGN) - 1;
            copy[length++] = '-';
        } else {
            at += token->kind == SP_TOKEN_QUOTED && is_escape(at);
            copy[length++] = *at;
        }
    }
    token->text = (sp_slice){copy, length};
    token->flags &= ~SP_TOKEN_ESCAPED;
}

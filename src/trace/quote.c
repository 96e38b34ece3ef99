#include "trace/quote.h"

#include "trace/characters.h"

#include <glib.h>

// A quote that has run over a line end for longer than this is taken never to close.
enum { LONGEST_SPANNING_QUOTE = 64 * 1024, WIDEST_MARK = 3 };

static bool is_straight(const char *mark) {
    return *mark == '"' || *mark == '\'';
}

static size_t mark_width(const char *mark) {
    return is_straight(mark) ? 1 : WIDEST_MARK;
}

// Whether a name, a number or another quote could not follow a closing mark without a space.
static bool runs_into_word(const char *after, const char *end) {
    return after < end && !(*after && strchr(";:.()[]{}\"'", *after)) &&
           sp_skip_spaces(after, end) == after;
}

// Only its like closes a straight quote. A curly one takes any mark of as many strokes, except the
// apostrophe in ‘O’Brien’.
static inline bool closes_quote(const char *opener, const char *at, const char *end) {
    if (is_straight(opener))
        return *at == *opener;
    if (sp_is_curly_double(opener, end))
        return *at == '"' || sp_is_curly_double(at, end);
    return (*at == '\'' || sp_is_curly_single(at, end)) &&
           !runs_into_word(at + mark_width(at), end);
}

// A mark at the end of a word, as in can't, trucks' or 6", must not swallow the lines after it.
bool sp_opens_quote(const char *at, const char *end) {
    if (!is_straight(at) && !sp_is_curly_double(at, end) && !sp_is_curly_single(at, end))
        return false;
    if (!g_ascii_isalnum(at[-1]))
        return true;
    if (*at == '\'' && g_ascii_isalpha(at[-1]) && g_ascii_isalpha(at[1]))
        return false;
    const char *next = at + 1;
    while (next < end && !closes_quote(at, next, end) && !sp_is_line_end(*next))
        next++;
    return !sp_is_line_end(*next);
}

// In the body of a DEFINE, the marks that end the statement and the body keep their meaning.
const char *sp_leave_unclosed(const sp_lexer *lexer, sp_token *token) {
    const char *at = token->at + 1;
    for (bool in_expression = false; at < lexer->end && !sp_is_line_end(*at); at++) {
        if (lexer->depth > 0 && (*at == ';' || (*at == '}' && !in_expression)))
            break;
        in_expression = *at == '{' || (in_expression && *at != '}');
    }
    token->kind = SP_TOKEN_UNCLOSED;
    token->flags &= ~SP_TOKEN_DOUBTFUL;
    token->text = sp_slice_between(token->at, at);
    return at;
}

// Whether a text of several lines may be statements or comments, up to the next quote mark.
static bool may_be_swallowed(sp_slice text) {
    const char *end = sp_slice_end(text);
    for (const char *at = text.text; at < end; at++)
        if (*at == ';' || *at == '#' || *at == '/')
            return true;
    const char *last = end - 1;
    while (last > text.text && ((uint8_t)*last & 0xC0) == 0x80)
        last--;
    return *last == ':' || *last == '=' || sp_skip_spaces(last, end) == end;
}

// Whether the character after a closing mark has arrived whole.
static bool has_arrived(const sp_lexer *lexer, const char *at) {
    return lexer->final || lexer->end - at >= ((uint8_t)*at < 0x80 ? 1 : WIDEST_MARK);
}

// Text may span lines. But if the quote that would close it runs straight into a word, that one
// opens some later text, and this one was never closed.
const char *sp_read_quote(const sp_lexer *lexer, sp_token *token) {
    const char *const opener = token->at;
    const char *const end = lexer->end;
    const char *first_break = NULL;
    const char *at = opener + mark_width(opener);
    for (; at < end && !closes_quote(opener, at, end); at++) {
        if (sp_is_escape(at)) {
            token->flags |= SP_TOKEN_RESPELT;
            at++;
        } else if (!first_break && sp_is_line_end(*at)) {
            first_break = at;
        } else if (first_break && at - first_break > LONGEST_SPANNING_QUOTE) {
            break;
        }
    }
    token->kind = SP_TOKEN_QUOTED;
    token->flags |= SP_TOKEN_FOREIGN;
    token->text = sp_slice_between(opener + mark_width(opener), at);
    const bool closed = at < end && closes_quote(opener, at, end);
    if (!closed)
        return lexer->final || end - at > 2 * WIDEST_MARK ? sp_leave_unclosed(lexer, token) : end;
    const char *after = at + mark_width(at);
    if (!first_break)
        return after;
    if (!has_arrived(lexer, after))
        return end;
    if (runs_into_word(after, end))
        return sp_leave_unclosed(lexer, token);
    token->flags |= may_be_swallowed(token->text) ? SP_TOKEN_DOUBTFUL : 0;
    return after;
}

#include "trace/stray.h"

#include "trace/match.h"

#include <glib.h>

// How far back from a ';' its statement's keyword is looked for, which bounds the cost of a log
// line.
enum { MOST_TOKENS_BACK = 4096 };

static bool is_in_capitals(sp_slice word) {
    bool any = false;
    for (size_t i = 0; i < word.length; i++) {
        if (g_ascii_islower(word.text[i]))
            return false;
        any |= g_ascii_isupper(word.text[i]);
    }
    return any;
}

static bool is_misspelt_keyword(const sp_parser *parser, const sp_token *token) {
    if (token->kind != SP_TOKEN_WORD || !is_in_capitals(token->text))
        return false;
    sp_guess guess = {.word = token->text};
    sp_guess_among(&guess, parser->keyword_names);
    return guess.best.text != NULL;
}

void sp_note_lettering(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    if (sp_begins_statement(parser, tokens, count))
        parser->lettering = is_in_capitals(tokens->text) ? SP_CAPITALS : SP_SMALL_LETTERS;
}

// "End of run 1", "Time 500" and "Queue length: 3" start with a keyword, but not in capitals.
static bool could_be_sentence(const sp_parser *parser, const sp_token *first) {
    return !is_in_capitals(first->text) &&
           sp_names_find(parser->keyword_names, first->text) != SP_NOT_FOUND;
}

// Where the statement that the tokens end with starts, if that is a later line; or 0.
static uint32_t last_statement(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    for (uint32_t i = count - 1; i > 0 && count - i <= MOST_TOKENS_BACK; i--)
        if (tokens[i].flags & SP_TOKEN_STARTS_LINE &&
            sp_begins_statement(parser, tokens + i, count - i) &&
            sp_has_form(parser, tokens + i, count - i))
            return i;
    return 0;
}

// Whether the tokens make a statement with any other word at `index`, so that it is only a name.
static bool is_read_as_name(sp_parser *parser, const sp_token *tokens, uint32_t count,
                            uint32_t index) {
    sp_tokens copy = {0};
    for (uint32_t i = 0; i < count; i++)
        *sp_push(&copy) = tokens[i];
    copy.items[index].text = sp_slice_of("_");
    const bool fits = sp_has_form(parser, copy.items, count);
    sp_release(&copy);
    return fits;
}

// The first later line that is meant as a statement, or `count`. One that is wrong must stand at
// the margin or after a whole statement, or it could be an option that goes on from the line above.
static uint32_t next_statement(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const sp_token *token = &tokens[i];
        if (!(token->flags & SP_TOKEN_STARTS_LINE))
            continue;
        const bool at_margin = sp_is_line_end(token->at[-1]);
        if (!sp_begins_statement(parser, token, count - i)
                ? at_margin && is_misspelt_keyword(parser, token)
                : at_margin || sp_can_resume(parser, token, count - i) ||
                      (could_be_sentence(parser, tokens) && sp_has_form(parser, tokens, i)))
            return i;
    }
    return count;
}

// Whether the tokens stop with no ';' after them, or in the unclosed quote that they end with.
static bool lacks_semicolon(const sp_stream *stream) {
    const sp_token *last = sp_last(&stream->tokens);
    return stream->cut_short ||
           (last->kind == SP_TOKEN_UNCLOSED && !memchr(last->text.text, ';', last->text.length));
}

// Among statements in capitals, a line that could be a sentence is one, unless it is the start of
// a statement that has its ';'. "Stop" above "END;" is no such start.
static uint32_t count_sentence(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    const bool unended = lacks_semicolon(parser->stream);
    const bool fits = !unended && sp_has_form(parser, tokens, count);
    const uint32_t last =
        fits || parser->lettering != SP_CAPITALS ? last_statement(parser, tokens, count) : 0;
    const bool before_capitals = last > 0 && is_in_capitals(tokens[last].text);
    if (fits)
        return before_capitals && is_read_as_name(parser, tokens, count, last) ? last : 0;
    const uint32_t next = next_statement(parser, tokens, count);
    if (next == count && !unended)
        return 0;
    if (parser->lettering == SP_CAPITALS || before_capitals)
        return next;
    const bool is_first_line = parser->lettering == SP_LETTERING_UNKNOWN;
    const bool is_whole_line = next < count || sp_stream_ends_line(parser->stream);
    return is_first_line && is_whole_line && !sp_has_form(parser, tokens, next) ? next : 0;
}

uint32_t sp_count_stray(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    const sp_stream *stream = parser->stream;
    if (count == 0 || !sp_may_be_stray(stream, tokens))
        return 0;
    const bool unclosed = tokens[count - 1].kind == SP_TOKEN_UNCLOSED;
    if (could_be_sentence(parser, tokens))
        return count_sentence(parser, tokens, count);
    if (sp_begins_statement(parser, tokens, count) || is_misspelt_keyword(parser, tokens))
        return 0;
    const uint32_t next = next_statement(parser, tokens, count);
    return next < count || unclosed || sp_stream_ends_line(stream) ? next : 0;
}

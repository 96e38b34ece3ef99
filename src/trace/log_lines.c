#include "trace/log_lines.h"

#include "trace/characters.h"
#include "trace/match.h"

// How far before a ';' to look for its statement's keyword. This bounds the cost of a log line.
enum { MOST_TOKENS_BACK = 4096 };

static bool is_in_capitals(sp_slice word) {
    bool any = false;
    for (size_t i = 0; i < word.length; i++) {
        if (sp_upper(word.text[i]) != word.text[i])
            return false;
        any |= sp_is_letter(word.text[i]);
    }
    return any;
}

static bool is_misspelt_keyword(const sp_parser *parser, const sp_token *token) {
    if (token->kind != SP_TOKEN_WORD || !is_in_capitals(token->text))
        return false;
    sp_suggestion suggestion = {.word = token->text};
    sp_suggestion_search(&suggestion, parser->keyword_names);
    return suggestion.best.text != NULL;
}

void sp_detect_keyword_case(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    if (sp_leading_keyword(parser, tokens, count))
        parser->keyword_case = is_in_capitals(tokens->text) ? SP_CASE_UPPER : SP_CASE_OTHER;
}

// "End of run 1", "Time 500" and "Queue length: 3" start with a keyword, but not in capitals.
static bool could_be_sentence(const sp_parser *parser, const sp_token *first) {
    return !is_in_capitals(first->text) &&
           sp_names_find(parser->keyword_names, first->text) != SP_NOT_FOUND;
}

// The start of the last statement in the tokens, if that statement starts a later line; or 0.
static uint32_t last_statement(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    for (uint32_t i = count - 1; i > 0 && count - i <= MOST_TOKENS_BACK; i--)
        if (tokens[i].flags & SP_TOKEN_STARTS_LINE &&
            sp_leading_keyword(parser, tokens + i, count - i) &&
            sp_has_form(parser, tokens + i, count - i))
            return i;
    return 0;
}

// Whether the word at `index` is only a name: the tokens make a statement with any word there.
static bool is_read_as_name(sp_parser *parser, const sp_token *tokens, uint32_t count,
                            uint32_t index) {
    SP_AUTOFREE sp_token *copy = sp_duplicate(tokens, count * sizeof *tokens);
    copy[index].text = sp_slice_of("_");
    return sp_has_form(parser, copy, count);
}

// The first later line that is meant as a statement, or `count`. An invalid statement must be
// unindented or follow a whole statement; otherwise the line could be an option of the line above.
static uint32_t next_statement(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const sp_token *token = &tokens[i];
        if (!(token->flags & SP_TOKEN_STARTS_LINE))
            continue;
        const bool at_margin = sp_is_line_end(token->at[-1]);
        if (!sp_leading_keyword(parser, token, count - i)
                ? at_margin && is_misspelt_keyword(parser, token)
                : at_margin || sp_can_resume(parser, token, count - i) ||
                      (could_be_sentence(parser, tokens) && sp_has_form(parser, tokens, i)))
            return i;
    }
    return count;
}

// Whether the stream's tokens end without a ';', counting a ';' inside a final unclosed quote.
static bool lacks_semicolon(const sp_stream *stream) {
    const sp_token *last = sp_last(&stream->tokens);
    return stream->cut_short ||
           (last->kind == SP_TOKEN_UNCLOSED && !memchr(last->text.text, ';', last->text.length));
}

// Among statements in capitals, a line that could be a sentence counts as a log line, unless the
// line starts a statement that has its ';'. "Stop" above "END;" starts no such statement.
static uint32_t count_sentence(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    const bool unended = lacks_semicolon(parser->stream);
    const bool fits = !unended && sp_has_form(parser, tokens, count);
    const uint32_t last =
        fits || parser->keyword_case != SP_CASE_UPPER ? last_statement(parser, tokens, count) : 0;
    const bool before_capitals = last > 0 && is_in_capitals(tokens[last].text);
    if (fits)
        return before_capitals && is_read_as_name(parser, tokens, count, last) ? last : 0;
    const uint32_t next = next_statement(parser, tokens, count);
    if (next == count && !unended)
        return 0;
    if (parser->keyword_case == SP_CASE_UPPER || before_capitals)
        return next;
    const bool is_first_line = parser->keyword_case == SP_CASE_UNKNOWN;
    const bool is_whole_line = next < count || sp_stream_ends_line(parser->stream);
    return is_first_line && is_whole_line && !sp_has_form(parser, tokens, next) ? next : 0;
}

// How many of the leading tokens belong to whole lines that are no attempt at a statement.
static uint32_t count_log_tokens(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    const sp_stream *stream = parser->stream;
    if (count == 0 || !sp_may_be_log_line(stream, tokens))
        return 0;
    const bool unclosed = tokens[count - 1].kind == SP_TOKEN_UNCLOSED;
    if (could_be_sentence(parser, tokens))
        return count_sentence(parser, tokens, count);
    if (sp_leading_keyword(parser, tokens, count) || is_misspelt_keyword(parser, tokens))
        return 0;
    const uint32_t next = next_statement(parser, tokens, count);
    return next < count || unclosed || sp_stream_ends_line(stream) ? next : 0;
}

bool sp_refuse_encoding(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    const sp_token *token = tokens;
    while (token < tokens + count &&
           (!(token->flags & SP_TOKEN_NON_ASCII) || sp_is_utf8(token->text)))
        token++;
    if (token == tokens + count)
        return false;
    // A zero byte in the first statement means that the whole file has another encoding, as UTF-16.
    const sp_token *first = parser->stream->tokens.items;
    const sp_token *last = sp_last(&parser->stream->tokens);
    const bool unreadable = !parser->any_read && parser->stream == &parser->main &&
                            memchr(first->at, 0, (size_t)(last->at + last->width - first->at));
    if (!parser->reported_encoding)
        sp_diagnose(parser, token, false, SP_ERROR, SP_CODE_ENCODING,
                    "this is not UTF-8 text, so %s; save the trace as UTF-8 (in PowerShell, "
                    "with | Out-File -Encoding utf8 in place of >)",
                    unreadable ? "it cannot be read" : "it and any more like it are skipped");
    parser->reported_encoding = true;
    parser->stopped = unreadable;
    return true;
}

static void report_log_line(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    if (sp_refuse_encoding(parser, tokens, count) || parser->reported_log_line)
        return;
    sp_diagnose(parser, tokens, false, SP_ERROR, SP_CODE_UNKNOWN_STATEMENT,
                "the line that starts '%.*s' is not a statement, so it and any more "
                "like it are skipped; if it is the model's own log, print that to "
                "standard error or start each line with #",
                SP_QUOTE(tokens->text));
    parser->reported_log_line = true;
}

uint32_t sp_skip_log_lines(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    uint32_t done = 0;
    for (uint32_t skipped; (skipped = count_log_tokens(parser, tokens + done, count - done)) > 0;
         done += skipped)
        report_log_line(parser, tokens + done, skipped);
    return done;
}

#include "trace/match.h"

#include "trace/types.h"

// How many lines above an ambiguous quote are tried as the start of its statement.
enum { MOST_LINES_BACK = 256 };

void sp_cursor_start(sp_cursor *cursor, sp_parser *parser, const sp_token *tokens, uint32_t count) {
    cursor->scene = parser->setup.scene;
    cursor->parser = parser;
    cursor->workspace = &parser->workspace;
    cursor->tokens = tokens;
    cursor->at = 0;
    cursor->end = count;
    cursor->keyword.length = 0;
    cursor->nesting = 0;
    cursor->stem_at = UINT32_MAX;
    cursor->part_count = 0;
    cursor->failure.at = 0;
    cursor->failure.refused = false;
    cursor->failure.expected_count = 0;
}

static const sp_keyword *find_keyword(const sp_parser *parser, sp_slice word) {
    const uint32_t number = sp_names_find(parser->keyword_names, word);
    return number == SP_NOT_FOUND ? NULL : &parser->keywords.items[number];
}

// The last token of the name that starts at the cursor: T1, T1:bed or "My truck".Move
static uint32_t end_of_name(const sp_cursor *cursor) {
    uint32_t last = cursor->at;
    while (last + 1 < cursor->end && last < cursor->at + 3) {
        const sp_token *next = &cursor->tokens[last + 1];
        const bool part = next->kind == SP_TOKEN_COLON || next[-1].kind == SP_TOKEN_COLON;
        const bool keyword = next[-1].kind == SP_TOKEN_QUOTED && next->kind == SP_TOKEN_WORD &&
                             next->text.text[0] == '.';
        if (!(next->flags & SP_TOKEN_JOINED) || !(part || keyword))
            break;
        last++;
    }
    return last;
}

// Splits Name.Keyword at its last dot, and returns the keyword. With no dot, gives the first word.
static sp_slice split_at_dot(sp_cursor *cursor) {
    const uint32_t last = end_of_name(cursor);
    const sp_slice text = cursor->tokens[last].text;
    size_t stem = text.length;
    while (stem > 0 && text.text[stem - 1] != '.')
        stem--;
    if (stem == 0 || stem == text.length || (stem == 1 && last == cursor->at))
        return cursor->tokens[cursor->at].text;
    cursor->stem_at = last;
    cursor->stem = cursor->tokens[last];
    cursor->stem.text.length = stem - 1;
    return sp_slice_between(text.text + stem, sp_slice_end(text));
}

// Leaves the cursor at the first argument, which in Name.Keyword is the name.
static const sp_keyword *take_keyword(sp_cursor *cursor) {
    const sp_token *first = sp_peek_name(cursor);
    cursor->keyword.length = 0;
    if (!first) {
        sp_expect(cursor, "a statement");
        return NULL;
    }
    sp_slice word = first->text;
    const sp_keyword *keyword =
        first->kind == SP_TOKEN_WORD ? find_keyword(cursor->parser, word) : NULL;
    if (keyword) {
        sp_advance(cursor);
    } else if (cursor->stem_at == UINT32_MAX) {
        word = split_at_dot(cursor);
        keyword = cursor->stem_at == UINT32_MAX ? NULL : find_keyword(cursor->parser, word);
    }
    if (keyword) {
        cursor->keyword = word;
        return keyword;
    }
    sp_refuse_name(cursor, "statement", word, cursor->parser->keyword_names);
    cursor->failure.code = SP_CODE_UNKNOWN_STATEMENT;
    return NULL;
}

static bool at_end(sp_cursor *cursor) {
    return cursor->at >= cursor->end || sp_expect(cursor, "';'");
}

bool sp_skip_argument(sp_cursor *cursor) {
    if (!sp_peek_kind(cursor, SP_TOKEN_WORD) && !sp_peek_kind(cursor, SP_TOKEN_QUOTED) &&
        !sp_peek_kind(cursor, SP_TOKEN_VECTOR))
        return false;
    sp_advance(cursor);
    while (sp_peek_kind(cursor, SP_TOKEN_COLON)) {
        sp_advance(cursor);
        if (sp_peek_name(cursor))
            sp_advance(cursor);
    }
    return true;
}

// A statement on the next line is not an optional argument, but the sign of a missing ';'.
static bool at_next_statement(const sp_cursor *cursor) {
    return cursor->nesting == 0 && cursor->at < cursor->end &&
           sp_can_resume(cursor->parser, cursor->tokens + cursor->at, cursor->end - cursor->at);
}

static bool match_definition(sp_cursor *cursor, const sp_definition *definition) {
    sp_each(parameter, &definition->parameters) {
        if (parameter->default_count > 0 && at_next_statement(cursor))
            continue;
        if (!sp_skip_argument(cursor) && parameter->default_count == 0)
            return sp_expect(cursor, parameter->wanted);
    }
    return at_end(cursor);
}

bool sp_match_statement(sp_cursor *cursor, sp_value *args, sp_match *match) {
    const sp_keyword *keyword = take_keyword(cursor);
    if (!keyword)
        return false;
    const bool defined =
        keyword->definition &&
        (keyword->rows.count == 0 || keyword->definition->number < cursor->parser->scope.visible);
    *match = (sp_match){.definition = defined ? keyword->definition : NULL,
                        .first_argument = cursor->at};
    if (defined)
        return match_definition(cursor, keyword->definition);
    const uint32_t parts = cursor->part_count;
    const size_t length = cursor->keyword.length;
    sp_each(row, &keyword->rows) {
        cursor->at = match->first_argument;
        cursor->part_count = parts;
        cursor->keyword = (sp_slice){(*row)->keyword, length};
        match->row = *row;
        if (sp_read_signature(cursor, (*row)->parameters, args) && at_end(cursor))
            return true;
    }
    return false;
}

const sp_keyword *sp_leading_keyword(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    sp_cursor cursor;
    sp_cursor_start(&cursor, parser, tokens, count);
    cursor.failure.refused = true; // so that no message is built
    return take_keyword(&cursor);
}

static bool starts_line_with_keyword(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    return tokens->flags & SP_TOKEN_STARTS_LINE && sp_leading_keyword(parser, tokens, count);
}

// Matches without looking names up, and leaves any failure in `cursor`.
static bool match_form(sp_parser *parser, const sp_token *tokens, uint32_t count,
                       sp_cursor *cursor) {
    sp_value args[SP_MOST_PARAMETERS];
    sp_match match;
    sp_cursor_start(cursor, parser, tokens, count);
    cursor->nesting = 1;
    return sp_match_statement(cursor, args, &match);
}

bool sp_has_form(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    sp_cursor cursor;
    return match_form(parser, tokens, count, &cursor);
}

bool sp_can_resume(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    if (!starts_line_with_keyword(parser, tokens, count))
        return false;
    sp_cursor cursor;
    if (match_form(parser, tokens, count, &cursor))
        return true;
    const uint32_t stop = cursor.failure.at;
    return stop > 0 && stop < count &&
           starts_line_with_keyword(parser, tokens + stop, count - stop);
}

uint32_t sp_likely_end(const sp_cursor *failed) {
    uint32_t cut = MIN(failed->failure.at, failed->end - 1);
    while (cut > 0 &&
           !starts_line_with_keyword(failed->parser, failed->tokens + cut, failed->end - cut))
        cut--;
    return cut;
}

uint32_t sp_resume_point(sp_parser *parser, const sp_token *tokens, uint32_t count, uint32_t from) {
    uint32_t cut = MAX(from, 1);
    while (cut < count && !sp_can_resume(parser, tokens + cut, count - cut))
        cut++;
    return cut;
}

uint32_t sp_statement_length(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    sp_cursor cursor;
    if (tokens[count - 1].line == tokens->line || match_form(parser, tokens, count, &cursor))
        return count;
    const uint32_t cut = sp_likely_end(&cursor);
    return cut > 0 && sp_has_form(parser, tokens, cut)
               ? cut
               : sp_resume_point(parser, tokens, count, cut);
}

static bool wants_only_the_end(const sp_failure *failure) {
    for (int i = 0; i < failure->expected_count; i++)
        if (strcmp(failure->expected[i], "';'") != 0)
            return false;
    return !failure->refused;
}

static bool has_parameter(const sp_token *token) {
    return memchr(token->text.text, '$', token->text.length) != NULL;
}

// In a DEFINE's body, a number and then a vector stand in for each parameter that stops the match.
// If a parameter must be something else, as a keyword, the unknown form counts as valid.
static bool could_fit(sp_parser *parser, sp_token *tokens, uint32_t count,
                      const sp_ambiguous_quote *ambiguity) {
    static const char number[] = "1", vector[] = "(1,1,1)";
    sp_cursor cursor;
    for (int tries = 0; tries < 2 * SP_MOST_PARTS; tries++) {
        if (match_form(parser, tokens, count, &cursor))
            return true;
        if (cursor.failure.at >= count)
            return !ambiguity->whole;
        sp_token *token = &tokens[cursor.failure.at];
        if (!ambiguity->in_body || wants_only_the_end(&cursor.failure))
            return false;
        if (token->text.text == number)
            *token = (sp_token){.text = sp_slice_of(vector), .kind = SP_TOKEN_VECTOR};
        else if (has_parameter(token))
            *token = (sp_token){.text = sp_slice_of(number), .kind = SP_TOKEN_WORD};
        else
            return token->text.text == vector;
    }
    return true;
}

static bool fits_from(sp_parser *parser, const sp_ambiguous_quote *ambiguity, uint32_t first) {
    const sp_token *tokens = ambiguity->tokens + first;
    const uint32_t count = ambiguity->count - first;
    if (!sp_leading_keyword(parser, tokens, count) &&
        !(ambiguity->in_body && has_parameter(tokens)))
        return false;
    SP_AUTOFREE sp_token *copy = sp_duplicate(tokens, count * sizeof *tokens);
    return could_fit(parser, copy, count, ambiguity);
}

// Log lines, and statements that lack a ';', may come before the quote's own statement.
bool sp_quote_fits(sp_parser *parser, const sp_ambiguous_quote *ambiguity) {
    uint32_t first = ambiguity->quote;
    int lines = 0;
    for (; first > 0 && !sp_is_separator(&ambiguity->tokens[first - 1]); first--) {
        if (ambiguity->tokens[first].flags & SP_TOKEN_STARTS_LINE && lines++ < MOST_LINES_BACK &&
            fits_from(parser, ambiguity, first))
            return true;
    }
    return fits_from(parser, ambiguity, first);
}

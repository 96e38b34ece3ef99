#include "trace/doubt.h"

#include "trace/match.h"

// How many lines above a quote are tried as the start of its statement.
enum { MOST_LINES_BACK = 256 };

// Says whether the tokens make a statement, whatever its names, and otherwise why not.
static bool try_form(sp_parser *parser, const sp_tokens *tokens, sp_failure *failure) {
    sp_cursor cursor;
    sp_value args[SP_MOST_PARAMETERS];
    sp_match match;
    sp_cursor_start(&cursor, parser, tokens->items, tokens->count);
    cursor.nesting = 1;
    const bool fits = sp_match_statement(&cursor, args, &match);
    *failure = cursor.failure;
    return fits;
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

// In a body, a number and then a vector stand in for each parameter that stops the reading. One
// that must be something else, such as a keyword, leaves the form unknown, and the text stands.
static bool could_fit(sp_parser *parser, sp_tokens *tokens, const sp_doubt *doubt) {
    static const char number[] = "1", vector[] = "(1,1,1)";
    sp_failure failure;
    for (int tries = 0; tries < 2 * SP_MOST_PARTS; tries++) {
        if (try_form(parser, tokens, &failure))
            return true;
        if (failure.at >= tokens->count)
            return !doubt->whole;
        sp_token *token = &tokens->items[failure.at];
        if (!doubt->in_body || wants_only_the_end(&failure))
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

static bool fits_from(sp_parser *parser, const sp_doubt *doubt, uint32_t first) {
    if (!sp_begins_statement(parser, doubt->tokens + first, doubt->count - first) &&
        !(doubt->in_body && has_parameter(&doubt->tokens[first])))
        return false;
    sp_tokens copy = {0};
    for (uint32_t i = first; i < doubt->count; i++)
        *sp_push(&copy) = doubt->tokens[i];
    const bool fits = could_fit(parser, &copy, doubt);
    sp_release(&copy);
    return fits;
}

// Log lines, and statements that lack a ';', may come before the quote's own statement.
bool sp_quote_fits(sp_parser *parser, const sp_doubt *doubt) {
    uint32_t first = doubt->quote;
    int lines = 0;
    for (; first > 0 && !sp_parts_statements(&doubt->tokens[first - 1]); first--) {
        if (doubt->tokens[first].flags & SP_TOKEN_STARTS_LINE && lines++ < MOST_LINES_BACK &&
            fits_from(parser, doubt, first))
            return true;
    }
    return fits_from(parser, doubt, first);
}

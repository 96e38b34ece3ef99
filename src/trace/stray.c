#include "trace/stray.h"

#include "trace/match.h"

bool sp_is_in_capitals(sp_slice word) {
    bool any = false;
    for (size_t i = 0; i < word.length; i++) {
        if (g_ascii_islower(word.text[i]))
            return false;
        any |= g_ascii_isupper(word.text[i]);
    }
    return any;
}

static bool is_misspelt_keyword(const sp_parser *parser, const sp_token *token) {
    if (token->kind != SP_TOKEN_WORD || !sp_is_in_capitals(token->text))
        return false;
    sp_guess guess = {.word = token->text};
    sp_guess_among(&guess, parser->keyword_names);
    return guess.best.text != NULL;
}

// "End of run 1" and "Queue length: 3" are sentences in a trace whose keywords are in capitals.
static bool could_be_sentence(const sp_parser *parser, const sp_token *first) {
    return !parser->small_letters && !sp_is_in_capitals(first->text) &&
           sp_names_find(parser->keyword_names, first->text) != SP_NOT_FOUND;
}

// The first later line that is meant as a statement, or `count`. One that is wrong must stand at
// the margin, or it could be an option that goes on from the line above.
static uint32_t next_statement(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const sp_token *token = &tokens[i];
        if (!(token->flags & SP_TOKEN_STARTS_LINE))
            continue;
        const bool at_margin = sp_is_line_end(token->at[-1]);
        if (at_margin ? sp_begins_statement(parser, token, count - i) ||
                            is_misspelt_keyword(parser, token)
                      : sp_can_resume(parser, token, count - i))
            return i;
    }
    return count;
}

uint32_t sp_count_stray(sp_parser *parser, const sp_token *tokens, uint32_t count, bool unended) {
    if (!unended && tokens[count - 1].line == tokens->line)
        return 0;
    const bool has_keyword = sp_begins_statement(parser, tokens, count);
    if (has_keyword ? !could_be_sentence(parser, tokens) : is_misspelt_keyword(parser, tokens))
        return 0;
    const uint32_t next = next_statement(parser, tokens, count);
    if (next == count && !unended)
        return 0;
    if (has_keyword && (sp_has_form(parser, tokens, count) || sp_has_form(parser, tokens, next)))
        return 0;
    return next;
}

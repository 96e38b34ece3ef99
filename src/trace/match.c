#include "trace/match.h"

#include "trace/definition.h"
#include "trace/types.h"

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

const sp_keyword *sp_take_keyword(sp_cursor *cursor) {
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

// A statement on the next line is no optional argument: a ';' has been left out.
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
    const sp_keyword *keyword = sp_take_keyword(cursor);
    if (!keyword)
        return false;
    *match = (sp_match){.definition = keyword->definition, .first_argument = cursor->at};
    if (keyword->definition)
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

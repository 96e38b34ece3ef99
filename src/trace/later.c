#include "trace/later.h"

#include "trace/definition.h"
#include "trace/match.h"

#include <glib.h>

// The tokens' text follows them, in one allocation.
struct sp_saved {
    sp_scope scope;
    uint32_t count;
    sp_token tokens[];
};

sp_use *sp_parser_use(sp_parser *parser, const sp_token *token) {
    if (parser->scope.use)
        return g_rc_box_acquire(parser->scope.use);
    sp_use *use = g_rc_box_alloc0(sizeof *use);
    sp_stream_place(parser->stream, token, false, &use->place);
    use->folder = parser->stream->folder;
    return use;
}

bool sp_parser_spend(sp_parser *parser, uint64_t *count, uint64_t more) {
    sp_use *use = parser->scope.use;
    *count += more;
    if (*count > SP_MOST_STATEMENTS && !use->abandoned) {
        sp_parser_complain(parser, NULL, false, SP_ERROR, SP_CODE_LIMIT,
                           "this leads past the limit of 1,000,000 statements; the rest of them "
                           "are skipped");
        use->abandoned = true;
    }
    return !use->abandoned;
}

static sp_slice take_text(sp_cursor *cursor) {
    const sp_token *token = sp_peek(cursor);
    return token && sp_advance(cursor) ? token->text : sp_slice_of("");
}

// Looks through AFTER and REPEAT to the statement that does the work.
static void describe(sp_cursor *cursor, const sp_match *match, const sp_value *args,
                     sp_value *value) {
    for (int i = 0; match->row && sp_parameter_exists(&match->row->parameters[i]); i++) {
        if (match->row->parameters[i].type == &sp_inner_statement) {
            value->text = args[i].text;
            value->member = args[i].member;
            value->choice = args[i].choice;
            value->number = args[i].number;
            return;
        }
    }
    cursor->at = match->first_argument;
    value->text = take_text(cursor);
    value->member = sp_slice_of("");
    if (sp_peek_kind(cursor, SP_TOKEN_COLON) && sp_advance(cursor))
        value->member = take_text(cursor);
    value->choice = (int)(match->row ? match->row->flags : match->definition->flags);
    value->number = match->row ? 1 : match->definition->statement_count;
    cursor->at = cursor->end;
}

static bool read_inner(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    (void)type;
    if (cursor->nesting >= SP_DEEPEST_NESTING)
        return sp_refuse(cursor, SP_CODE_LIMIT, "this is past the limit of 32 levels");
    const uint32_t start = cursor->at;
    const sp_slice outer = cursor->keyword;
    sp_value args[SP_MOST_PARAMETERS];
    sp_match match;
    cursor->nesting++;
    const bool matched = sp_match_statement(cursor, args, &match);
    cursor->nesting--;
    cursor->keyword = outer;
    if (matched && match.row && match.row->flags & (SP_NOT_LATER | SP_HEADER)) {
        cursor->at = cursor->failure.at = start;
        cursor->failure.refused = false;
        return sp_refuse(cursor, SP_CODE_OUT_OF_ORDER, "%s cannot be run later",
                         match.row->keyword);
    }
    if (matched)
        describe(cursor, &match, args, value);
    return matched;
}

const sp_type sp_inner_statement = {.description = "a statement", .read = read_inner};

sp_saved *sp_call_save(const sp_call *call, const sp_value *inner) {
    sp_parser *parser = call->parser;
    const sp_token *tokens = call->tokens + (inner ? inner->token : 0);
    const uint32_t count = call->token_count - (inner ? inner->token : 0);
    size_t size = sizeof(sp_saved) + count * sizeof(sp_token);
    for (uint32_t i = 0; i < count; i++)
        size += tokens[i].text.length;
    if (parser->scope.use) {
        parser->scope.use->statements--; // it is counted when it runs
        if (!sp_parser_spend(parser, &parser->scope.use->saved, 1 + size / SP_BYTES_A_STATEMENT))
            return NULL;
    }
    sp_saved *saved = g_malloc(size);
    saved->scope = parser->scope;
    saved->scope.use = sp_parser_use(parser, tokens);
    saved->count = count;
    char *text = (char *)&saved->tokens[count];
    for (uint32_t i = 0; i < count; i++) {
        saved->tokens[i] = tokens[i];
        saved->tokens[i].text.text = memcpy(text, tokens[i].text.text, tokens[i].text.length);
        text += tokens[i].text.length;
    }
    return saved;
}

bool sp_saved_run(sp_parser *parser, const sp_saved *saved) {
    const sp_scope outer = parser->scope;
    parser->scope = saved->scope;
    if (!saved->scope.use->abandoned)
        sp_parser_run(parser, saved->tokens, saved->count);
    parser->scope = outer;
    return !saved->scope.use->abandoned;
}

void sp_saved_free(sp_saved *saved) {
    if (saved)
        g_rc_box_release(saved->scope.use);
    free(saved);
}

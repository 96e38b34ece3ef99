#include "trace/deferred.h"

#include "trace/match.h"

// The tokens' text follows the tokens, in one allocation.
struct sp_deferred {
    sp_scope scope;
    uint32_t count;
    sp_token tokens[];
};

static sp_slice take_text(sp_cursor *cursor) {
    const sp_token *token = sp_peek(cursor);
    return token && sp_advance(cursor) ? token->text : sp_slice_of("");
}

// Looks through AFTER and REPEAT to the statement that does the work.
static void describe_inner(sp_cursor *cursor, const sp_match *match, const sp_value *args,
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
    if (matched && match.row && match.row->flags & (SP_NO_DEFER | SP_HEADER)) {
        cursor->at = cursor->failure.at = start;
        cursor->failure.refused = false;
        return sp_refuse(cursor, SP_CODE_OUT_OF_ORDER, "%s cannot be run later",
                         match.row->keyword);
    }
    if (matched)
        describe_inner(cursor, &match, args, value);
    return matched;
}

const sp_type sp_inner_statement = {.description = "a statement", .read = read_inner};

sp_deferred *sp_call_defer(const sp_call *call, const sp_value *inner) {
    sp_parser *parser = call->parser;
    const sp_token *tokens = call->tokens + (inner ? inner->token : 0);
    const uint32_t count = call->token_count - (inner ? inner->token : 0);
    size_t size = sizeof(sp_deferred) + count * sizeof(sp_token);
    for (uint32_t i = 0; i < count; i++)
        size += tokens[i].text.length;
    if (parser->scope.root) {
        parser->scope.root->statements--; // the statement is counted when it runs
        if (!sp_root_charge(parser, &parser->scope.root->deferred, 1 + size / SP_BYTES_A_STATEMENT))
            return NULL;
    }
    sp_deferred *saved = sp_reallocate(NULL, size, 1);
    saved->scope = parser->scope;
    saved->scope.root = sp_root_acquire(parser, tokens);
    saved->scope.visible = MIN(parser->scope.visible, parser->definition_count);
    saved->count = count;
    char *text = (char *)&saved->tokens[count];
    for (uint32_t i = 0; i < count; i++) {
        saved->tokens[i] = tokens[i];
        saved->tokens[i].text.text = memcpy(text, tokens[i].text.text, tokens[i].text.length);
        text += tokens[i].text.length;
    }
    return saved;
}

bool sp_deferred_run(sp_parser *parser, const sp_deferred *saved) {
    const sp_scope outer = parser->scope;
    parser->scope = saved->scope;
    if (!saved->scope.root->abandoned)
        sp_parser_run(parser, saved->tokens, saved->count);
    parser->scope = outer;
    return !saved->scope.root->abandoned;
}

bool sp_deferred_try(const sp_deferred *saved, sp_call *call) {
    sp_parser *parser = call->parser;
    const sp_scope outer = parser->scope;
    parser->scope = saved->scope;
    call->tokens = saved->tokens;
    call->token_count = saved->count;
    bool refused = false;
    parser->scope.refused = &refused;
    call->row->run(call);
    parser->scope = outer;
    return !refused;
}

void sp_deferred_free(sp_deferred *saved) {
    if (saved)
        sp_root_release(saved->scope.root);
    free(saved);
}

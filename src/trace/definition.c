#include "trace/definition.h"

#include "trace/match.h"
#include "trace/types.h"

#include <glib.h>

enum { MOST_FORMALS = 256 };

static sp_slice formal_name(sp_slice word) {
    size_t length = 0;
    while (length < word.length && sp_is_parameter_character(word.text[length]))
        length++;
    return (sp_slice){word.text, length};
}

// Reads p, p=value, p="text" or p=(x,y,z). In the second, the word itself holds the default.
static bool read_formal(sp_cursor *cursor, sp_formal *formal) {
    const sp_token *token = sp_peek_kind(cursor, SP_TOKEN_WORD);
    const sp_slice name = token ? formal_name(token->text) : sp_slice_of("");
    if (name.length == 0 || (name.length < token->text.length && *sp_slice_end(name) != '='))
        return sp_expect(cursor, "a parameter of letters, digits and _|'{'");
    *formal = (sp_formal){.name = name};
    if (token->text.length <= name.length + 1)
        sp_advance(cursor);
    if (token->text.length == name.length)
        return true;
    formal->default_first = cursor->at;
    if (!sp_skip_argument(cursor))
        return sp_expect(cursor, "a default value");
    formal->default_count = cursor->at - formal->default_first;
    return true;
}

static bool read_rest(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    (void)type;
    sp_slice names[MOST_FORMALS];
    for (value->count = 0; !sp_peek_kind(cursor, SP_TOKEN_OPEN); value->count++) {
        const uint32_t start = cursor->at;
        sp_formal formal = {0};
        if (value->count == MOST_FORMALS)
            return sp_refuse(cursor, SP_CODE_LIMIT, "this is past the limit of 256 parameters");
        if (!read_formal(cursor, &formal))
            return false;
        names[value->count] = formal.name;
        for (uint32_t i = 0; i < value->count; i++) {
            if (sp_slice_equal(names[i], formal.name)) {
                cursor->at = start;
                return sp_refuse(cursor, SP_CODE_NAME_IN_USE, "there are two parameters '%.*s'",
                                 SP_QUOTE(formal.name));
            }
        }
    }
    cursor->at = cursor->end;
    return cursor->tokens[cursor->end - 1].kind == SP_TOKEN_CLOSE || sp_expect(cursor, "'}'");
}

const sp_type sp_definition_rest = {.description = "parameters and a body", .read = read_rest};

static const char *keep(sp_parser *parser, sp_slice text) {
    return sp_arena_copy_text(&parser->strings, text);
}

static void keep_formal(sp_parser *parser, sp_definition *definition, sp_cursor *cursor) {
    const uint32_t start = cursor->at;
    sp_formal *formal = sp_push(&definition->parameters);
    read_formal(cursor, formal);
    char *wanted = sp_format("an argument for %.*s", SP_QUOTE(formal->name));
    formal->wanted = keep(parser, sp_slice_of(wanted));
    free(wanted);
    if (formal->default_count > 0 && formal->default_first == start) {
        sp_slice *word = &definition->tokens.items[start].text;
        *word = sp_slice_between(sp_slice_end(formal->name) + 1, sp_slice_end(*word));
    }
}

uint32_t sp_definition_statement_length(const sp_definition *definition, uint32_t first) {
    uint32_t end = first;
    for (int depth = 0; end < definition->tokens.count - 1; end++) {
        const uint8_t kind = definition->tokens.items[end].kind;
        depth += (kind == SP_TOKEN_OPEN) - (kind == SP_TOKEN_CLOSE);
        if ((kind == SP_TOKEN_SEMICOLON || kind == SP_TOKEN_UNCLOSED) && depth == 0)
            break;
    }
    return end - first;
}

static unsigned flags_of(const sp_keyword *keyword) {
    return keyword->definition ? keyword->definition->flags : keyword->rows.items[0]->flags;
}

// It waits during a pause as a motion does, unless it may be what ends the pause.
static void survey_body(sp_parser *parser, sp_definition *definition) {
    double count = 0;
    definition->flags = SP_MOTION;
    for (uint32_t first = definition->body; first < definition->tokens.count;) {
        const uint32_t length = sp_definition_statement_length(definition, first);
        sp_cursor cursor;
        sp_cursor_start(&cursor, parser, &definition->tokens.items[first], length);
        cursor.failure.refused = true; // no reason is wanted
        const sp_keyword *keyword = sp_take_keyword(&cursor);
        count += keyword && keyword->definition ? keyword->definition->statement_count : length > 0;
        if (keyword && flags_of(keyword) & SP_NEVER_PAUSED)
            definition->flags = SP_NEVER_PAUSED;
        first += length + 1;
    }
    definition->statement_count = MAX(count, 1);
}

static sp_definition *keep_definition(const sp_call *call) {
    sp_parser *parser = call->parser;
    sp_definition *definition = sp_new_zeroed(sp_definition, 1);
    definition->name = keep(parser, call->args[0].text);
    definition->number = parser->definition_count++;
    for (uint32_t i = 0; i < call->token_count; i++) {
        sp_token *token = sp_push(&definition->tokens);
        *token = call->tokens[i];
        token->text.text = keep(parser, token->text);
    }
    sp_cursor cursor;
    sp_cursor_start(&cursor, parser, definition->tokens.items, definition->tokens.count);
    cursor.at = call->args[1].token;
    for (uint32_t i = 0; i < call->args[1].count; i++)
        keep_formal(parser, definition, &cursor);
    definition->body = cursor.at + 1;
    survey_body(parser, definition);
    return definition;
}

// The definition stands, so that its uses cost no more errors. They skip these statements.
static void report_unclosed_quotes(const sp_call *call) {
    for (const sp_token *token = call->tokens; token < call->tokens + call->token_count; token++)
        if (token->kind == SP_TOKEN_UNCLOSED)
            sp_parser_complain(call->parser, token, false, SP_ERROR, SP_CODE_SYNTAX,
                               "DEFINE: " SP_NEVER_CLOSED, SP_QUOTE(token->text));
}

void sp_define(sp_call *call) {
    sp_parser *parser = call->parser;
    const sp_value *name = &call->args[0];
    if (parser->scope.use) {
        sp_reject(call, NULL, SP_CODE_OUT_OF_ORDER, "cannot stand inside another definition");
    } else if (call->tokens[name->token].kind != SP_TOKEN_WORD ||
               memchr(name->text.text, '.', name->text.length)) {
        sp_reject(call, name, SP_CODE_BAD_ARGUMENT,
                  "expected a keyword with no quotes or dots, not '%.*s'", SP_QUOTE(name->text));
    } else if (sp_names_find(parser->keyword_names, name->text) != SP_NOT_FOUND) {
        sp_reject(call, name, SP_CODE_NAME_IN_USE, "there is already a statement '%.*s'",
                  SP_QUOTE(name->text));
    } else {
        report_unclosed_quotes(call);
        sp_definition *definition = keep_definition(call);
        sp_names_add(parser->keyword_names, definition->name, parser->keywords.count);
        *sp_push(&parser->keywords) = (sp_keyword){.definition = definition};
    }
}

void sp_definition_free(sp_definition *definition) {
    if (!definition)
        return;
    sp_release(&definition->parameters);
    sp_release(&definition->tokens);
    free(definition);
}

#include "trace/definition.h"

#include "base/global_id.h"
#include "trace/characters.h"
#include "trace/decimal.h"
#include "trace/expression.h"
#include "trace/match.h"
#include "trace/types.h"

enum { MOST_FORMALS = 256 };

// Reads p, p=value, p="text" or p=(x,y,z). In p=value, one word holds the name and the default.
static bool read_formal(sp_cursor *cursor, sp_formal *formal) {
    const sp_token *token = sp_peek_kind(cursor, SP_TOKEN_WORD);
    const sp_slice word = token ? token->text : sp_slice_of("");
    const sp_slice name =
        sp_slice_between(word.text, sp_skip_identifier(word.text, sp_slice_end(word)));
    if (name.length == 0 || (name.length < word.length && *sp_slice_end(name) != '='))
        return sp_expect(cursor, "a parameter of letters, digits and _|'{'");
    *formal = (sp_formal){.name = name};
    if (word.length <= name.length + 1)
        sp_advance(cursor);
    if (word.length == name.length)
        return true;
    formal->default_first = cursor->at;
    if (!sp_skip_argument(cursor))
        return sp_expect(cursor, "a default value");
    formal->default_count = cursor->at - formal->default_first;
    return true;
}

static bool read_parameters_and_body(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    (void)type;
    sp_slice names[MOST_FORMALS];
    for (value->count = 0; !sp_peek_kind(cursor, SP_TOKEN_OPEN); value->count++) {
        const uint32_t start = cursor->at;
        sp_formal formal = {0};
        if (value->count == MOST_FORMALS)
            return sp_refuse(cursor, SP_CODE_LIMIT, "this is past the limit of 256 parameters");
        if (!read_formal(cursor, &formal))
            return false;
        sp_assume(formal.name.text);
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

const sp_type sp_definition_rest = {.description = "parameters and a body",
                                    .read = read_parameters_and_body};

static void store_formal(sp_parser *parser, sp_definition *definition, sp_cursor *cursor) {
    const uint32_t start = cursor->at;
    sp_formal *formal = sp_push(&definition->parameters);
    read_formal(cursor, formal);
    SP_AUTOFREE char *wanted = sp_format("an argument for %.*s", SP_QUOTE(formal->name));
    formal->wanted = sp_arena_copy_text(&parser->strings, sp_slice_of(wanted));
    if (formal->default_count > 0 && formal->default_first == start) {
        sp_slice *word = &definition->tokens.items[start].text;
        *word = sp_slice_between(sp_slice_end(formal->name) + 1, sp_slice_end(*word));
    }
}

// How many tokens of the body, from `first`, come before the next ';' or unclosed quote.
static uint32_t statement_length(const sp_definition *definition, uint32_t first) {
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

// A deferred use waits during a pause as a motion does, unless the body may be what ends the pause.
static void analyze_body(sp_parser *parser, sp_definition *definition) {
    double count = 0;
    definition->flags = SP_MOTION;
    for (uint32_t first = definition->body; first < definition->tokens.count;) {
        const uint32_t length = statement_length(definition, first);
        const sp_keyword *keyword =
            sp_leading_keyword(parser, &definition->tokens.items[first], length);
        count += keyword && keyword->definition ? keyword->definition->statement_count : length > 0;
        if (keyword && flags_of(keyword) & SP_NEVER_PAUSED)
            definition->flags = SP_NEVER_PAUSED;
        first += length + 1;
    }
    definition->statement_count = MAX(count, 1);
}

static sp_definition *store_definition(const sp_call *call) {
    sp_parser *parser = call->parser;
    sp_definition *definition = sp_new_zeroed(sp_definition, 1);
    definition->name = sp_arena_copy_text(&parser->strings, call->args[0].text);
    definition->number = parser->definition_count++;
    for (uint32_t i = 0; i < call->token_count; i++) {
        sp_token *token = sp_push(&definition->tokens);
        *token = call->tokens[i];
        token->text.text = sp_arena_copy_text(&parser->strings, token->text);
    }
    sp_cursor cursor;
    sp_cursor_start(&cursor, parser, definition->tokens.items, definition->tokens.count);
    cursor.at = call->args[1].token;
    for (uint32_t i = 0; i < call->args[1].count; i++)
        store_formal(parser, definition, &cursor);
    definition->body = cursor.at + 1;
    analyze_body(parser, definition);
    return definition;
}

// The definition is kept, so that its uses cause no more errors. Uses skip the unclosed statements.
static void report_unclosed_quotes(const sp_call *call) {
    for (const sp_token *token = call->tokens; token < call->tokens + call->token_count; token++)
        if (token->kind == SP_TOKEN_UNCLOSED)
            sp_diagnose(call->parser, token, false, SP_ERROR, SP_CODE_SYNTAX,
                        "DEFINE: " SP_NEVER_CLOSED, SP_QUOTE(token->text));
}

void sp_define(sp_call *call) {
    sp_parser *parser = call->parser;
    const sp_value *name = &call->args[0];
    const uint32_t known = sp_names_find(parser->keyword_names, name->text);
    if (parser->scope.root) {
        sp_reject(call, NULL, SP_CODE_OUT_OF_ORDER, "cannot stand inside another definition");
    } else if (call->tokens[name->token].kind != SP_TOKEN_WORD ||
               memchr(name->text.text, '.', name->text.length)) {
        sp_reject(call, name, SP_CODE_BAD_ARGUMENT,
                  "expected a keyword with no quotes or dots, not '%.*s'", SP_QUOTE(name->text));
    } else if (known != SP_NOT_FOUND && parser->keywords.items[known].definition) {
        sp_reject(call, name, SP_CODE_NAME_IN_USE, "there is already a definition of '%.*s'",
                  SP_QUOTE(name->text));
    } else {
        report_unclosed_quotes(call);
        sp_definition *definition = store_definition(call);
        if (known != SP_NOT_FOUND) {
            parser->keywords.items[known].definition = definition;
            return;
        }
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

// One use of a definition. Arguments are substituted as tokens and never lexed again, so a name
// stays one name whatever characters it holds.
typedef struct macro_expansion {
    sp_parser *parser;
    const sp_definition *definition;
    void (*run)(sp_parser *, const sp_token *, uint32_t);
    sp_tokens given; // the tokens of every argument
    sp_bindings bindings;
    sp_tokens statement;
    sp_string text; // of the statement's tokens that were rewritten, end to end
} macro_expansion;

static void bind(macro_expansion *macro, const sp_formal *formal, sp_cursor *cursor) {
    const uint32_t first = macro->given.count;
    const uint32_t start = cursor->at;
    if (sp_skip_argument(cursor)) {
        const uint32_t end = cursor->at;
        for (cursor->at = start; cursor->at < end; sp_advance(cursor))
            *sp_push(&macro->given) = *sp_peek(cursor);
    } else {
        for (uint32_t i = 0; i < formal->default_count; i++)
            *sp_push(&macro->given) = macro->definition->tokens.items[formal->default_first + i];
    }
    const uint32_t count = macro->given.count - first;
    *sp_push(&macro->bindings) = (sp_binding){
        formal->name, count == 1 ? macro->given.items[first].text : sp_slice_of(""), first, count};
}

static void append_argument(macro_expansion *macro, const sp_binding *given, sp_token *into) {
    for (uint32_t i = 0; i < given->count; i++) {
        const sp_token *token = &macro->given.items[given->first + i];
        sp_string_append_slice(&macro->text, token->text);
        into->flags |= token->flags & SP_TOKEN_NON_ASCII;
        if (token->kind == SP_TOKEN_QUOTED && into->kind == SP_TOKEN_WORD)
            into->kind = SP_TOKEN_QUOTED;
    }
}

// Prints 15 digits if those read back exactly, since the number may become part of a name.
static void append_number(sp_string *text, double number) {
    const uint32_t start = text->count;
    double read_back = 0;
    sp_string_append_format(text, "%.15g", number);
    sp_decimal(text->items + start, text->items + text->count, &read_back);
    if (read_back != number) {
        text->count = start;
        sp_string_append_format(text, "%.17g", number);
    }
}

// `*at` is on the '{'.
static bool append_result(macro_expansion *macro, const char **at, const char *end) {
    const char *close = memchr(*at, '}', (size_t)(end - *at));
    const sp_slice expression = sp_slice_between(*at + 1, close ? close : end);
    double result = 0;
    const char *fault = close ? sp_evaluate(expression, &macro->bindings,
                                            macro->parser->workspace.units.time, &result)
                              : "lacks its '}'";
    if (fault) {
        sp_diagnose(macro->parser, NULL, false, SP_ERROR, SP_CODE_BAD_ARGUMENT,
                    "the expression '%.*s' %s", SP_QUOTE(expression), fault);
        return false;
    }
    append_number(&macro->text, result);
    *at = close + 1;
    return true;
}

// In quoted text and in an IFC element's name, a '$' that names no parameter stands for itself.
static bool keeps_dollars(const sp_token *token) {
    return token->kind == SP_TOKEN_QUOTED || sp_global_id_of(token->text).length > 0 ||
           (sp_is_global_id(token->text) && sp_is_digit(token->text.text[0]));
}

static bool append_dollar(macro_expansion *macro, const char **at, const char *end, bool quoted,
                          sp_token *into) {
    const char *dollar = (*at)++;
    if (*at < end && **at == '{')
        return append_result(macro, at, end);
    const sp_binding *given = sp_take_binding(&macro->bindings, at, end);
    const sp_slice written = sp_slice_between(dollar, *at);
    if (given)
        append_argument(macro, given, into);
    else if (quoted || written.length == 1)
        sp_string_append_slice(&macro->text, written);
    else
        sp_diagnose(macro->parser, NULL, false, SP_ERROR, SP_CODE_UNKNOWN_NAME,
                    "there is no parameter '%.*s'", SP_QUOTE(written));
    return given || quoted || written.length == 1;
}

// Leaves the token's text NULL, as the expansion's `text` may be reallocated.
static bool rewrite(macro_expansion *macro, const sp_token *written) {
    sp_token token = *written;
    const size_t start = macro->text.count;
    const char *end = sp_slice_end(written->text);
    for (const char *at = written->text.text; at < end;) {
        const char *literal = at;
        while (at < end && *at != '$')
            at++;
        if (at > literal)
            sp_string_append_slice(&macro->text, sp_slice_between(literal, at));
        else if (!append_dollar(macro, &at, end, keeps_dollars(written), &token))
            return false;
        if (macro->text.count > SP_LONGEST_STATEMENT) {
            sp_diagnose(macro->parser, NULL, false, SP_ERROR, SP_CODE_LIMIT,
                        "a statement grows past the limit of 16 MiB");
            macro->parser->scope.root->abandoned = true;
            return false;
        }
    }
    token.text = (sp_slice){NULL, macro->text.count - start};
    *sp_push(&macro->statement) = token;
    return true;
}

static bool substitute(macro_expansion *macro, const sp_token *written) {
    const char *end = sp_slice_end(written->text);
    const char *dollar = memchr(written->text.text, '$', written->text.length);
    if (!dollar) {
        *sp_push(&macro->statement) = *written;
        return true;
    }
    const char *at = dollar + 1;
    const sp_binding *given = sp_take_binding(&macro->bindings, &at, end);
    if (!given || written->kind != SP_TOKEN_WORD || dollar > written->text.text || at < end)
        return rewrite(macro, written);
    const uint8_t spacing = SP_TOKEN_STARTS_LINE | SP_TOKEN_JOINED;
    for (uint32_t i = 0; i < given->count; i++) {
        sp_token *token = sp_push(&macro->statement);
        *token = macro->given.items[given->first + i];
        if (i == 0)
            token->flags = (token->flags & ~spacing) | (written->flags & spacing);
    }
    return true;
}

static void run_statement(macro_expansion *macro, const sp_token *written, uint32_t count) {
    sp_parser *parser = macro->parser;
    macro->statement.count = 0;
    macro->text.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!substitute(macro, &written[i])) {
            sp_root_charge(parser, &parser->scope.root->statements, 1);
            return;
        }
    }
    const char *text = sp_string_text(&macro->text);
    size_t bytes = 0;
    sp_each(token, &macro->statement) {
        bytes += token->text.length;
        if (!token->text.text) {
            token->text.text = text;
            text += token->text.length;
        }
    }
    if (sp_root_charge(parser, &parser->scope.root->statements, bytes / SP_BYTES_A_STATEMENT))
        macro->run(parser, macro->statement.items, macro->statement.count);
}

static void run_body(macro_expansion *macro) {
    const sp_definition *definition = macro->definition;
    sp_root_statement *root = macro->parser->scope.root;
    const uint64_t before = root->statements + root->deferred;
    for (uint32_t first = definition->body;
         first < definition->tokens.count && !root->abandoned && !macro->parser->ended;) {
        const uint32_t length = statement_length(definition, first);
        if (length > 0 && definition->tokens.items[first + length].kind != SP_TOKEN_UNCLOSED)
            run_statement(macro, &definition->tokens.items[first], length);
        first += length + 1;
    }
    if (root->statements + root->deferred == before)
        sp_root_charge(macro->parser, &root->statements, 1);
}

static const char *refusal(const sp_scope *scope, const sp_definition *definition) {
    if (definition->number == scope->visible)
        return "uses itself, and would pass the limit of 32 levels";
    if (definition->number > scope->visible)
        return "is defined later, and a definition may use only earlier ones";
    if (scope->depth >= SP_DEEPEST_NESTING)
        return "is past the limit of 32 levels of DEFINE";
    if (definition->statement_count > SP_MOST_STATEMENTS)
        return "would lead past the limit of 1,000,000 statements";
    return NULL;
}

void sp_definition_expand(const sp_definition *definition, sp_cursor *arguments,
                          void (*run)(sp_parser *, const sp_token *, uint32_t)) {
    sp_parser *parser = arguments->parser;
    const sp_scope outer = parser->scope;
    const char *refused = refusal(&outer, definition);
    if (refused) {
        sp_diagnose(parser, arguments->tokens, false, SP_ERROR, SP_CODE_LIMIT, "%s %s",
                    definition->name, refused);
        if (outer.root)
            outer.root->abandoned |= outer.depth >= SP_DEEPEST_NESTING;
        return;
    }
    macro_expansion macro = {.parser = parser, .definition = definition, .run = run};
    sp_each(formal, &definition->parameters) {
        bind(&macro, formal, arguments);
    }
    parser->scope = (sp_scope){sp_root_acquire(parser, arguments->tokens), definition->name,
                               outer.depth + 1, definition->number, NULL};
    run_body(&macro);
    sp_root_release(parser->scope.root);
    parser->scope = outer;
    sp_release(&macro.given);
    sp_release(&macro.bindings);
    sp_release(&macro.statement);
    sp_release(&macro.text);
}

// Runs a defined statement. Arguments are put in as tokens, never read again as text, so a name
// stays one name whatever it holds.
#include "trace/arithmetic.h"
#include "trace/definition.h"
#include "trace/match.h"

#include <glib.h>

typedef struct argument {
    uint32_t first, count;
} argument;

typedef struct expansion {
    sp_parser *parser;
    const sp_definition *definition;
    sp_tokens given; // the tokens of every argument
    SP_ARRAY(argument) arguments;
    SP_ARRAY(sp_binding) bindings;
    sp_tokens statement;
    sp_string text; // of the statement's tokens that were rewritten, end to end
} expansion;

static void bind(expansion *use, const sp_formal *formal, sp_cursor *cursor) {
    const uint32_t first = use->given.count;
    const uint32_t start = cursor->at;
    if (sp_skip_argument(cursor)) {
        const uint32_t end = cursor->at;
        for (cursor->at = start; cursor->at < end; sp_advance(cursor))
            *sp_push(&use->given) = *sp_peek(cursor);
    } else {
        for (uint32_t i = 0; i < formal->default_count; i++)
            *sp_push(&use->given) = use->definition->tokens.items[formal->default_first + i];
    }
    const uint32_t count = use->given.count - first;
    *sp_push(&use->arguments) = (argument){first, count};
    *sp_push(&use->bindings) =
        (sp_binding){formal->name, count == 1 ? use->given.items[first].text : sp_slice_of("")};
}

// The argument that the name at `*at` stands for, or NULL. Moves past the name.
static const argument *take_parameter(const expansion *use, const char **at, const char *end) {
    const char *start = *at;
    while (*at < end && sp_is_parameter_character(**at))
        ++*at;
    for (uint32_t i = 0; i < use->bindings.count; i++)
        if (sp_slice_equal(use->bindings.items[i].name, sp_slice_between(start, *at)))
            return &use->arguments.items[i];
    return NULL;
}

static void append_argument(expansion *use, const argument *given, sp_token *into) {
    for (uint32_t i = 0; i < given->count; i++) {
        const sp_token *token = &use->given.items[given->first + i];
        sp_string_append_slice(&use->text, token->text);
        into->flags |= token->flags & SP_TOKEN_FOREIGN;
        if (token->kind == SP_TOKEN_QUOTED && into->kind == SP_TOKEN_WORD)
            into->kind = SP_TOKEN_QUOTED;
    }
}

// With as few digits as give the number back, since it may end up in a name.
static void append_number(sp_string *text, double number) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", number);
    if (g_ascii_strtod(digits, NULL) != number)
        g_ascii_dtostr(digits, sizeof digits, number);
    sp_string_append(text, digits);
}

// `*at` is on the '{'.
static bool append_result(expansion *use, const char **at, const char *end) {
    const char *close = memchr(*at, '}', (size_t)(end - *at));
    const sp_slice expression = sp_slice_between(*at + 1, close ? close : end);
    const sp_terms terms = {use->bindings.items, use->bindings.count,
                            use->parser->workspace.units.time};
    double result = 0;
    const char *fault = close ? sp_evaluate(expression, &terms, &result) : "lacks its '}'";
    if (fault) {
        sp_parser_complain(use->parser, NULL, false, SP_ERROR, SP_CODE_BAD_ARGUMENT,
                           "the expression '%.*s' %s", SP_QUOTE(expression), fault);
        return false;
    }
    append_number(&use->text, result);
    *at = close + 1;
    return true;
}

// In quoted text, a '$' that names no parameter stands for itself.
static bool append_dollar(expansion *use, const char **at, const char *end, bool quoted,
                          sp_token *into) {
    const char *dollar = (*at)++;
    if (*at < end && **at == '{')
        return append_result(use, at, end);
    const argument *given = take_parameter(use, at, end);
    const sp_slice written = sp_slice_between(dollar, *at);
    if (given)
        append_argument(use, given, into);
    else if (quoted || written.length == 1)
        sp_string_append_slice(&use->text, written);
    else
        sp_parser_complain(use->parser, NULL, false, SP_ERROR, SP_CODE_UNKNOWN_NAME,
                           "there is no parameter '%.*s'", SP_QUOTE(written));
    return given || quoted || written.length == 1;
}

// Leaves the token's text NULL, as `use->text` may yet move.
static bool rewrite(expansion *use, const sp_token *written) {
    sp_token token = *written;
    const size_t start = use->text.count;
    const char *end = sp_slice_end(written->text);
    for (const char *at = written->text.text; at < end;) {
        if (*at != '$')
            sp_string_append_slice(&use->text, (sp_slice){at++, 1});
        else if (!append_dollar(use, &at, end, written->kind == SP_TOKEN_QUOTED, &token))
            return false;
        if (use->text.count > SP_LONGEST_STATEMENT) {
            sp_parser_complain(use->parser, NULL, false, SP_ERROR, SP_CODE_LIMIT,
                               "a statement grows past the limit of 16 MiB");
            use->parser->scope.use->abandoned = true;
            return false;
        }
    }
    token.text = (sp_slice){NULL, use->text.count - start};
    *sp_push(&use->statement) = token;
    return true;
}

static bool substitute(expansion *use, const sp_token *written) {
    const char *end = sp_slice_end(written->text);
    const char *dollar = memchr(written->text.text, '$', written->text.length);
    if (!dollar) {
        *sp_push(&use->statement) = *written;
        return true;
    }
    const char *at = dollar + 1;
    const argument *given = take_parameter(use, &at, end);
    if (!given || written->kind != SP_TOKEN_WORD || dollar > written->text.text || at < end)
        return rewrite(use, written);
    const uint8_t spacing = SP_TOKEN_STARTS_LINE | SP_TOKEN_JOINED;
    for (uint32_t i = 0; i < given->count; i++) {
        sp_token *token = sp_push(&use->statement);
        *token = use->given.items[given->first + i];
        if (i == 0)
            token->flags = (token->flags & ~spacing) | (written->flags & spacing);
    }
    return true;
}

static void run_statement(expansion *use, const sp_token *written, uint32_t count) {
    sp_parser *parser = use->parser;
    use->statement.count = 0;
    sp_string_clear(&use->text);
    for (uint32_t i = 0; i < count; i++) {
        if (!substitute(use, &written[i])) {
            sp_parser_spend(parser, &parser->scope.use->statements, 1);
            return;
        }
    }
    const char *text = use->text.items;
    size_t bytes = 0;
    sp_each(token, &use->statement) {
        bytes += token->text.length;
        if (!token->text.text) {
            token->text.text = text;
            text += token->text.length;
        }
    }
    if (sp_parser_spend(parser, &parser->scope.use->statements, bytes / SP_BYTES_A_STATEMENT))
        sp_parser_run(parser, use->statement.items, use->statement.count);
}

static void run_body(expansion *use) {
    const sp_definition *definition = use->definition;
    sp_use *counts = use->parser->scope.use;
    const uint64_t before = counts->statements + counts->saved;
    for (uint32_t first = definition->body;
         first < definition->tokens.count && !counts->abandoned && !use->parser->ended;) {
        const uint32_t length = sp_definition_statement_length(definition, first);
        if (length > 0 && definition->tokens.items[first + length].kind != SP_TOKEN_UNCLOSED)
            run_statement(use, &definition->tokens.items[first], length);
        first += length + 1;
    }
    if (counts->statements + counts->saved == before)
        sp_parser_spend(use->parser, &counts->statements, 1);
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

void sp_definition_expand(const sp_definition *definition, sp_cursor *arguments) {
    sp_parser *parser = arguments->parser;
    const sp_scope outer = parser->scope;
    const char *refused = refusal(&outer, definition);
    if (refused) {
        sp_parser_complain(parser, arguments->tokens, false, SP_ERROR, SP_CODE_LIMIT, "%s %s",
                           definition->name, refused);
        if (outer.use)
            outer.use->abandoned |= outer.depth >= SP_DEEPEST_NESTING;
        return;
    }
    expansion use = {.parser = parser, .definition = definition};
    sp_each(formal, &definition->parameters) {
        bind(&use, formal, arguments);
    }
    parser->scope = (sp_scope){sp_parser_use(parser, arguments->tokens), definition->name,
                               outer.depth + 1, definition->number};
    run_body(&use);
    g_rc_box_release(parser->scope.use);
    parser->scope = outer;
    sp_release(&use.given);
    sp_release(&use.arguments);
    sp_release(&use.bindings);
    sp_release(&use.statement);
    sp_release(&use.text);
}

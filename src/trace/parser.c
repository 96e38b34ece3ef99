#include "trace/parser.h"

#include "trace/definition.h"
#include "trace/match.h"

static void add_row(sp_parser *parser, const sp_statement *row) {
    uint32_t number = sp_names_find(parser->keyword_names, sp_slice_of(row->keyword));
    if (number == SP_NOT_FOUND) {
        number = parser->keywords.count;
        *sp_push(&parser->keywords) = (sp_keyword){0};
        sp_names_add(parser->keyword_names, row->keyword, number);
    }
    sp_keyword *keyword = &parser->keywords.items[number];
    *sp_push(&keyword->rows) = row;
}

sp_parser *sp_parser_create(const sp_parser_setup *setup) {
    sp_parser *parser = g_new0(sp_parser, 1);
    parser->setup = *setup;
    parser->workspace = (sp_workspace){.units = SP_PLAIN_UNITS,
                                       .refusal = g_string_new(NULL),
                                       .joined = g_string_new(NULL),
                                       .guessing = true};
    parser->keyword_names = sp_names_create(true);
    parser->strings = g_string_chunk_new(1024);
    parser->scope.visible = UINT32_MAX;
    parser->stream = &parser->main;
    sp_stream_open(&parser->main, g_string_chunk_insert(parser->strings, setup->file),
                   g_string_chunk_insert(parser->strings, setup->folder));
    for (const sp_statement_group *const *group = setup->groups; *group; group++)
        for (size_t i = 0; i < (*group)->count; i++)
            add_row(parser, &(*group)->rows[i]);
    return parser;
}

void sp_parser_destroy(sp_parser *parser) {
    sp_each(keyword, &parser->keywords) {
        sp_release(&keyword->rows);
        sp_definition_free(keyword->definition);
    }
    sp_release(&parser->keywords);
    sp_release(&parser->reading);
    sp_release(&parser->workspace.points);
    g_string_free(parser->workspace.refusal, TRUE);
    g_string_free(parser->workspace.joined, TRUE);
    sp_names_destroy(parser->keyword_names);
    sp_stream_close(&parser->main);
    g_string_chunk_free(parser->strings);
    g_free(parser);
}

bool sp_parser_ended(const sp_parser *parser) {
    return parser->ended;
}

bool sp_parser_echo_lacks_file(const sp_parser *parser) {
    return parser->echo_lacks_file;
}

sp_units sp_parser_units(const sp_parser *parser) {
    return parser->workspace.units;
}

// A statement being read: its tokens, how far they fitted, and what they gave.
typedef struct attempt {
    sp_cursor cursor;
    sp_match match;
    sp_call call;
} attempt;

static inline bool fits(sp_parser *parser, const sp_token *tokens, uint32_t count, attempt *read) {
    sp_cursor_start(&read->cursor, parser, tokens, count);
    return sp_match_statement(&read->cursor, read->call.args, &read->match);
}

void sp_parser_echo(const sp_parser *parser, const sp_token *tokens, uint32_t count) {
    const sp_parser_setup *setup = &parser->setup;
    if (!setup->echo || parser->scope.use)
        return;
    const sp_token *last = &tokens[count - 1];
    setup->echo(setup->context, sp_slice_between(tokens->at, last->at + last->width));
    setup->echo(setup->context, sp_slice_of(";\n"));
}

// The end of the input is echoed unfinished, but only where nothing can follow and run into it.
static void echo_unfinished(const sp_parser *parser, const sp_token *first) {
    const sp_parser_setup *setup = &parser->setup;
    if (setup->echo && parser->stream == &parser->main && !parser->reordered)
        setup->echo(setup->context, sp_slice_between(first->at, parser->main.lexer.end));
}

static inline void execute(sp_parser *parser, attempt *read) {
    parser->any_read = true;
    if (parser->setup.echo && (read->match.definition || !(read->match.row->flags & SP_NOT_ECHOED)))
        sp_parser_echo(parser, read->cursor.tokens, read->cursor.end);
    if (read->match.definition) {
        read->cursor.at = read->match.first_argument;
        sp_definition_expand(read->match.definition, &read->cursor);
        return;
    }
    sp_call *call = &read->call;
    call->scene = parser->setup.scene;
    call->parser = parser;
    call->row = read->match.row;
    call->tokens = read->cursor.tokens;
    call->token_count = read->cursor.end;
    if (parser->scope.use && !sp_parser_spend(parser, &parser->scope.use->statements, 1))
        return;
    if (call->row->flags & SP_HEADER && parser->past_header) {
        sp_reject(call, NULL, SP_CODE_OUT_OF_ORDER, "must come before all other statements");
        return;
    }
    parser->past_header |= !(call->row->flags & (SP_HEADER | SP_NEUTRAL));
    parser->setup.run(call);
}

static void report_failure(sp_parser *parser, sp_cursor *cursor) {
    GString *message = g_string_new(NULL);
    sp_explain_failure(cursor, message);
    const bool past = cursor->failure.at >= cursor->end;
    sp_parser_complain(parser, &cursor->tokens[past ? cursor->end - 1 : cursor->failure.at], past,
                       SP_ERROR, cursor->failure.code, "%s", message->str);
    g_string_free(message, TRUE);
}

// Whether a new line starts here, with a keyword.
static bool could_begin(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    if (!(tokens->flags & SP_TOKEN_STARTS_LINE))
        return false;
    sp_cursor cursor;
    sp_cursor_start(&cursor, parser, tokens, count);
    cursor.failure.refused = true; // no reason is wanted
    return sp_take_keyword(&cursor) != NULL;
}

// Whether a statement of good form starts a line here, to go on with after an error. An option
// or a name at the start of a line can look like a keyword, and must not cost a second error.
static bool can_resume(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    if (!could_begin(parser, tokens, count))
        return false;
    attempt read;
    sp_cursor_start(&read.cursor, parser, tokens, count);
    read.cursor.nesting = 1;
    if (sp_match_statement(&read.cursor, read.call.args, &read.match))
        return true;
    const uint32_t stop = read.cursor.failure.at;
    return stop > 0 && stop < count && could_begin(parser, tokens + stop, count - stop);
}

// Deals with tokens that are not one good statement, and returns how many it has dealt with.
static uint32_t recover(sp_parser *parser, const sp_token *tokens, uint32_t count, attempt *read) {
    uint32_t cut = MIN(read->cursor.failure.at, count - 1);
    while (cut > 0 && !could_begin(parser, tokens + cut, count - cut))
        cut--;
    if (cut > 0 && fits(parser, tokens, cut, read)) {
        sp_parser_complain(parser, &tokens[cut - 1], true, SP_ERROR, SP_CODE_MISSING_SEMICOLON,
                           "%.*s: expected ';' before '%.*s' on the next line",
                           SP_QUOTE(read->cursor.keyword), SP_QUOTE(tokens[cut].text));
        execute(parser, read);
        return cut;
    }
    cut = MAX(cut, 1);
    while (cut < count && !can_resume(parser, tokens + cut, count - cut))
        cut++;
    (void)fits(parser, tokens, cut, read);
    report_failure(parser, &read->cursor);
    if (parser->scope.use)
        sp_parser_spend(parser, &parser->scope.use->statements, 1);
    return cut;
}

void sp_parser_run(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    attempt read;
    while (!fits(parser, tokens, count, &read)) {
        const uint32_t done = recover(parser, tokens, count, &read);
        tokens += done;
        count -= done;
        if (count == 0 || parser->ended)
            return;
    }
    execute(parser, &read);
}

static bool is_utf8(sp_parser *parser, const sp_tokens *tokens) {
    sp_each(token, tokens) {
        if (!(token->flags & SP_TOKEN_FOREIGN) ||
            g_utf8_validate_len(token->text.text, token->text.length, NULL))
            continue;
        // Zeros from the outset mean that the whole file is something else, such as UTF-16.
        parser->deaf = !parser->any_read && parser->stream == &parser->main &&
                       memchr(token->text.text, 0, token->text.length);
        sp_parser_complain(parser, token, false, SP_ERROR, SP_CODE_ENCODING,
                           "this is not UTF-8 text; save the trace as UTF-8");
        return false;
    }
    return true;
}

static void take(sp_parser *parser, sp_reading reading, const sp_tokens *tokens) {
    const sp_token *first = tokens->items;
    if (parser->ended) {
        sp_parser_complain(parser, first, false, SP_WARNING, SP_CODE_OUT_OF_ORDER,
                           "this comes after END, so it and the rest are ignored");
        parser->deaf = true;
    } else if (reading == SP_READ_TOO_LONG) {
        sp_parser_complain(parser, first, false, SP_ERROR, SP_CODE_LIMIT,
                           "%.*s: the statement is past the limit of 16 MiB",
                           SP_QUOTE(first->text));
    } else if (parser->stream->lexer.flags & SP_TOKEN_FOREIGN && !is_utf8(parser, tokens)) {
        return;
    } else if (reading == SP_READ_CUT_SHORT) {
        echo_unfinished(parser, first);
        sp_parser_complain(parser, first, false, SP_ERROR, SP_CODE_CUT_SHORT,
                           "%.*s: the input ends inside this statement, before its ';'",
                           SP_QUOTE(first->text));
    } else {
        sp_parser_run(parser, first, tokens->count);
    }
}

void sp_parser_drain(sp_parser *parser) {
    sp_stream *stream = parser->stream;
    while (!parser->deaf) {
        const sp_reading reading = sp_stream_next(stream);
        if (reading == SP_READ_NOTHING)
            return;
        take(parser, reading, &stream->tokens);
    }
}

void sp_parser_feed(sp_parser *parser, sp_slice bytes) {
    if (parser->deaf)
        return;
    sp_stream_add(&parser->main, bytes);
    sp_parser_drain(parser);
}

void sp_parser_flush(sp_parser *parser) {
    sp_stream_end(&parser->main);
    sp_parser_drain(parser);
}

void sp_parser_jump(sp_parser *parser, uint32_t line, uint64_t column) {
    parser->reordered = true;
    sp_stream_jump(&parser->main, line, column);
}

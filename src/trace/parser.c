#include "trace/parser.h"

#include "trace/definition.h"
#include "trace/log_lines.h"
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
    sp_parser *parser = sp_new_zeroed(sp_parser, 1);
    parser->setup = *setup;
    parser->workspace = (sp_workspace){.units = SP_PLAIN_UNITS, .suggests = true};
    parser->keyword_names = sp_names_create(true);
    parser->file_names = sp_names_create(false);
    parser->scope.visible = UINT32_MAX;
    parser->stream = &parser->main;
    sp_stream_open(&parser->main, sp_arena_copy_text(&parser->strings, sp_slice_of(setup->file)),
                   sp_arena_copy_text(&parser->strings, sp_slice_of(setup->folder)), sp_quote_fits,
                   parser);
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
    sp_release(&parser->replication.opening);
    sp_release(&parser->workspace.points);
    sp_release(&parser->workspace.refusal);
    sp_release(&parser->workspace.file_name);
    sp_names_destroy(parser->keyword_names);
    sp_stream_close(&parser->main);
    sp_names_destroy(parser->file_names);
    sp_arena_release(&parser->strings);
    free(parser);
}

void sp_parser_end(sp_parser *parser) {
    parser->ended = true;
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

// A statement being read: its tokens, how far the tokens matched, and the arguments.
typedef struct parse_attempt {
    sp_cursor cursor;
    sp_match match;
    sp_call call;
} parse_attempt;

static inline bool fits(sp_parser *parser, const sp_token *tokens, uint32_t count,
                        parse_attempt *attempt) {
    sp_cursor_start(&attempt->cursor, parser, tokens, count);
    return sp_match_statement(&attempt->cursor, attempt->call.args, &attempt->match);
}

void sp_parser_echo(const sp_parser *parser, const sp_token *tokens, uint32_t count) {
    const sp_parser_setup *setup = &parser->setup;
    if (!setup->echo || parser->scope.root)
        return;
    const sp_token *last = &tokens[count - 1];
    setup->echo(setup->context, sp_slice_between(tokens->at, last->at + last->width));
    setup->echo(setup->context, sp_slice_of(";\n"));
}

static inline void execute(sp_parser *parser, parse_attempt *attempt) {
    if (parser->setup.echo &&
        (attempt->match.definition || !(attempt->match.row->flags & SP_NOT_ECHOED)))
        sp_parser_echo(parser, attempt->cursor.tokens, attempt->cursor.end);
    if (attempt->match.definition) {
        attempt->cursor.at = attempt->match.first_argument;
        sp_definition_expand(attempt->match.definition, &attempt->cursor, sp_parser_run);
        return;
    }
    sp_call *call = &attempt->call;
    call->scene = parser->setup.scene;
    call->parser = parser;
    call->row = attempt->match.row;
    call->tokens = attempt->cursor.tokens;
    call->token_count = attempt->cursor.end;
    if (parser->scope.root && !sp_root_charge(parser, &parser->scope.root->statements, 1))
        return;
    if (call->row->flags & SP_HEADER && parser->past_header) {
        sp_reject(call, NULL, SP_CODE_OUT_OF_ORDER, "must come before all other statements");
        return;
    }
    parser->past_header |= !(call->row->flags & (SP_HEADER | SP_NEUTRAL));
    parser->setup.run(call);
}

static bool has_bare_color_after(const sp_parser *parser, const sp_token *token) {
    if (parser->scope.root)
        return false;
    const char *at = token->at + token->width;
    at += strspn(at, " \t");
    return *at == '#' && strspn(at + 1, "0123456789abcdefABCDEF") == 6;
}

static void report_failure(sp_parser *parser, sp_cursor *cursor) {
    sp_string message = {0};
    sp_explain_failure(cursor, &message);
    const bool past = cursor->failure.at >= cursor->end;
    if (past && has_bare_color_after(parser, &cursor->tokens[cursor->end - 1]))
        sp_string_append(&message, "; # starts a comment, so put the colour in quotes");
    sp_diagnose(parser, &cursor->tokens[past ? cursor->end - 1 : cursor->failure.at], past,
                SP_ERROR, cursor->failure.code, "%s", message.items);
    sp_release(&message);
}

// Runs the tokens before `cut` if only a ';' is missing, and returns whether they ran.
static bool run_without_semicolon(sp_parser *parser, const sp_token *tokens, uint32_t cut,
                                  parse_attempt *attempt) {
    if (cut == 0 || !fits(parser, tokens, cut, attempt))
        return false;
    sp_diagnose(parser, &tokens[cut - 1], true, SP_ERROR, SP_CODE_MISSING_SEMICOLON,
                "%.*s: expected ';' before '%.*s' on the next line",
                SP_QUOTE(attempt->cursor.keyword), SP_QUOTE(tokens[cut].text));
    execute(parser, attempt);
    return true;
}

// Recovers from tokens that are not one valid statement. Returns the count of tokens consumed.
static uint32_t recover(sp_parser *parser, const sp_token *tokens, uint32_t count,
                        parse_attempt *attempt) {
    uint32_t cut = sp_likely_end(&attempt->cursor);
    if (run_without_semicolon(parser, tokens, cut, attempt))
        return cut;
    cut = sp_resume_point(parser, tokens, count, cut);
    (void)fits(parser, tokens, cut, attempt);
    report_failure(parser, &attempt->cursor);
    if (parser->scope.root)
        sp_root_charge(parser, &parser->scope.root->statements, 1);
    return cut;
}

void sp_parser_run(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    parse_attempt attempt;
    while (!fits(parser, tokens, count, &attempt)) {
        uint32_t done = recover(parser, tokens, count, &attempt);
        if (!parser->scope.root && !parser->ended)
            done += sp_skip_log_lines(parser, tokens + done, count - done);
        tokens += done;
        count -= done;
        if (count == 0 || parser->ended)
            return;
    }
    execute(parser, &attempt);
}

// A block of a sorted trace ends where a TIME starts a line, so the input is not cut short there.
static bool run_end_of_block(sp_parser *parser, const sp_token *last, parse_attempt *attempt) {
    if (!parser->reordered || parser->stream != &parser->main ||
        !sp_stream_ends_line(&parser->main))
        return false;
    sp_diagnose(parser, last, true, SP_ERROR, SP_CODE_MISSING_SEMICOLON,
                "%.*s: expected ';' at the end of the line", SP_QUOTE(attempt->cursor.keyword));
    execute(parser, attempt);
    return true;
}

// For the tokens that the input ends in: runs each statement that lacks only a ';' before a later
// line, and skips log lines. Returns the count of tokens consumed.
static uint32_t run_unterminated(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    parse_attempt attempt;
    uint32_t done = 0;
    while (done < count && !parser->ended) {
        if (fits(parser, tokens + done, count - done, &attempt))
            return run_end_of_block(parser, &tokens[count - 1], &attempt) ? count : done;
        const uint32_t cut = sp_likely_end(&attempt.cursor);
        if (!run_without_semicolon(parser, tokens + done, cut, &attempt))
            break;
        done += cut;
        done += sp_skip_log_lines(parser, tokens + done, count - done);
    }
    return done;
}

// An unfinished last statement is echoed only if no more text can follow and merge with it.
static void echo_unfinished(const sp_parser *parser, const sp_token *first) {
    const sp_parser_setup *setup = &parser->setup;
    if (setup->echo && parser->stream == &parser->main && !parser->reordered)
        setup->echo(setup->context, sp_slice_between(first->at, parser->main.lexer.end));
}

static void refuse_compression(sp_parser *parser) {
    const sp_stream *stream = parser->stream;
    SP_AUTOFREE char *message =
        sp_format("this is compressed with %s, and a trace is plain text; unpack it, or pipe it: "
                  "%s FILE | siteplay -",
                  stream->compression->name, stream->compression->unpacker);
    const sp_location start = {.file = stream->file, .line = 1, .column = 1};
    sp_parser_report(parser, &start, SP_ERROR, SP_CODE_ENCODING, UINT32_MAX, message);
    parser->stopped = stream == &parser->main;
}

static void run_unless_repeated(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    if (parser->keyword_case == SP_CASE_UNKNOWN)
        sp_detect_keyword_case(parser, tokens, count);
    parser->any_read = true;
    const bool in_order = parser->stream == &parser->main && !parser->reordered;
    const sp_replication_action action =
        in_order ? sp_replication_check(&parser->replication, tokens, count) : SP_REPLICATION_RUN;
    if (action == SP_REPLICATION_RUN)
        sp_parser_run(parser, tokens, count);
    parser->stopped |= action == SP_REPLICATION_STOP;
}

static void handle_statement(sp_parser *parser, sp_stream_status status) {
    const sp_stream *stream = parser->stream;
    const uint32_t skipped =
        sp_may_be_log_line(stream, stream->tokens.items)
            ? sp_skip_log_lines(parser, stream->tokens.items, stream->tokens.count)
            : 0;
    const sp_token *first = stream->tokens.items + skipped;
    const uint32_t count = stream->tokens.count - skipped;
    if (count == 0 || parser->stopped ||
        (stream->lexer.flags & SP_TOKEN_NON_ASCII && sp_refuse_encoding(parser, first, count)))
        return;
    if (status == SP_READ_CUT_SHORT) {
        const uint32_t done = run_unterminated(parser, first, count);
        if (done == count)
            return;
        first += done;
        echo_unfinished(parser, first);
        sp_diagnose(parser, first, false, SP_ERROR, SP_CODE_CUT_SHORT,
                    "%.*s: the input ends inside this statement, before its ';'",
                    SP_QUOTE(first->text));
    } else {
        run_unless_repeated(parser, first, count);
    }
}

static void handle_status(sp_parser *parser, sp_stream_status status) {
    const sp_token *first = parser->stream->tokens.items;
    if (status == SP_READ_COMPRESSED) {
        refuse_compression(parser);
    } else if (parser->ended) {
        sp_diagnose(parser, first, false, SP_WARNING, SP_CODE_OUT_OF_ORDER,
                    "this comes after END, so it and the rest are ignored; a second "
                    "replication needs a file or pipe of its own");
        parser->stopped = true;
    } else if (status == SP_READ_TOO_LONG) {
        sp_diagnose(parser, first, false, SP_ERROR, SP_CODE_LIMIT,
                    "%.*s: the statement is past the limit of 16 MiB", SP_QUOTE(first->text));
    } else {
        handle_statement(parser, status);
    }
}

void sp_parser_drain(sp_parser *parser) {
    sp_stream *stream = parser->stream;
    while (!parser->stopped) {
        const sp_stream_status status = sp_stream_next(stream);
        if (status == SP_READ_NOTHING)
            return;
        handle_status(parser, status);
    }
}

void sp_parser_feed(sp_parser *parser, sp_slice bytes) {
    if (parser->stopped)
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

#include "trace/parser.h"

#include "trace/definition.h"
#include "trace/doubt.h"
#include "trace/match.h"
#include "trace/stray.h"

#include <glib.h>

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
    parser->workspace = (sp_workspace){.units = SP_PLAIN_UNITS, .guessing = true};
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
    sp_release(&parser->reading);
    sp_release(&parser->rerun.opening);
    sp_release(&parser->workspace.points);
    sp_release(&parser->workspace.refusal);
    sp_release(&parser->workspace.joined);
    sp_names_destroy(parser->keyword_names);
    sp_stream_close(&parser->main);
    sp_names_destroy(parser->file_names);
    sp_arena_release(&parser->strings);
    free(parser);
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

static inline void execute(sp_parser *parser, attempt *read) {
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

static bool has_bare_color_after(const sp_parser *parser, const sp_token *token) {
    if (parser->scope.use)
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
    sp_parser_complain(parser, &cursor->tokens[past ? cursor->end - 1 : cursor->failure.at], past,
                       SP_ERROR, cursor->failure.code, "%s", message.items);
    sp_release(&message);
}

bool sp_begins_statement(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    sp_cursor cursor;
    sp_cursor_start(&cursor, parser, tokens, count);
    cursor.failure.refused = true; // no reason is wanted
    return sp_take_keyword(&cursor) != NULL;
}

// Whether a new line starts here, with a keyword.
static bool could_begin(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    return tokens->flags & SP_TOKEN_STARTS_LINE && sp_begins_statement(parser, tokens, count);
}

static bool fits_any_names(sp_parser *parser, const sp_token *tokens, uint32_t count,
                           attempt *read) {
    sp_cursor_start(&read->cursor, parser, tokens, count);
    read->cursor.nesting = 1;
    return sp_match_statement(&read->cursor, read->call.args, &read->match);
}

bool sp_has_form(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    attempt read;
    return fits_any_names(parser, tokens, count, &read);
}

bool sp_can_resume(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    if (!could_begin(parser, tokens, count))
        return false;
    attempt read;
    if (fits_any_names(parser, tokens, count, &read))
        return true;
    const uint32_t stop = read.cursor.failure.at;
    return stop > 0 && stop < count && could_begin(parser, tokens + stop, count - stop);
}

// The last line that starts with a keyword, no later than where the attempt failed; or 0.
static uint32_t likely_end(sp_parser *parser, const attempt *read) {
    const sp_cursor *cursor = &read->cursor;
    uint32_t cut = MIN(cursor->failure.at, cursor->end - 1);
    while (cut > 0 && !could_begin(parser, cursor->tokens + cut, cursor->end - cut))
        cut--;
    return cut;
}

// Runs the tokens before `cut` if they lack only a ';', and says whether they did.
static bool run_without_semicolon(sp_parser *parser, const sp_token *tokens, uint32_t cut,
                                  attempt *read) {
    if (cut == 0 || !fits(parser, tokens, cut, read))
        return false;
    sp_parser_complain(parser, &tokens[cut - 1], true, SP_ERROR, SP_CODE_MISSING_SEMICOLON,
                       "%.*s: expected ';' before '%.*s' on the next line",
                       SP_QUOTE(read->cursor.keyword), SP_QUOTE(tokens[cut].text));
    execute(parser, read);
    return true;
}

// A block of a sorted trace ends where a TIME starts a line, so its last statement is not cut
// short.
static bool run_end_of_block(sp_parser *parser, const sp_token *last, attempt *read) {
    if (!parser->reordered || parser->stream != &parser->main ||
        !sp_stream_ends_line(&parser->main))
        return false;
    sp_parser_complain(parser, last, true, SP_ERROR, SP_CODE_MISSING_SEMICOLON,
                       "%.*s: expected ';' at the end of the line", SP_QUOTE(read->cursor.keyword));
    execute(parser, read);
    return true;
}

uint32_t sp_parser_run_unended(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    attempt read;
    uint32_t done = 0;
    while (done < count && !parser->ended) {
        if (fits(parser, tokens + done, count - done, &read))
            return run_end_of_block(parser, &tokens[count - 1], &read) ? count : done;
        const uint32_t cut = likely_end(parser, &read);
        if (!run_without_semicolon(parser, tokens + done, cut, &read))
            break;
        done += cut;
        done += sp_skip_stray(parser, tokens + done, count - done);
    }
    return done;
}

// Where to go on after a statement that is wrong, no sooner than `from`.
static uint32_t resumption(sp_parser *parser, const sp_token *tokens, uint32_t count,
                           uint32_t from) {
    uint32_t cut = MAX(from, 1);
    while (cut < count && !sp_can_resume(parser, tokens + cut, count - cut))
        cut++;
    return cut;
}

uint32_t sp_statement_length(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    attempt read;
    if (tokens[count - 1].line == tokens->line || fits_any_names(parser, tokens, count, &read))
        return count;
    const uint32_t cut = likely_end(parser, &read);
    return cut > 0 && sp_has_form(parser, tokens, cut) ? cut
                                                       : resumption(parser, tokens, count, cut);
}

// Deals with tokens that are not one good statement, and returns how many it has dealt with.
static uint32_t recover(sp_parser *parser, const sp_token *tokens, uint32_t count, attempt *read) {
    uint32_t cut = likely_end(parser, read);
    if (run_without_semicolon(parser, tokens, cut, read))
        return cut;
    cut = resumption(parser, tokens, count, cut);
    (void)fits(parser, tokens, cut, read);
    report_failure(parser, &read->cursor);
    if (parser->scope.use)
        sp_parser_spend(parser, &parser->scope.use->statements, 1);
    return cut;
}

void sp_parser_run(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    attempt read;
    while (!fits(parser, tokens, count, &read)) {
        uint32_t done = recover(parser, tokens, count, &read);
        if (!parser->scope.use && !parser->ended)
            done += sp_skip_stray(parser, tokens + done, count - done);
        tokens += done;
        count -= done;
        if (count == 0 || parser->ended)
            return;
    }
    execute(parser, &read);
}

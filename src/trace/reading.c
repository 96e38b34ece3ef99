// Takes statements from a stream, and keeps from the parser what is not meant for it.
#include "trace/stray.h"

#include <glib.h>
#include <stdio.h>

// The end of the input is echoed unfinished, but only where nothing can follow and run into it.
static void echo_unfinished(const sp_parser *parser, const sp_token *first) {
    const sp_parser_setup *setup = &parser->setup;
    if (setup->echo && parser->stream == &parser->main && !parser->reordered)
        setup->echo(setup->context, sp_slice_between(first->at, parser->main.lexer.end));
}

static const sp_token *first_not_utf8(const sp_token *tokens, uint32_t count) {
    for (const sp_token *token = tokens; token < tokens + count; token++)
        if (token->flags & SP_TOKEN_FOREIGN &&
            !g_utf8_validate_len(token->text.text, token->text.length, NULL))
            return token;
    return NULL;
}

// Zeros from the outset mean that the whole file is something else, such as UTF-16.
static void refuse_encoding(sp_parser *parser, const sp_token *token) {
    const sp_token *first = parser->stream->tokens.items;
    const sp_token *last = sp_last(&parser->stream->tokens);
    const bool hopeless = !parser->any_read && parser->stream == &parser->main &&
                          memchr(first->at, 0, (size_t)(last->at + last->width - first->at));
    if (!parser->said_encoding)
        sp_parser_complain(parser, token, false, SP_ERROR, SP_CODE_ENCODING,
                           "this is not UTF-8 text, so %s; save the trace as UTF-8 (in PowerShell, "
                           "with | Out-File -Encoding utf8 in place of >)",
                           hopeless ? "it cannot be read" : "it and any more like it are skipped");
    parser->said_encoding = true;
    parser->deaf = hopeless;
}

static void refuse_stray(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    const sp_token *foreign = first_not_utf8(tokens, count);
    if (foreign) {
        refuse_encoding(parser, foreign);
    } else if (!parser->said_stray) {
        sp_parser_complain(parser, tokens, false, SP_ERROR, SP_CODE_UNKNOWN_STATEMENT,
                           "the line that starts '%.*s' is not a statement, so it and any more "
                           "like it are skipped; if it is the model's own log, print that to "
                           "standard error or start each line with #",
                           SP_QUOTE(tokens->text));
        parser->said_stray = true;
    }
}

uint32_t sp_skip_stray(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    uint32_t done = 0;
    for (uint32_t stray; (stray = sp_count_stray(parser, tokens + done, count - done)) > 0;
         done += stray)
        refuse_stray(parser, tokens + done, stray);
    return done;
}

static void refuse_compression(sp_parser *parser) {
    const sp_stream *stream = parser->stream;
    char message[200];
    snprintf(message, sizeof message,
             "this is compressed with %s, and a trace is plain text; unpack it, or pipe it: "
             "%s FILE | siteplay -",
             stream->compression->name, stream->compression->unpacker);
    const sp_place start = {.file = stream->file, .line = 1, .column = 1};
    sp_parser_report(parser, &start, SP_ERROR, SP_CODE_ENCODING, UINT32_MAX, message);
    parser->deaf = stream == &parser->main;
}

static void run(sp_parser *parser, const sp_token *tokens, uint32_t count) {
    if (parser->lettering == SP_LETTERING_UNKNOWN)
        sp_note_lettering(parser, tokens, count);
    parser->any_read = true;
    const bool in_order = parser->stream == &parser->main && !parser->reordered;
    const sp_rerun_verdict verdict =
        in_order ? sp_rerun_follow(&parser->rerun, tokens, count) : SP_RERUN_RUN;
    if (verdict == SP_RERUN_RUN)
        sp_parser_run(parser, tokens, count);
    parser->deaf |= verdict == SP_RERUN_STOP;
}

static void take_statement(sp_parser *parser, sp_reading reading) {
    const sp_stream *stream = parser->stream;
    const uint32_t stray = sp_may_be_stray(stream, stream->tokens.items)
                               ? sp_skip_stray(parser, stream->tokens.items, stream->tokens.count)
                               : 0;
    const sp_token *first = stream->tokens.items + stray;
    const uint32_t count = stream->tokens.count - stray;
    if (count == 0 || parser->deaf)
        return;
    const sp_token *foreign =
        stream->lexer.flags & SP_TOKEN_FOREIGN ? first_not_utf8(first, count) : NULL;
    if (foreign) {
        refuse_encoding(parser, foreign);
    } else if (reading == SP_READ_CUT_SHORT) {
        const uint32_t done = sp_parser_run_unended(parser, first, count);
        if (done == count)
            return;
        first += done;
        echo_unfinished(parser, first);
        sp_parser_complain(parser, first, false, SP_ERROR, SP_CODE_CUT_SHORT,
                           "%.*s: the input ends inside this statement, before its ';'",
                           SP_QUOTE(first->text));
    } else {
        run(parser, first, count);
    }
}

static void take(sp_parser *parser, sp_reading reading) {
    const sp_token *first = parser->stream->tokens.items;
    if (reading == SP_READ_COMPRESSED) {
        refuse_compression(parser);
    } else if (parser->ended) {
        sp_parser_complain(parser, first, false, SP_WARNING, SP_CODE_OUT_OF_ORDER,
                           "this comes after END, so it and the rest are ignored; a second "
                           "replication needs a file or pipe of its own");
        parser->deaf = true;
    } else if (reading == SP_READ_TOO_LONG) {
        sp_parser_complain(parser, first, false, SP_ERROR, SP_CODE_LIMIT,
                           "%.*s: the statement is past the limit of 16 MiB",
                           SP_QUOTE(first->text));
    } else {
        take_statement(parser, reading);
    }
}

void sp_parser_drain(sp_parser *parser) {
    sp_stream *stream = parser->stream;
    while (!parser->deaf) {
        const sp_reading reading = sp_stream_next(stream);
        if (reading == SP_READ_NOTHING)
            return;
        take(parser, reading);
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

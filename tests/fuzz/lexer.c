// Any bytes give the same statements, tokens and places however they are cut.
#include "fuzz.h"
#include "trace/number.h"
#include "trace/stream.h"

#include <glib.h>

static void note(GString *log, uint64_t number) {
    g_string_append_len(log, (const char *)&number, sizeof number);
}

static void note_token(GString *log, sp_stream *stream, const sp_token *token) {
    sp_location place;
    sp_stream_locate(stream, token, false, &place);
    g_assert(token->width > 0 && place.caret <= place.length);
    note(log, token->kind);
    note(log, place.line);
    note(log, place.column);
    g_string_append_len(log, token->text.text, (gssize)token->text.length);
    double seconds = 0;
    sp_vec3 vector;
    if (token->kind == SP_TOKEN_WORD)
        note(log, sp_scan_time(token->text, 1, &seconds));
    else
        note(log, (uint64_t)sp_scan_vector(token->text, &vector));
}

static void note_statements(GString *log, sp_stream *stream) {
    for (sp_stream_status status; (status = sp_stream_next(stream)) != SP_READ_NOTHING;) {
        note(log, status);
        if (status == SP_READ_COMPRESSED)
            return;
        note(log, sp_stream_offset(stream, stream->tokens.items));
        sp_each(token, &stream->tokens) {
            note_token(log, stream, token);
        }
    }
}

// Stands in for the parser's judgement of a quote, with either answer.
static bool resolve_by_count(sp_parser *parser, const sp_ambiguous_quote *ambiguity) {
    (void)parser;
    return ambiguity->count % 2 == 0;
}

static GString *read_in_pieces(sp_slice text, size_t piece) {
    GString *log = g_string_new(NULL);
    sp_stream stream;
    sp_stream_open(&stream, "", "", resolve_by_count, NULL);
    for (size_t at = 0; at < text.length; at += piece) {
        sp_stream_add(&stream, (sp_slice){text.text + at, MIN(piece, text.length - at)});
        note_statements(log, &stream);
    }
    sp_stream_end(&stream);
    note_statements(log, &stream);
    sp_stream_close(&stream);
    return log;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const sp_slice text = {(const char *)data, size};
    g_autoptr(GString) whole = read_in_pieces(text, size);
    g_autoptr(GString) cut = read_in_pieces(text, 1 + size / 64);
    g_assert(g_string_equal(whole, cut));
    return 0;
}

#include "trace/sort.h"

#include "trace/number.h"
#include "trace/stream.h"

enum { PIECE = 1 << 16 };

// A last line that is a TIME is one, whatever log line or statement with no ';' runs into it.
static uint32_t tokens_before_time(const sp_tokens *tokens) {
    const uint32_t first = MAX(tokens->count, 2) - 2;
    const sp_token *word = &tokens->items[first];
    return word->flags & SP_TOKEN_STARTS_LINE && word->kind == SP_TOKEN_WORD &&
                   sp_slice_is(word->text, "TIME")
               ? first
               : 0;
}

static void note_statement(sp_stream *stream, sp_slice text, sp_time_blocks *blocks) {
    const sp_token *tokens = stream->tokens.items + tokens_before_time(&stream->tokens);
    double time = 0;
    const bool ends = stream->tokens.count == 1 && sp_slice_is(tokens[0].text, "END");
    const bool times = stream->tokens.count >= 2 && sp_slice_is(tokens[0].text, "TIME") &&
                       tokens[1].kind == SP_TOKEN_WORD && sp_scan_time(tokens[1].text, 1, &time) &&
                       isfinite(time);
    if ((!ends && !times) || sp_last(blocks)->time == INFINITY)
        return;
    sp_place place;
    sp_stream_place(stream, tokens, false, &place);
    const char *start = text.text + sp_stream_offset(stream, tokens);
    sp_last(blocks)->text = sp_slice_between(sp_last(blocks)->text.text, start);
    *sp_push(blocks) =
        (sp_time_block){.text = sp_slice_between(start, sp_slice_end(text)),
                        .line = place.line,
                        .column = place.column,
                        .written = {times ? start + (tokens[1].at - tokens[0].at) : "",
                                    times ? tokens[1].width : 0},
                        .time = ends ? INFINITY : 0};
}

sp_time_blocks sp_find_time_blocks(sp_slice text) {
    sp_time_blocks blocks = {0};
    *sp_push(&blocks) = (sp_time_block){.text = text, .line = 1, .column = 1};
    sp_stream stream;
    sp_stream_open(&stream, "", "");
    for (size_t at = 0; at < text.length; at += PIECE) {
        sp_stream_add(&stream, (sp_slice){text.text + at, MIN(PIECE, text.length - at)});
        if (at + PIECE >= text.length)
            sp_stream_end(&stream);
        for (sp_reading reading; (reading = sp_stream_next(&stream)) != SP_READ_NOTHING;)
            if (reading == SP_READ_STATEMENT)
                note_statement(&stream, text, &blocks);
    }
    sp_stream_close(&stream);
    return blocks;
}

static int compare(const void *first, const void *second) {
    const sp_time_block *a = first;
    const sp_time_block *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->text.text > b->text.text) - (a->text.text < b->text.text);
}

void sp_sort_time_blocks(sp_time_blocks *blocks, double unit) {
    sp_each(block, blocks) {
        if (block->written.length > 0)
            sp_scan_time(block->written, unit, &block->time);
    }
    qsort(blocks->items + 1, blocks->count - 1, sizeof *blocks->items, compare);
}

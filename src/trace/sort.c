#include "trace/sort.h"

#include "trace/log_lines.h"
#include "trace/match.h"
#include "trace/number.h"

enum { CHUNK_SIZE = 1 << 16 };

// The block starts at `first`, which is the statement's keyword or a log line above it.
static void start_block(sp_stream *stream, sp_slice text, const sp_token *first,
                        const sp_token *time, sp_time_blocks *blocks) {
    if (sp_last(blocks)->time == INFINITY)
        return;
    sp_location location;
    sp_stream_locate(stream, first, false, &location);
    const char *start = text.text + sp_stream_offset(stream, first);
    sp_last(blocks)->text = sp_slice_between(sp_last(blocks)->text.text, start);
    *sp_push(blocks) = (sp_time_block){
        .text = sp_slice_between(start, sp_slice_end(text)),
        .line = location.line,
        .column = location.column,
        .written = time ? (sp_slice){start + (time->at - first->at), time->width} : sp_slice_of(""),
        .time = time ? 0 : INFINITY};
}

static bool is_time(const sp_token *tokens, uint32_t count) {
    double time = 0;
    return count == 2 && sp_slice_is(tokens[0].text, "TIME") && tokens[1].kind == SP_TOKEN_WORD &&
           sp_scan_time(tokens[1].text, 1, &time) && isfinite(time);
}

// The tokens before one ';' may hold log lines, and statements that lack their own ';'.
static void scan_statements(sp_parser *prepass, sp_slice text, sp_time_blocks *blocks) {
    const sp_token *tokens = prepass->main.tokens.items;
    const sp_token *end = tokens + prepass->main.tokens.count;
    while (tokens < end) {
        const sp_token *first = tokens;
        tokens += sp_skip_log_lines(prepass, tokens, (uint32_t)(end - tokens));
        if (tokens == end)
            return;
        const uint32_t count = sp_statement_length(prepass, tokens, (uint32_t)(end - tokens));
        if (prepass->keyword_case == SP_CASE_UNKNOWN)
            sp_detect_keyword_case(prepass, tokens, count);
        if (is_time(tokens, count))
            start_block(&prepass->main, text, first, &tokens[1], blocks);
        else if (count == 1 && sp_slice_is(tokens->text, "END"))
            start_block(&prepass->main, text, first, NULL, blocks);
        else if (sp_slice_is(tokens->text, "DEFINE") || sp_slice_is(tokens->text, "INCLUDE"))
            sp_parser_run(prepass, tokens, count);
        tokens += count;
    }
}

static void run_only_text_statements(sp_call *call) {
    if (call->row->flags & SP_NEUTRAL)
        call->row->run(call);
}

static void ignore_diagnostic(void *context, sp_diagnostic *diagnostic) {
    (void)context;
    (void)diagnostic;
}

// A parser that learns the trace's definitions, changes no scene, and reports nothing.
static sp_parser *create_prepass(const sp_parser *parser) {
    return sp_parser_create(&(sp_parser_setup){.groups = parser->setup.groups,
                                               .file = parser->main.file,
                                               .folder = parser->main.folder,
                                               .confined = parser->setup.confined,
                                               .scene = parser->setup.scene,
                                               .run = run_only_text_statements,
                                               .report = ignore_diagnostic});
}

sp_time_blocks sp_find_time_blocks(const sp_parser *parser, sp_slice text) {
    sp_time_blocks blocks = {0};
    *sp_push(&blocks) = (sp_time_block){.text = text, .line = 1, .column = 1};
    sp_parser *prepass = create_prepass(parser);
    sp_stream *stream = &prepass->main;
    for (size_t at = 0; at < text.length && !stream->compression; at += CHUNK_SIZE) {
        sp_stream_add(stream, (sp_slice){text.text + at, MIN(CHUNK_SIZE, text.length - at)});
        if (at + CHUNK_SIZE >= text.length)
            sp_stream_end(stream);
        for (sp_stream_status status; (status = sp_stream_next(stream)) != SP_READ_NOTHING;)
            if (status == SP_READ_STATEMENT)
                scan_statements(prepass, text, &blocks);
    }
    sp_parser_destroy(prepass);
    return blocks;
}

static int compare_blocks(const void *first, const void *second) {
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
    qsort(blocks->items + 1, blocks->count - 1, sizeof *blocks->items, compare_blocks);
}

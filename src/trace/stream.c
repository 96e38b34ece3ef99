#include "trace/stream.h"

#include "trace/characters.h"

// An incomplete statement longer than this is scanned again only once a ';' or '}' arrives.
enum { CHEAP_TO_RESCAN = 4096 };

// No compression signature is longer, and none holds a byte that could end a statement.
enum { LONGEST_SIGNATURE = 10 };

static void reset_lexer(sp_stream *stream, size_t offset) {
    static const char zeros[SP_LEXER_OVERREAD];
    sp_string_append_slice(&stream->text, (sp_slice){zeros, sizeof zeros});
    stream->text.count -= sizeof zeros;
    stream->lexer.at = stream->text.items + offset;
    stream->lexer.end = stream->text.items + stream->text.count;
}

void sp_stream_open(sp_stream *stream, const char *file, const char *folder,
                    sp_quote_resolver *resolver, sp_parser *parser) {
    *stream = (sp_stream){.file = file, .folder = folder};
    stream->lexer = (sp_lexer){.resolver = resolver, .parser = parser};
    sp_stream_jump(stream, 1, 1);
}

void sp_stream_close(sp_stream *stream) {
    sp_release(&stream->text);
    sp_release(&stream->unescaped);
    sp_release(&stream->tokens);
}

// The text starts with a byte that is not input, since the lexer looks one byte back.
void sp_stream_jump(sp_stream *stream, uint32_t line, uint64_t column) {
    sp_string_append(sp_string_clear(&stream->text), " ");
    stream->lexer.line = line;
    stream->lexer.final = false;
    stream->first_column = stream->counted_column = column;
    stream->counted = 1;
    reset_lexer(stream, 1);
}

static uint64_t column_at(sp_stream *stream, size_t offset) {
    const bool onward = offset >= stream->counted;
    const size_t known = onward ? stream->counted : 1;
    const char *text = stream->text.items;
    uint64_t characters = 0;
    size_t at = offset;
    for (; at > known && !sp_is_line_end(text[at - 1]); at--)
        characters += !sp_is_continuation_byte(text[at - 1]) &&
                      strncmp(text + at - 1, "\xEF\xBB\xBF", 3) != 0;
    const uint64_t known_column = onward ? stream->counted_column : stream->first_column;
    stream->counted = offset;
    stream->counted_column = characters + (at > known ? 1 : known_column);
    return stream->counted_column;
}

static bool might_end_statement(sp_slice bytes) {
    return memchr(bytes.text, ';', bytes.length) || memchr(bytes.text, '}', bytes.length);
}

void sp_stream_add(sp_stream *stream, sp_slice bytes) {
    size_t unread = (size_t)(stream->lexer.at - stream->text.items);
    if (unread > 4 * (size_t)SP_EXCERPT_REACH) {
        const size_t gone = unread - SP_EXCERPT_REACH - 1;
        stream->first_column = column_at(stream, gone + 1);
        stream->counted = 1;
        stream->dropped += gone;
        unread -= gone;
        stream->text.count -= (uint32_t)gone;
        memmove(stream->text.items, stream->text.items + gone, stream->text.count);
    }
    const size_t waiting = stream->text.count - unread;
    stream->cannot_end = waiting > CHEAP_TO_RESCAN && !might_end_statement(bytes) &&
                         waiting + bytes.length <= SP_LONGEST_STATEMENT;
    sp_string_append_slice(&stream->text, bytes);
    reset_lexer(stream, unread);
}

void sp_stream_end(sp_stream *stream) {
    stream->lexer.final = true;
    stream->cannot_end = false;
}

static void skip_to(sp_lexer *lexer, const char *to) {
    lexer->line += sp_count_lines(sp_slice_between(lexer->at, to));
    lexer->at = to;
}

static void skip_to_semicolon(sp_stream *stream) {
    sp_lexer *lexer = &stream->lexer;
    const char *semicolon = memchr(lexer->at, ';', (size_t)(lexer->end - lexer->at));
    skip_to(lexer, semicolon ? semicolon : lexer->end);
    stream->skipping = !semicolon;
}

// Reading resumes at the same byte however the input was split into chunks.
static sp_stream_status refuse_long_statement(sp_stream *stream) {
    const sp_token *first = stream->tokens.items;
    stream->lexer.at = first->at;
    stream->lexer.line = first->line;
    skip_to(&stream->lexer, first->at + SP_LONGEST_STATEMENT);
    stream->skipping = true;
    return SP_READ_TOO_LONG;
}

// Keeps only the first character of a very long unfinished comment.
static void shorten_comment(sp_stream *stream) {
    const size_t unread = (size_t)(stream->lexer.at - stream->text.items);
    if (stream->text.count - unread <= CHEAP_TO_RESCAN)
        return;
    stream->dropped += stream->text.count - unread - 1;
    stream->text.count = (uint32_t)unread + 1;
    reset_lexer(stream, unread);
}

static void unescape_tokens(sp_stream *stream) {
    // The copies are no longer than the statement, so they never move.
    stream->unescaped.count = 0;
    sp_reserve(&stream->unescaped, (size_t)(stream->lexer.end - stream->tokens.items->at) + 1);
    sp_each(token, &stream->tokens) {
        if (token->flags & SP_TOKEN_ESCAPED)
            sp_unescape(token, &stream->unescaped);
    }
}

// A '?' in a signature stands for any byte.
static bool has_signature(sp_slice start, const char *signature) {
    for (size_t i = 0; signature[i]; i++)
        if (i == start.length || (signature[i] != '?' && signature[i] != start.text[i]))
            return false;
    return true;
}

// NULL if the bytes start with no whole signature.
static const sp_compression *find_compression(sp_slice start) {
    static const struct {
        const char *signature;
        sp_compression compression;
    } formats[] = {
        {"\x1F\x8B", {"gzip", "gzip -dc"}},
        {"PK\3\4", {"zip", "unzip -p"}},
        {"\3757zXZ", {"xz", "xz -dc"}},
        {"BZh?1AY&SY", {"bzip2", "bzip2 -dc"}},
        {"\x28\xB5\x2F\xFD", {"zstd", "zstd -dc"}},
    };
    for (size_t i = 0; i < SP_COUNT_OF(formats); i++)
        if (has_signature(start, formats[i].signature))
            return &formats[i].compression;
    return NULL;
}

// Looks for a compression signature at the start of the input.
static bool detect_compression(sp_stream *stream) {
    const sp_slice start = {stream->text.items + 1, stream->text.count - 1};
    stream->compression = find_compression(start);
    stream->is_text = !stream->compression && start.length >= LONGEST_SIGNATURE;
    return stream->compression != NULL;
}

sp_stream_status sp_stream_next(sp_stream *stream) {
    sp_lexer *lexer = &stream->lexer;
    if (!stream->is_text && stream->compression)
        return SP_READ_NOTHING;
    if (!stream->is_text && detect_compression(stream))
        return SP_READ_COMPRESSED;
    if (stream->skipping)
        skip_to_semicolon(stream);
    if (stream->cannot_end)
        return SP_READ_NOTHING;
    const bool whole = sp_lex(lexer, &stream->tokens);
    if (stream->tokens.count == 0) {
        shorten_comment(stream);
        return SP_READ_NOTHING;
    }
    if ((whole ? lexer->at : lexer->end) - stream->tokens.items[0].at > SP_LONGEST_STATEMENT)
        return refuse_long_statement(stream);
    if (!whole && !lexer->final)
        return SP_READ_NOTHING;
    if (lexer->flags & SP_TOKEN_ESCAPED)
        unescape_tokens(stream);
    stream->cut_short = !whole;
    if (whole)
        return SP_READ_STATEMENT;
    lexer->at = lexer->end;
    return SP_READ_CUT_SHORT;
}

bool sp_stream_ends_line(const sp_stream *stream) {
    return stream->cut_short &&
           sp_count_lines(sp_slice_between(sp_last(&stream->tokens)->at, stream->lexer.end)) > 0;
}

uint64_t sp_stream_offset(const sp_stream *stream, const sp_token *token) {
    return stream->dropped + (uint64_t)(token->at - stream->text.items) - 1;
}

void sp_stream_locate(sp_stream *stream, const sp_token *token, bool past, sp_location *location) {
    const char *at = token->at + (past ? token->width : 0);
    const char *from = at;
    const char *to = at;
    while (from > stream->text.items + 1 && at - from < SP_EXCERPT_REACH &&
           !sp_is_line_end(from[-1]))
        from--;
    while (from < at && sp_is_continuation_byte(*from))
        from++;
    while (to < stream->lexer.end && to - at < SP_EXCERPT_REACH && !sp_is_line_end(*to))
        to++;
    while (to > at && sp_is_continuation_byte(*to))
        to--;
    location->file = stream->file;
    location->line = token->line + sp_count_lines(sp_slice_between(token->at, at));
    location->column = column_at(stream, (size_t)(at - stream->text.items));
    location->caret = (uint8_t)(at - from);
    location->length = (uint8_t)(to - from);
    memcpy(location->excerpt, from, location->length);
}

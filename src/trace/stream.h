// One stream of text: takes chunks of any size, gives whole statements, and locates tokens.
#pragma once

#include "trace/lexer.h"

enum { SP_LONGEST_STATEMENT = 16 << 20, SP_EXCERPT_REACH = 100 };

// A location in a trace, with a copy of the surrounding text.
typedef struct sp_location {
    const char *file;
    uint32_t line;
    uint64_t column;
    uint8_t caret, length; // in bytes of the excerpt, which is raw
    char excerpt[2 * SP_EXCERPT_REACH];
} sp_location;

typedef enum sp_stream_status {
    SP_READ_NOTHING,    // the stream needs more text, or has ended
    SP_READ_STATEMENT,  // in `tokens`
    SP_READ_TOO_LONG,   // `tokens` holds the statement's start; the rest will be skipped
    SP_READ_CUT_SHORT,  // the input ended inside the statement in `tokens`
    SP_READ_COMPRESSED, // the input is compressed, and no statement will follow
} sp_stream_status;

typedef struct sp_compression {
    const char *name;
    const char *unpacker; // a command that prints the text
} sp_compression;

typedef struct sp_stream {
    const char *file, *folder;
    sp_tokens tokens;
    sp_string text; // the unread input, after enough earlier input for an excerpt
    sp_lexer lexer;
    sp_string unescaped;
    uint64_t dropped; // bytes gone from the front of `text`
    bool skipping;    // the tail of a statement that was too long
    bool cannot_end;  // no new byte could end the incomplete statement
    bool cut_short;   // the input ended inside `tokens`
    bool is_text;     // enough input has come to rule out compression
    const sp_compression *compression;
    uint64_t first_column;
    size_t counted; // an offset whose column is known, to save recounting a long line
    uint64_t counted_column;
} sp_stream;

// `file` and `folder` must outlive every location that the stream gives.
void sp_stream_open(sp_stream *stream, const char *file, const char *folder,
                    sp_quote_resolver *resolver, sp_parser *parser);
void sp_stream_close(sp_stream *stream);

void sp_stream_add(sp_stream *stream, sp_slice bytes);
void sp_stream_end(sp_stream *stream);

// Sets the line and column of the text that is added next. No input may be unread.
void sp_stream_jump(sp_stream *stream, uint32_t line, uint64_t column);

// The tokens last until the next call on the stream.
sp_stream_status sp_stream_next(sp_stream *stream);

// Whether the input ended inside the last tokens, after the end of their last line.
bool sp_stream_ends_line(const sp_stream *stream);

// How many bytes of input come before this token.
uint64_t sp_stream_offset(const sp_stream *stream, const sp_token *token);

// Locates a token's first character, or with `past` the character after the token.
void sp_stream_locate(sp_stream *stream, const sp_token *token, bool past, sp_location *location);

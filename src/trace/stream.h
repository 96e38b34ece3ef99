// One stream of text: takes bytes cut anywhere, gives whole statements, and says where a token is.
#pragma once

#include "trace/compression.h"
#include "trace/lexer.h"

#include <glib.h>

enum { SP_LONGEST_STATEMENT = 16 << 20, SP_EXCERPT_REACH = 100 };

// A place in a trace, kept with the text around it.
typedef struct sp_place {
    const char *file;
    uint32_t line;
    uint64_t column;
    uint8_t caret, length; // in bytes of the excerpt, which is raw
    char excerpt[2 * SP_EXCERPT_REACH];
} sp_place;

typedef enum sp_reading {
    SP_READ_NOTHING,    // it needs more text, or has given all
    SP_READ_STATEMENT,  // in `tokens`
    SP_READ_TOO_LONG,   // `tokens` holds its start; the rest will be passed over
    SP_READ_CUT_SHORT,  // the input ended inside the statement in `tokens`
    SP_READ_COMPRESSED, // the input is no text, and gives nothing more
} sp_reading;

typedef struct sp_stream {
    const char *file, *folder;
    sp_tokens tokens;
    sp_string text; // what is unread, after enough of the past for an excerpt
    sp_lexer lexer;
    sp_string respelt;
    uint64_t dropped; // bytes gone from the front of `text`
    bool skipping;    // the tail of a statement that was too long
    bool hopeless;    // nothing new could end the statement that is waiting
    bool cut_short;   // the input ended inside `tokens`
    bool is_text;     // enough has come to rule out compression
    const sp_compression *compression;
    uint64_t first_column;
    size_t counted; // an offset whose column is known, to save recounting a long line
    uint64_t counted_column;
} sp_stream;

// The names must outlive every place that it gives.
void sp_stream_open(sp_stream *stream, const char *file, const char *folder, sp_quote_judge *judge,
                    sp_parser *parser);
void sp_stream_close(sp_stream *stream);

void sp_stream_add(sp_stream *stream, sp_slice bytes);
void sp_stream_end(sp_stream *stream);

// Says that what is added next stands at another place of the file. Nothing may be waiting.
void sp_stream_jump(sp_stream *stream, uint32_t line, uint64_t column);

// The tokens last until the next call on the stream.
sp_reading sp_stream_next(sp_stream *stream);

// Whether the input ended inside the last tokens, after the end of their last line.
bool sp_stream_ends_line(const sp_stream *stream);

// How many bytes of input come before this token.
uint64_t sp_stream_offset(const sp_stream *stream, const sp_token *token);

// The place of a token's first character, or of the one just past its end.
void sp_stream_place(sp_stream *stream, const sp_token *token, bool past, sp_place *place);

// What the parser's own files share.
#pragma once

#include "trace/parser.h"
#include "trace/rerun.h"

#include <glib.h>

typedef struct sp_definition sp_definition;

// A written statement that leads to others, now or later. They all report at its place.
typedef struct sp_use {
    sp_place place;
    const char *folder;
    uint64_t statements, saved;
    bool abandoned; // it passed a limit, and nothing more of it runs
} sp_use;

// Where the statement being run came from.
typedef struct sp_scope {
    sp_use *use;        // counted by g_rc_box; NULL for one straight from a stream
    const char *inside; // the innermost definition, or NULL
    int depth;
    uint32_t visible; // how many definitions it may use
} sp_scope;

// What a keyword stands for: rows, or else a definition.
typedef struct sp_keyword {
    SP_ARRAY(const sp_statement *) rows;
    sp_definition *definition;
} sp_keyword;

// How the trace's first keyword was written.
typedef enum sp_lettering { SP_LETTERING_UNKNOWN, SP_CAPITALS, SP_SMALL_LETTERS } sp_lettering;

struct sp_parser {
    sp_parser_setup setup;
    sp_workspace workspace;
    sp_names *keyword_names;
    SP_ARRAY(sp_keyword) keywords;
    uint32_t definition_count;
    sp_arena strings;
    sp_names *file_names; // interned in `strings`
    sp_stream main;
    sp_stream *stream;        // the main one, or the file being included
    SP_ARRAY(char *) reading; // the files being included, outermost first
    sp_scope scope;
    uint64_t errors;
    uint32_t files_included; // by the outermost INCLUDE
    bool any_read, past_header, ended, echo_lacks_file;
    bool reordered; // the main text comes in blocks, out of the order of its file
    bool deaf;      // it has said why it reads no more
    sp_lettering lettering;
    bool said_encoding, said_stray;
    sp_rerun rerun;
};

// Runs the tokens up to a ';'. They hold several statements if one lacks its own.
void sp_parser_run(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Of the tokens that the input ends in, runs those that lack only a ';' before a later line, and
// skips log lines. Returns how many it has dealt with.
uint32_t sp_parser_run_unended(sp_parser *parser, const sp_token *tokens, uint32_t count);

// How many of the tokens before a ';' the first statement would take, if its names were right.
uint32_t sp_statement_length(sp_parser *parser, const sp_token *tokens, uint32_t count);

// The folder of the file that the current statement stands in.
const char *sp_parser_folder(const sp_parser *parser);

// Whether the tokens start with a keyword, and whether they make one statement, whatever its names.
bool sp_begins_statement(sp_parser *parser, const sp_token *tokens, uint32_t count);
bool sp_has_form(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Whether a statement of good form starts a line here, to go on with after an error. An option
// or a name at the start of a line can look like a keyword, and must not cost a second error.
bool sp_can_resume(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Echoes a statement as it was written, unless it comes from a use, which has been echoed itself.
void sp_parser_echo(const sp_parser *parser, const sp_token *tokens, uint32_t count);

// Runs each statement that has arrived on the current stream.
void sp_parser_drain(sp_parser *parser);

// Reports at a token, or just past it; in a use, at that use.
SP_PRINTF(6, 7)
void sp_parser_complain(sp_parser *parser, const sp_token *token, bool past, sp_severity severity,
                        sp_code code, const char *format, ...);

// The current use, or a new one at this token. The caller releases it with g_rc_box_release.
sp_use *sp_parser_use(sp_parser *parser, const sp_token *token);

// Adds to one of the current use's counts. Past the limit, abandons the use and returns false.
bool sp_parser_spend(sp_parser *parser, uint64_t *count, uint64_t more);

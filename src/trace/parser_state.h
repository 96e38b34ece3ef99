// The parser's private state, and the private functions of parser.c and diagnostics.c. Calls go one
// way: parser.c, then definition.c and log_lines.c, then match.c and diagnostics.c.
#pragma once

#include "trace/parser.h"
#include "trace/replication.h"

// A long statement counts against SP_MOST_STATEMENTS once for each this many bytes.
enum { SP_BYTES_A_STATEMENT = 1024 };

// A formal parameter of a DEFINE.
typedef struct sp_formal {
    sp_slice name;
    const char *wanted;                    // "an argument for width"
    uint32_t default_first, default_count; // in the definition's tokens; no tokens if required
} sp_formal;

typedef struct sp_definition {
    const char *name;
    uint32_t number; // the count of earlier definitions
    SP_ARRAY(sp_formal) parameters;
    sp_tokens tokens;       // of the whole DEFINE
    uint32_t body;          // the index of the first token after '{'
    double statement_count; // that one use expands to, without counting repeats
    unsigned flags;         // as a row's, for a deferred use
} sp_definition;

// A statement written in the trace that leads to other statements, by expanding a definition or by
// deferring a statement. All their diagnostics are reported at the root's location.
typedef struct sp_root_statement {
    sp_location location;
    const char *folder;
    uint64_t statements, deferred;
    uint32_t references;
    bool abandoned; // a limit was passed, so no more of the root's statements run
} sp_root_statement;

// Where the statement being run came from.
typedef struct sp_scope {
    sp_root_statement *root; // NULL for a statement straight from a stream
    const char *inside;      // the innermost definition, or NULL
    int depth;
    uint32_t visible; // how many definitions the statement may use
    bool *refused;    // if not NULL, is set by sp_reject in place of an error
} sp_scope;

// What a keyword stands for. A definition outranks the rows, except in what was written before the
// definition was complete: its own body, earlier definitions, and statements already deferred.
typedef struct sp_keyword {
    SP_ARRAY(const sp_statement *) rows;
    sp_definition *definition;
} sp_keyword;

typedef enum sp_keyword_case { SP_CASE_UNKNOWN, SP_CASE_UPPER, SP_CASE_OTHER } sp_keyword_case;

struct sp_parser {
    sp_parser_setup setup;
    sp_workspace workspace;
    sp_names *keyword_names;
    SP_ARRAY(sp_keyword) keywords;
    uint32_t definition_count;
    sp_arena strings;
    sp_names *file_names; // interned in `strings`
    sp_stream main;
    sp_stream *stream;                // `main`, or the file being included
    const struct sp_include *include; // the innermost INCLUDE being read, or NULL
    sp_scope scope;
    uint64_t errors;
    uint32_t files_included; // by the outermost INCLUDE
    bool any_read, past_header, ended, echo_lacks_file;
    bool reordered;               // the main text comes in blocks, out of the order of its file
    bool stopped;                 // further input is ignored, for a reason that has been reported
    sp_keyword_case keyword_case; // of the trace's first keyword
    bool reported_encoding, reported_log_line;
    sp_replication replication;
};

// Runs the tokens up to a ';'. The tokens hold several statements if an earlier ';' is missing.
void sp_parser_run(sp_parser *parser, const sp_token *tokens, uint32_t count);

// Runs each statement that has arrived on the current stream.
void sp_parser_drain(sp_parser *parser);

// Echoes a statement as written. Under a root statement, only the root is echoed.
void sp_parser_echo(const sp_parser *parser, const sp_token *tokens, uint32_t count);

// The folder of the file that holds the current statement.
const char *sp_parser_folder(const sp_parser *parser);

// Reports at a token, or with `past` just after the token. Under a root statement, at the root.
SP_PRINTF(6, 7)
void sp_diagnose(sp_parser *parser, const sp_token *token, bool past, sp_severity severity,
                 sp_code code, const char *format, ...);

// A new reference to the current root statement, or to a new root at `token`.
sp_root_statement *sp_root_acquire(sp_parser *parser, const sp_token *token);
void sp_root_release(sp_root_statement *root);

// Adds to one of the current root's counts. Past the limit, abandons the root and returns false.
bool sp_root_charge(sp_parser *parser, uint64_t *count, uint64_t more);

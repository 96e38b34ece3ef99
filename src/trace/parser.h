// Reads text and runs its statements. The parser knows statements only through the table.
#pragma once

#include "trace/cursor.h"

// One use of a definition, or one REPEAT, may lead to this many statements.
enum { SP_MOST_STATEMENTS = 1000000, SP_DEEPEST_NESTING = 32 };

// The statements about text itself: UNITS, INCLUDE, DEFINE and END.
extern const sp_statement_group sp_text_statements;

typedef struct sp_parser_setup {
    const sp_statement_group *const *groups; // ends with NULL
    const char *file, *folder;
    bool confined; // INCLUDE is refused
    sp_scene *scene;
    void (*run)(sp_call *call); // calls the row's handler, with any work before and after
    void (*report)(void *context, sp_diagnostic *diagnostic);
    void (*echo)(void *context, sp_slice text); // see sp_echo_handler; may be NULL
    // Called for each file name that is read, with the folder of the file that holds the statement,
    // even if the statement then fails or is only checked for form. May be NULL.
    void (*names_file)(void *context, const char *folder, sp_slice name);
    void *context;
} sp_parser_setup;

sp_parser *sp_parser_create(const sp_parser_setup *setup);
void sp_parser_destroy(sp_parser *parser);

void sp_parser_feed(sp_parser *parser, sp_slice bytes);

// Reads the remaining input, as no more text follows.
void sp_parser_flush(sp_parser *parser);

// After a flush, sets the line and column of the next text.
void sp_parser_jump(sp_parser *parser, uint32_t line, uint64_t column);

// Ends the trace, as END does.
void sp_parser_end(sp_parser *parser);

// Whether END has been read.
bool sp_parser_ended(const sp_parser *parser);

// Whether a definition has included a file. The echo then has the definition, but not the file.
bool sp_parser_echo_lacks_file(const sp_parser *parser);

sp_units sp_parser_units(const sp_parser *parser);

// Reports at a location that was kept earlier. `object` is an sp_id.
void sp_parser_report(sp_parser *parser, const sp_location *location, sp_severity severity,
                      sp_code code, uint32_t object, const char *message);

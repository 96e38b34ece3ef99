// The statement table. A statement is one row, declared beside the code that it drives: parsing,
// errors, `siteplay help` and the reference all come from that row.
#pragma once

#include "base/names.h"
#include "base/vector.h"
#include "siteplay/diagnostic.h"
#include "trace/stream.h"

#include <glib.h>

typedef struct sp_scene sp_scene; // passed through to types and handlers, and never looked into
typedef struct sp_cursor sp_cursor;
typedef struct sp_type sp_type;
typedef struct sp_call sp_call;

enum { SP_MOST_PARAMETERS = 9 };

// An argument as read, in metres and seconds. Its type says which fields are set.
typedef struct sp_value {
    bool given;
    uint32_t token; // where it starts
    int word;       // which of the parameter's words led it
    int choice;
    uint32_t index, count;
    double number;
    sp_vec3 vector;
    sp_slice text;
    sp_slice member; // what follows the colon in object:part
    const struct sp_value *parts;
    const sp_vec3 *points;
} sp_value;

typedef enum sp_presence {
    SP_REQUIRED,
    SP_OPTIONAL,
    SP_ANY_ORDER, // optional too; these come last, and each has a word
} sp_presence;

// A word, a value, or a word and then a value.
typedef struct sp_parameter {
    const char *words; // alternatives have '|' between them
    const char *name;  // the value's, in help
    const sp_type *type;
    sp_presence presence;
} sp_parameter;

// clang-format off
#define SP_VALUE(name, type)        {NULL, name, &(type), SP_REQUIRED}
#define SP_MAYBE(name, type)        {NULL, name, &(type), SP_OPTIONAL}
#define SP_WORD(words)              {words, NULL, NULL, SP_REQUIRED}
#define SP_NAMED(words, name, type) {words, name, &(type), SP_REQUIRED}
#define SP_FLAG(word)               {word, NULL, NULL, SP_ANY_ORDER}
#define SP_OPTION(word, name, type) {word, name, &(type), SP_ANY_ORDER}
#define SP_GROUP(title, rows)       {title, rows, SP_COUNT_OF(rows)}
// clang-format on

// The first unused parameter is all zeros.
typedef sp_parameter sp_signature[SP_MOST_PARAMETERS + 1];

static inline bool sp_parameter_exists(const sp_parameter *parameter) {
    return parameter->words || parameter->type;
}

struct sp_type {
    const char *description; // "a duration"
    // Moves the cursor past the value, or records why it cannot. It changes nothing else.
    bool (*read)(sp_cursor *cursor, const sp_type *type, sp_value *value);
    double low, high;
    const char *range;         // "of 0 or more"
    const sp_signature *forms; // of a compound type; they end with an empty one
};

enum {
    SP_MOTION = 1,       // it moves its first argument, and so waits while that is paused
    SP_HEADER = 2,       // it comes before all other statements
    SP_NEUTRAL = 4,      // header statements may still follow it
    SP_NEVER_PAUSED = 8, // while it waits, PAUSE leaves it alone
    SP_NOT_LATER = 16,   // AFTER and REPEAT cannot run it
    SP_NOT_ECHOED = 32,  // what it reads is echoed in its place
};

// Rows with one keyword are its forms, and are tried in order.
typedef struct sp_statement {
    const char *keyword;
    void (*run)(sp_call *call);
    unsigned flags;
    const char *help;
    sp_signature parameters;
} sp_statement;

typedef struct sp_statement_group {
    const char *title;
    const sp_statement *rows;
    size_t count;
} sp_statement_group;

// One statement being run. A handler that rejects it must have changed nothing.
struct sp_call {
    sp_scene *scene;
    sp_parser *parser;
    const sp_statement *row;
    const sp_token *tokens;
    uint32_t token_count;
    sp_value args[SP_MOST_PARAMETERS]; // in the order of the row's parameters
};

static inline double sp_number_or(const sp_value *value, double otherwise) {
    return value->given ? value->number : otherwise;
}

// These report at an argument, or at the keyword when it is NULL, and put the keyword first.
SP_PRINTF(4, 5)
void sp_reject(const sp_call *call, const sp_value *argument, sp_code code, const char *format,
               ...);
SP_PRINTF(4, 5)
void sp_warn(const sp_call *call, const sp_value *argument, sp_code code, const char *format, ...);

// Where the statement stands; for one inside a definition, its outermost use.
void sp_call_place(const sp_call *call, sp_place *place);

// The folder of the file that it stands in.
const char *sp_call_folder(const sp_call *call);

// Appends the statement as it runs, with any parameters filled in.
void sp_call_write(const sp_call *call, sp_string *out);

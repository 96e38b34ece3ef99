// The statement table. A statement is one row, declared beside the code that it drives: parsing,
// errors, `siteplay help` and the reference all come from that row.
#pragma once

#include "base/names.h"
#include "base/vector.h"
#include "siteplay/diagnostic.h"
#include "trace/stream.h"

typedef struct sp_scene sp_scene; // passed through to types and handlers, and opaque to src/trace
typedef struct sp_cursor sp_cursor;
typedef struct sp_type sp_type;
typedef struct sp_call sp_call;

enum { SP_MOST_PARAMETERS = 10 };

// An argument as read, in metres and seconds. The argument's type says which fields are set.
typedef struct sp_value {
    bool given;
    uint32_t token; // the index of the argument's first token
    int word;       // which of the parameter's words was written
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
    SP_ANY_ORDER, // optional too; such parameters come last, and each has a word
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
    // Moves the cursor past the value, or records a failure, with no other side effect.
    bool (*read)(sp_cursor *cursor, const sp_type *type, sp_value *value);
    double low, high;
    const char *range;         // "of 0 or more"
    const sp_signature *forms; // of a compound type, ended by an empty signature
};

// The flags of a statement.
enum {
    SP_MOTION = 1,       // moves its first argument, and so waits while that object is paused
    SP_HEADER = 2,       // must come before all other statements
    SP_NEUTRAL = 4,      // may come before header statements
    SP_NEVER_PAUSED = 8, // when deferred, is not delayed by PAUSE
    SP_NO_DEFER = 16,    // cannot be deferred by AFTER or REPEAT
    SP_NOT_ECHOED = 32,  // is replaced in the echo by the text that it reads
};

// Rows that share a keyword are that keyword's forms, and are tried in order.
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

// One statement being run. A handler that rejects the statement must have changed nothing.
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

// Report an error or a warning at `argument`, or at the keyword if `argument` is NULL. The message
// starts with the keyword.
SP_PRINTF(4, 5)
void sp_reject(const sp_call *call, const sp_value *argument, sp_code code, const char *format,
               ...);
SP_PRINTF(4, 5)
void sp_warn(const sp_call *call, const sp_value *argument, sp_code code, const char *format, ...);

// The statement's location. Inside a definition, the location of the outermost use.
void sp_call_location(const sp_call *call, sp_location *location);

// The folder of the file that holds the statement.
const char *sp_call_folder(const sp_call *call);

// Appends the statement's text, with a definition's parameters substituted.
void sp_call_write(const sp_call *call, sp_string *out);

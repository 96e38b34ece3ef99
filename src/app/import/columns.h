// Finds a table's columns by their usual names, and the units that those names give.
#pragma once

#include "app/import/table.h"

enum { SP_NO_COLUMN = -1 };

typedef enum sp_measure { SP_MEASURES_NOTHING, SP_MEASURES_TIME, SP_MEASURES_LENGTH } sp_measure;

// A column that a reader looks for.
typedef struct sp_column_kind {
    const char *noun;   // for messages
    const char *option; // the option that names the column, or NULL
    // In lower case with no punctuation. A name before a '|' is preferred to those after it.
    const char *names;
    sp_measure measure;
    bool required;
} sp_column_kind;

extern const sp_column_kind sp_axis_columns[3];

// Whether a heading is one of the kind's names. Case, punctuation, a unit, and an ending such as
// "id" are ignored.
bool sp_heading_is(const char *heading, const sp_column_kind *kind);

// Whether a heading is the name that a user typed, but for case and punctuation.
bool sp_heading_matches(const char *heading, const char *typed);

// Finds the column that `typed` names or numbers. If `typed` is NULL, finds the column with the
// best of the kind's names, among those that are filled in the table's current row if there are
// any. Fails, with a list of the columns, on a tie or if a required column is missing.
bool sp_find_column(const sp_table *table, const sp_column_kind *kind, const char *typed,
                    int *column, char **error);

// Fails with `complaint` and a list of the columns.
bool sp_refuse_columns(const sp_table *table, const char *complaint, char **error);

// The seconds or metres in a unit such as "min" or "feet"; 0 for any other word.
double sp_unit_named(const char *word, sp_measure measure);
const char *sp_unit_name(double size, sp_measure measure);

// The unit with which a column's heading ends, or 0.
double sp_column_unit(const sp_table *table, int column, sp_measure measure);

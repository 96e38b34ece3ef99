// The rows of a CSV file as a program or a spreadsheet saves it, read with libcsv.
#pragma once

#include "base/slice.h"

#include <stdint.h>

typedef struct sp_table sp_table;

// Whether a reader has a use for a column of this name.
typedef bool sp_heading_test(const char *heading, const void *context);

// Reads a file, or standard input for "-". The separator and the header are those that give the
// most headings that `is_known` accepts. `path` must outlive the table.
sp_table *sp_table_open(const char *path, sp_heading_test *is_known, const void *context,
                        char **error);
void sp_table_close(sp_table *table);

// The file's name, for messages.
const char *sp_table_name(const sp_table *table);
char sp_table_separator(const sp_table *table);
int sp_table_width(const sp_table *table);
const char *sp_table_heading(const sp_table *table, int column);

// Goes back to before the first row.
void sp_table_rewind(sp_table *table);

// Moves to the next row that is not empty or a comment. False at the end, and when `error` is set.
bool sp_table_next(sp_table *table, char **error);

// A cell of the current row, without the spaces around it. Empty for a negative column.
sp_slice sp_table_cell(const sp_table *table, int column);

// The line of the file on which the current row starts, from 1.
uint32_t sp_table_line(const sp_table *table);

// Whether the current row is the header again, as where files have been joined.
bool sp_table_repeats_header(const sp_table *table);

// Fails with the file, the line, the column and the cell's text, followed by `complaint`.
bool sp_table_refuse(const sp_table *table, int column, const char *complaint, char **error);

// Reads a table's cells as names, numbers and times.
#pragma once

#include "app/import/event_log.h"
#include "app/import/request.h"
#include "app/import/table.h"

// A choice that holds for a whole file, and that only some cells reveal: the decimal mark, or
// whether a date's day comes first.
typedef struct sp_convention {
    char choice;
    bool certain;
    char *doubt; // the error about the first cell that needs the choice, should it stay uncertain
} sp_convention;

typedef struct sp_cell_reader {
    sp_table *table;
    sp_convention decimal_mark, date_order;
    bool misread; // a cell has overturned a convention, so the earlier rows must be read again
} sp_cell_reader;

// The reader takes over the table.
sp_cell_reader sp_cell_reader_start(sp_table *table, const sp_import_request *request);
void sp_cell_reader_close(sp_cell_reader *reader);

// Reads all the rows of the reader's table from the first, in place of any that it read before.
typedef bool sp_rows_reader(void *context, char **error);

// Calls `read` until it has read the file by the right conventions. Fails if no cell settles one.
bool sp_read_rows(sp_cell_reader *reader, sp_rows_reader *read, void *context, char **error);

// Adds the cell's text to `names` if it is new. A no-break space reads as a space, and an accent
// joins its letter. An empty cell gives SP_NOT_FOUND.
bool sp_read_name_cell(const sp_cell_reader *reader, int column, sp_name_list *names,
                       uint32_t *number, char **error);

// The number times `unit`. An empty cell, or one such as "NA", gives NAN.
bool sp_read_length_cell(sp_cell_reader *reader, int column, double unit, double *metres,
                         char **error);

// The columns of x, y and z, and the metres in the unit of each.
typedef struct sp_point_columns {
    int columns[3];
    double units[3];
} sp_point_columns;

// `typed` has the three names that options gave, each perhaps NULL.
bool sp_find_point_columns(const sp_table *table, char *const *typed, double unit,
                           sp_point_columns *found, char **error);

// A row with no position gives an x of NAN.
bool sp_read_point_cell(sp_cell_reader *reader, const sp_point_columns *from, sp_vec3 *point,
                        char **error);

typedef enum sp_time_form { SP_TIME_NUMBER, SP_TIME_OF_DAY, SP_TIME_DATED } sp_time_form;

typedef struct sp_cell_time {
    sp_time_form form;
    double value; // a number, or seconds from midnight, or seconds from 1970 in UTC
    int zone;     // seconds ahead of UTC
} sp_cell_time;

bool sp_read_time_cell(sp_cell_reader *reader, int column, sp_cell_time *time, char **error);

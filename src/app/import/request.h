// What the command line says about a log. A field is zero or NULL when its option was not given.
#pragma once

#include "base/memory.h"

// What a column of a log holds.
typedef enum sp_log_role {
    SP_LOG_TIME,
    SP_LOG_OBJECT,
    SP_LOG_EVENT,
    SP_LOG_PLACE,
    SP_LOG_X,
    SP_LOG_Y,
    SP_LOG_Z,
    SP_LOG_LONGITUDE,
    SP_LOG_LATITUDE,
    SP_LOG_ROLES,
} sp_log_role;

typedef struct sp_import_request {
    char *columns[SP_LOG_ROLES]; // each a name, or a number from 1
    char *nodes, *roads;         // files
    char *terrain, *siteplan;    // files
    char *crs;
    double gap; // the most seconds between two GPS fixes that a vehicle drives between
    // Each list ends with NULL.
    char **serve; // EVENT[=LOAD|TIP]
    char **exits;
    char **classes;     // [PATTERN=]MODEL
    char **where;       // COLUMN=VALUE
    double time_unit;   // seconds
    double length_unit; // metres
    char up;            // 'Y' or 'Z'
    char decimal_mark;  // '.' or ','
    char date_order;    // 'd' for the day first, or 'm' for the month
} sp_import_request;

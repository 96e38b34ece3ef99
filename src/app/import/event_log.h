// What a log says, whatever its format. Readers fill this in, and a trace is written from it.
#pragma once

#include "base/names.h"
#include "base/vector.h"

#include <glib.h>

// Names, numbered in the order in which they were added. All zeros is an empty list.
typedef struct sp_name_list {
    SP_ARRAY(const char *) texts;
    sp_names *numbers;
    sp_arena arena;
} sp_name_list;

// SP_NOT_FOUND if the list lacks the name.
uint32_t sp_name_list_find(const sp_name_list *list, sp_slice name);

// Gives the name's number, which is new unless the list had the name.
uint32_t sp_name_list_add(sp_name_list *list, sp_slice name);
// Makes another spelling, which the list lacks, stand for the name of this number.
void sp_name_list_add_alias(sp_name_list *list, sp_slice alias, uint32_t number);
void sp_name_list_release(sp_name_list *list);

// A line of one of the files that were read. The line is 0 where there is none.
typedef struct sp_file_line {
    const char *file;
    uint32_t line;
} sp_file_line;

// An object begins a state. The event, the place and the point may each be SP_NOT_FOUND.
typedef struct sp_log_row {
    double time; // in the log's time unit
    uint32_t line, object, event, place, point;
    uint32_t next; // the object's next row, once the log is sorted
} sp_log_row;

typedef enum sp_event_role {
    SP_EVENT_PLAIN,
    SP_EVENT_POSITION, // reports where the object is, and leaves its state as it was
    SP_EVENT_WAIT,
    SP_EVENT_EXIT,
    SP_EVENT_SERVICE, // this role and those after it are services at a station
    SP_EVENT_LOAD,
    SP_EVENT_TIP,
} sp_event_role;

enum { SP_MOST_LOG_SERVERS = 1000 };

typedef struct sp_log_place {
    sp_vec3 position; // x is NAN unless the position is known
    sp_file_line source;
    uint32_t servers;   // 0 unless the place is a station
    sp_event_role role; // of the station
} sp_log_place;

typedef struct sp_log_road {
    uint32_t from, to;
    double length, width; // NAN unless known
    bool one_way;
    sp_file_line source;
} sp_log_road;

// Lengths are in metres, along the log's own axes.
typedef struct sp_event_log {
    const char *file;
    SP_ARRAY(sp_log_row) rows;
    SP_ARRAY(sp_vec3) points;
    SP_ARRAY(sp_log_road) roads;
    sp_name_list objects, events, place_names;
    SP_ARRAY(sp_event_role) roles; // one for each event
    SP_ARRAY(sp_log_place) places; // one for each place's name

    double time_unit; // 1, 60, 3600 or 86400 seconds
    bool dated;
    double origin; // the time that is 0 in the trace
    double epoch;  // the date of `origin`, in seconds from 1970 on the log's own clock
    bool in_feet, z_up;
    sp_vec3 ground;      // the least of each coordinate
    bool lacks_y;        // positions have only x and z
    bool follows_points; // objects move between their rows' points, and there are no places
    bool events_are_places;

    // For GPS tracks; see gps.h.
    bool in_degrees;                  // the points were read as longitude and latitude
    char *crs;                        // the grid that they are on now
    double fix_interval, longest_gap; // in the log's time unit
    SP_ARRAY(uint32_t) trails;        // numbers in `points`, with SP_NOT_FOUND before each trail

    GPtrArray *notes; // what was taken or assumed, for standard error
} sp_event_log;

sp_event_log *sp_event_log_create(void);
void sp_event_log_destroy(sp_event_log *log);

SP_PRINTF(2, 3) void sp_event_log_note(sp_event_log *log, const char *format, ...);

// The place of this number in `place_names`, which is new if the name has just been added.
sp_log_place *sp_event_log_place(sp_event_log *log, uint32_t number, sp_file_line source);

// Sorts the rows by time, keeping the order of equal times, and links each object's rows. A row
// with no place or no point takes that of the object's row before.
void sp_event_log_sort(sp_event_log *log);

static inline sp_event_role sp_role_of(const sp_event_log *log, const sp_log_row *row) {
    return row->event == SP_NOT_FOUND ? SP_EVENT_POSITION : log->roles.items[row->event];
}

// Each pass over the rows calls this. Fetching ahead here saves an eighth of a large import.
static inline sp_log_row *sp_next_log_row(const sp_event_log *log, const sp_log_row *row) {
    __builtin_prefetch(row + MIN(1024, sp_last(&log->rows) - row));
    return row->next == SP_NOT_FOUND ? NULL : &log->rows.items[row->next];
}

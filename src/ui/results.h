// The figures that one finished run contributes to a report, as plain data.
#pragma once

#include "engine/inspect.h"

// The parts of a report, in their order.
typedef enum sp_section {
    SP_SECTION_RUN,
    SP_SECTION_STATS,
    SP_SECTION_OBJECTS,
    SP_SECTION_TIME_IN_STATE,
    SP_SECTION_SHARE_OF_TIME,
    SP_SECTION_STATIONS,
    SP_SECTION_EARTHWORKS,
    SP_SECTION_MATERIAL,
    SP_SECTION_FINDINGS,
    SP_SECTION_COUNT,
} sp_section;

// What a figure is of. The texts come from sp_lasting_text, and may be empty.
typedef struct sp_figure_name {
    sp_section section;
    const char *subject; // a class, a station, an earthwork, a STAT or a kind of finding
    const char *figure;  // such as a state, or "mean wait"
    const char *unit;
    bool is_share; // from 0 to 1
} sp_figure_name;

typedef struct sp_result {
    sp_figure_name name; // only a STAT has its `unit` here
    sp_row_kind kind;
    double value; // in metres and seconds
} sp_result;

typedef SP_ARRAY(sp_result) sp_results;

// The figures at the end of a finished trace, but for its findings. The player gives up its frame.
// The caller releases the list.
sp_results sp_results_of(sp_trace *trace, sp_player *player);

void sp_results_add(sp_results *results, sp_section section, const char *subject,
                    const char *figure, sp_row_kind kind, double value);

// The table that a study reports: each figure of each run, and how the runs differ. `siteplay
// report`, the window and the page all show it.
#pragma once

#include "ui/clock.h"
#include "ui/results.h"
#include "ui/trace_lists.h"

typedef struct sp_study_run {
    sp_results results;
    sp_trace_lists *lists; // for the findings
    sp_units units;
} sp_study_run;

typedef struct sp_study_row {
    sp_figure_name name;
    double *values; // one for each run, in the first run's units; NAN where a run has none
} sp_study_row;

// By section, and within a section by subject.
typedef SP_ARRAY(sp_study_row) sp_study;

sp_study sp_study_of(const sp_study_run *runs, uint32_t count);
void sp_study_release(sp_study *study);

bool sp_study_starts_section(const sp_study *study, const sp_study_row *row);

// A run's figure less the first run's, or NAN.
double sp_study_difference(const sp_study_row *row, uint32_t run);

// "timeInState" for scripts, and "Time in each state" for people.
const char *sp_section_key(sp_section section);
const char *sp_section_title(sp_section section);

// "Truck: hauling (min)". The caller frees the text.
char *sp_study_label(const sp_study_row *row);

// "12.5" or "80%"; "-" where the run has no such figure.
sp_text sp_study_value_text(const sp_study_row *row, uint32_t run);

// "+2.5 (+25%)", or for a share "+5 points"; "" where either run has no such figure.
sp_text sp_study_difference_text(const sp_study_row *row, uint32_t run);

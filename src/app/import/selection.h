// Picks the rows of one replication of one scenario: those that --where names, or else the first.
#pragma once

#include "app/import/event_log.h"
#include "app/import/table.h"

typedef struct sp_row_selection sp_row_selection;

// `where` is NULL, or a list of COLUMN=VALUE that must outlive the selection.
sp_row_selection *sp_selection_create(const sp_table *table, char *const *where, char **error);
void sp_selection_destroy(sp_row_selection *selection);

typedef enum sp_verdict {
    SP_ROW_LEFT_OUT,
    SP_ROW_TAKEN,
    SP_ROW_REPLACES, // the row is of an earlier replication than the rows taken so far
} sp_verdict;

// Judges the table's current row.
sp_verdict sp_selection_judge(sp_row_selection *selection);

// Whether any column tells replications or scenarios apart.
bool sp_selection_has_runs(const sp_row_selection *selection);

// Notes what was left out. Fails if --where took no row.
bool sp_selection_report(const sp_row_selection *selection, sp_event_log *log, char **error);

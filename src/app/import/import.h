// Turns a log into a trace: for `siteplay import`, and for the commands that are given a log.
#pragma once

#include "app/import/request.h"
#include "base/slice.h"
#include "siteplay/diagnostic.h"

typedef struct sp_import sp_import;

// Whether the name's extension is that of a table, a workbook or a GPX file.
bool sp_is_log_name(const char *path);

// Reads the log, or standard input for "-", and prints on standard error what it took.
sp_import *sp_import_log(const char *path, const sp_import_request *request, char **error);
void sp_import_destroy(sp_import *import);

sp_slice sp_import_trace(const sp_import *import);

// The log and the tables that were read. The list ends with NULL.
const char *const *sp_import_files(const sp_import *import);

// Points a diagnostic about the trace at the row that its statement came from. The diagnostic's
// message lasts until the next call.
void sp_import_locate(sp_import *import, sp_diagnostic *diagnostic);

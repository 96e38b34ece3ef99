// Reads CSV tables into an event log. A path must outlive the log.
#pragma once

#include "app/import/event_log.h"
#include "app/import/request.h"

// Reads the rows, unsorted, into an empty log.
bool sp_read_log_table(const char *path, const sp_import_request *request, sp_event_log *log,
                       char **error);

// Each adds the request's table to a log whose rows have their places.
bool sp_read_node_table(const sp_import_request *request, sp_event_log *log, char **error);
bool sp_read_road_table(const sp_import_request *request, sp_event_log *log, char **error);

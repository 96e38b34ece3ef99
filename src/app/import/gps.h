// GPS tracks: logs whose points are in longitude and latitude.
#pragma once

#include "app/import/event_log.h"
#include "app/import/request.h"

// Reads the track points of a GPX file, unsorted, into an empty log. The path must outlive the log.
bool sp_read_gpx(const char *path, sp_event_log *log, char **error);

// Puts an unsorted log's points, which are in degrees, on the site's grid.
bool sp_project_fixes(sp_event_log *log, const sp_import_request *request, char **error);

// For a sorted log: leaves a point only in each row that is a fix, and finds the longest gap that
// a vehicle drives across, and the trails.
void sp_plan_tracks(sp_event_log *log, const sp_import_request *request);

// The vehicle's next row that has a point, or NULL.
const sp_log_row *sp_next_fix(const sp_event_log *log, const sp_log_row *row);

// Works out the site that a sorted log implies: its places, what its events are, and its roads.
#pragma once

#include "app/import/event_log.h"
#include "app/import/request.h"

// Decides whether objects move between the log's places, its points or its events, and gives the
// events their roles. Fails if an option names no event, or needs places that the log lacks.
bool sp_plan_places(sp_event_log *log, const sp_import_request *request, char **error);

// Finds which axis is up, makes stations of the places that have services, and adds roads if the
// log has none.
void sp_plan_site(sp_event_log *log, const sp_import_request *request);

static inline bool sp_is_service(const sp_event_log *log, const sp_log_row *row) {
    return sp_role_of(log, row) >= SP_EVENT_SERVICE && row->place != SP_NOT_FOUND;
}

// Whether a row is a service that must share its time with the trip to the object's next row.
static inline bool sp_service_includes_trip(const sp_event_log *log, const sp_log_row *row) {
    return sp_is_service(log, row) && !log->events_are_places && sp_next_log_row(log, row) &&
           sp_next_log_row(log, row)->place != row->place;
}

#include "app/import/site_plan.h"

#include "base/error.h"

// More roads than this for each place must cross.
enum { MOST_ROADS_A_PLACE = 3, MOST_PLACES_WITH_ROADS = 200, MOST_EVENTS_LISTED = 20 };

#define BETWEEN_EVENTS 150.0 // metres of road, where the places are only a diagram of the process

static bool refuse_event(const sp_event_log *log, const char *option, sp_slice name, char **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    const uint32_t count = log->events.texts.count;
    for (uint32_t i = 0; i < MIN(count, MOST_EVENTS_LISTED); i++)
        g_string_append_printf(list, "%s '%.80s'", i ? "," : "The events are",
                               log->events.texts.items[i]);
    return sp_fail(error, "%s: there is no event '%.*s', which %s names. %s%s", log->file,
                   SP_QUOTE(name), option, count ? list->str : "Give --event COLUMN",
                   count > MOST_EVENTS_LISTED ? " and more" : "");
}

// Case matters only if an event has exactly this name.
static bool give_role(sp_event_log *log, sp_slice name, sp_event_role role, char **error) {
    const uint32_t exact = sp_name_list_find(&log->events, name);
    bool found = false;
    for (uint32_t event = 0; event < log->roles.count; event++)
        if (exact != SP_NOT_FOUND ? event == exact
                                  : sp_slice_is(name, log->events.texts.items[event])) {
            log->roles.items[event] = role;
            found = true;
        }
    return found || refuse_event(log, role == SP_EVENT_EXIT ? "--exit" : "--serve", name, error);
}

static bool apply_role_options(sp_event_log *log, const sp_import_request *request, char **error) {
    for (char **serve = request->serve; serve && *serve; serve++) {
        const char *equals = strrchr(*serve, '=');
        const sp_slice ending = sp_slice_of(equals ? equals : "");
        const sp_event_role role = sp_slice_is(ending, "=LOAD")  ? SP_EVENT_LOAD
                                   : sp_slice_is(ending, "=TIP") ? SP_EVENT_TIP
                                                                 : SP_EVENT_SERVICE;
        const sp_slice name =
            role == SP_EVENT_SERVICE ? sp_slice_of(*serve) : sp_slice_between(*serve, equals);
        if (!give_role(log, name, role, error))
            return false;
    }
    for (char **event = request->exits; event && *event; event++)
        if (!give_role(log, sp_slice_of(*event), SP_EVENT_EXIT, error))
            return false;
    return true;
}

static sp_event_role role_by_name(const char *event) {
    if (g_regex_match_simple("queu|wait", event, G_REGEX_CASELESS, 0))
        return SP_EVENT_WAIT;
    const bool exits = g_regex_match_simple("^(depart(s|ed|ure)?|exit(s|ed)?|leaves?|sink)$", event,
                                            G_REGEX_CASELESS, 0);
    return exits ? SP_EVENT_EXIT : SP_EVENT_PLAIN;
}

static void make_places_of_events(sp_event_log *log) {
    log->events_are_places = true;
    sp_each(row, &log->rows) {
        if (sp_role_of(log, row) != SP_EVENT_POSITION) {
            const char *event = log->events.texts.items[row->event];
            const uint32_t known = log->places.count;
            row->place = sp_name_list_add(&log->place_names, sp_slice_of(event));
            sp_event_log_place(log, row->place, (sp_file_line){log->file, row->line});
            if (row->place == known && log->roles.items[row->event] == SP_EVENT_PLAIN)
                log->roles.items[row->event] = role_by_name(event);
        }
        if (sp_next_log_row(log, row))
            sp_next_log_row(log, row)->place = row->place;
    }
    // An object that goes on after a "depart" was only leaving one place for another.
    sp_each(row, &log->rows) {
        if (sp_role_of(log, row) == SP_EVENT_EXIT && sp_next_log_row(log, row))
            log->roles.items[row->event] = SP_EVENT_PLAIN;
    }
    sp_event_log_note(log, "there are no places, so each event is a place; --place names a column");
}

// Gives each place the first point that a row has there. Returns whether no row has another.
static bool position_places(sp_event_log *log) {
    bool fixed = true;
    sp_each(row, &log->rows) {
        if (row->point == SP_NOT_FOUND)
            continue;
        const sp_vec3 point = log->points.items[row->point];
        sp_vec3 *known =
            row->place == SP_NOT_FOUND ? NULL : &log->places.items[row->place].position;
        if (known && isnan(known->x))
            *known = point;
        fixed &= known && known->x == point.x && known->y == point.y && known->z == point.z;
    }
    return fixed;
}

// Names that differ only in case stay apart, but are more often a slip in typing.
static void warn_of_case(sp_event_log *log, const sp_name_list *list, const char *plural) {
    sp_names *folded = sp_names_create(true);
    for (uint32_t i = 0; i < list->texts.count; i++) {
        const uint32_t twin = sp_names_find(folded, sp_slice_of(list->texts.items[i]));
        if (twin != SP_NOT_FOUND) {
            sp_event_log_note(log, "warning: '%s' and '%s' differ only in case, and are two %s",
                              list->texts.items[twin], list->texts.items[i], plural);
            break;
        }
        sp_names_add(folded, list->texts.items[i], i);
    }
    sp_names_destroy(folded);
}

// Numbers the places by their first use in time, so that the order of the file's rows does not
// change the layout.
static void renumber_places(sp_event_log *log) {
    sp_name_list names = log->place_names;
    SP_AUTOFREE sp_log_place *places = log->places.items;
    log->place_names = (sp_name_list){0};
    memset(&log->places, 0, sizeof log->places);
    SP_AUTOFREE uint32_t *numbers = sp_new_zeroed(uint32_t, names.texts.count); // from 1
    sp_each(row, &log->rows) {
        const uint32_t old = row->place;
        if (old == SP_NOT_FOUND)
            continue;
        if (numbers[old] == 0) {
            numbers[old] =
                1 + sp_name_list_add(&log->place_names, sp_slice_of(names.texts.items[old]));
            *sp_push(&log->places) = places[old];
        }
        row->place = numbers[old] - 1;
    }
    sp_name_list_release(&names);
}

bool sp_plan_places(sp_event_log *log, const sp_import_request *request, char **error) {
    const bool needs_places =
        request->serve || request->nodes || request->roads || request->columns[SP_LOG_PLACE];
    warn_of_case(log, &log->objects, "objects");
    warn_of_case(log, &log->events, "events");
    warn_of_case(log, &log->place_names, "places");
    if (log->places.count > 0) {
        renumber_places(log);
        log->follows_points =
            !position_places(log) && (!needs_places || request->columns[SP_LOG_X]);
    } else if (log->points.count > 0) {
        log->follows_points = true;
    } else if (log->roles.count > 0) {
        make_places_of_events(log);
    } else {
        return sp_fail(error, "%s: no row has an event, a place or a position", log->file);
    }
    if (log->follows_points && (request->serve || request->nodes || request->roads))
        return sp_fail(error,
                       "%s: objects follow x and y, but --serve, --nodes and --roads need places; "
                       "give --place COLUMN",
                       log->file);
    if (log->follows_points && log->places.count > 0)
        sp_event_log_note(log, "objects follow x and y; with --place they go between the places");
    return apply_role_options(log, request, error);
}

static void add_roads_for_trips(sp_event_log *log, const sp_import_request *request) {
    const uint32_t count = log->places.count;
    if (count > MOST_PLACES_WITH_ROADS)
        return;
    const double length = log->events_are_places && !request->nodes ? BETWEEN_EVENTS : NAN;
    SP_AUTOFREE bool *joined = sp_new_zeroed(bool, (size_t)count *count);
    sp_each(row, &log->rows) {
        const uint32_t from = row->place;
        const uint32_t to = sp_next_log_row(log, row) ? sp_next_log_row(log, row)->place : from;
        if (from == SP_NOT_FOUND || from == to || joined[from * count + to])
            continue;
        joined[from * count + to] = joined[to * count + from] = true;
        *sp_push(&log->roads) =
            (sp_log_road){from, to, length, NAN, .source = {log->file, row->line}};
    }
    if (log->roads.count > MOST_ROADS_A_PLACE * count)
        log->roads.count = 0;
}

// An object drives past the place of an event that takes no time.
static void skip_instant_events(sp_event_log *log) {
    for (uint32_t i = log->rows.count; i-- > 0;) {
        sp_log_row *row = &log->rows.items[i];
        const sp_log_row *next = sp_next_log_row(log, row);
        if (next && next->time == row->time && !sp_is_service(log, row))
            row->place = next->place;
    }
}

typedef SP_ARRAY(double) bay_list; // when each bay of a station is next free

static double end_of_service(const sp_event_log *log, const sp_log_row *row) {
    const sp_log_row *next = sp_next_log_row(log, row);
    if (!next)
        return INFINITY;
    return sp_service_includes_trip(log, row) ? (row->time + next->time) / 2 : next->time;
}

static void take_bay(bay_list *bays, double from, double to) {
    sp_each(free_at, bays) {
        if (*free_at <= from) {
            *free_at = to;
            return;
        }
    }
    if (bays->count < SP_MOST_LOG_SERVERS)
        *sp_push(bays) = to;
}

// A station has as many servers as it ever has services at once, unless its table says how many.
static void count_servers(sp_event_log *log) {
    SP_AUTOFREE bay_list *bays = sp_new_zeroed(bay_list, log->places.count);
    sp_each(row, &log->rows) {
        if (sp_is_service(log, row))
            take_bay(&bays[row->place], row->time, end_of_service(log, row));
    }
    for (uint32_t i = 0; i < log->places.count; i++) {
        sp_log_place *place = &log->places.items[i];
        if (place->role == SP_EVENT_PLAIN)
            place->servers = 0;
        else if (place->servers == 0)
            place->servers = MAX(bays[i].count, 1);
        sp_release(&bays[i]);
    }
}

// Where each event is a place, a wait is a station that serves nobody, so that its line shows.
static void choose_station_roles(sp_event_log *log) {
    const sp_log_row *mixed = NULL;
    const sp_log_row *shared = NULL;
    sp_each(row, &log->rows) {
        const sp_event_role role = sp_role_of(log, row);
        if (!sp_is_service(log, row) && !(log->events_are_places && role == SP_EVENT_WAIT))
            continue;
        sp_log_place *place = &log->places.items[row->place];
        if (!mixed && place->role != SP_EVENT_PLAIN && place->role != role)
            mixed = row;
        if (!shared && sp_service_includes_trip(log, row))
            shared = row;
        place->role = place->role <= SP_EVENT_SERVICE ? MAX(place->role, role) : place->role;
    }
    if (mixed)
        sp_event_log_note(log,
                          "warning: at line %u, '%s' has a second kind of service; a station "
                          "shows only one kind",
                          mixed->line, log->place_names.texts.items[mixed->place]);
    if (shared)
        sp_event_log_note(log,
                          "warning: no row ends the service at line %u before the object is at "
                          "another place; such a service gets half of the time, and the trip half",
                          shared->line);
}

// The corners of a box around the known positions. They are infinite if there are none.
static void bound_positions(const sp_event_log *log, sp_vec3 *low, sp_vec3 *high) {
    *low = (sp_vec3){INFINITY, INFINITY, INFINITY};
    *high = (sp_vec3){-INFINITY, -INFINITY, -INFINITY};
    const uint32_t count = log->follows_points ? log->points.count : log->places.count;
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 p =
            log->follows_points ? log->points.items[i] : log->places.items[i].position;
        if (isnan(p.x))
            continue;
        *low = (sp_vec3){MIN(low->x, p.x), MIN(low->y, p.y), MIN(low->z, p.z)};
        *high = (sp_vec3){MAX(high->x, p.x), MAX(high->y, p.y), MAX(high->z, p.z)};
    }
}

// Spreadsheets and surveys have z for the height. But a site whose y changes little, and whose z
// changes too much for a slope, has y for the height.
static void find_ground(sp_event_log *log, char up) {
    sp_vec3 low;
    sp_vec3 high;
    bound_positions(log, &low, &high);
    log->z_up = up == 'Z';
    if (isinf(low.x))
        return;
    log->ground = low;
    if (up)
        return;
    const bool level_in_y =
        high.x > low.x && high.z - low.z > MAX((high.x - low.x) / 4, 4 * (high.y - low.y));
    log->z_up = !log->lacks_y && !level_in_y;
    sp_event_log_note(log, "%c is the height, unless you give --up %c", log->z_up ? 'z' : 'y',
                      log->z_up ? 'Y' : 'Z');
}

void sp_plan_site(sp_event_log *log, const sp_import_request *request) {
    find_ground(log, log->in_degrees ? 'Z' : request->up);
    if (log->follows_points)
        return;
    if (log->roads.count == 0)
        add_roads_for_trips(log, request);
    choose_station_roles(log);
    if (log->events_are_places)
        skip_instant_events(log);
    count_servers(log);
}

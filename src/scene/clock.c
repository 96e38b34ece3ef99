#include "scene/clock.h"

#include "trace/parser.h"
#include "trace/types.h"

#define EARLIEST_DATE 1e8 // seconds; a first TIME from here on counts from a calendar's epoch

void sp_clock_note_busy(sp_clock *clock, double until) {
    if (clock->busy.count == 0 || (clock->flows == 0 && sp_last(&clock->busy)->to < clock->now))
        *sp_push(&clock->busy) = (sp_interval){clock->now, until};
    else if (sp_last(&clock->busy)->to < until)
        sp_last(&clock->busy)->to = until;
}

sp_event *sp_schedule_for(sp_scene *scene, sp_entity *entity, double time,
                          bool (*run)(sp_scene *, sp_event *)) {
    sp_entity_event *added = sp_new(sp_entity_event, 1);
    *added = (sp_entity_event){{.time = time, .run = run}, entity};
    sp_event_queue_add(&scene->event_queue, &added->event);
    return &added->event;
}

// Statements find draped objects on the ground as it then is.
static void move_clock(sp_scene *scene, double time) {
    scene->clock.now = time;
    if (scene->drapes)
        scene->see_ground(scene);
}

static void run_events(sp_scene *scene, double until) {
    const sp_current outer = scene->current;
    for (sp_event *next; (next = sp_event_queue_due(&scene->event_queue, until));) {
        if (scene->clock.cut_off && next->time > scene->clock.now)
            break;
        move_clock(scene, next->time);
        scene->current = (sp_current){0};
        sp_event_queue_run(&scene->event_queue, scene, next);
    }
    scene->current = outer;
}

bool sp_clock_has_due(const sp_scene *scene, double time) {
    return scene->clock.started && sp_event_queue_due(&scene->event_queue, time);
}

void sp_clock_run_ahead(sp_scene *scene, double until) {
    if (!sp_clock_has_due(scene, until))
        return;
    scene->clock.ahead = false;
    run_events(scene, until);
    scene->clock.ahead = true;
}

void sp_clock_finish(sp_scene *scene) {
    sp_clock *clock = &scene->clock;
    clock->started = true;
    run_events(scene, INFINITY);
    clock->end = fmax(clock->end, clock->last_work);
    sp_each(entity, &scene->entities) {
        if ((*entity)->live)
            clock->end = fmax(clock->end, sp_end_of_motions(*entity, INFINITY, 0, SP_CHANNELS - 1));
    }
    if (scene->story.camera.count > 0)
        clock->end = fmax(clock->end, sp_last(&scene->story.camera)->end);
    if (clock->cut_off)
        clock->end = clock->now;
    clock->finished = true;
}

// A flow that is started before the first TIME runs from 0, unless that TIME is a calendar's.
static double start_for(const sp_clock *clock, double first_time) {
    return clock->has_flowed && first_time < EARLIEST_DATE ? fmin(first_time, 0) : first_time;
}

static void set_time(sp_call *call) {
    sp_clock *clock = &call->scene->clock;
    const double written = call->args[0].number;
    if (!clock->started)
        clock->start = start_for(clock, written);
    clock->started = true;
    const double time = sp_recording_time(clock, written);
    if (time < clock->now) {
        sp_reject(call, &call->args[0], SP_CODE_TIME_GOES_BACK,
                  "time goes back, to '%.*s' from %.12g; if the model writes one object at a "
                  "time, use --sort",
                  SP_QUOTE(call->tokens[call->args[0].token].text),
                  sp_trace_time(clock, clock->now) / sp_parser_units(call->parser).time);
        return;
    }
    clock->ahead = false;
    run_events(call->scene, time);
    if (clock->cut_off)
        return;
    move_clock(call->scene, time);
    clock->last_work = time;
}

static void end_now(sp_call *call) {
    call->scene->clock.cut_off = true;
    sp_parser_end(call->parser);
}

static void set_timestep(sp_call *call) {
    call->scene->clock.timestep = call->args[0].number;
}

static void set_seed(sp_call *call) {
    const double seed = call->args[0].number + 0;
    memcpy(&call->scene->clock.seed, &seed, sizeof seed);
}

static void set_view_ratio(sp_call *call) {
    sp_clock *clock = &call->scene->clock;
    sp_change_now(&clock->view_ratio, clock->now)->number =
        call->args[0].number * sp_parser_units(call->parser).time;
}

// The numbers in a date's text, by the letters that stand for their digits in a pattern.
typedef struct date_fields {
    int of['z' + 1];
} date_fields;

static bool matches(char c, char pattern) {
    return pattern >= 'a' ? c >= '0' && c <= '9' : c == pattern;
}

// Reads past the first of the patterns, which spaces separate, that the text starts with. A small
// letter matches a digit. Returns the pattern's number, or -1.
static int read_pattern(const char **text, const char *patterns, date_fields *fields) {
    for (int number = 0; *patterns; number++) {
        date_fields read = *fields;
        const char *at = *text;
        for (; *patterns > ' ' && matches(*at, *patterns); at++, patterns++)
            read.of[(int)*patterns] = 10 * read.of[(int)*patterns] + *at - '0';
        if (*patterns <= ' ') {
            *fields = read;
            *text = at;
            return number;
        }
        patterns += strcspn(patterns, " ");
        patterns += *patterns == ' ';
    }
    return -1;
}

// The days from Monday 1 January of year 1 to the start of a month, which may be the 13th.
static int days_before(int year, int month) {
    const int years = year - (month < 3); // counted from March, so that a leap day comes last
    return 365 * years + years / 4 - years / 100 + years / 400 +
           (153 * ((month + 9) % 12) + 2) / 5 - 306;
}

// Reads a calendar, ordinal or week date as days from year 1, or returns -1.
static int read_day(const char **text) {
    enum { CALENDAR = 0, WEEK = 2, ORDINAL = 4 };
    date_fields date = {0};
    const int form =
        read_pattern(text, "yyyy-mm-dd yyyymmdd yyyy-Www-d yyyyWwwd yyyy-ddd yyyyddd", &date);
    const int year = date.of['y'];
    const int month = form < WEEK ? date.of['m'] : 1;
    const int day = date.of['d'];
    if (form < CALENDAR || year < 1 || month < 1 || month > 12 || day < 1)
        return -1;
    const int first = days_before(year, month);
    const int end = days_before(year, form < WEEK ? month + 1 : 13);
    if (form < WEEK || form >= ORDINAL)
        return first + day <= end ? first + day - 1 : -1;
    const int monday = (first + 3) / 7 * 7 + 7 * (date.of['w'] - 1); // 4 January is in week 1
    return date.of['w'] >= 1 && day <= 7 && monday + 3 < end ? monday + day - 1 : -1;
}

// An ISO 8601 date and time as whole seconds from 1970, or NAN. A time zone is read and ignored.
double sp_parse_date(const char *text) {
    const int day = read_day(&text);
    date_fields time = {0};
    if (*text && strchr("Tt ", *text)) {
        text++;
        const int form = read_pattern(&text, "hh:mm:ss hhmmss hh:mm hhmm", &time);
        if (form < 0)
            return NAN;
        if (form < 2 && read_pattern(&text, ".f ,f", &time) >= 0)
            text += strspn(text, "0123456789");
        read_pattern(&text, "Z +zz:nn -zz:nn +zznn -zznn +zz -zz", &time);
    }
    const int *of = time.of;
    if (*text || day < 0 || of['h'] > 23 || of['m'] > 59 || of['s'] > 61 || of['z'] > 24 ||
        of['n'] > 59)
        return NAN;
    return 86400.0 * (day - days_before(1970, 1)) + 3600 * of['h'] + 60 * of['m'] +
           MIN(of['s'], 59);
}

static void set_epoch(sp_call *call) {
    const sp_slice text = call->args[0].text;
    const double epoch = sp_parse_date(sp_intern(call->scene, text));
    if (isnan(epoch)) {
        sp_reject(call, &call->args[0], SP_CODE_BAD_ARGUMENT,
                  "expected a date such as \"2026-03-02T07:00\", not '%.*s'", SP_QUOTE(text));
        return;
    }
    call->scene->clock.has_epoch = true;
    call->scene->clock.epoch = epoch;
}

// A step is in seconds whatever the trace's unit, unless the number has a unit's suffix.
static bool read_step(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    return sp_read_number(cursor, type, value) ||
           (!cursor->failure.refused && sp_read_time(cursor, type, value));
}

static const sp_type step = {"a step in seconds",
                             read_step,
                             SP_SHORTEST_STEP,
                             SP_LONGEST_STEP,
                             "within the limits of 0.00001 and 3600",
                             NULL};
static const sp_type seed = {"a whole number", sp_read_whole_number, -1e40, 1e40, NULL, NULL};
static const sp_type ratio = {"a number", sp_read_number, 1e-9, 1e9, "from 1e-9 to 1e9", NULL};

// clang-format off
static const sp_statement rows[] = {
    {"TIME", set_time, SP_NO_DEFER, "What follows happens at t, in order. Time never goes back.",
     {SP_VALUE("t", sp_time)}},
    {"END", end_now, SP_NEVER_PAUSED,
     "Ends the trace and the animation at the clock, with motions and statistics cut off there.",
     {SP_WORD("NOW")}},
    {"TIMESTEP", set_timestep, SP_HEADER, "The Euler step of particles. Default 1/120.",
     {SP_VALUE("seconds", step)}},
    {"SEED", set_seed, SP_HEADER, "Seeds all randomness. Default 0.",
     {SP_VALUE("n", seed)}},
    {"VIEWRATIO", set_view_ratio, 0,
     "From here on, the time units shown in one second at speed 1. Default 1.",
     {SP_VALUE("r", ratio)}},
    {"EPOCH", set_epoch, 0, "The date of time 0, such as \"2026-03-02T07:00\", for the clock on screen.",
     {SP_VALUE("date", sp_any_text)}},
};
// clang-format on

const sp_statement_group sp_clock_statements = SP_GROUP("World and clock", rows);

#include "app/import/dates.h"

#include "trace/characters.h"

#include <glib.h>
#include <math.h>

enum { DAY = 86400, JULIAN_DAY_OF_1970 = 719163 };

typedef struct date_scanner {
    const char *at, *end;
} date_scanner;

// A day, a month or a year. A month's name has no digits.
typedef struct date_part {
    int value, digits;
} date_part;

static bool skip_one_of(date_scanner *text, const char *characters) {
    for (; text->at < text->end && *characters; characters++)
        if (*text->at == *characters) {
            text->at++;
            return true;
        }
    return false;
}

static bool skip_word(date_scanner *text, const char *word) {
    const sp_slice ahead = {text->at, MIN(strlen(word), (size_t)(text->end - text->at))};
    const bool found = sp_slice_is(ahead, word);
    text->at += found ? ahead.length : 0;
    return found;
}

static date_part scan_digits(date_scanner *text, int most) {
    date_part part = {0};
    for (; part.digits < most && text->at < text->end && sp_is_digit(*text->at); part.digits++)
        part.value = 10 * part.value + (*text->at++ - '0');
    return part;
}

// The number from 1 of the name, among `names`, that starts the next word; or 0.
static int scan_name(date_scanner *text, const char *const *names) {
    for (int i = 0; text->at < text->end && sp_is_letter(*text->at) && names[i]; i++)
        if (skip_word(text, names[i])) {
            while (text->at < text->end && sp_is_letter(*text->at))
                text->at++;
            return i + 1;
        }
    return 0;
}

static date_part scan_date_part(date_scanner *text) {
    static const char *const months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul",
                                         "Aug", "Sep", "Oct", "Nov", "Dec", NULL};
    const int month = scan_name(text, months);
    return month > 0 ? (date_part){.value = month} : scan_digits(text, 4);
}

// NAN if there is no such date. A year of two digits is from 1970 to 2069.
static double midnight(date_part year, date_part month, date_part day) {
    const int full = year.value + (year.digits > 2 ? 0 : year.value < 70 ? 2000 : 1900);
    if ((year.digits != 2 && year.digits != 4) || day.digits == 0 || day.value > 31 ||
        !g_date_valid_dmy((GDateDay)day.value, (GDateMonth)month.value, (GDateYear)full))
        return NAN;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day.value, (GDateMonth)month.value, (GDateYear)full);
    return ((double)g_date_get_julian(&date) - JULIAN_DAY_OF_1970) * DAY;
}

static bool scan_date(date_scanner *text, sp_written_time *time) {
    static const char *const weekdays[] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", NULL};
    date_part parts[3];
    bool dotted = false;
    const bool weekday = scan_name(text, weekdays) > 0;
    for (int i = 0; i < 3; i++) {
        const char *before = text->at;
        while ((i > 0 || weekday) && skip_one_of(text, "-/., "))
            dotted |= text->at[-1] == '.';
        if (i > 0 && text->at == before)
            return false;
        parts[i] = scan_date_part(text);
    }
    const bool year_first = parts[0].digits == 4;
    time->day_first = time->month_first = year_first ? midnight(parts[0], parts[1], parts[2])
                                          : parts[0].digits == 0
                                              ? midnight(parts[2], parts[0], parts[1])
                                              : midnight(parts[2], parts[1], parts[0]);
    // Where dots are written, the day always comes first.
    if (!year_first && !dotted && parts[0].digits > 0 && parts[1].digits > 0)
        time->month_first = midnight(parts[2], parts[0], parts[1]);
    return !isnan(time->day_first) || !isnan(time->month_first);
}

static double scan_fraction(date_scanner *text) {
    if (!skip_one_of(text, ".,"))
        return 0;
    const date_part fraction = scan_digits(text, 9);
    scan_digits(text, 9);
    double scale = 1;
    for (int i = 0; i < fraction.digits; i++)
        scale *= 10;
    return fraction.value / scale;
}

// Hours may pass 24, as they do in an elapsed time.
static bool scan_clock(date_scanner *text, double *seconds) {
    date_part hours = scan_digits(text, 6);
    if (hours.digits == 0 || !skip_one_of(text, ":"))
        return false;
    const date_part minutes = scan_digits(text, 2);
    const bool has_seconds = skip_one_of(text, ":");
    const date_part whole = has_seconds ? scan_digits(text, 2) : (date_part){.digits = 2};
    const double fraction = has_seconds ? scan_fraction(text) : 0;
    text->at = sp_skip_spaces(text->at, text->end);
    const bool morning = text->at < text->end && (skip_word(text, "AM") || skip_word(text, "a.m."));
    if (morning || (text->at < text->end && (skip_word(text, "PM") || skip_word(text, "p.m.")))) {
        if (hours.value > 12)
            return false;
        hours.value = hours.value % 12 + (morning ? 0 : 12);
    }
    *seconds = 3600.0 * hours.value + 60 * minutes.value + whole.value + fraction;
    return minutes.digits > 0 && minutes.value < 60 && whole.digits > 0 && whole.value <= 60;
}

static int scan_zone(date_scanner *text) {
    text->at = sp_skip_spaces(text->at, text->end);
    if (text->at < text->end && !skip_word(text, "UTC") && !skip_word(text, "GMT"))
        skip_word(text, "Z");
    if (!skip_one_of(text, "+-"))
        return 0;
    const int sign = text->at[-1] == '-' ? -1 : 1;
    const int hours = scan_digits(text, 2).value;
    skip_one_of(text, ":");
    return sign * (3600 * hours + 60 * scan_digits(text, 2).value);
}

// The seconds in the "2 days " that Python and pandas put before an elapsed time.
static double scan_days(date_scanner *text) {
    date_scanner ahead = *text;
    const date_part days = scan_digits(&ahead, 6);
    if (days.digits == 0 || !skip_word(&ahead, " day"))
        return 0;
    while (skip_one_of(&ahead, "s, "))
        continue;
    *text = ahead;
    return (double)days.value * DAY;
}

bool sp_scan_written_time(sp_slice whole, sp_written_time *time) {
    date_scanner text = {whole.text, sp_slice_end(whole)};
    *time = (sp_written_time){0};
    time->dated = scan_date(&text, time);
    if (time->dated && text.at == text.end)
        return true;
    if (time->dated) {
        while (skip_one_of(&text, "Tt_, "))
            continue;
    } else {
        text.at = whole.text;
        time->day_first = time->month_first = scan_days(&text);
    }
    double seconds = 0;
    if (!scan_clock(&text, &seconds) || (time->dated && seconds > DAY))
        return false;
    time->zone = scan_zone(&text);
    time->day_first += seconds - time->zone;
    time->month_first += seconds - time->zone;
    return text.at == text.end;
}

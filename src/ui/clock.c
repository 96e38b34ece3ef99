#include "ui/clock.h"

#include "base/text.h"
#include "engine/inspect.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

static const double longest_clock = 1e14; // seconds whose milliseconds fit in 64 bits

sp_text sp_print(const char *format, ...) {
    sp_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static double day_start(const sp_progress *progress, double time) {
    return floor((progress->epoch + time) / DAY) * DAY - progress->epoch;
}

sp_text sp_clock_time(const sp_progress *progress, double time, int decimals) {
    if (fabs(time) >= longest_clock)
        return sp_print("%.6g s", time);
    // A time written as 0.29 is a little under it, and must not show as 0.28.
    const double shown = progress->has_epoch ? time - day_start(progress, time) : fabs(time);
    const long long milliseconds = (long long)floor(shown * 1000 + 1e-3);
    const long long seconds = milliseconds / 1000;
    const int hour = (int)(seconds % DAY / HOUR);
    const int minute = (int)(seconds % HOUR / MINUTE);
    const char *sign = time < 0 ? "-" : "";
    sp_text last = sp_print("%02lld.%03lld", seconds % MINUTE, milliseconds % 1000);
    last.text[decimals > 0 ? 3 + decimals : 2] = '\0';
    if (progress->has_epoch)
        return sp_print("%02d:%02d:%s", hour, minute, last.text);
    if (seconds >= DAY)
        return sp_print("%s%lldd %02d:%02d:%s", sign, seconds / DAY, hour, minute, last.text);
    if (seconds >= HOUR)
        return sp_print("%s%d:%02d:%s", sign, hour, minute, last.text);
    return sp_print("%s%d:%s", sign, minute, last.text);
}

typedef struct calendar_day {
    const char *weekday, *month;
    int day, year;
} calendar_day;

// Counts in eras of 400 years that start on 1 March, so that a leap day is a year's last.
static calendar_day day_at(const sp_progress *progress, double time) {
    static const char weekdays[][4] = {"Wed", "Thu", "Fri", "Sat", "Sun", "Mon", "Tue"};
    static const char months[][4] = {"Mar", "Apr", "May", "Jun", "Jul", "Aug",
                                     "Sep", "Oct", "Nov", "Dec", "Jan", "Feb"};
    const int days = (int)floor((progress->epoch + time) / DAY) + 719468; // from 0000-03-01
    const int of_era = days % 146097;
    const int years = (of_era - of_era / 1460 + of_era / 36524 - of_era / 146096) / 365;
    const int of_year = of_era - (365 * years + years / 4 - years / 100);
    const int month = (5 * of_year + 2) / 153;
    return (calendar_day){weekdays[days % 7], months[month], of_year - (153 * month + 2) / 5 + 1,
                          days / 146097 * 400 + years + (month >= 10)};
}

// The calendar has the years 1 to 9999.
static bool has_date(const sp_progress *progress, double time) {
    const double seconds = progress->epoch + time;
    return progress->has_epoch && seconds >= -62135596800.0 && seconds < 253402300800.0;
}

sp_text sp_clock_date(const sp_progress *progress, double time) {
    if (!has_date(progress, time))
        return (sp_text){""};
    const calendar_day date = day_at(progress, time);
    return sp_print("%s %d %s %d", date.weekday, date.day, date.month, date.year);
}

static sp_text without_trailing_zeros(sp_text number) {
    char *end = number.text + strlen(number.text);
    while (strchr(number.text, '.') && (end[-1] == '0' || end[-1] == '.'))
        *--end = '\0';
    return strcmp(number.text, "-0") == 0 ? (sp_text){"0"} : number;
}

sp_text sp_clock_statement(const sp_progress *progress, double time) {
    const int decimals = progress->time_unit > MINUTE ? 4 : 2;
    const double steps = pow(10, decimals);
    return sp_print("TIME %.*f", decimals, // rounded down, to agree with the clock beside it
                    floor(time / progress->time_unit * steps + 1e-4) / steps);
}

sp_text sp_clock_day(const sp_progress *progress, double time) {
    if (!has_date(progress, time))
        return (sp_text){""};
    const calendar_day date = day_at(progress, time);
    return sp_print("%d %s", date.day, date.month);
}

sp_text sp_clock_tick(const sp_progress *progress, double time, double step) {
    if (step >= MINUTE && progress->has_epoch)
        return time == day_start(progress, time) || !has_date(progress, time)
                   ? sp_clock_day(progress, time)
                   : sp_print("%.5s", sp_clock_time(progress, time, 0).text);
    if (step >= DAY)
        return sp_print("%.9gd", time / DAY);
    return sp_clock_time(progress, time, step >= 1 ? 0 : MIN((int)ceil(-log10(step) - 1e-9), 3));
}

bool sp_is_negligible(double seconds) {
    return fabs(seconds) < 5e-4;
}

sp_text sp_clock_duration(double seconds) {
    static const struct {
        double large, small;
        const char *large_name, *small_name;
    } units[] = {{DAY, HOUR, "d", "h"}, {HOUR, MINUTE, "h", "min"}, {MINUTE, 1, "min", "s"}};
    for (size_t i = 0; i < SP_COUNT_OF(units); i++) {
        const double rounded = round(seconds / units[i].small) * units[i].small;
        const double large = floor(rounded / units[i].large);
        const double small = fmod(rounded, units[i].large) / units[i].small;
        if (round(seconds) < units[i].large)
            continue;
        if (small == 0)
            return sp_print("%.9g %s", large, units[i].large_name);
        return sp_print("%.9g %s %g %s", large, units[i].large_name, small, units[i].small_name);
    }
    return sp_print("%.2g s", sp_is_negligible(seconds) ? 0 : seconds);
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

// Two fields are minutes and seconds, or with `hours_first` hours and minutes.
static bool parse_fields(const char *text, bool hours_first, double *seconds) {
    int fields = 0;
    *seconds = 0;
    do {
        text += fields > 0;
        const size_t digits = count_digits(text);
        if (digits == 0 || digits > (fields > 0 ? 2 : 9))
            return false;
        const double field = (double)strtol(text, NULL, 10);
        if (fields++ > 0 && field >= MINUTE)
            return false;
        *seconds = *seconds * MINUTE + field;
        text += digits;
    } while (*text == ':');
    if (fields < 2 || fields > 3 || (*text && (*text != '.' || text[1 + count_digits(text + 1)])))
        return false;
    *seconds = (*seconds + strtod(text, NULL)) * (hours_first && fields == 2 ? MINUTE : 1);
    return true;
}

// The start of the day "3d" or "2026-03-02".
static bool parse_day(const sp_progress *progress, const char *text, double *time) {
    if (*text && text[strlen(text) - 1] == 'd')
        return sp_language_time(text, DAY, time);
    *time = sp_language_date(text) - progress->epoch;
    return progress->has_epoch && !isnan(*time);
}

static bool parse_dated(const sp_progress *progress, const char *text, double *time) {
    const size_t length = strcspn(text, " T");
    SP_AUTOFREE char *day = sp_format("%.*s", (int)length, text);
    double within = 0;
    if (!parse_day(progress, day, time) ||
        (text[length] && !parse_fields(text + length + 1, true, &within)))
        return false;
    *time += within;
    return true;
}

bool sp_clock_parse(const sp_progress *progress, const char *text, double now, double *time) {
    SP_AUTOFREE char *copy = sp_trimmed_text(text);
    const char *word = copy;
    // Where the trace has negative times, "-5" is one of them.
    const bool relative = *word == '+' || (*word == '-' && progress->start >= 0);
    const double sign = *word == '-' ? -1 : 1;
    word += *word == '+' || *word == '-';
    const bool of_day = progress->has_epoch && !relative;
    double seconds = 0;
    if (parse_fields(word, of_day, &seconds))
        seconds += of_day ? day_start(progress, now) : 0;
    else if (!sp_language_time(word, progress->time_unit, &seconds) &&
             !parse_dated(progress, word, &seconds))
        return false;
    *time = (relative ? now : 0) + sign * seconds;
    return true;
}

const char *sp_time_name(double unit) {
    return unit == 60 ? "min" : unit == 3600 ? "h" : unit == 86400 ? "d" : "s";
}

sp_text sp_number(double number) {
    const double size = fabs(number);
    if (size >= 1e15 || (size < 1e-3 && size > 0))
        return sp_print("%.3g", number);
    const int decimals = size >= 1000 ? 0 : size >= 100 ? 1 : size >= 1 ? 2 : 3;
    sp_text result = without_trailing_zeros(sp_print("%.*f", decimals, number));
    for (int at = (int)strlen(result.text) - 3; size >= 1000 && at > (number < 0); at -= 3) {
        memmove(result.text + at + 1, result.text + at, strlen(result.text + at) + 1);
        result.text[at] = ' ';
    }
    return result;
}

sp_text sp_speed_text(double speed) {
    if (speed < 1 && 1 / speed == round(1 / speed))
        return sp_print("1/%g×", 1 / speed);
    return sp_print("%s×", sp_number(speed).text);
}

double sp_round_step(double least) {
    const double decade = pow(10, floor(log10(least)));
    const double ratio = least / decade;
    return decade * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

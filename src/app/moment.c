#include "app/moment.h"

#include "engine/language.h"

sp_moment sp_moment_read(const char *text, double otherwise, const sp_progress *progress) {
    sp_moment moment = {.seconds = otherwise};
    if (text) {
        sp_language_time(text, progress->time_unit, &moment.seconds);
        sp_language_time(text, 1, &moment.number);
        moment.bare = !g_ascii_isalpha(text[strlen(text) - 1]);
    }
    if (!moment.bare)
        moment.number = moment.seconds / progress->time_unit;
    return moment;
}

const char *sp_time_unit_name(const sp_progress *progress) {
    const double seconds = progress->time_unit;
    return seconds == 60 ? "min" : seconds == 3600 ? "h" : seconds == 86400 ? "d" : "s";
}

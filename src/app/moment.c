#include "app/moment.h"

#include "app/report.h"
#include "engine/language.h"

#include <glib.h>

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

static void warn_if_outside(const char *option, const char *text, const sp_progress *progress) {
    const double time =
        sp_since(progress->start, sp_moment_read(text, progress->start, progress).seconds);
    const bool late = progress->finished && time > sp_since(progress->start, progress->end);
    if (time < 0 || late)
        sp_say("warning: %s %s is outside the trace, which %s at %.12g %s%s", option, text,
               late ? "ends" : "starts",
               (late ? progress->end : progress->start) / progress->time_unit,
               sp_time_unit_name(progress), late ? "" : "; the world is empty before that");
}

void sp_warn_of_times(const sp_options *options, sp_trace *trace) {
    const sp_progress progress = sp_trace_progress(trace);
    warn_if_outside("--at", options->at ? options->at[0] : NULL, &progress);
    warn_if_outside("--from", options->from, &progress);
}

#include "app/report.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_SHOWN = 200 };

static const char *const severities[] = {[SP_WARNING] = "warning", [SP_ERROR] = "error"};

void sp_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    fprintf(stderr, "siteplay: %s\n", valid);
}

int sp_give_up(int status, const GError *error) {
    sp_say("%s", error->message);
    return status;
}

void sp_report_add(sp_report *report, const sp_diagnostic *diagnostic) {
    const char *severity = severities[diagnostic->severity];
    const uint64_t count = ++report->counts[diagnostic->severity];
    if (count == MOST_SHOWN + 1)
        sp_say("further %ss are counted and not shown", severity);
    if (count > MOST_SHOWN)
        return;
    fprintf(stderr, "%s:%" PRIu64 ":%" PRIu64 ": %s: %s\n", diagnostic->file, diagnostic->line,
            diagnostic->column, severity, diagnostic->message);
    if (diagnostic->excerpt && *diagnostic->excerpt)
        fprintf(stderr, "%s\n%*s^\n", diagnostic->excerpt, diagnostic->caret, "");
}

void sp_report_close(sp_report *report) {
    for (size_t i = 0; i < G_N_ELEMENTS(report->counts); i++)
        if (report->counts[i] > MOST_SHOWN)
            sp_say("%" PRIu64 " %ss in all, of which the first %d are shown", report->counts[i],
                   severities[i], MOST_SHOWN);
    *report = (sp_report){0};
}

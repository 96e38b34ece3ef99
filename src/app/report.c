#include "app/report.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

enum { MOST_SHOWN = 200, MOST_OF_A_KIND = 20, MOST_KINDS = 1000, KINDS_SUMMED_UP = 10 };

typedef struct message_kind {
    uint64_t shown, hidden;
    guint number;  // in order of first appearance
    char *example; // the first hidden message
} message_kind;

static const char *const severities[] = {[SP_WARNING] = "warning", [SP_ERROR] = "error"};

const char *sp_severity_name(sp_severity severity) {
    return severities[severity];
}

void sp_log(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *text = sp_format_list(format, arguments);
    va_end(arguments);
    SP_AUTOFREE char *valid = g_utf8_make_valid(text, -1);
    fprintf(stderr, "siteplay: %s\n", valid);
}

int sp_log_failure(int status, const char *error) {
    sp_log("%s", error);
    return status;
}

static void free_kind(gpointer data) {
    message_kind *kind = data;
    free(kind->example);
    free(kind);
}

static char *pattern_of(const char *message) {
    GString *pattern = g_string_new(NULL);
    bool quoted = false;
    for (const char *at = message; *at; at++) {
        quoted ^= *at == '\'' && (quoted || at == message || at[-1] == ' ');
        if (!quoted && g_ascii_isalpha(*at))
            g_string_append_c(pattern, *at);
    }
    return g_string_free(pattern, FALSE);
}

// NULL once there are too many kinds.
static message_kind *kind_of(sp_report *report, const sp_diagnostic *diagnostic) {
    if (!report->kinds)
        report->kinds = g_hash_table_new_full(g_str_hash, g_str_equal, free, free_kind);
    SP_AUTOFREE char *pattern = pattern_of(diagnostic->message);
    message_kind *kind = g_hash_table_lookup(report->kinds, pattern);
    if (!kind && g_hash_table_size(report->kinds) < MOST_KINDS) {
        kind = sp_new_zeroed(message_kind, 1);
        kind->number = g_hash_table_size(report->kinds);
        g_hash_table_insert(report->kinds, sp_take(&pattern), kind);
    }
    return kind;
}

static char *place_of(const sp_diagnostic *diagnostic) {
    return sp_format("%s:%" PRIu64 ":%" PRIu64, diagnostic->file, diagnostic->line,
                     diagnostic->column);
}

static void show(const sp_diagnostic *diagnostic) {
    SP_AUTOFREE char *place = place_of(diagnostic);
    fprintf(stderr, "%s: %s: %s\n", place, severities[diagnostic->severity], diagnostic->message);
    if (diagnostic->excerpt && *diagnostic->excerpt)
        fprintf(stderr, "%s\n%*s^\n", diagnostic->excerpt, diagnostic->caret, "");
}

void sp_report_add(sp_report *report, const sp_diagnostic *diagnostic) {
    const sp_severity severity = diagnostic->severity;
    message_kind *kind = kind_of(report, diagnostic);
    report->counts[severity]++;
    if (kind && kind->shown < MOST_OF_A_KIND && report->shown[severity] < MOST_SHOWN) {
        kind->shown++;
        report->shown[severity]++;
        show(diagnostic);
        return;
    }
    if (report->counts[severity] == report->shown[severity] + 1)
        sp_log("there are many %ss, so some are only counted from here on", severities[severity]);
    if (kind && kind->hidden++ == 0) {
        SP_AUTOFREE char *place = place_of(diagnostic);
        kind->example = sp_format("%s (%s)", place, diagnostic->message);
    }
}

static gint commonest_first(gconstpointer first, gconstpointer second) {
    const message_kind *a = first;
    const message_kind *b = second;
    if (a->hidden != b->hidden)
        return a->hidden > b->hidden ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static void summarize_kinds(GHashTable *kinds) {
    g_autoptr(GList) list = g_list_sort(g_hash_table_get_values(kinds), commonest_first);
    int left = KINDS_SUMMED_UP;
    for (const GList *link = list; link && left-- > 0; link = link->next) {
        const message_kind *kind = link->data;
        if (kind->hidden > 0)
            sp_log("%" PRIu64 " more like %s", kind->hidden, kind->example);
    }
}

void sp_report_close(sp_report *report) {
    if (report->kinds)
        summarize_kinds(report->kinds);
    for (size_t i = 0; i < SP_COUNT_OF(report->counts); i++)
        if (report->counts[i] > report->shown[i])
            sp_log("%" PRIu64 " %ss in all, of which %" PRIu64 " are shown", report->counts[i],
                   severities[i], report->shown[i]);
    sp_dispose(&report->kinds, g_hash_table_destroy);
    *report = (sp_report){0};
}

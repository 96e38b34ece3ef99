#include "ui/overrides.h"

#include <glib.h>
#include <math.h>

static void append_name(GString *out, const char *name) {
    if (g_regex_match_simple("^\\w[\\w.-]*$", name, G_REGEX_DOLLAR_ENDONLY, 0)) {
        g_string_append(out, name);
        return;
    }
    g_string_append_c(out, '"');
    for (const char *at = name; *at; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}

static void append_setting(GString *out, const char *keyword, const char *name, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (isnan(value))
        return;
    g_string_append(out, keyword);
    if (name)
        append_name(g_string_append_c(out, ' '), name);
    g_string_append_printf(out, " %s;\n", g_ascii_formatd(digits, sizeof digits, "%.15g", value));
}

char *sp_overrides_statements(const sp_overrides *overrides, const char *fluid) {
    GString *out = g_string_new(NULL);
    append_setting(out, "TIMESTEP", NULL, overrides->timestep);
    append_setting(out, "SETRATE", fluid, overrides->rate);
    append_setting(out, "SETRESTITUTION", fluid, overrides->restitution);
    append_setting(out, "SETFRICTION", fluid, overrides->friction);
    return g_string_free(out, FALSE);
}

#include "trace/help.h"

#include "trace/types.h"

#include <glib.h>

static void append_signature(const sp_parameter *parameters, GString *out) {
    for (const sp_parameter *parameter = parameters; sp_parameter_exists(parameter); parameter++) {
        const bool optional = parameter->presence != SP_REQUIRED;
        const char *value = parameter->name;
        if (parameter->type && parameter->type->read == sp_read_choice)
            value = parameter->type->description;
        g_string_append_printf(
            out, " %s%s%s%s%s", optional ? "[" : "", parameter->words ? parameter->words : "",
            parameter->words && value ? " " : "", value ? value : "", optional ? "]" : "");
    }
}

static void append_form(const sp_statement *row, GString *out) {
    g_string_append(out, row->keyword);
    append_signature(row->parameters, out);
    if (out->str[out->len - 1] != '}')
        g_string_append_c(out, ';');
}

void sp_help_list(const sp_statement_group *const *groups, GString *out) {
    for (; *groups; groups++) {
        g_string_append_printf(out, "%s\n", (*groups)->title);
        for (size_t i = 0; i < (*groups)->count; i++) {
            g_string_append(out, "  ");
            append_form(&(*groups)->rows[i], out);
            g_string_append_c(out, '\n');
        }
        g_string_append(out, groups[1] ? "\n" : "");
    }
}

static void explain_value(const sp_parameter *parameter, GString *out) {
    const sp_type *type = parameter->type;
    g_string_append_printf(out, "    %-12s %s%s%s\n", parameter->name, type->description,
                           type->range ? " " : "", type->range ? type->range : "");
    for (int i = 0; type->forms && sp_parameter_exists(type->forms[i]); i++) {
        g_string_append_printf(out, "%18s", "");
        append_signature(type->forms[i], out);
        g_string_append_c(out, '\n');
    }
}

static void explain(const sp_statement *row, GString *out) {
    append_form(row, out);
    g_string_append_printf(out, "\n  %s\n", row->help);
    for (const sp_parameter *value = row->parameters; sp_parameter_exists(value); value++)
        if (value->type && value->type->read != sp_read_choice)
            explain_value(value, out);
}

bool sp_help_explain(const sp_statement_group *const *groups, const char *keyword, GString *out) {
    sp_guess guess = {.word = sp_slice_of(keyword)};
    bool found = false;
    for (; *groups; groups++) {
        for (size_t i = 0; i < (*groups)->count; i++) {
            const sp_statement *row = &(*groups)->rows[i];
            sp_guess_consider(&guess, sp_slice_of(row->keyword));
            if (sp_slice_is(guess.word, row->keyword)) {
                g_string_append(out, found ? "\n" : "");
                explain(row, out);
                found = true;
            }
        }
    }
    if (!found) {
        g_string_append_printf(out, "there is no statement '%s'", keyword);
        sp_guess_append(&guess, out);
    }
    return found;
}

void sp_help_reference(const sp_statement_group *const *groups, GString *out) {
    GString *form = g_string_new(NULL);
    for (; *groups; groups++) {
        g_string_append_printf(out, "## %s\n\n| Statement | Meaning |\n|---|---|\n",
                               (*groups)->title);
        for (size_t i = 0; i < (*groups)->count; i++) {
            append_form(&(*groups)->rows[i], g_string_truncate(form, 0));
            g_string_replace(form, "|", "\\|", 0);
            g_string_append_printf(out, "| `%s` | %s |\n", form->str, (*groups)->rows[i].help);
        }
        g_string_append(out, groups[1] ? "\n" : "");
    }
    g_string_free(form, TRUE);
}

#include "trace/help.h"

#include "trace/types.h"

static void append_signature(const sp_parameter *parameters, sp_string *out) {
    for (const sp_parameter *parameter = parameters; sp_parameter_exists(parameter); parameter++) {
        const bool optional = parameter->presence != SP_REQUIRED;
        const char *value = parameter->name;
        if (parameter->type && parameter->type->read == sp_read_choice)
            value = parameter->type->description;
        sp_string_append_format(
            out, " %s%s%s%s%s", optional ? "[" : "", parameter->words ? parameter->words : "",
            parameter->words && value ? " " : "", value ? value : "", optional ? "]" : "");
    }
}

static void append_form(const sp_statement *row, sp_string *out) {
    sp_string_append(out, row->keyword);
    append_signature(row->parameters, out);
    if (*sp_last(out) != '}')
        sp_string_append(out, ";");
}

void sp_help_list(const sp_statement_group *const *groups, sp_string *out) {
    for (; *groups; groups++) {
        sp_string_append_format(out, "%s\n", (*groups)->title);
        for (size_t i = 0; i < (*groups)->count; i++) {
            sp_string_append(out, "  ");
            append_form(&(*groups)->rows[i], out);
            sp_string_append(out, "\n");
        }
        sp_string_append(out, groups[1] ? "\n" : "");
    }
}

static void explain_value(const sp_parameter *parameter, sp_string *out) {
    const sp_type *type = parameter->type;
    sp_string_append_format(out, "    %-12s %s%s%s\n", parameter->name, type->description,
                            type->range ? " " : "", type->range ? type->range : "");
    for (int i = 0; type->forms && sp_parameter_exists(type->forms[i]); i++) {
        sp_string_append_format(out, "%18s", "");
        append_signature(type->forms[i], out);
        sp_string_append(out, "\n");
    }
}

static void explain(const sp_statement *row, sp_string *out) {
    append_form(row, out);
    sp_string_append_format(out, "\n  %s\n", row->help);
    for (const sp_parameter *value = row->parameters; sp_parameter_exists(value); value++)
        if (value->type && value->type->read != sp_read_choice)
            explain_value(value, out);
}

bool sp_help_explain(const sp_statement_group *const *groups, const char *keyword, sp_string *out) {
    sp_suggestion suggestion = {.word = sp_slice_of(keyword)};
    bool found = false;
    for (; *groups; groups++) {
        for (size_t i = 0; i < (*groups)->count; i++) {
            const sp_statement *row = &(*groups)->rows[i];
            sp_suggestion_consider(&suggestion, sp_slice_of(row->keyword));
            if (sp_slice_is(suggestion.word, row->keyword)) {
                sp_string_append(out, found ? "\n" : "");
                explain(row, out);
                found = true;
            }
        }
    }
    if (!found) {
        sp_string_append_format(out, "there is no statement '%s'", keyword);
        sp_suggestion_append(&suggestion, out);
    }
    return found;
}

void sp_help_reference(const sp_statement_group *const *groups, sp_string *out) {
    sp_string form = {0};
    for (; *groups; groups++) {
        sp_string_append_format(out, "## %s\n\n| Statement | Meaning |\n|---|---|\n",
                                (*groups)->title);
        for (size_t i = 0; i < (*groups)->count; i++) {
            append_form(&(*groups)->rows[i], sp_string_clear(&form));
            sp_string_append(out, "| `");
            sp_each(c, &form) {
                sp_string_append_format(out, "%s%c", *c == '|' ? "\\" : "", *c);
            }
            sp_string_append_format(out, "` | %s |\n", (*groups)->rows[i].help);
        }
        sp_string_append(out, groups[1] ? "\n" : "");
    }
    sp_release(&form);
}

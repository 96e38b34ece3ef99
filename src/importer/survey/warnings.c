// The wording that the readers' messages share.
#include "importer/survey/survey.h"

enum { LONGEST_LIST = 240 }; // bytes

void sp_survey_warn(sp_survey_import *import, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *warning = sp_format_list(format, arguments);
    va_end(arguments);
    *sp_push(&import->answer.warnings) = g_utf8_make_valid(warning, -1);
}

void sp_list_name(sp_string *list, const char *name) {
    SP_AUTOFREE char *quoted = sp_format("'%.60s'", name);
    if (!*name || strstr(sp_string_text(list), quoted))
        return;
    if (list->count < LONGEST_LIST)
        sp_string_append_format(list, "%s%s", list->count ? ", " : "", quoted);
    else if (*sp_last(list) == '\'')
        sp_string_append(list, " and more");
}

void sp_note_left_out(sp_survey_import *import, const char *kind, uint32_t count) {
    sp_each(known, &import->left_out) {
        if (strcmp(known->kind, kind) == 0) {
            known->count += count;
            return;
        }
    }
    *sp_push(&import->left_out) = (sp_left_out){sp_copy_text(kind), count};
}

void sp_warn_of_left_out(sp_survey_import *import) {
    sp_string list = {0};
    sp_each(left, &import->left_out) {
        sp_string_append_format(&list, "%s%.60s", list.count ? ", " : "", left->kind);
        if (left->count > 0)
            sp_string_append_format(&list, " (%u)", left->count);
    }
    if (list.count > 0)
        sp_survey_warn(import, "has things of a kind that is not read, which are left out: %s",
                       list.items);
    sp_release(&list);
}

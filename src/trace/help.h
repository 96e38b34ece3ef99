// Help and reference text, from the statement table. `groups` ends with NULL.
#pragma once

#include "trace/statement.h"

// Appends every statement's form, by group.
void sp_help_list(const sp_statement_group *const *groups, sp_string *out);
// Appends one keyword's forms and help. If there is no such keyword, appends a message that
// names the nearest keyword, and returns false.
bool sp_help_explain(const sp_statement_group *const *groups, const char *keyword, sp_string *out);
// Appends the reference tables, in Markdown.
void sp_help_reference(const sp_statement_group *const *groups, sp_string *out);

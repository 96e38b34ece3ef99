// Help and reference text, from the statement table. `groups` ends with NULL.
#pragma once

#include "trace/statement.h"

void sp_help_list(const sp_statement_group *const *groups, sp_string *out);
bool sp_help_explain(const sp_statement_group *const *groups, const char *keyword, sp_string *out);
void sp_help_reference(const sp_statement_group *const *groups, sp_string *out);

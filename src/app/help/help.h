// What the program says of itself, all from the tables of commands, options and statements.
#pragma once

#include "app/commands.h"

#include <glib.h>
#include <stdio.h>

void sp_print_usage(FILE *out);
void sp_print_command_help(const sp_command_row *command);

// These append to `out`.
void sp_write_man_page(GString *out);
void sp_write_bash_completion(GString *out);

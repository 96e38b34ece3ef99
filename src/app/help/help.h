// What the program says of itself, all from the tables of commands, options and statements.
#pragma once

#include "app/commands.h"

#include <glib.h>

// These append to `out`.
void sp_write_man_page(GString *out, const sp_command_row *commands);
void sp_write_bash_completion(GString *out, const sp_command_row *commands);

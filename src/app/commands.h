// The commands that need no window. Each gives its exit status.
#pragma once

#include "app/options.h"

int sp_command_check(const sp_options *options);
int sp_command_export(const sp_options *options);
int sp_command_models(const sp_options *options);
int sp_command_render(const sp_options *options);
int sp_command_state(const sp_options *options);

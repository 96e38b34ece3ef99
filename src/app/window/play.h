// The play command: a trace in a window.
#pragma once

#include "app/options.h"

// Runs until the window closes, and gives the exit status.
int sp_command_play(const sp_options *options);

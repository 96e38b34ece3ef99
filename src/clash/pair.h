// The narrow phase: applies the rules to two bodies whose boxes meet.
#pragma once

#include "clash/encounters.h"

// Adds the contacts of two bodies from the later start of their stages to the earlier end.
void sp_check_pair(sp_sweeper *sweeper, sp_encounters *encounters, sp_body *a, sp_body *b);

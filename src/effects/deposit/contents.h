// The picture of what a container holds.
#pragma once

#include "effects/deposit/forms.h"
#include "effects/deposit/hold.h"

// `share` is of its capacity.
void sp_draw_contents(sp_forms *forms, const sp_hold *hold, double share, const sp_stuff *stuff,
                      sp_instances *instances);

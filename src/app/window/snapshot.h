// F12.
#pragma once

#include "ui/interface/ui.h"

// Saves the scene and its overlays, as `render` would draw them, under a new name in the current
// folder. The interface is told that name, or what went wrong.
void sp_snapshot_save(sp_ui *ui, sp_stage *stage);

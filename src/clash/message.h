// Puts an encounter into words, and hands it to the engine.
#pragma once

#include "clash/encounters.h"

// `nearest` is the encounter's contact with the least distance, and `source` the motion to blame.
void sp_report_clash(sp_trace *trace, const sp_scene *scene, const sp_contact *nearest,
                     uint32_t source);

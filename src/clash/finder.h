// Finds clashes: breaches of CLEARANCE and KEEPOUT, and cranes that pass through things.
// docs/checking.md has the rules and the method.
#pragma once

#include "siteplay/siteplay.h"

typedef struct sp_clash_finder sp_clash_finder;

// The trace needs `keep_source`, and must outlive the finder.
sp_clash_finder *sp_clash_finder_create(sp_trace *trace);
void sp_clash_finder_destroy(sp_clash_finder *finder);

// Checks more of what has been read, for about `budget` seconds, and adds the clashes to the trace.
// Returns false once there is nothing left to check. The clashes are the same, and come in the same
// order, however reading and checking take turns. On the feeding thread; frames are not held up.
bool sp_clash_finder_run(sp_clash_finder *finder, double budget);

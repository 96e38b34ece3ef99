// Machines that work out their own joints. Any model with the bundled one's part names will do.
#pragma once

#include "scene/scene.h"

extern const sp_statement_group sp_machine_statements;

// The handlers.
void sp_hook_to(sp_call *call);
void sp_dig(sp_call *call);
void sp_tip(sp_call *call);

// Finds the subject's parts with these names, which end with NULL. If one is missing, rejects the
// call, saying that it is for a `kind` of machine.
bool sp_find_joints(const sp_call *call, const char *kind, const char *const *names,
                    const sp_part **parts);

// The arguments that name containers, cuts and embankments, which share one name space.
#pragma once

#include "effects/deposit/record.h"
#include "trace/types.h"

// Each sets `index` to the container's number. The first takes any of them.
extern const sp_type sp_container_name, sp_cut_name, sp_embankment_name, sp_earthwork_name;

// Whether a new name is free. If not, rejects the call.
bool sp_claim_container_name(const sp_call *call, const sp_value *name);

// These are true for an argument that is not given, and otherwise reject the call if they are
// false. A container with walls or a cut can give; one with walls or an embankment can take. FILL
// and DRAIN need a container, which may be a pond.
bool sp_can_give(const sp_call *call, const sp_value *container);
bool sp_can_take(const sp_call *call, const sp_value *container);
bool sp_is_no_earthwork(const sp_call *call, const sp_value *container);

// The same for both ends of a TRANSFER, which may also pump water into a pond, or out of one.
bool sp_can_transfer(const sp_call *call, const sp_value *from, const sp_value *into);

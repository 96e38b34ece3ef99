// WORK: a machine runs to and fro on a cut or an embankment.
#pragma once

#include "effects/machines/chain.h"

void sp_machine_work(sp_call *call);

void sp_release_crews(struct sp_machines_record *record);

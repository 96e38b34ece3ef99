// WORK: a machine runs to and fro on a cut or an embankment.
#pragma once

#include "effects/machines/chain.h"
#include "ground/shape_work.h"

void sp_machine_work(sp_call *call);

// Has the machines that work an embankment keep out of the way of a truck that tips there now, and
// of the trucks that will follow.
void sp_note_tip(sp_scene *scene, const sp_lifted_shape *embankment, const sp_entity *truck);

void sp_release_crews(struct sp_machines_record *record);

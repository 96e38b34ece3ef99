// A piece's way from its release to its rest.
#pragma once

#include "effects/demolition/fall.h"
#include "effects/demolition/pile.h"

// Once it has been released: sets when it lands, and where it slides to.
void sp_rubble_land(sp_rubble *rubble, const sp_pile *pile);

// After that: lays it on its flat side, and beds it in the pile.
void sp_rubble_settle(sp_rubble *rubble, const sp_pile *pile);

sp_stance sp_rubble_stance(const sp_rubble *rubble, const sp_fall *fall, const sp_pile *pile,
                           double time);

// What random traces hold of water.
#pragma once

#define WATER_PREAMBLE "CONTAINER W0 POND (2,0,2); SOIL PERMEABILITY 0.00000001;\n"

#define WATER_STATEMENTS                                                                           \
    "EXCAVATE DISC (@x,-1,@x) @x CELL 1; FILL W0 @x @d", "DRAIN W0 @s", "FLOAT @o DENSITY 1@n",    \
        "ABSORB @o @s @d; OBSTACLE @o", "DEPOSIT F0 WATER; LIQUID F0 OIL FILM 1@x; EVAPORATION @n"

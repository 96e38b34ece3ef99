// What random traces hold of water.
#pragma once

#define WATER_PREAMBLE ""
#define WATER_STATEMENTS "EXCAVATE DISC (@x,-1,@x) @x CELL 1"

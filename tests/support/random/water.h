// What random traces hold of water.
#pragma once

#define WATER_PREAMBLE ""
#define WATER_STATEMENTS "MARK m"

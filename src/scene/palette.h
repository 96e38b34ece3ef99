// The colours that states have until STATECOLOR gives them others.
#pragma once

#include <stdint.h>

// As 0xRRGGBB, for a state numbered in order of first appearance.
uint32_t sp_state_palette(uint32_t number);

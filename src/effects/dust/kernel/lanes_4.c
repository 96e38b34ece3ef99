// SSE2 or NEON.
#define LANES 4
#define KERNEL sp_dust_kernel_4
#include "effects/dust/kernel/body.h"

// SSE2 or NEON.
#define LANES 4
#define KERNEL sp_kernel_4
#include "fluid/kernel/body.h"

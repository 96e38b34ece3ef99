// SSE2 or NEON.
#define LANES 4
#define KERNEL sp_paste_kernel_4
#include "effects/paste/kernel/body.h"

// AVX2, which the build turns on for this file alone.
#if defined(__x86_64__)
#define LANES 8
#define KERNEL sp_paste_kernel_8
#include "effects/paste/kernel/body.h"
#endif

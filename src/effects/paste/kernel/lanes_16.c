// AVX-512, which the build turns on for this file alone.
#if defined(__x86_64__)
#define LANES 16
#define KERNEL sp_paste_kernel_16
#include "effects/paste/kernel/body.h"
#endif

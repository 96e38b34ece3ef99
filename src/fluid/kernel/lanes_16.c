// AVX-512, which the build turns on for this file alone.
#if defined(__x86_64__)
#define LANES 16
#define KERNEL sp_kernel_16
#include "fluid/kernel/body.h"
#endif

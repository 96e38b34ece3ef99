#include "effects/paste/kernel/kernel.h"

extern const sp_paste_kernel sp_paste_kernel_4, sp_paste_kernel_8, sp_paste_kernel_16;

const sp_paste_kernel *sp_paste_kernel_of(int lanes) {
#if defined(__x86_64__)
    if (lanes > 4)
        return lanes == 16 ? &sp_paste_kernel_16 : &sp_paste_kernel_8;
#endif
    (void)lanes;
    return &sp_paste_kernel_4;
}

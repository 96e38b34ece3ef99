#include "fluid/kernel/kernel.h"

#if defined(__x86_64__)
#include <xmmintrin.h>

uint64_t sp_kernel_enter(void) {
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    const unsigned saved = _mm_getcsr();
    _mm_setcsr(saved | FLUSH_RESULTS | FLUSH_OPERANDS);
    return saved;
}

void sp_kernel_leave(uint64_t saved) {
    _mm_setcsr((unsigned)saved);
}

#elif defined(__aarch64__)

uint64_t sp_kernel_enter(void) {
    enum { FLUSH = 1 << 24 };
    uint64_t saved = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved));
    __asm__ volatile("msr fpcr, %0" : : "r"(saved | FLUSH));
    return saved;
}

void sp_kernel_leave(uint64_t saved) {
    __asm__ volatile("msr fpcr, %0" : : "r"(saved));
}

#else
#error "The particle kernel needs to know how this processor flushes small numbers to zero."
#endif

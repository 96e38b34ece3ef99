// The choice of vector width. The build compiles each file named kernel.c once for each width, with
// LANES defined: 4, 8 and 16 on x86-64, and 4 elsewhere. Such a file defines a struct of function
// pointers as `const TYPE SP_KERNEL_NAME(TYPE)`, and its header says `SP_DECLARE_KERNEL(TYPE)`.
#pragma once

#define SP_JOIN(type, lanes) type##_##lanes
#define SP_EXPAND_AND_JOIN(type, lanes) SP_JOIN(type, lanes)
#define SP_KERNEL_NAME(type) SP_EXPAND_AND_JOIN(type, LANES)
#define SP_DECLARE_KERNEL(type) extern const type type##_4, type##_8, type##_16

// SP_KERNEL_FOR points to the kernel of a width that sp_choose_lanes gave.
#if defined(__x86_64__)
#define SP_KERNEL_FOR(type, lanes)                                                                 \
    ((lanes) == 16 ? &type##_16 : (lanes) == 8 ? &type##_8 : &type##_4)
#define SP_CPU_HAS(feature) __builtin_cpu_supports(feature)
#else
#define SP_KERNEL_FOR(type, lanes) ((void)(lanes), &type##_4)
#define SP_CPU_HAS(feature) 0
#endif

// The widest vector that this processor runs, in floats, up to `limit`; 0 sets no limit.
static inline int sp_choose_lanes(int limit) {
    if ((limit == 0 || limit >= 16) && SP_CPU_HAS("avx512dq"))
        return 16;
    return (limit == 0 || limit >= 8) && SP_CPU_HAS("avx2") ? 8 : 4;
}

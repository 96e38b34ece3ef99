#define _DEFAULT_SOURCE // NOLINT: for madvise
#include "base/os/memory.h"

#include "base/macros.h"

#include <sys/mman.h>
#include <unistd.h>

void sp_prefer_huge_pages(SP_UNUSED void *block, SP_UNUSED size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(block, size, MADV_HUGEPAGE);
#endif
}

int sp_processor_count(void) {
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

#define _DEFAULT_SOURCE // NOLINT: for madvise
#include "base/os/memory.h"

#include "base/macros.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

void sp_prefer_huge_pages(SP_UNUSED void *block, SP_UNUSED size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(block, size, MADV_HUGEPAGE);
#endif
}

void sp_map_large_blocks(void) {
#ifdef M_MMAP_THRESHOLD
    enum { LARGE_BLOCK = 72 << 10, KEPT_FREE = 8 << 20 }; // an arena's small chunks are not large
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    mallopt(M_TRIM_THRESHOLD, KEPT_FREE);
#endif
}

int sp_processor_count(void) {
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

#define _DEFAULT_SOURCE // NOLINT: for madvise
#include "base/os/memory.h"

#include <glib.h>
#include <sys/mman.h>

void sp_prefer_huge_pages(G_GNUC_UNUSED void *block, G_GNUC_UNUSED size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(block, size, MADV_HUGEPAGE);
#endif
}

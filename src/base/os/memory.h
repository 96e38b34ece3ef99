#pragma once

#include <stddef.h>

enum { SP_HUGE_PAGE = 2 << 20 };

// Asks for huge pages behind a block that is aligned to SP_HUGE_PAGE. The system may refuse.
void sp_prefer_huge_pages(void *block, size_t size);

// Has the whole process map each large block by itself. Growing arrays then leave no holes in the
// heap, which would be a twentieth of a long trace's memory.
void sp_map_large_blocks(void);

int sp_processor_count(void);

#pragma once

#include <stddef.h>

enum { SP_HUGE_PAGE = 2 << 20 };

// Asks for huge pages behind a block that is aligned to SP_HUGE_PAGE. The system may refuse.
void sp_prefer_huge_pages(void *block, size_t size);

int sp_processor_count(void);

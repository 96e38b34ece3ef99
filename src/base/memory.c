#include "base/memory.h"

#include "base/format.h"

#include <locale.h>
#include <stdint.h>
#include <stdio.h>

static void *checked(void *memory) {
    if (memory)
        return memory;
    fputs("siteplay: out of memory\n", stderr);
    abort();
}

// An overflow gives a size that no allocation can have.
static size_t size_of(size_t count, size_t item_size) {
    size_t size = 0;
    return __builtin_mul_overflow(count, item_size, &size) ? PTRDIFF_MAX : size;
}

void *sp_reallocate(void *items, size_t count, size_t item_size) {
    if (count > 0 && item_size > 0)
        return checked(realloc(items, size_of(count, item_size)));
    free(items);
    return NULL;
}

void *sp_allocate_zeros(size_t count, size_t item_size) {
    return count > 0 && item_size > 0 ? checked(calloc(count, item_size)) : NULL;
}

void *sp_allocate_aligned(size_t count, size_t item_size, size_t alignment) {
    const size_t size = size_of(count, item_size);
    void *memory = NULL;
    return size > 0 ? checked(posix_memalign(&memory, alignment, size) ? NULL : memory) : NULL;
}

void *sp_duplicate(const void *bytes, size_t size) {
    return bytes && size > 0 ? memcpy(checked(malloc(size)), bytes, size) : NULL;
}

char *sp_copy_text(const char *text) {
    return text ? checked(strdup(text)) : NULL;
}

size_t sp_format_into(char *buffer, size_t size, const char *format, va_list arguments) {
    const locale_t plain = checked(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    const locale_t previous = uselocale(plain);
    const size_t length = (size_t)vsnprintf(buffer, size, format, arguments);
    freelocale(uselocale(previous));
    return length;
}

char *sp_format_list(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char start[256];
    const size_t size = sp_format_into(start, sizeof start, format, arguments) + 1;
    char *text = checked(size <= sizeof start ? sp_duplicate(start, size) : malloc(size));
    if (size > sizeof start)
        sp_format_into(text, size, format, again);
    va_end(again);
    return text;
}

char *sp_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sp_format_list(format, arguments);
    va_end(arguments);
    return text;
}

// The C library's allocation, typed. Running out of memory aborts the process, and asking for no
// items gives NULL. All that these functions give is freed with free().
#pragma once

#include "base/macros.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void *sp_reallocate(void *items, size_t count, size_t item_size);
void *sp_allocate_zeros(size_t count, size_t item_size);
void *sp_allocate_aligned(size_t count, size_t item_size, size_t alignment);
void *sp_duplicate(const void *bytes, size_t size);

#define sp_new(type, count) ((type *)sp_reallocate(NULL, (count), sizeof(type)))
#define sp_new_zeroed(type, count) ((type *)sp_allocate_zeros((count), sizeof(type)))
#define sp_renew(type, items, count) ((type *)sp_reallocate((items), (count), sizeof(type)))

// A copy of a text, or NULL for NULL; and the text that printf would print in the C locale.
char *sp_copy_text(const char *text);
SP_PRINTF(1, 2) char *sp_format(const char *format, ...);
SP_PRINTF(1, 0) char *sp_format_list(const char *format, va_list arguments);

// Marks a local pointer that is freed when it goes out of scope.
#define SP_AUTOFREE __attribute__((cleanup(sp_free_variable)))

static inline void sp_free_variable(const void *variable) {
    free(*(void *const *)variable);
}

// Gives the pointer that a variable holds, and sets the variable to NULL.
#define sp_take(variable)                                                                          \
    __extension__({                                                                                \
        __typeof__(*(variable)) taken_ = *(variable);                                              \
        *(variable) = NULL;                                                                        \
        taken_;                                                                                    \
    })

// Destroys what a variable points to, if anything, and sets the variable to NULL.
#define sp_dispose(variable, destroy) (*(variable) ? (void)(destroy)(sp_take(variable)) : (void)0)

// A growing list of texts, which the list owns. All zeros is an empty list.
#pragma once

#include "base/array.h"

typedef SP_ARRAY(char *) sp_text_list;

static inline void sp_text_list_release(sp_text_list *list) {
    sp_each(text, list) {
        free(*text);
    }
    sp_release(list);
}

// Turns the list into an array that ends with NULL, which sp_texts_free frees.
static inline char **sp_text_list_terminate(sp_text_list *list) {
    *sp_push(list) = NULL;
    return list->items;
}

static inline void sp_texts_free(char **texts) {
    for (char **text = texts; text && *text; text++)
        free(*text);
    free(texts);
}

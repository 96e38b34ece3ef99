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

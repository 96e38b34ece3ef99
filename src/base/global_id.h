// IFC's GlobalId: 22 characters that tell an element from all others.
#pragma once

#include "base/slice.h"

enum { SP_GLOBAL_ID_LENGTH = 22 };

static inline bool sp_is_global_id(sp_slice text) {
    bool fits = text.length == SP_GLOBAL_ID_LENGTH;
    for (size_t i = 0; fits && i < text.length; i++) {
        const char c = sp_upper(text.text[i]);
        fits = (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
    }
    return fits;
}

// The GlobalId at the end of an IFC element's name, as IfcDoor_Name_GlobalId; or empty text.
static inline sp_slice sp_global_id_of(sp_slice name) {
    const sp_slice none = {sp_slice_end(name), 0};
    if (name.length <= strlen("Ifc") + SP_GLOBAL_ID_LENGTH || memcmp(name.text, "Ifc", 3) != 0)
        return none;
    const sp_slice id = {sp_slice_end(name) - SP_GLOBAL_ID_LENGTH, SP_GLOBAL_ID_LENGTH};
    return id.text[-1] == '_' && sp_is_global_id(id) ? id : none;
}

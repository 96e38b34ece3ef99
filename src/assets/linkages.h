// Reads the linkages that a model's nodes declare, as in "RAM 1 boom-lug".
#pragma once

#include "assets/raw_model.h"
#include "base/slice.h"

enum { SP_TRACK_PHASES = 12 };

// The keyword of each sp_linkage_kind.
static const char *const sp_linkage_words[] = {"",      "RAM",   "TELESCOPE", "CRANK",
                                               "STEER", "TRACK", "WALK"};

// The kind that a declaration starts with, or SP_LINKAGE_NONE.
static inline sp_linkage_kind sp_linkage_kind_of(const char *text) {
    text += strspn(text, " ");
    for (sp_linkage_kind kind = SP_LINKAGE_RAM; kind <= SP_LINKAGE_WALK; kind++)
        if (sp_slice_is((sp_slice){text, strcspn(text, " ")}, sp_linkage_words[kind]))
            return kind;
    return SP_LINKAGE_NONE;
}

// Whether the part's pose follows from its target's.
static inline bool sp_linkage_aims(sp_linkage_kind kind) {
    return kind >= SP_LINKAGE_RAM && kind <= SP_LINKAGE_CRANK;
}

// Gives the parts of a fitted model, whose parts have been numbered, the raw model's linkages. A
// faulty one is left out, with a warning unless `warnings` is NULL.
void sp_link_parts(sp_model *model, const sp_raw_model *raw, const char *model_name,
                   sp_text_list *warnings);

void sp_release_linkages(sp_model *model);

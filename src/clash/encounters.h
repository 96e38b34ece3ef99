// Joins the breaches of many pairs of bodies into encounters, and reports each encounter once.
#pragma once

#include "clash/watch.h"
#include "siteplay/siteplay.h"

// A breach, with what must be known of it once its bodies have moved on.
typedef struct sp_contact {
    sp_breach breach; // lasts for ever while both bodies stand, until sp_encounters_end_stage
    sp_code code;
    double distance; // that the rule asks for
    const sp_entity *subjects[2];
    sp_object_node parts[2];
    const sp_mesh_tree *trees[2];
    const sp_entity *crane, *load; // of the first body, or for KEEPOUT of the second
    uint32_t source;               // the motion that is blamed
    uint32_t encounter;            // set by sp_encounters_advance
} sp_contact;

typedef struct sp_encounters sp_encounters;

sp_encounters *sp_encounters_create(sp_trace *trace, sp_sweeper *sweeper);
void sp_encounters_destroy(sp_encounters *all);

// Contacts may come in any order, but never start before the last sp_encounters_advance.
void sp_encounters_add(sp_encounters *all, const sp_contact *contact, sp_body *const bodies[2]);

// Reports the encounters that are over by a time; at infinity, all of them.
void sp_encounters_advance(sp_encounters *all, double time);

// Ends the contacts that last as long as a body stands. Advance to the stage's end first.
void sp_encounters_end_stage(sp_encounters *all, sp_body *body);

// Patterns that name many parts at once, as in House:IfcBeam*.
//
// A pattern makes no entity for each part. Parts that patterns have always treated alike form a
// group, which records their colour, opacity and hiding once. A part leaves its group, with a copy
// of that record, when a statement names the part itself.
#pragma once

#include "scene/scene.h"

// How a matching part stands to the other matching parts.
typedef enum sp_pattern_role {
    SP_MATCH_OUTERMOST,
    SP_MATCH_NESTED,    // an outermost part carries it
    SP_MATCH_CONTAINER, // it has no surfaces and all that it carries matches, as a storey under *
    SP_PATTERN_ROLES,
} sp_pattern_role;

// A named part or a group, whose settings a statement is to change.
typedef struct sp_pattern_target {
    sp_entity *entity;
    sp_pattern_role role;
} sp_pattern_target;

typedef SP_ARRAY(sp_pattern_target) sp_pattern_targets;

// In a pattern, '*' stands for any text or none.
bool sp_pattern_matches(sp_slice pattern, sp_slice name);

// Adds the targets that stand for exactly the matching parts of an object's present model.
void sp_select_parts(const sp_scene *scene, sp_entity *object, sp_slice pattern,
                     sp_pattern_targets *targets);

// The entity that holds a part's settings: the part itself if a statement has named it, or else
// its group, which never moves and is in no frame. NULL for neither.
const sp_entity *sp_part_record(const sp_entity *object, const char *name);

// Gives a new part the past of its group.
void sp_leave_part_group(sp_entity *part);

void sp_part_groups_destroy(sp_part_groups *groups);
